// RUN: ascend-opt %s --transform-interpreter | FileCheck %s --implicit-check-not=_l2

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// CHECK-LABEL: @short_tiles
// CHECK-DAG: %[[SIX:.*]] = arith.constant 6.0
// CHECK-COUNT-2: data_copy_l2
// CHECK: muls_l2 {{.*}}, %[[SIX]],
// CHECK: mul_add_dst_l2
// CHECK: axpy_l2
// CHECK: fused_mul_add_l2
// CHECK: sub_relu_l2
// CHECK: data_copy_l2
func.func @short_tiles(%px: !ptr, %py: !ptr)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  %b = ascend.buffer veccalc bytes 256 : !ub
  %t = ascend.buffer veccalc bytes 256 : !ub
  %two = arith.constant 2.0 : f32
  %three = arith.constant 3.0 : f32
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  ascendc.data_copy_l2 %b, %y, %c64 : !ub, !gm, i32
  ascendc.muls_l2 %a, %a, %two, %c64 {isSetMask} : !ub, !ub, f32, i32
  ascendc.muls_l2 %a, %a, %three, %c64 {isSetMask} : !ub, !ub, f32, i32
  ascendc.mul_l2 %t, %a, %a, %c64 : !ub, !ub, !ub, i32
  ascendc.add_l2 %b, %b, %t, %c64 : !ub, !ub, !ub, i32
  ascendc.muls_l2 %t, %a, %two, %c64 {isSetMask} : !ub, !ub, f32, i32
  ascendc.add_l2 %b, %t, %b, %c64 : !ub, !ub, !ub, i32
  ascendc.mul_l2 %t, %a, %b, %c64 : !ub, !ub, !ub, i32
  ascendc.add_l2 %b, %t, %a, %c64 : !ub, !ub, !ub, i32
  ascendc.sub_l2 %t, %b, %a, %c64 : !ub, !ub, !ub, i32
  ascendc.relu_l2 %b, %t, %c64 : !ub, !ub, i32
  ascendc.data_copy_l2 %y, %b, %c64 : !gm, !ub, i32
  return
}

// A multiply-add would be slower on these tiles; and the sum is needed as well.
// CHECK-LABEL: @left_alone
// CHECK-COUNT-2: data_copy_l2
// CHECK: mul_l2
// CHECK-COUNT-2: add_l2
// CHECK: relu_l2
// CHECK-COUNT-2: data_copy_l2
func.func @left_alone(%px: !ptr, %py: !ptr)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c4096 = arith.constant 4096 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 16384 : !ub
  %b = ascend.buffer veccalc bytes 16384 : !ub
  %t = ascend.buffer veccalc bytes 16384 : !ub
  ascendc.data_copy_l2 %a, %x, %c4096 : !ub, !gm, i32
  ascendc.data_copy_l2 %b, %y, %c4096 : !ub, !gm, i32
  ascendc.mul_l2 %t, %a, %a, %c4096 : !ub, !ub, !ub, i32
  ascendc.add_l2 %b, %b, %t, %c4096 : !ub, !ub, !ub, i32
  ascendc.add_l2 %t, %a, %b, %c4096 : !ub, !ub, !ub, i32
  ascendc.relu_l2 %b, %t, %c4096 : !ub, !ub, i32
  ascendc.data_copy_l2 %y, %b, %c4096 : !gm, !ub, i32
  ascendc.data_copy_l2 %x, %t, %c4096 : !gm, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    transform.apply_patterns to %kernel {
      transform.apply_patterns.ascend.fast_math
    } : !kernel
    transform.ascend.assert_equivalent %kernel, %before {rtol = 1.0e-4, atol = 1.0e-3} : !kernel, !snapshot
    transform.yield
  }
}
