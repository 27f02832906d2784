// RUN: ascend-opt %s --transform-interpreter | FileCheck %s --implicit-check-not=ascend.buffer

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// ReduceMax uses the shared work tensor, so that keeps its size.
// CHECK-LABEL: @work_tensors
// CHECK: ascend.buffer veccalc bytes 4096
// CHECK: %[[WORK:.*]] = ascend.buffer veccalc bytes 4096
// CHECK: ascend.buffer veccalc bytes 64
// CHECK: reduce_sum_l2 {{.*}}, %[[WORK]],
// CHECK: reduce_max_l2 {{.*}}, %[[WORK]],
func.func @work_tensors(%px: !ptr, %py: !ptr)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c8 = arith.constant 8 : i32
  %c16 = arith.constant 16 : i32
  %c1024 = arith.constant 1024 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %no = arith.constant false
  %a = ascend.buffer veccalc bytes 8192 : !ub
  %sumWork = ascend.buffer veccalc bytes 4096 : !ub
  %maxWork = ascend.buffer veccalc bytes 4096 : !ub
  %results = ascend.buffer veccalc bytes 1024 : !ub
  %zero = arith.constant 0.0 : f32
  %second = ascendc.local_tensor.subindex %results[%c8] : !ub, i32, !ub
  ascendc.duplicate_l2 %results, %zero, %c16 : !ub, f32, i32
  ascendc.data_copy_l2 %a, %x, %c1024 : !ub, !gm, i32
  ascendc.reduce_sum_l2 %results, %a, %sumWork, %c1024 : !ub, !ub, !ub, i32
  ascendc.reduce_max_l2 %second, %a, %maxWork, %c1024, %no : !ub, !ub, !ub, i32, i1
  ascendc.data_copy_l2 %y, %results, %c16 : !gm, !ub, i32
  return
}

// ReduceSum is left an element for each repeat.
// CHECK-LABEL: @unused_work
// CHECK: ascend.buffer veccalc bytes 4096
// CHECK: ascend.buffer veccalc bytes 64
func.func @unused_work(%px: !ptr, %py: !ptr)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c8 = arith.constant 8 : i32
  %c1024 = arith.constant 1024 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 4096 : !ub
  %work = ascend.buffer veccalc bytes 4096 : !ub
  ascendc.data_copy_l2 %a, %x, %c1024 : !ub, !gm, i32
  ascendc.reduce_sum_l2 %a, %a, %work, %c1024 : !ub, !ub, !ub, i32
  ascendc.data_copy_l2 %y, %a, %c8 : !gm, !ub, i32
  return
}

// The kernel can see this size.
// CHECK-LABEL: @size_is_read
// CHECK: ascend.buffer veccalc bytes 1024
func.func @size_is_read(%px: !ptr, %py: !ptr)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 1024 : !ub
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  %size = ascendc.local_tensor.get_size %a : !ub, i32
  %out = ascendc.global_tensor.subindex %y[%size] : !gm, i32, !gm
  ascendc.data_copy_l2 %out, %a, %c64 : !gm, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    transform.apply_patterns to %kernel {
      transform.apply_patterns.ascend.share_scratch
      transform.apply_patterns.ascend.shrink_buffers
    } : !kernel
    transform.ascend.assert_equivalent %kernel, %before : !kernel, !snapshot
    transform.yield
  }
}
