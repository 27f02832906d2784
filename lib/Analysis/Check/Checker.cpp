//===- Checker.cpp - Turns proofs, doubts and witnesses into findings -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Checker.h"

#include "Prover.h"
#include "Witness.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

/// More warnings of the form "cannot prove" would only bury the rest.
static constexpr unsigned maxUnproven = 8;

/// Only our own output promises to be right in an in-place launch.
static bool spoilsProof(const Fault &fault, CheckOptions options) {
  return isOfSynchronization(fault.kind) &&
         (options.scheduled || !fault.isInPlace);
}

static bool isError(const Witness &witness, CheckOptions options) {
  const Fault &fault = witness.fault;
  if (fault.kind == FindingKind::Reserved)
    return options.scheduled;
  if (witness.isAvoidable || witness.needsNegativeInput ||
      (fault.isInPlace && !options.scheduled))
    return false;
  if (fault.kind == FindingKind::Uninitialized)
    return !options.scheduled || witness.condition.empty();
  return !fault.isRepairedByAutoSync || options.strict;
}

static CheckFinding toFinding(const Witness &witness, CheckOptions options) {
  const Fault &fault = witness.fault;
  CheckFinding finding{fault.kind, fault.op->getLoc(), fault.message};
  finding.isError = isError(witness, options);
  if (!witness.condition.empty())
    finding.message += ", " + witness.condition;
  if (!fault.advice.empty())
    finding.message += "; " + fault.advice;
  if (fault.isRepairedByAutoSync)
    finding.message += ", and only the vendor's auto-sync adds it";
  if (fault.other)
    finding.notes.push_back({fault.other->getLoc(), fault.note});
  return finding;
}

static void addOpenRequirements(SmallVectorImpl<Doubt> &doubts,
                                const Program &program,
                                ArrayRef<Witness> witnesses) {
  Refuter refuter(program.size);
  for (const Requirement &requirement : program.requirements) {
    auto isBrokenIn = [&](const Witness &witness) {
      return witness.fault.requirement == &requirement;
    };
    if (requirement.claim.empty() || llvm::any_of(witnesses, isBrokenIn))
      continue;
    if (!refuter.refutes(*requirement.context, requirement.fault))
      doubts.push_back({requirement.kind, requirement.op,
                        ("cannot prove that " + requirement.claim).str()});
  }
}

/// What is open, unless a witness has decided it.
static void addUnproven(CheckReport &report, ArrayRef<Doubt> doubts,
                        ArrayRef<Witness> witnesses, CheckOptions options) {
  DenseSet<std::pair<Operation *, FindingKind>> reported;
  for (const Witness &witness : witnesses)
    if (options.scheduled || !witness.fault.isInPlace)
      reported.insert({witness.fault.op, witness.fault.kind});
  unsigned count = 0;
  for (const Doubt &doubt : doubts) {
    if (!reported.insert({doubt.op, doubt.kind}).second ||
        ++count > maxUnproven)
      continue;
    CheckFinding &finding = report.findings.emplace_back(
        doubt.kind, doubt.op->getLoc(),
        doubt.message + "; no launch that was tried shows a fault");
    finding.isProven = false;
    if (doubt.other)
      finding.notes.push_back({doubt.other->getLoc(), "the earlier access"});
  }
}

/// Such doubts do not cut a proof short, so it covers all other accesses.
static bool areAllOfOrder(ArrayRef<Doubt> doubts) {
  return llvm::all_of(doubts, std::mem_fn(&Doubt::other));
}

/// Takes turns at proving and at refuting, the cheaper ways first.
static std::pair<SmallVector<Doubt, 0>, SmallVector<Witness, 0>>
investigate(Program &program, Operation *kernel, CheckOptions options) {
  SmallVector<Doubt, 0> doubts;
  if (!program.runsInOrder)
    doubts = prove(program, kernel, {});
  bool isAllProven = doubts.empty() && program.requirements.empty();
  SmallVector<Witness, 0> witnesses =
      findWitnesses(program, isAllProven ? Zeal::Glance : Zeal::Look);
  llvm::erase_if(doubts, [&](const Doubt &doubt) {
    return doubt.isInPlace && !options.scheduled;
  });
  auto isOpen = [&] {
    return !doubts.empty() &&
           llvm::none_of(witnesses, [&](const Witness &witness) {
             return isOfSynchronization(witness.fault.kind) &&
                    isError(witness, options);
           });
  };
  auto proveThoroughly = [&] {
    ProofOptions thorough{.isThorough = true,
                          .coversInPlace = options.scheduled};
    bool isFocused = areAllOfOrder(doubts);
    if (isFocused)
      thorough.suspects.insert_range(
          llvm::map_range(doubts, std::mem_fn(&Doubt::op)));
    SmallVector<Doubt, 0> others = prove(program, kernel, thorough);
    if (isFocused ? areAllOfOrder(others)
                  : others.empty() || others.back().op != kernel)
      doubts = std::move(others);
  };
  if (isOpen())
    proveThoroughly();
  if (isOpen() && pinShortLoops(program))
    proveThoroughly();
  // Scheduling must stay quick.
  if (isOpen() && !options.scheduled)
    witnesses = findWitnesses(program, Zeal::Hunt);
  return {std::move(doubts), std::move(witnesses)};
}

CheckReport ascend::checkKernel(func::FuncOp kernel, const Chip &chip,
                                CheckOptions options) {
  CheckMemo ownMemo;
  std::unique_ptr<Program> program =
      lower(kernel, chip, options.memo ? *options.memo : ownMemo);
  if (!program->runsInOrder)
    addInPlaceSites(*program);
  findRegions(*program);
  slice(*program);
  insertForgets(*program);
  auto [doubts, witnesses] = investigate(*program, kernel, options);

  CheckReport report = std::move(program->report);
  report.isSynchronized = !program->runsInOrder;
  report.isSynchronizationProven = doubts.empty();
  for (CheckFinding &finding : report.findings)
    finding.isError = options.scheduled;
  for (const Witness &witness : witnesses) {
    report.findings.push_back(toFinding(witness, options));
    if (!spoilsProof(witness.fault, options))
      continue;
    report.isSynchronizationProven = false;
    // The other doubts are likely to follow from this fault.
    if (report.findings.back().isError)
      doubts.clear();
  }
  addOpenRequirements(doubts, *program, witnesses);
  addUnproven(report, doubts, witnesses, options);

  // Unrolling makes several ops of one line.
  std::set<std::pair<const void *, std::string>> said;
  std::erase_if(report.findings, [&](const CheckFinding &finding) {
    return !said.emplace(finding.location.getAsOpaquePointer(), finding.message)
                .second;
  });
  for (CheckFinding &finding : report.findings)
    finding.message = (getName(finding.kind) + ": " + finding.message).str();
  std::ranges::stable_partition(report.findings, &CheckFinding::isError);
  return report;
}

bool CheckReport::hasErrors() const {
  return llvm::any_of(findings, std::mem_fn(&CheckFinding::isError));
}

Diagnostic ascend::toDiagnostic(const CheckFinding &finding) {
  Diagnostic diagnostic(finding.location, finding.isError
                                              ? DiagnosticSeverity::Error
                                              : DiagnosticSeverity::Warning);
  diagnostic << Twine(finding.message);
  for (const auto &[location, message] : finding.notes)
    diagnostic.attachNote(location) << Twine(message);
  return diagnostic;
}

std::string ascend::summarize(const CheckReport &report, const Chip &chip) {
  SmallVector<std::string> parts;
  for (Memory memory : localMemories) {
    auto [bytes, isIncomplete] = report.memoryUse[memory];
    if (bytes > 0 || isIncomplete)
      parts.push_back(llvm::formatv(
          "{0}: {1} of {2} bytes{3}", getName(memory), bytes,
          chip.memories[memory].getUsableBytes(),
          isIncomplete ? ", and buffers with no fixed place" : ""));
  }
  if (!report.isSynchronized)
    parts.push_back("it is not synchronized yet, and runs in program order");
  else
    parts.push_back(report.isSynchronizationProven
                        ? "synchronization is proven"
                        : "synchronization is not proven");
  return llvm::join(parts, "; ");
}
