// RUN: %python %S/schedule.py %s | FileCheck %s

// CHECK:      transform.ascend.multi_buffer %{{.*}} slots 2
// CHECK:      estimated cycles: {{[0-9]+}} with one slot, {{[0-9]+}} with two
// CHECK:      void square(

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<64xf32>
!ptr = memref<?xf32, 22>

func.func @square(%x_ptr: !ptr, %y_ptr: !ptr) attributes {ascendc.aicore, ascendc.global} {
  %n = arith.constant 64 : i32
  %c0 = arith.constant 0 : i32
  %end = arith.constant 1024 : i32
  %x = ascendc.global_tensor : !gm
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %x_ptr : !gm, !ptr
  ascendc.global_tensor.set_global_buffer %y, %y_ptr : !gm, !ptr
  scf.for %i = %c0 to %end step %n : i32 {
    %a = ascendc.local_tensor_auto() : <64xf32>
    %b = ascendc.local_tensor_auto() : <64xf32>
    %from = ascendc.global_tensor.subindex %x[%i] : !gm, i32, !gm
    %to = ascendc.global_tensor.subindex %y[%i] : !gm, i32, !gm
    ascendc.data_copy_l2 %a, %from, %n : !ub, !gm, i32
    ascendc.mul_l2 %b, %a, %a, %n : !ub, !ub, !ub, i32
    ascendc.data_copy_l2 %to, %b, %n : !gm, !ub, i32
  }
  return
}
