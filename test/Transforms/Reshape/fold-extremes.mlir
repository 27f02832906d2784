// RUN: ascend-opt %s --transform-interpreter | FileCheck %s --implicit-check-not=ascendc.max_l2

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// Folding stops where it would save less than a barrier costs.
// CHECK-LABEL: @long_and_short
// CHECK: ascendc.max_l2 {{.*}}, %c1024_i32
// CHECK: ascendc.max_l2 {{.*}}, %c512_i32
// CHECK: reduce_max_l2 {{.*}}, %c512_i32
// CHECK: reduce_max_l2 {{.*}}, %c256_i32
func.func @long_and_short(%px: !ptr, %py: !ptr)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c8 = arith.constant 8 : i32
  %c16 = arith.constant 16 : i32
  %c256 = arith.constant 256 : i32
  %c2048 = arith.constant 2048 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %no = arith.constant false
  %a = ascend.buffer veccalc bytes 8192 : !ub
  %work = ascend.buffer veccalc bytes 8192 : !ub
  %second = ascendc.local_tensor.subindex %a[%c8] : !ub, i32, !ub
  ascendc.data_copy_l2 %a, %x, %c2048 : !ub, !gm, i32
  ascendc.reduce_max_l2 %a, %a, %work, %c2048, %no : !ub, !ub, !ub, i32, i1
  ascendc.reduce_max_l2 %second, %second, %work, %c256, %no : !ub, !ub, !ub, i32, i1
  ascendc.data_copy_l2 %y, %a, %c16 : !gm, !ub, i32
  return
}

// Zeros of both signs tie, and the same one wins in any order.
// CHECK-LABEL: @tied_zeros
// CHECK: ascendc.min_l2
func.func @tied_zeros(%px: !ptr, %py: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c8 = arith.constant 8 : i32
  %c2048 = arith.constant 2048 : i32
  %zero = arith.constant 0.0 : f32
  %no = arith.constant false
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 8192 : !ub
  %work = ascend.buffer veccalc bytes 8192 : !ub
  %least = ascend.buffer veccalc bytes 32 : !ub
  ascendc.duplicate_l2 %least, %zero, %c8 : !ub, f32, i32
  ascendc.data_copy_l2 %a, %x, %c2048 : !ub, !gm, i32
  ascendc.muls_l2 %a, %a, %zero, %c2048 {isSetMask} : !ub, !ub, f32, i32
  ascendc.reduce_min_l2 %least, %a, %work, %c2048, %no : !ub, !ub, !ub, i32, i1
  ascendc.data_copy_l2 %y, %least, %c8 : !gm, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    transform.apply_patterns to %kernel {
      transform.apply_patterns.ascend.fold_extremes
    } : !kernel
    transform.ascend.assert_equivalent %kernel, %before : !kernel, !snapshot
    transform.yield
  }
}
