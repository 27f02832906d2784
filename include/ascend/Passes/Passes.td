//===- Passes.td - The passes, each the twin of a transform op ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_PASSES_PASSES_TD
#define ASCEND_PASSES_PASSES_TD

include "mlir/Pass/PassBase.td"

defvar chipOption = Option<"chip", "chip", "std::string", [{""}],
  "A built-in chip or a chip file; by default the `ascend.chip` attribute, or 910B1">;

def ApplySchedulePass : Pass<"ascend-apply-schedule", "::mlir::ModuleOp"> {
  let summary = "Verifies a Transform script and applies it; the same as --schedule";
  let description = [{
    Runs the script's `@__transform_main` on the module. Unlike upstream's
    interpreter, it first refuses a script that would crash that interpreter.
  }];
  let options = [
    Option<"script", "script", "std::string", [{""}], "The file of the script">,
    chipOption
  ];
}

// ascend-auto-schedule

// ascend-check

// ascend-emit

def AscendEmit : Pass<"ascend-emit", "::mlir::ModuleOp"> {
  let summary = "Writes a finished module as Ascend C";
  let description = [{
    A pure translation: the module is not changed, and nothing is added to the
    code. An op that has no C++ is an error, and then nothing is written.
  }];
  let options = [Option<"output", "output", "std::string", [{"-"}],
                        "The file to write; by default standard output">];
}

// ascend-from-linalg

// ascend-simulate

// ascend-tune

#endif // ASCEND_PASSES_PASSES_TD
