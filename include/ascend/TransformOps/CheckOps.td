//===- CheckOps.td - The transform op that runs the checker ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_CHECKOPS_TD
#define ASCEND_TRANSFORMOPS_CHECKOPS_TD

include "ascend/TransformOps/Common.td"

def CheckOp : Ascend_QueryOp<"check"> {
  let summary = "Checks kernels, for all run-time values";
  let description = [{
    Runs the checker of `ascend-check` on the kernels that are, contain or lie
    within the targets. It works at every stage, and emits its warnings.

    - `strict`: a race that the vendor's auto-sync would repair is an error.
    - `proven`: synchronization that cannot be proven, or is not there yet, is an error.
    - `scheduled`: the kernel is the output of `finalize`, so reserved ids and a
      mix of the two ownership forms are errors.
    - `summary`: a remark gives each memory's use and the verdict.

    ```mlir
    transform.ascend.check %kernel {strict, proven} : !transform.any_op
    ```

    Fails silenceably with the errors, and definitely if the chip cannot be
    loaded.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, UnitAttr:$strict,
                       UnitAttr:$proven, UnitAttr:$scheduled, UnitAttr:$summary);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

#endif // ASCEND_TRANSFORMOPS_CHECKOPS_TD
