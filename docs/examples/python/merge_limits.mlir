// RUN: ascend-opt %s --ascend-python=%S/merge_limits.py --transform-interpreter | FileCheck %s

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<64xf32>
!ptr = memref<?xf32, 22>

// CHECK-LABEL: func @limits
// CHECK:      %[[QUARTER:.*]] = arith.constant 2.5
// CHECK:      data_copy_l2
// CHECK-NEXT: mins_l2 %{{.*}}, %{{.*}}, %[[QUARTER]],
// CHECK-NEXT: data_copy_l2
func.func @limits(%x_ptr: !ptr, %y_ptr: !ptr) attributes {ascendc.aicore, ascendc.global} {
  %n = arith.constant 64 : i32
  %quarter = arith.constant 0.25 : f32
  %half = arith.constant 0.5 : f32
  %x = ascendc.global_tensor : !gm
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %x_ptr : !gm, !ptr
  ascendc.global_tensor.set_global_buffer %y, %y_ptr : !gm, !ptr
  %a = ascendc.local_tensor_auto() : <64xf32>
  %b = ascendc.local_tensor_auto() : <64xf32>
  ascendc.data_copy_l2 %a, %x, %n : !ub, !gm, i32
  ascendc.mins_l2 %b, %a, %half, %n {isSetMask} : !ub, !ub, f32, i32
  ascendc.mins_l2 %b, %b, %quarter, %n {isSetMask} : !ub, !ub, f32, i32
  ascendc.mins_l2 %b, %b, %half, %n {isSetMask} : !ub, !ub, f32, i32
  ascendc.data_copy_l2 %y, %b, %n : !gm, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %written = transform.ascend.get_kernels %root : (!transform.any_op) -> !transform.ascend.kernel
    %before = transform.ascend.snapshot %written : (!transform.ascend.kernel) -> !transform.any_param
    %kernel = transform.ascend.normalize %written : !transform.ascend.kernel
    transform.apply_patterns to %kernel {
      transform.example.merge_limits
    } : !transform.ascend.kernel
    transform.ascend.assert_equivalent %kernel, %before : !transform.ascend.kernel, !transform.any_param
    transform.yield
  }
}
