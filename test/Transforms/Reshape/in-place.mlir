// RUN: ascend-opt %s --transform-interpreter | FileCheck %s --check-prefixes=CHECK,TEMPORARIES
// RUN: sed 's/ascend.in_place$/&_loaded/' %s | ascend-opt --transform-interpreter \
// RUN:   | FileCheck %s --check-prefixes=CHECK,LOADED

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// CHECK-LABEL: @chain
// CHECK:       data_copy_l2 %[[X:[0-9]+]],
// TEMPORARIES-NOT: abs_l2 %[[X]]
// TEMPORARIES: abs_l2 %[[T:[0-9]+]], %[[X]],
// LOADED:      abs_l2 %[[T:[0-9]+]], %[[T]],
// CHECK-NEXT:  exp_l2 %[[T]], %[[T]],
// CHECK-NEXT:  data_copy_l2 %{{[0-9]+}}, %[[T]],
func.func @chain(%px: !ptr, %py: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  %t = ascend.buffer veccalc bytes 256 : !ub
  %b = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  ascendc.abs_l2 %t, %a, %c64 : !ub, !ub, i32
  ascendc.exp_l2 %b, %t, %c64 : !ub, !ub, i32
  ascendc.data_copy_l2 %y, %b, %c64 : !gm, !ub, i32
  return
}

// The second life of %t moves to the loaded tile, and the result follows it.
// CHECK-LABEL: @temporary_used_twice
// CHECK:  data_copy_l2 %[[X:[0-9]+]],
// LOADED: muls_l2 %[[X]], %[[X]],
// LOADED: data_copy_l2 %{{[0-9]+}}, %[[X]],
func.func @temporary_used_twice(%px: !ptr, %py: !ptr)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  %t = ascend.buffer veccalc bytes 256 : !ub
  %b = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  ascendc.mul_l2 %t, %a, %a, %c64 : !ub, !ub, !ub, i32
  %scale = ascendc.local_tensor.get_value %t, %c0 : !ub, i32, f32
  ascendc.muls_l2 %t, %a, %scale, %c64 {isSetMask} : !ub, !ub, f32, i32
  ascendc.abs_l2 %b, %t, %c64 : !ub, !ub, i32
  ascendc.data_copy_l2 %y, %b, %c64 : !gm, !ub, i32
  return
}

// No source dies where it could be written over: one is read in every iteration,
// one at another offset, and one is still being stored.
// CHECK-LABEL: @left_alone
// CHECK-COUNT-6: ascend.buffer
func.func @left_alone(%px: !ptr, %py: !ptr)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  %c128 = arith.constant 128 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %t = ascend.buffer veccalc bytes 256 : !ub
  %one = arith.constant 1.0 : f32
  ascendc.duplicate_l2 %t, %one, %c64 : !ub, f32, i32
  scf.for %i = %c0 to %c4 step %c1 : i32 {
    %b = ascend.buffer veccalc bytes 256 : !ub
    ascendc.add_l2 %b, %t, %t, %c64 : !ub, !ub, !ub, i32
    ascendc.data_copy_l2 %y, %b, %c64 : !gm, !ub, i32
  }
  %u = ascend.buffer veccalc bytes 512 : !ub
  %v = ascend.buffer veccalc bytes 256 : !ub
  ascendc.duplicate_l2 %u, %one, %c128 : !ub, f32, i32
  %shifted = ascendc.local_tensor.subindex %u[%c8] : !ub, i32, !ub
  ascendc.add_l2 %v, %u, %shifted, %c64 : !ub, !ub, !ub, i32
  ascendc.data_copy_l2 %x, %v, %c64 : !gm, !ub, i32
  %w = ascend.buffer veccalc bytes 256 : !ub
  %s = ascend.buffer veccalc bytes 256 : !ub
  ascendc.duplicate_l2 %w, %one, %c64 : !ub, f32, i32
  %x1 = ascendc.global_tensor.subindex %x[%c64] : !gm, i32, !gm
  %y1 = ascendc.global_tensor.subindex %y[%c64] : !gm, i32, !gm
  ascendc.data_copy_l2 %x1, %w, %c64 : !gm, !ub, i32
  ascendc.exp_l2 %s, %w, %c64 : !ub, !ub, i32
  ascendc.data_copy_l2 %y1, %s, %c64 : !gm, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    transform.apply_patterns to %kernel {
      transform.apply_patterns.ascend.in_place
    } : !kernel
    transform.ascend.assert_equivalent %kernel, %before : !kernel, !snapshot
    transform.yield
  }
}
