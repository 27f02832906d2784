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

def DescribePass : Pass<"ascend-describe", "::mlir::ModuleOp"> {
  let summary = "Shows the pipes, bytes and estimated cycles of each op";
  let description = [{
    Emits a remark for each op that touches memory or a register, or that is
    opaque. docs/models.md explains the remarks.
  }];
  let options = [chipOption];
}

def ListModelsPass : Pass<"ascend-list-models", "::mlir::ModuleOp"> {
  let summary = "Prints, for every ascendc and emitasc op, whether it is modelled or opaque";
  let dependentDialects = ["::mlir::ascendc::AscendCDialect", "::mlir::emitasc::EmitAscDialect"];
}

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
