// RUN: ascend-opt %s --transform-interpreter | FileCheck %s

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!ops = !transform.any_op

// A ring grows for the loop that uses it, even if a branch is around that loop.
// CHECK-LABEL: @ring_in_a_branch
// CHECK: ascend.buffer veccalc bytes 256 slots 3
func.func @ring_in_a_branch(%p: !ptr, %n: i32, %runs: i1)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %ring = ascend.buffer veccalc bytes 256 : !ub
  scf.if %runs {
    scf.for %i = %c0 to %n step %c1 : i32 {
      %at = arith.muli %i, %c64 : i32
      %row = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
      %t = ascend.slot %ring[%i] : !ub, i32
      ascendc.data_copy_l2 %t, %row, %c64 : !ub, !gm, i32
      ascendc.abs_l2 %t, %t, %c64 : !ub, !ub, i32
      ascendc.data_copy_l2 %row, %t, %c64 : !gm, !ub, i32
    }
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %tiles = transform.ascend.get_buffers %root : (!ops) -> !transform.ascend.buffer<ub>
    %rotating = transform.ascend.multi_buffer %tiles slots 3 as_fits : !transform.ascend.buffer<ub>
    transform.yield
  }
}
