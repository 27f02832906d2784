//===- Passes.td - The passes, each the twin of a transform op ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_PASSES_PASSES_TD
#define ASCEND_PASSES_PASSES_TD

include "mlir/Pass/PassBase.td"

defvar chipOption = Option<"chip", "chip", "std::string", [{""}],
  "A built-in chip or a chip file; by default the `ascend.chip` attribute, or 910B1">;

// ascend-auto-schedule

// ascend-check

// ascend-emit

// ascend-from-linalg

// ascend-simulate

// ascend-tune

#endif // ASCEND_PASSES_PASSES_TD
