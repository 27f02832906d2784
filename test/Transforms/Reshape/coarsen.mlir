// RUN: ascend-opt %s --transform-interpreter --canonicalize | FileCheck %s --implicit-check-not=scf.for

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// With a step of 2 the tiles lie apart, so the copies are strided.
// CHECK-LABEL: @run_time_bounds
// CHECK: scf.for {{.*}} step %c6_i32
// CHECK:   ascend.buffer veccalc bytes 3072
// CHECK:   construct {{.*}}(%c3_i32, %c32_i32, %c32_i32, %c0_i32)
// CHECK:   data_copy_l0
// CHECK:   exp_l2 {{.*}}, %c768_i32
// CHECK:   data_copy_l0
// CHECK: scf.for {{.*}} step %c2_i32
func.func @run_time_bounds(%px: !ptr, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c256 = arith.constant 256 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  scf.for %i = %c1 to %n step %c2 : i32 {
    %a = ascend.buffer veccalc bytes 1024 : !ub
    %at = arith.muli %i, %c256 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    ascendc.data_copy_l2 %a, %in, %c256 : !ub, !gm, i32
    ascendc.exp_l2 %a, %a, %c256 : !ub, !ub, i32
    ascendc.data_copy_l2 %out, %a, %c256 : !gm, !ub, i32
  }
  return
}

// The reduction and the ops that take its result run once for each row. The
// sum over rows keeps its order. Six iterations leave no remainder.
// CHECK-LABEL: @rows
// CHECK: scf.for
// CHECK:   data_copy_l2 {{.*}}, %c384_i32
// CHECK-COUNT-3: reduce_sum_l2
// CHECK:   abs_l0 {{.*}}, %c1_i64, %c3_i32
// CHECK-COUNT-3: muls_l2
// CHECK-COUNT-2: mul_l0
// CHECK:   data_copy_l2 {{.*}}, %c384_i32
// CHECK-COUNT-3: arith.addf
func.func @rows(%px: !ptr, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c6 = arith.constant 6 : i32
  %c128 = arith.constant 128 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %gamma = ascend.buffer veccalc bytes 512 : !ub
  %zero = arith.constant 0.0 : f32
  ascendc.data_copy_l2 %gamma, %x, %c128 : !ub, !gm, i32
  %total = scf.for %i = %c0 to %c6 step %c1 iter_args(%sum = %zero) -> f32 : i32 {
    %a = ascend.buffer veccalc bytes 512 : !ub
    %work = ascend.buffer veccalc bytes 512 : !ub
    %stat = ascend.buffer veccalc bytes 32 : !ub
    %at = arith.muli %i, %c128 : i32
    %row = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    ascendc.data_copy_l2 %a, %row, %c128 : !ub, !gm, i32
    ascendc.reduce_sum_l2 %stat, %a, %work, %c128 : !ub, !ub, !ub, i32
    ascendc.abs_l2 %stat, %stat, %c1 : !ub, !ub, i32
    %scale = ascendc.local_tensor.get_value %stat, %c0 : !ub, i32, f32
    ascendc.muls_l2 %a, %a, %scale, %c128 {isSetMask} : !ub, !ub, f32, i32
    ascendc.mul_l2 %a, %a, %gamma, %c128 : !ub, !ub, !ub, i32
    ascendc.data_copy_l2 %row, %a, %c128 : !gm, !ub, i32
    %next = arith.addf %sum, %scale : f32
    scf.yield %next : f32
  }
  ascendc.muls_l2 %gamma, %gamma, %total, %c128 {isSetMask} : !ub, !ub, f32, i32
  ascendc.data_copy_l2 %x, %gamma, %c128 : !gm, !ub, i32
  return
}

// The main loop takes full tiles only, so it has no branch.
// CHECK-LABEL: @ragged
// CHECK: scf.for
// CHECK-NOT: scf.if
// CHECK:   abs_l2 {{.*}}, %c24_i32
// CHECK-NOT: scf.if
// CHECK: scf.for
// CHECK:   scf.if
func.func @ragged(%px: !ptr, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c8 = arith.constant 8 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  scf.for %at = %c0 to %n step %c8 : i32 {
    %a = ascend.buffer veccalc bytes 32 : !ub
    %left = arith.subi %n, %at : i32
    %count = arith.minsi %left, %c8 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    ascendc.data_copy_l2 %a, %in, %c8 : !ub, !gm, i32
    ascendc.abs_l2 %a, %a, %count : !ub, !ub, i32
    %full = arith.cmpi eq, %count, %c8 : i32
    scf.if %full {
      ascendc.data_copy_l2 %out, %a, %c8 : !gm, !ub, i32
    } else {
      %bytes = arith.muli %count, %c4 : i32
      %row = ascendc.construct !ascendc.data_copy_ext_params(%c1, %bytes, %c0, %c0, %c0) : i32, i32, i32, i32, i32
      ascendc.data_copy_pad_l2_ext %out, %a, %row : !gm, !ub, !ascendc.data_copy_ext_params
    }
  }
  return
}

// A recurrence across three tiles lets three be merged. The accumulator takes
// them in order.
// CHECK-LABEL: @far_recurrence
// CHECK: scf.for
// CHECK:   data_copy_l2 {{.*}}, %c192_i32
// CHECK-COUNT-3: add_l2
// CHECK:   data_copy_l2 {{.*}}, %c192_i32
func.func @far_recurrence(%px: !ptr, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c9 = arith.constant 9 : i32
  %c64 = arith.constant 64 : i32
  %c192 = arith.constant 192 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %sum = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %sum, %y, %c64 : !ub, !gm, i32
  scf.for %i = %c0 to %c9 step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 256 : !ub
    %at = arith.muli %i, %c64 : i32
    %later = arith.addi %at, %c192 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %x[%later] : !gm, i32, !gm
    ascendc.data_copy_l2 %a, %in, %c64 : !ub, !gm, i32
    ascendc.add_l2 %sum, %sum, %a, %c64 : !ub, !ub, !ub, i32
    ascendc.data_copy_l2 %out, %a, %c64 : !gm, !ub, i32
  }
  ascendc.data_copy_l2 %y, %sum, %c64 : !gm, !ub, i32
  return
}

// With where_legal, tiles that would not fit are left alone.
// CHECK-LABEL: @too_large
// CHECK: scf.for {{.*}} step %c1_i32
func.func @too_large(%px: !ptr, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c16384 = arith.constant 16384 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  scf.for %i = %c0 to %c3 step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 65536 : !ub
    %at = arith.muli %i, %c16384 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    ascendc.data_copy_l2 %a, %in, %c16384 : !ub, !gm, i32
    ascendc.data_copy_l2 %out, %a, %c16384 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %factor = transform.param.constant 3 -> !transform.param<i64>
    %main, %rest = transform.ascend.coarsen %loops by %factor where_legal
        : (!ops, !transform.param<i64>) -> (!ops, !ops)
    transform.ascend.assert_equivalent %kernel, %before {scalars = [61]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [48]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [47]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [2]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [-9]} : !kernel, !snapshot
    transform.yield
  }
}
