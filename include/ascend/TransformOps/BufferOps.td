//===- BufferOps.td - Slots, addresses and flags --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_BUFFEROPS_TD
#define ASCEND_TRANSFORMOPS_BUFFEROPS_TD

include "ascend/TransformOps/Common.td"

def Ascend_PrivatizeOp : Ascend_ConsumingOp<"privatize", [AllTypesMatch<["target", "result"]>]> {
  let summary = "Moves buffers into the loops that use them";
  let description = [{
    A buffer that is declared outside a loop ties the iterations together. If
    each iteration writes all that it reads, and nothing later reads what it
    left, the buffer is declared in the loop instead; one that several loops use
    in this way becomes one for each. Other buffers stay as they are.

    Consumes the handle, and returns what became of the buffers. Refuses unless
    the kernel is in the sequential form.
  }];
  let arguments = (ins Ascend_BufferHandle:$target);
  let results = (outs Ascend_BufferHandle:$result);
  let assemblyFormat = "$target attr-dict `:` qualified(type($target))";
}

defvar Slots = Ascend_Count<"slots">;

def Ascend_MultiBufferOp : Ascend_ConsumingOp<"multi_buffer", [AllTypesMatch<["target", "result"]>]> {
  let summary = "Lets successive iterations use different copies of buffers";
  let description = [{
    Applies `privatize`, then gives `slots` slots to each buffer that lives
    within one iteration of a for loop, or is a ring. Slots rotate on the count
    of iterations, which runs on through directly nested loops. A buffer that
    carries data between iterations, lives outside loops or has no static size
    keeps one slot, and a remark says why.

    With `as_fits` the count is an upper limit: slots go only to buffers that
    pass between pipes, one round at a time, while memory lasts.

    Consumes the handle, and returns what became of the buffers. Refuses more
    than 64 slots, or a kernel that is not in the sequential form.

    ```mlir
    %rotating = transform.ascend.multi_buffer %tiles slots 2 : !transform.ascend.buffer<ub>
    %more = transform.ascend.multi_buffer %all slots %n as_fits
        : !transform.ascend.buffer, !transform.param<i64>
    ```
  }];
  let arguments = !con((ins Ascend_BufferHandle:$target), Slots.arguments, (ins UnitAttr:$as_fits));
  let results = (outs Ascend_BufferHandle:$result);
  let assemblyFormat = !strconcat("$target `slots` ", Slots.format,
    " (`as_fits` $as_fits^)? attr-dict `:` qualified(type($target))", Slots.typeFormat);
}

def Ascend_PlanMemoryOp : Ascend_InPlaceOp<"plan_memory"> {
  let summary = "Gives every buffer an address";
  let description = [{
    Plans each local memory of each kernel. Bytes are reused only when the
    buffers do not fit side by side: first among buffers that one pipe uses
    alone, then among the others, as far apart in time as memory allows.

    If they do not fit, it refuses with an `overflow` that lists the buffers
    live at the peak. With `drop_slots` it first takes slots away.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, UnitAttr:$drop_slots);
  let assemblyFormat = "$target (`drop_slots` $drop_slots^)? attr-dict `:` type($target)";
}

def Ascend_InsertSyncOp : Ascend_InPlaceOp<"insert_sync"> {
  let summary = "Inserts the flags and barriers that a planned kernel needs";
  let description = [{
    Orders every two accesses to the same physical bytes as they stand in the
    program, for all run-time values and without the vendor's auto-sync. No flag
    is left set. Flags that cross iterations have an id for each slot. When ids
    run out, flags share them; a barrier on all pipes is used only around opaque
    ops and between pipes that have no flag.

    With `scalar_waits`, a loop whose loads run ahead may order two vector ops by
    a V_S flag instead of a barrier, if other vector ops stand between them. The
    dispatcher then waits for the first op alone while the others run, so its
    latency is hidden.

    With `explain`, a remark names the two accesses behind each flag and barrier.
    Refuses unless `plan_memory` has run.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, UnitAttr:$scalar_waits,
                       UnitAttr:$explain);
  let assemblyFormat = [{
    $target oilist(`scalar_waits` $scalar_waits | `explain` $explain) attr-dict `:` type($target)
  }];
}

#endif // ASCEND_TRANSFORMOPS_BUFFEROPS_TD
