//===- Kernels.cpp - What the built-in steps ask of a kernel --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bindings.h"
#include "ascend-c/Kernel.h"

namespace mlir::ascend::python {

namespace {
/// The analysis of one version of a kernel.
struct Snapshot {
  Snapshot(AscendKernelAnalysis raw, uint64_t version)
      : raw(raw), version(version) {}
  Snapshot(const Snapshot &) = delete;
  ~Snapshot() { ascendKernelAnalysisDestroy(raw); }

  AscendKernelAnalysis raw;
  uint64_t version;
};

struct Access {
  std::shared_ptr<Snapshot> snapshot;
  const void *id;
};

class KernelAnalysis {
public:
  explicit KernelAnalysis(Operation kernel) : kernel(std::move(kernel)) {
    get();
  }

  /// Analyses the kernel again if anything has changed.
  AscendKernelAnalysis get() {
    MlirOperation raw = kernel.get();
    uint64_t version = kernel.scope->getVersion();
    if (!snapshot || snapshot->version != version) {
      verify(kernel);
      snapshot = std::make_shared<Snapshot>(
          makeChecked(kernel.scope->context,
                      [&] { return ascendKernelAnalysisCreate(raw); }),
          version);
    }
    return snapshot->raw;
  }

  MlirOperation unwrap(const Operation &op) const {
    if (!isWithin(op.in(kernel.scope), kernel.get()))
      throw py::value_error("the op is not in the kernel that was analysed");
    return op.raw;
  }

  const void *unwrap(const Access &access) {
    get();
    if (access.snapshot != snapshot)
      throw py::value_error(
          "the access is of another analysis, or from before a change");
    return access.id;
  }

  py::list getAccesses(const Operation &op);

private:
  Operation kernel;
  std::shared_ptr<Snapshot> snapshot;
};
} // namespace

static py::object toPython(int64_t number) {
  return number == ASCEND_UNKNOWN ? py::none() : py::cast(number);
}

static py::object toPython(MlirStringRef name) {
  return name.length ? py::cast(toView(name)) : py::none();
}

py::list KernelAnalysis::getAccesses(const Operation &op) {
  using Found = std::pair<AscendAccess, std::vector<AscendRepetition>>;
  std::vector<Found> all;
  ascendKernelAnalysisForEachAccess(
      get(), unwrap(op),
      [](const AscendAccess *access, void *userData) {
        static_cast<std::vector<Found> *>(userData)->push_back(
            {*access,
             {access->repetitions,
              access->repetitions + access->numRepetitions}});
      },
      &all);

  py::list accesses;
  for (const auto &[found, repetitions] : all) {
    py::object access = py::cast(Access{snapshot, found.id});
    access.attr("op") = Operation(op.scope, found.op);
    access.attr("root") = Value(op.scope, found.root);
    access.attr("pipe") = toPython(found.pipe);
    access.attr("memory") = toPython(found.memory);
    access.attr("reads") = found.reads;
    access.attr("writes") = found.writes;
    access.attr("exact") = found.exact;
    access.attr("offset") = toPython(found.offset);
    access.attr("bytes") = toPython(found.bytes);
    access.attr("first_byte") = toPython(found.firstByte);
    access.attr("last_byte") = toPython(found.lastByte);
    access.attr("repetitions") = makeList(repetitions.size(), [&](intptr_t i) {
      return py::make_tuple(toPython(repetitions[i].count),
                            toPython(repetitions[i].stride));
    });
    accesses.append(access);
  }
  return accesses;
}

static std::optional<int64_t>
getDistance(KernelAnalysis &self, const Operation &second,
            const Operation &first, const Operation &loop, int64_t limit) {
  if (limit < 1 || limit > 1024)
    throw py::value_error("`limit` must be from 1 to 1024");
  int64_t distance = ascendKernelAnalysisGetDistance(
      self.get(), self.unwrap(second), self.unwrap(first), self.unwrap(loop),
      limit);
  if (distance < 0)
    throw py::value_error("`loop` must be an scf.for that holds both ops");
  return distance ? std::optional(distance) : std::nullopt;
}

static std::string emit(const Operation &op) {
  verify(op);
  std::string code;
  DiagnosticCapture capture(op.scope->context);
  capture.finish(mlirLogicalResultIsSuccess(
      ascendTranslateToAscendC(op.get(), appendText, &code)));
  return code;
}

void bindKernels(py::module_ &module) {
  module.def("is_kernel", [](const Operation &op) {
    return ascendOperationIsAKernel(op.get());
  });
  module.def("_needs_synchronization", [](const Operation &op) {
    return ascendNeedsSynchronization(op.get());
  });
  module.def("_emit", emit);

  [[maybe_unused]] py::class_<Access> access(module, "Access",
                                             py::dynamic_attr());
  py::class_<KernelAnalysis>(module, "KernelAnalysis")
      .def(py::init<Operation>(), "kernel"_a)
      .def("pipe",
           [](KernelAnalysis &self, const Operation &op) {
             return toPython(
                 ascendKernelAnalysisGetPipe(self.get(), self.unwrap(op)));
           })
      .def("has_hidden_effects",
           [](KernelAnalysis &self, const Operation &op) {
             return ascendKernelAnalysisHasHiddenEffects(self.get(),
                                                         self.unwrap(op));
           })
      .def("accesses", &KernelAnalysis::getAccesses)
      .def("may_conflict",
           [](KernelAnalysis &self, const Access &first, const Access &second) {
             return ascendKernelAnalysisMayConflict(
                 self.get(), self.unwrap(first), self.unwrap(second));
           })
      .def("depends_on",
           [](KernelAnalysis &self, const Operation &second,
              const Operation &first) {
             return ascendKernelAnalysisDependsOn(
                 self.get(), self.unwrap(second), self.unwrap(first));
           })
      .def("distance", getDistance, "second"_a, "first"_a, "loop"_a,
           "limit"_a = 8);
}

} // namespace mlir::ascend::python
