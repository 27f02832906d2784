//===- Report.cpp - A report as JSON, as a trace and as a picture ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Simulator/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;
namespace json = llvm::json;
using llvm::formatv;
using Span = SimulationReport::Span;

Diagnostic SimulationReport::Finding::toDiagnostic() const {
  Diagnostic diagnostic(loc, isError ? DiagnosticSeverity::Error
                                     : DiagnosticSeverity::Warning);
  diagnostic << Twine(message);
  if (!note.empty())
    diagnostic.attachNote(noteLoc) << Twine(note);
  return diagnostic;
}

bool SimulationReport::hasErrors() const {
  return llvm::any_of(findings, [](auto &finding) { return finding.isError; });
}

/// Names come from the user, and may be any bytes.
static std::string toUTF8(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

static json::Object withSource(json::Object object, Location loc) {
  if (auto source = loc->findInstanceOf<FileLineColLoc>()) {
    object["file"] = toUTF8(source.getFilename());
    object["line"] = source.getLine();
  }
  return object;
}

static std::string formatSource(Location loc) {
  auto source = loc->findInstanceOf<FileLineColLoc>();
  if (!source)
    return "unknown line";
  return formatv("{0}:{1}", toUTF8(source.getFilename()), source.getLine());
}

json::Value ascend::toJSON(const SimulationReport &report) {
  json::Object busy;
  for (Pipe pipe : allPipes)
    busy[getName(pipe)] = report.busy[pipe];

  json::Array waits, findings;
  for (const SimulationReport::Wait &wait : report.waits)
    waits.push_back(withSource(json::Object{{"op", wait.op},
                                            {"pipe", getName(wait.pipe)},
                                            {"cycles", wait.cycles}},
                               wait.loc));
  for (const SimulationReport::Finding &finding : report.findings) {
    json::Object object{{"kind", getName(finding.kind)},
                        {"severity", finding.isError ? "error" : "warning"},
                        {"message", toUTF8(finding.message)},
                        {"core", finding.core}};
    if (finding.noteLoc)
      object["other"] = withSource(
          json::Object{{"message", toUTF8(finding.note)}}, *finding.noteLoc);
    findings.push_back(withSource(std::move(object), finding.loc));
  }

  return json::Object{{"kernel", toUTF8(report.kernel)},
                      {"chip", toUTF8(report.chip)},
                      {"cores", report.cores},
                      {"cycles", report.cycles},
                      {"bound", report.bound},
                      {"bottleneck", report.bottleneck},
                      {"memory_floor", report.memoryFloor},
                      {"global_bytes", report.globalBytes},
                      {"instructions", report.instructions},
                      {"guessed", report.guessed},
                      {"unmodelled", report.unmodelled},
                      {"core_cycles", report.coreCycles},
                      {"slowest_core", report.slowestCore},
                      {"busy", std::move(busy)},
                      {"waits", std::move(waits)},
                      {"findings", std::move(findings)}};
}

static StringRef getShortName(StringRef op) {
  op.consume_front("ascendc.");
  return op;
}

static SmallVector<Pipe> getUsedPipes(ArrayRef<Span> spans) {
  // In the order in which data flows through them.
  SmallVector<Pipe> pipes = {Pipe::S, Pipe::MTE2, Pipe::MTE1, Pipe::M,
                             Pipe::V, Pipe::FIX,  Pipe::MTE3};
  llvm::erase_if(pipes, [&](Pipe pipe) {
    return !llvm::is_contained(
        llvm::map_range(spans, [](const Span &span) { return span.pipe; }),
        pipe);
  });
  return pipes;
}

std::string ascend::renderTrace(const SimulationReport &report) {
  std::string text;
  llvm::raw_string_ostream os(text);
  json::OStream out(os);
  auto writeName = [&](StringRef what, size_t core, int thread,
                       StringRef name) {
    out.value(json::Object{{"ph", "M"},
                           {"name", what},
                           {"pid", int64_t(core + 1)},
                           {"tid", thread},
                           {"args", json::Object{{"name", name}}}});
  };
  // Perfetto wants thread ids that are unique in the whole trace.
  auto getThread = [](size_t core, Pipe pipe) {
    return int(10000 + core * 10 + static_cast<int>(pipe));
  };
  auto writeTime = [&](StringRef key, int64_t nanoseconds) {
    out.attributeBegin(key);
    out.rawValue(formatv("{0:f3}", nanoseconds / 1000.0).str());
    out.attributeEnd();
  };
  auto writeSpan = [&](size_t core, const Span &span) {
    int64_t start = span.start * 1000 / report.clockMHz;
    out.attribute("ph", "X");
    out.attribute("name", getShortName(span.op));
    out.attribute("cat", span.isWait ? "wait" : "work");
    out.attribute("pid", int64_t(core + 1));
    out.attribute("tid", getThread(core, span.pipe));
    writeTime("ts", start);
    writeTime("dur", span.end * 1000 / report.clockMHz - start);
    out.attributeObject("args", [&] {
      out.attribute("source", formatSource(span.loc));
      out.attribute("estimated cycles", span.end - span.start);
    });
  };
  out.object([&] {
    out.attribute("displayTimeUnit", "ns");
    out.attributeArray("traceEvents", [&] {
      for (auto [core, spans] : llvm::enumerate(report.spans)) {
        writeName("process_name", core, 0, formatv("core {0}", core).str());
        for (Pipe pipe : getUsedPipes(spans))
          writeName("thread_name", core, getThread(core, pipe), getName(pipe));
        for (const Span &span : spans)
          out.object([&] { writeSpan(core, span); });
      }
    });
  });
  return text;
}

namespace {
/// Draws one lane for each pipe of a core.
class Timeline {
public:
  Timeline(const SimulationReport &report, int64_t axisCycles, raw_ostream &os)
      : report(report), os(os) {
    if (size_t(report.slowestCore) < report.spans.size())
      spans = report.spans[report.slowestCore];
    llvm::stable_sort(spans,
                      [](auto &a, auto &b) { return a.start < b.start; });
    pipes = getUsedPipes(spans);
    int64_t end = report.spansAreCut ? 0 : report.cycles;
    for (const Span &span : spans)
      end = std::max(end, span.end);
    length = std::max({end, axisCycles, int64_t(1)});
    bottom = top + laneHeight * pipes.size();
  }

  void draw() {
    os << formatv(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" )"
        R"(viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12" )"
        R"(fill="#24292f">)"
        "\n"
        R"(<rect width="100%" height="100%" fill="white"/>)"
        "\n",
        width, bottom + 46);
    drawHeading();
    drawAxis();
    for (auto [lane, pipe] : llvm::enumerate(pipes))
      drawLane(pipe, top + lane * laneHeight);
    os << "</svg>\n";
  }

private:
  static constexpr int width = 960, left = 60, right = 876, top = 58,
                       laneHeight = 30;

  double getX(int64_t cycle) const {
    return left + double(right - left) * cycle / length;
  }

  void writeEscaped(StringRef text) {
    std::string printable = toUTF8(text);
    llvm::erase_if(printable, [](unsigned char c) { return c < ' '; });
    llvm::printHTMLEscaped(printable, os);
  }

  void drawText(double x, int y, StringRef style, const Twine &text) {
    os << formatv(R"(<text x="{0:f1}" y="{1}" {2}>)", x, y, style);
    writeEscaped(text.str());
    os << "</text>\n";
  }

  void drawHeading() {
    drawText(
        left, 24, R"(font-size="15" font-weight="bold")",
        formatv("{0}: {1:N} estimated cycles", report.kernel, report.cycles));
    drawText(left, 43, R"(fill="#57606a")",
             formatv("Bound {0:N} ({1}). Core {2} of {3} on {4}{5}. Bars are "
                     "work; grey lines are waits.",
                     report.bound, report.bottleneck, report.slowestCore,
                     report.cores, report.chip,
                     report.spansAreCut ? ", its start only" : ""));
  }

  void drawAxis() {
    // The smallest of 1, 2, 5, 10, 20 ... that makes at most eight ticks.
    int64_t step = 1;
    for (int i = 0; length / step > 8; ++i)
      step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    StringRef style = R"(text-anchor="middle" fill="#57606a")";
    for (int64_t cycle = 0; cycle <= length; cycle += step) {
      os << formatv(R"(<path d="M{0:f1} {1}V{2}" stroke="#e6e9ec"/>)"
                    "\n",
                    getX(cycle), top, bottom + 4);
      drawText(getX(cycle), bottom + 18, style, formatv("{0:N}", cycle));
    }
    drawText((left + right) / 2.0, bottom + 36, style, "estimated cycles");
  }

  void drawLane(Pipe pipe, int y) {
    drawText(left - 8, y + 19, R"(text-anchor="end" font-weight="bold")",
             getName(pipe));
    drawText(width - 10, y + 19, R"(text-anchor="end")",
             formatv("{0:P0} busy", double(report.busy[pipe]) /
                                        std::max<int64_t>(report.cycles, 1)));
    for (bool isWait : {true, false}) {
      // Spans of less than a pixel are joined, which bounds the file's size.
      std::optional<Span> bar;
      for (const Span &span : spans) {
        if (span.pipe != pipe || span.isWait != isWait)
          continue;
        if (bar && getX(span.end) - getX(bar->start) < 1) {
          bar->end += span.end - span.start;
          continue;
        }
        if (bar)
          drawBar(*bar, y);
        bar = span;
      }
      if (bar)
        drawBar(*bar, y);
    }
  }

  void drawBar(const Span &span, int y) {
    static constexpr PerPipe<StringRef> colours = {
        {"#6e7781", "#2da44e", "#2da44e", "#8250df", "#0969da", "#d4760a",
         "#d4760a"}};
    // A hairline parts the bars that are wide enough to spare it.
    double x = getX(span.start), size = getX(span.end) - x;
    os << formatv(R"(<rect x="{0:f2}" y="{1}" width="{2:f2}" height="{3}" )"
                  R"(fill="{4}"><title>)",
                  x, y + (span.isWait ? 14 : 4),
                  size > 2.5 ? size - 0.6 : std::max(size, 0.2),
                  span.isWait ? 2 : 22,
                  span.isWait ? "#c4ccd4" : colours[span.pipe]);
    writeEscaped(formatv("{0} at {1}: {2} cycles", getShortName(span.op),
                         formatSource(span.loc), span.end - span.start)
                     .str());
    os << "</title></rect>\n";
  }

  const SimulationReport &report;
  raw_ostream &os;
  std::vector<Span> spans;
  SmallVector<Pipe> pipes;
  int64_t length;
  int bottom;
};
} // namespace

std::string ascend::renderTimeline(const SimulationReport &report,
                                   int64_t axisCycles) {
  std::string text;
  llvm::raw_string_ostream os(text);
  Timeline(report, axisCycles, os).draw();
  return text;
}
