//===- SimulateOps.td - Simulation, and assertions for tests of schedules -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_SIMULATEOPS_TD
#define ASCEND_TRANSFORMOPS_SIMULATEOPS_TD

include "ascend/TransformOps/Common.td"

defvar Ascend_Steps = OptionalAttr<ConfinedAttr<I64Attr, [IntPositive]>>;

// A launch is a file, or else is made from the kernel's signature.
defvar Ascend_LaunchArguments = (ins
  OptionalAttr<StrAttr>:$launch,
  OptionalAttr<ArrayAttr>:$scalars,
  OptionalAttr<ConfinedAttr<I64Attr, [IntPositive]>>:$cores,
  Ascend_Steps:$max_steps);

def Ascend_SimulateOp : Ascend_QueryOp<"simulate"> {
  let summary = "Runs a kernel on every core of a launch";
  let description = [{
    The twin of `ascend-simulate`, whose options are its attributes. Of the
    kernels of `target`, it runs the one that the launch file names. It fails
    silenceably if it finds an error or cannot run the kernel, and definitely on
    a bad file.

    ```mlir
    transform.ascend.simulate %kernel launch "launch.json" {timeline = "after.svg", strict}
        : !transform.ascend.kernel
    ```
  }];
  let arguments = (ins
    TransformHandleTypeInterface:$target,
    StrAttr:$launch,
    DefaultValuedOptionalAttr<StrAttr, "\"\"">:$inputs,
    DefaultValuedOptionalAttr<StrAttr, "\"\"">:$outputs,
    DefaultValuedOptionalAttr<StrAttr, "\"\"">:$report,
    DefaultValuedOptionalAttr<StrAttr, "\"\"">:$trace,
    DefaultValuedOptionalAttr<StrAttr, "\"\"">:$timeline,
    DefaultValuedOptionalAttr<StrAttr, "\"\"">:$chip,
    DefaultValuedOptionalAttr<I64Attr, "0">:$timeline_cycles,
    DefaultValuedOptionalAttr<I64Attr, "0">:$seed,
    DefaultValuedOptionalAttr<BoolAttr, "true">:$auto_sync,
    Ascend_Steps:$max_steps,
    UnitAttr:$strict,
    UnitAttr:$timing_only,
    UnitAttr:$program_order);
  let assemblyFormat = "$target `launch` $launch attr-dict `:` type($target)";
}

def Ascend_SnapshotOp : Ascend_QueryOp<"snapshot"> {
  let summary = "Keeps a copy of each kernel as it is now";
  let description = [{
    Yields one parameter for each kernel of `target`, for `assert_equivalent`.
    It holds the text of the kernel and of the functions that it calls, so no
    later step can change it.

    ```mlir
    %before = transform.ascend.snapshot %kernel : (!transform.ascend.kernel) -> !transform.any_param
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target);
  let results = (outs TransformParamTypeInterface:$snapshot);
  let assemblyFormat = "$target attr-dict `:` functional-type($target, $snapshot)";
}

def Ascend_Tolerance : ConfinedAttr<F64Attr, [AttrConstraint<
    CPred<"::llvm::cast<::mlir::FloatAttr>($_self).getValueAsDouble() >= 0">,
    "that is at least 0">]>;

def Ascend_AssertEquivalentOp : Ascend_QueryOp<"assert_equivalent"> {
  let summary = "Fails unless a kernel computes what its snapshot does";
  let description = [{
    Simulates each kernel of `target`, and its snapshot in program order, on the
    same random inputs. It fails silenceably at the first element whose bits
    differ (or that is outside `rtol` and `atol`, if either is given), and on any
    error that the simulator finds in either run. `strict` counts the races that
    auto-sync covers as errors, and `program_order` ignores the kernel's flags.

    With no `launch` file, it runs on `cores` cores (one by default), each array
    is as long as the snapshot needs, and the scalar and struct arguments are
    `scalars`, in order. If these are not given they are guessed, so that dynamic
    loops run a few dozen times.

    ```mlir
    transform.ascend.assert_equivalent %kernel, %before {scalars = [7, 0.5], cores = 2}
        : !transform.ascend.kernel, !transform.any_param
    ```
  }];
  let arguments = !con(
    (ins TransformHandleTypeInterface:$target, TransformParamTypeInterface:$snapshot),
    Ascend_LaunchArguments,
    (ins DefaultValuedOptionalAttr<I64Attr, "0">:$seed,
         OptionalAttr<Ascend_Tolerance>:$rtol,
         OptionalAttr<Ascend_Tolerance>:$atol,
         UnitAttr:$strict,
         UnitAttr:$program_order));
  let assemblyFormat = [{
    $target `,` $snapshot (`launch` $launch^)? attr-dict `:` type($target) `,` type($snapshot)
  }];
}

def Ascend_EstimateCyclesOp : Ascend_QueryOp<"estimate_cycles"> {
  let summary = "Gives each kernel's estimated cycles as a parameter";
  let description = [{
    With a `launch` file, the estimate is that of `ascend-simulate`, and the op
    fails silenceably on any error that the simulator finds.

    With none, it is the time of core 0 of `cores`, with no auto-sync and no
    floor for the chip's memory. The scalar and struct arguments are `scalars`,
    in order, or are guessed; give them to compare two schedules whose loops
    differ. An op that has no model costs a fixed time.

    ```mlir
    %cycles = transform.ascend.estimate_cycles %kernel launch "launch.json"
        : (!transform.ascend.kernel) -> !transform.param<i64>
    transform.match.param.cmpi le %cycles, %budget : !transform.param<i64>
    ```
  }];
  let arguments = !con((ins TransformHandleTypeInterface:$target), Ascend_LaunchArguments);
  let results = (outs TransformParamTypeInterface:$cycles);
  let assemblyFormat =
    "$target (`launch` $launch^)? attr-dict `:` functional-type($target, $cycles)";
}

#endif // ASCEND_TRANSFORMOPS_SIMULATEOPS_TD
