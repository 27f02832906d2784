// RUN: %cmake -S %S -B %t -DCMAKE_PREFIX_PATH=%build -DCMAKE_CXX_COMPILER=%cxx
// RUN: %cmake --build %t
// RUN: ascend-opt %s --load-dialect-plugin=%t/EraseUnread.so --transform-interpreter | FileCheck %s

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<64xf32>
!ptr = memref<?xf32, 22>

// CHECK-LABEL: func @unread
// CHECK:      data_copy_l2
// CHECK-NEXT: mul_l2
// CHECK-NEXT: data_copy_l2
// CHECK-NEXT: return
func.func @unread(%x_ptr: !ptr, %y_ptr: !ptr) attributes {ascendc.aicore, ascendc.global} {
  %n = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %x_ptr : !gm, !ptr
  ascendc.global_tensor.set_global_buffer %y, %y_ptr : !gm, !ptr
  %a = ascendc.local_tensor_auto() : <64xf32>
  %b = ascendc.local_tensor_auto() : <64xf32>
  %c = ascendc.local_tensor_auto() : <64xf32>
  ascendc.data_copy_l2 %a, %x, %n : !ub, !gm, i32
  // Nothing reads %c.
  ascendc.data_copy_l2 %c, %x, %n : !ub, !gm, i32
  ascendc.mul_l2 %b, %a, %a, %n : !ub, !ub, !ub, i32
  ascendc.data_copy_l2 %y, %b, %n : !gm, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %written = transform.ascend.get_kernels %root : (!transform.any_op) -> !transform.ascend.kernel
    %before = transform.ascend.snapshot %written : (!transform.ascend.kernel) -> !transform.any_param
    %kernel = transform.ascend.normalize %written : !transform.ascend.kernel
    transform.example.erase_unread_loads %kernel : !transform.ascend.kernel
    transform.ascend.assert_equivalent %kernel, %before : !transform.ascend.kernel, !transform.any_param
    transform.yield
  }
}
