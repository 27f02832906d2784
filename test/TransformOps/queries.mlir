// RUN: ascend-opt %S/Inputs/kernels.mlir --schedule=%s -o /dev/null 2>&1 | grep remark: > %t
// RUN: FileCheck %s < %t --implicit-check-not='): '

!ops = !transform.any_op
!kernel = !transform.ascend.kernel
!buffers = !transform.ascend.buffer

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    // CHECK: "vector"): kernel
    // CHECK: "cube"): kernel
    %written = transform.ascend.get_kernels %root : (!ops) -> !kernel
    transform.debug.emit_remark_at %written, "kernel" : !kernel
    %kernels = transform.ascend.normalize %written : !kernel
    // CHECK: "cube"): by name
    %cube = transform.ascend.get_kernels %kernels named "cube" : (!kernel) -> !kernel
    transform.debug.emit_remark_at %cube, "by name" : !kernel

    // CHECK: "rows"): all
    // CHECK: "steps"): all
    %all = transform.ascend.get_loops %kernels : (!kernel) -> !ops
    transform.debug.emit_remark_at %all, "all" : !ops
    // CHECK: "rows"): outermost
    %outer = transform.ascend.get_loops %root outermost : (!ops) -> !ops
    transform.debug.emit_remark_at %outer, "outermost" : !ops
    // CHECK: "steps"): innermost
    %inner = transform.ascend.get_loops %kernels innermost : (!kernel) -> !transform.op<"scf.for">
    transform.debug.emit_remark_at %inner, "innermost" : !transform.op<"scf.for">
    // CHECK: "steps"): next level
    %next = transform.ascend.get_loops %outer outermost : (!ops) -> !ops
    transform.debug.emit_remark_at %next, "next level" : !ops
    // CHECK: "vector"): around
    %around = transform.ascend.get_kernels %all : (!ops) -> !kernel
    transform.debug.emit_remark_at %around, "around" : !kernel

    // CHECK: "a1"): in L1
    %l1 = transform.ascend.get_buffers %kernels : (!kernel) -> !transform.ascend.buffer<l1>
    %l1_op = transform.get_defining_op %l1 : (!transform.ascend.buffer<l1>) -> !ops
    transform.debug.emit_remark_at %l1_op, "in L1" : !ops
    // CHECK: "bias"): used by the inner loop
    // CHECK: "out"): used by the inner loop
    %used = transform.ascend.get_buffers %next : (!ops) -> !buffers
    transform.debug.emit_remark_at %used, "used by the inner loop" : !buffers

    // CHECK: "add"): reader
    // CHECK: "store"): reader
    %readers = transform.ascend.get_readers %used : (!buffers) -> !ops
    transform.debug.emit_remark_at %readers, "reader" : !ops
    // CHECK: "load bias"): writer on MTE2
    %loads = transform.ascend.get_writers %used : (!buffers) -> !transform.ascend.pipe<mte2>
    transform.debug.emit_remark_at %loads, "writer on MTE2" : !transform.ascend.pipe<mte2>

    // Upstream's value handles hold buffers, and the other way round.
    // CHECK: "load a2"): user
    %again = transform.get_result %l1_op[0] : (!ops) -> !transform.any_value
    %reader = transform.ascend.get_readers %again : (!transform.any_value) -> !transform.ascend.pipe<mte1>
    transform.debug.emit_remark_at %reader, "user" : !transform.ascend.pipe<mte1>
    // CHECK: "a2"): operand
    %dst = transform.get_operand %reader[0] : (!transform.ascend.pipe<mte1>) -> !transform.ascend.buffer<l0a>
    transform.debug.emit_remark_at %dst, "operand" : !transform.ascend.buffer<l0a>
    transform.yield
  }
}
