// RUN: ascend-opt %s --transform-interpreter | FileCheck %s \
// RUN:   --implicit-check-not=_l0 --implicit-check-not=_l2

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// Each run passes the independent ops of the other.
// CHECK-LABEL: @strided_and_contiguous
// CHECK: construct {{.*}}(%c3_i32, %c8_i32, %c56_i32, %c0_i32)
// CHECK-NEXT: data_copy_l0
// CHECK: data_copy_l2 {{.*}}, %c192_i32
// CHECK: add_l2 {{.*}}, %c192_i32
// CHECK: data_copy_l2 {{.*}}, %c192_i32
func.func @strided_and_contiguous(%px: !ptr, %py: !ptr)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c64 = arith.constant 64 : i32
  %c128 = arith.constant 128 : i32
  %c192 = arith.constant 192 : i32
  %c512 = arith.constant 512 : i32
  %c1024 = arith.constant 1024 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 768 : !ub
  %b = ascend.buffer veccalc bytes 768 : !ub
  %a1 = ascendc.local_tensor.subindex %a[%c64] : !ub, i32, !ub
  %a2 = ascendc.local_tensor.subindex %a[%c128] : !ub, i32, !ub
  %b1 = ascendc.local_tensor.subindex %b[%c64] : !ub, i32, !ub
  %x1 = ascendc.global_tensor.subindex %x[%c512] : !gm, i32, !gm
  %x2 = ascendc.global_tensor.subindex %x[%c1024] : !gm, i32, !gm
  %y1 = ascendc.global_tensor.subindex %y[%c64] : !gm, i32, !gm
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  ascendc.data_copy_l2 %b, %y, %c64 : !ub, !gm, i32
  ascendc.data_copy_l2 %a1, %x1, %c64 : !ub, !gm, i32
  ascendc.data_copy_l2 %b1, %y1, %c128 : !ub, !gm, i32
  ascendc.data_copy_l2 %a2, %x2, %c64 : !ub, !gm, i32
  ascendc.add_l2 %a, %a, %b, %c64 : !ub, !ub, !ub, i32
  ascendc.add_l2 %a1, %a1, %b1, %c128 : !ub, !ub, !ub, i32
  ascendc.data_copy_l2 %y, %a, %c192 : !gm, !ub, i32
  return
}

// Rows of 126 floats, which are no whole blocks.
// CHECK-LABEL: @padded
// CHECK: data_copy_l2
// CHECK: construct {{.*}}(%c2_i32, %c504_i32, %c0_i32, %c0_i32, %c0_i32)
// CHECK-NEXT: data_copy_pad_l2_ext
func.func @padded(%px: !ptr, %py: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c126 = arith.constant 126 : i32
  %c128 = arith.constant 128 : i32
  %c256 = arith.constant 256 : i32
  %c504 = arith.constant 504 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 1024 : !ub
  ascendc.data_copy_l2 %a, %x, %c256 : !ub, !gm, i32
  %row = ascendc.construct !ascendc.data_copy_ext_params(%c1, %c504, %c0, %c0, %c0) : i32, i32, i32, i32, i32
  %a1 = ascendc.local_tensor.subindex %a[%c128] : !ub, i32, !ub
  %y1 = ascendc.global_tensor.subindex %y[%c126] : !gm, i32, !gm
  ascendc.data_copy_pad_l2_ext %y, %a, %row : !gm, !ub, !ascendc.data_copy_ext_params
  ascendc.data_copy_pad_l2_ext %y1, %a1, %row : !gm, !ub, !ascendc.data_copy_ext_params
  return
}

// The second op reads what the first wrote, and the stores overlap.
// CHECK-LABEL: @left_alone
// CHECK: data_copy_l2
// CHECK-COUNT-2: abs_l2
// CHECK-COUNT-3: data_copy_l2
func.func @left_alone(%px: !ptr, %py: !ptr)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c8 = arith.constant 8 : i32
  %c16 = arith.constant 16 : i32
  %c64 = arith.constant 64 : i32
  %c128 = arith.constant 128 : i32
  %c192 = arith.constant 192 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 768 : !ub
  %a1 = ascendc.local_tensor.subindex %a[%c64] : !ub, i32, !ub
  %a2 = ascendc.local_tensor.subindex %a[%c128] : !ub, i32, !ub
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  ascendc.abs_l2 %a1, %a, %c64 : !ub, !ub, i32
  ascendc.abs_l2 %a2, %a1, %c64 : !ub, !ub, i32
  %y1 = ascendc.global_tensor.subindex %y[%c8] : !gm, i32, !gm
  ascendc.data_copy_l2 %x, %a, %c192 : !gm, !ub, i32
  ascendc.data_copy_l2 %y, %a, %c16 : !gm, !ub, i32
  ascendc.data_copy_l2 %y1, %a1, %c16 : !gm, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    transform.apply_patterns to %kernel {
      transform.apply_patterns.ascend.merge_adjacent
    } : !kernel
    transform.ascend.assert_equivalent %kernel, %before : !kernel, !snapshot
    transform.yield
  }
}
