//===- ChooseOps.td - Choosing among schedules with the cost model --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_CHOOSEOPS_TD
#define ASCEND_TRANSFORMOPS_CHOOSEOPS_TD

include "ascend/TransformOps/Common.td"

def Ascend_ChooseOp : Op<Transform_Dialect, "ascend.choose", [
    DeclareOpInterfaceMethods<TransformOpInterface, ["allowsRepeatedHandleOperands"]>,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>, IsolatedFromAbove,
    AllTypesMatch<["target", "result"]>]> {
  let cppNamespace = "::mlir::ascend";
  let summary = "Keeps the schedule with the fewest estimated cycles";
  let description = [{
    Runs each region on a copy of each kernel, and keeps the copy that the
    simulator's timing model finds fastest on one core. It needs no launch file:
    run-time arguments get values for which loops run a few dozen times. A region
    takes the copy and one parameter for each knob, leaves the copy synchronized,
    and yields it. A run that is refused is skipped. With `last_resort`, the last
    region runs only if all others were refused.

    The search starts from each knob's first value, and moves one knob at a time
    to a nearby value, from the best candidate that has such a move left. A
    later candidate must be 0.5% faster, and at most 8 times the size of the
    kernel. It stops at a candidate within 2% of its busiest pipe's time. It makes
    at most 24 runs, and fewer as the kernel grows, down to one past 3,000 ops.

    Only the kept run's remarks are shown. Consumes the handle. Refuses, as the
    first run did, if every run is refused.

    ```mlir
    %fast = transform.ascend.choose %kernel knobs(factor = [1, 2, 4]) : !transform.ascend.kernel {
    ^bb0(%copy: !transform.ascend.kernel, %factor: !transform.param<i64>):
      // ... interleave by %factor, plan_memory, insert_sync ...
      transform.yield %copy : !transform.ascend.kernel
    }
    ```
  }];
  let arguments = (ins Ascend_KernelHandle:$target, OptionalAttr<StrArrayAttr>:$knobs,
    OptionalAttr<TypedArrayAttrBase<DenseI64ArrayAttr, "lists of integers">>:$values,
    UnitAttr:$last_resort);
  let results = (outs Ascend_KernelHandle:$result);
  let regions = (region VariadicRegion<SizedRegion<1>>:$candidates);
  let assemblyFormat = [{
    $target (`knobs` custom<Knobs>($knobs, $values)^)? (`last_resort` $last_resort^)? attr-dict
    `:` qualified(type($target)) $candidates
  }];
  let hasRegionVerifier = 1;
}

def Ascend_AutoScheduleOp : Ascend_ConsumingOp<"auto_schedule"> {
  let summary = "Runs the script of `ascend-auto-schedule`";
  let description = [{
    Finishes the kernels at or below the ops of `target`, and returns them.
    Consumes the handle. A failure of that script is an error.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target);
  let results = (outs TransformHandleTypeInterface:$kernels);
  let assemblyFormat = "$target attr-dict `:` functional-type(operands, results)";
}

#endif // ASCEND_TRANSFORMOPS_CHOOSEOPS_TD
