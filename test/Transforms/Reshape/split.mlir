// RUN: ascend-opt %s --transform-interpreter --canonicalize | FileCheck %s

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!gmh = !ascendc.global_tensor<*xf16>
!ubh = !ascendc.local_tensor<*xf16>
!ptrh = memref<?xf16, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// Pieces are whole blocks of the narrowest type: 96, 96 and 64 elements. The
// weights outlive the iteration, so they keep their size.
// CHECK-LABEL: @uneven
// CHECK: ascend.buffer veccalc bytes 1024
// CHECK: scf.for
// CHECK:   scf.for %[[P:.*]] = %c0_i32 to %c256_i32 step %c96_i32
// CHECK:     %[[COUNT:.*]] = arith.minsi
// CHECK-NEXT: ascend.buffer veccalc bytes 384
// CHECK-NEXT: ascend.buffer veccalc bytes 192
// CHECK:     mul_l2 {{.*}}, %[[COUNT]]
func.func @uneven(%px: !ptr, %pyh: !ptrh, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c1 = arith.constant 1 : i32
  %c256 = arith.constant 256 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %yh = ascendc.global_tensor : !gmh
  ascendc.global_tensor.set_global_buffer %yh, %pyh : !gmh, !ptrh
  %weights = ascend.buffer veccalc bytes 1024 : !ub
  ascendc.data_copy_l2 %weights, %x, %c256 : !ub, !gm, i32
  scf.for %i = %c1 to %n step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 1024 : !ub
    %b = ascend.buffer veccalc bytes 512 : !ubh
    %at = arith.muli %i, %c256 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %yh[%at] : !gmh, i32, !gmh
    ascendc.data_copy_l2 %a, %in, %c256 : !ub, !gm, i32
    ascendc.mul_l2 %a, %a, %weights, %c256 : !ub, !ub, !ub, i32
    ascendc.cast_l2 %b, %a, %c256 {roundMode = 1 : i32} : !ubh, !ub, i32
    ascendc.data_copy_l2 %out, %b, %c256 : !gmh, !ubh, i32
  }
  return
}

// CHECK-LABEL: @run_time_count
// CHECK: scf.for %{{.*}} = %c0_i32 to %{{[0-9]+}} step %c88_i32
// CHECK:   ascend.buffer veccalc bytes 352
func.func @run_time_count(%px: !ptr, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c16 = arith.constant 16 : i32
  %c256 = arith.constant 256 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %count = arith.muli %n, %c16 : i32
  scf.for %i = %c0 to %c2 step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 1024 : !ub
    %at = arith.muli %i, %c256 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    ascendc.data_copy_l2 %a, %in, %count : !ub, !gm, i32
    ascendc.data_copy_l2 %out, %a, %count : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %pieces, %rest = transform.ascend.split %loops by 3 : (!ops) -> (!ops, !ops)
    transform.ascend.assert_equivalent %kernel, %before {scalars = [16]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [7]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [0]} : !kernel, !snapshot
    transform.yield
  }
}
