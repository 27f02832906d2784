// RUN: %compile_extension %S/merge_barriers.c -o %t.so
// RUN: ascend-opt %s --ascend-extension=%t.so --transform-interpreter | FileCheck %s

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<64xf32>
!ptr = memref<?xf32, 22>

// CHECK-LABEL: func @barriers
// CHECK:      data_copy_l2
// CHECK-NEXT: pipe_barrier pipe_all
// CHECK-NEXT: mul_l2
// CHECK-NEXT: pipe_barrier pipe_v
// CHECK-NEXT: add_l2
// CHECK-NEXT: pipe_barrier pipe_all
// CHECK-NEXT: data_copy_l2
func.func @barriers(%x_ptr: !ptr, %y_ptr: !ptr) attributes {ascendc.aicore, ascendc.global} {
  %n = arith.constant 64 : i32
  %at0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %at256 = "emitc.constant"() <{value = 256 : ui32}> : () -> ui32
  %size = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !gm
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %x_ptr : !gm, !ptr
  ascendc.global_tensor.set_global_buffer %y, %y_ptr : !gm, !ptr
  %a = ascendc.local_tensor_v2 veccalc, %at0, %size : !ub
  %b = ascendc.local_tensor_v2 veccalc, %at256, %size : !ub
  ascendc.data_copy_l2 %a, %x, %n : !ub, !gm, i32
  ascendc.pipe_barrier pipe_all
  ascendc.pipe_barrier pipe_all
  ascendc.mul_l2 %b, %a, %a, %n : !ub, !ub, !ub, i32
  ascendc.pipe_barrier pipe_v
  ascendc.pipe_barrier pipe_v
  ascendc.add_l2 %b, %b, %a, %n : !ub, !ub, !ub, i32
  ascendc.pipe_barrier pipe_v
  ascendc.pipe_barrier pipe_all
  ascendc.data_copy_l2 %y, %b, %n : !gm, !ub, i32
  ascendc.pipe_barrier pipe_all
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %kernel = transform.ascend.get_kernels %root : (!transform.any_op) -> !transform.ascend.kernel
    %before = transform.ascend.snapshot %kernel : (!transform.ascend.kernel) -> !transform.any_param
    %barriers = transform.structured.match ops{["ascendc.pipe_barrier"]} in %kernel
        : (!transform.ascend.kernel) -> !transform.any_op
    transform.example.merge_barriers %barriers : !transform.any_op
    transform.ascend.assert_equivalent %kernel, %before : !transform.ascend.kernel, !transform.any_param
    transform.yield
  }
}
