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

def AutoSchedulePass : Pass<"ascend-auto-schedule", "::mlir::ModuleOp"> {
  let summary = "Schedules, synchronizes, finishes and checks every kernel";
  let description = [{
    Runs a built-in script of the public ops, which chooses among schedules with
    the cost model and needs no launch file. `--remarks-filter=ascend` shows its
    choices and what it could not do. It ends with the checker.
  }];
  let options = [
    Option<"printScript", "print-script", "bool", "false",
           "Print the script instead of running it">,
    chipOption
  ];
}

def AscendCheck : Pass<"ascend-check", "::mlir::ModuleOp"> {
  let summary = "Checks every kernel, for all run-time values";
  let description = [{
    Looks for races, deadlocks, flags that are set twice or left set, full
    memories, and misaligned, out-of-bounds and uninitialized accesses. A proven
    fault is an error and names a launch that has it. What can be neither proven
    nor refuted is a warning. A remark gives each memory's use and says whether
    the synchronization is proven. docs/checker.md has the rules.
  }];
  let options = [
    Option<"strict", "strict", "bool", "false",
           "A race that the vendor's auto-sync would repair is an error too">,
    chipOption
  ];
}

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

def FromLinalgPass : Pass<"ascend-from-linalg", "::mlir::ModuleOp"> {
  let summary = "Turns linalg on tensors into kernels in the sequential form";
  let description = [{
    Tiles, fuses, bufferizes and lowers every function on tensors, with a script
    of upstream's and our public ops. A kernel keeps its function's name. It takes
    the arguments as pointers, then the results as pointers, then an i32 for each
    dynamic dimension of the arguments. `ascend-auto-schedule` finishes it.
  }];
  let options = [
    Option<"cores", "cores", "unsigned", "0",
           "How many cores the tiles should suit; by default all that the chip has">,
    Option<"printScript", "print-script", "bool", "false",
           "Print the script instead of running it">,
    chipOption
  ];
}

// ascend-simulate

def SimulatePass : Pass<"ascend-simulate", "::mlir::ModuleOp"> {
  let summary = "Runs a kernel on every core of a launch: values, hazards and estimated cycles";
  let description = [{
    Runs the kernel that the launch file names, at any stage, and leaves the
    module as it is. The pass fails if it finds an error; the report, the trace
    and the timeline are then still written, but not the outputs.
    docs/simulator.md has the formats and the limits.
  }];
  let options = [
    Option<"launch", "launch", "std::string", [{""}], "The launch file">,
    Option<"inputs", "inputs", "std::string", [{""}],
           "A directory with NAME.npy for each input; by default inputs are random">,
    Option<"seed", "seed", "uint64_t", "0", "The seed of random inputs">,
    Option<"outputs", "outputs", "std::string", [{""}],
           "A directory in which to write NAME.npy for each output">,
    Option<"report", "report", "std::string", [{""}], "The JSON report to write">,
    Option<"trace", "trace", "std::string", [{""}], "The trace to write, for Perfetto">,
    Option<"timeline", "timeline", "std::string", [{""}],
           "The SVG picture of the slowest core's pipes to write">,
    Option<"timelineCycles", "timeline-cycles", "int64_t", "0",
           "The least length of the picture's axis, to give two pictures one scale">,
    Option<"timingOnly", "timing-only", "bool", "false", "Compute no values">,
    Option<"autoSync", "auto-sync", "bool", "true",
           "Add the barriers and flags that the vendor's compiler adds">,
    Option<"strict", "strict", "bool", "false", "A race that auto-sync covers is an error">,
    Option<"programOrder", "program-order", "bool", "false",
           "Ignore flags, and run each op after the one before">,
    Option<"verifyModels", "verify-models", "bool", "false",
           "Fail if an op touches other bytes than its model declares">,
    Option<"maxSteps", "max-steps", "int64_t", "20000000",
           "The steps after which a core is taken never to end">,
    chipOption
  ];
}

def SimulatorCoveragePass : Pass<"ascend-simulator-coverage", "::mlir::ModuleOp"> {
  let summary = "Prints the table of the ops that ascend-simulate can and cannot run";
  let dependentDialects = ["::mlir::ascendc::AscendCDialect", "::mlir::emitasc::EmitAscDialect"];
}

def TunePass : Pass<"ascend-tune", "::mlir::ModuleOp"> {
  let summary = "Searches a script's knobs and alternatives, and applies the fastest schedule";
  let description = [{
    Tries the script with its `transform.tune.knob` and `transform.tune.alternatives`
    ops selected in different ways. Candidates that are refused or faulty are
    skipped, and the winner must compute what the input does. docs/tuning.md has
    the details.
  }];
  let options = [
    Option<"script", "script", "std::string", [{""}], "The file of the script">,
    Option<"launch", "launch", "std::string", [{""}], "The launch file to tune for">,
    Option<"output", "output", "std::string", [{""}],
           "Where to write the script with its choices selected">,
    Option<"table", "table", "std::string", [{""}],
           "Where to write the ranked table; by default to standard error">,
    Option<"budget", "budget", "uint64_t", "100", "The most candidates to try">,
    Option<"seed", "seed", "uint64_t", "0", "The seed of the search and of random inputs">,
    Option<"inputs", "inputs", "std::string", [{""}],
           "A directory with NAME.npy for each input; by default inputs are random">,
    Option<"tolerant", "tolerant", "bool", "false",
           "Compare results within the launch file's tolerance, not bit for bit">,
    Option<"command", "command", "std::string", [{""}],
           "A shell command that is given Ascend C and the launch file, and prints a time">,
    Option<"timeout", "timeout", "uint64_t", "600",
           "The seconds that the command may take for one candidate; 0 for no limit">,
    chipOption
  ];
}

#endif // ASCEND_PASSES_PASSES_TD
