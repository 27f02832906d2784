//===- StageOps.td - The first and the last step of a schedule ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_STAGEOPS_TD
#define ASCEND_TRANSFORMOPS_STAGEOPS_TD

include "ascend/TransformOps/Common.td"

def NormalizeOp : Ascend_ConsumingOp<"normalize", [AllTypesMatch<["target", "result"]>]> {
  let summary = "Brings kernels into the sequential form";
  let description = [{
    Inlines helpers, drops the flags and barriers within a core, simplifies the
    scalar code, and turns automatic tensors, placed tensors, allocators, TBufs
    and queues into `ascend.buffer`s. A finished kernel is accepted too.

    - Placed tensors that may overlap become views of one buffer.
    - A tensor that is allocated, enqueued and dequeued within one iteration
      becomes a buffer in that iteration, with as many slots as its queue had.
      A queue that holds tensors across iterations becomes a ring.
    - A size that is computed gets its static bound, if it has one.
    - A queue or TBuf that an opaque op depends on stays, with a remark.

    With `may_alias`, later steps assume that pointer arguments can overlap in
    any way.

    ```mlir
    %kernel = transform.ascend.normalize %written : !transform.ascend.kernel
    ```

    Consumes `target`. Refuses recursion, unstructured control flow, a queue
    whose tensors cannot be followed, flags that are shared with verbatim C++,
    and a kernel with basic instructions for both kinds of core.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, UnitAttr:$may_alias);
  let results = (outs TransformHandleTypeInterface:$result);
  let assemblyFormat = "$target (`may_alias` $may_alias^)? attr-dict `:` type($target)";
}

def FinalizeOp : Ascend_InPlaceOp<"finalize"> {
  let summary = "Turns synchronized kernels into ordinary pyasc IR";
  let description = [{
    Buffers become static tensors with literal event ids. A kernel that needs a
    TPipe gets one TBuf for each memory and takes its ids from that TPipe. The
    kernel gains pyasc's trailing FFTS argument, and its module the includes and
    struct declarations. Helpers that nothing calls any more are removed.

    With `keep_sync` it finishes front-end kernels too, with the queues,
    addresses and flags that they were written with.

    ```mlir
    transform.ascend.finalize %kernel : !transform.ascend.kernel
    transform.ascend.finalize %expert keep_sync : !transform.ascend.kernel
    ```

    `target` stays valid; handles to buffers become empty. Refuses an op that
    has no form in Ascend C, and an unbounded size that changes within a loop.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, UnitAttr:$keep_sync);
  let assemblyFormat = "$target (`keep_sync` $keep_sync^)? attr-dict `:` type($target)";
}

#endif // ASCEND_TRANSFORMOPS_STAGEOPS_TD
