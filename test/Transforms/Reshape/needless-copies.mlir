// RUN: ascend-opt %s --transform-interpreter | FileCheck %s --implicit-check-not=_l2

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// Half of the stored tile is taken from UB. The last load changes nothing.
// CHECK-LABEL: @reload
// CHECK: data_copy_l2 %[[A:[0-9]+]],
// CHECK: data_copy_l2 %{{[0-9]+}}, %[[A]],
// CHECK: %[[HALF:.*]] = ascendc.local_tensor.subindex %[[A]][%c64_i32]
// CHECK: data_copy_l2 %{{[0-9]+}}, %[[HALF]],
// CHECK: add_l2
// CHECK: data_copy_l2
func.func @reload(%px: !ptr, %py: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c64 = arith.constant 64 : i32
  %c128 = arith.constant 128 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 512 : !ub
  %b = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %a, %x, %c128 : !ub, !gm, i32
  ascendc.data_copy_l2 %y, %a, %c128 : !gm, !ub, i32
  %half = ascendc.global_tensor.subindex %y[%c64] : !gm, i32, !gm
  ascendc.data_copy_l2 %b, %half, %c64 : !ub, !gm, i32
  ascendc.data_copy_l2 %a, %y, %c128 : !ub, !gm, i32
  ascendc.add_l2 %b, %b, %a, %c64 : !ub, !ub, !ub, i32
  ascendc.data_copy_l2 %x, %b, %c64 : !gm, !ub, i32
  return
}

// The tile changes before the reload; and an atomic store leaves a sum.
// CHECK-LABEL: @stale
// CHECK-COUNT-2: data_copy_l2
// CHECK: abs_l2
// CHECK: data_copy_l2 {{.*}} : !ascendc.local_tensor<*xf32>, !ascendc.global_tensor
// CHECK: add_l2
// CHECK: data_copy_l2
func.func @stale(%px: !ptr, %py: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  %b = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  ascendc.data_copy_l2 %y, %a, %c64 : !gm, !ub, i32
  ascendc.abs_l2 %a, %a, %c64 : !ub, !ub, i32
  ascendc.data_copy_l2 %b, %y, %c64 : !ub, !gm, i32
  ascendc.add_l2 %b, %b, %a, %c64 : !ub, !ub, !ub, i32
  ascendc.data_copy_l2 %x, %b, %c64 : !gm, !ub, i32
  return
}

// CHECK-LABEL: @atomic
// CHECK-COUNT-5: data_copy_l2
func.func @atomic(%px: !ptr, %py: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  ascendc.set_atomic_add {dtype = f32} : () -> ()
  ascendc.data_copy_l2 %y, %a, %c64 : !gm, !ub, i32
  ascendc.data_copy_l2 %y, %a, %c64 : !gm, !ub, i32
  ascendc.set_atomic_none : () -> ()
  ascendc.data_copy_l2 %a, %y, %c64 : !ub, !gm, i32
  ascendc.data_copy_l2 %x, %a, %c64 : !gm, !ub, i32
  return
}

// Dead: a fill that is wholly overwritten, a chain that ends in nothing, and a
// store that another replaces.
// CHECK-LABEL: @dead
// CHECK: data_copy_l2
// CHECK: abs_l2
// CHECK: data_copy_l2
func.func @dead(%px: !ptr, %py: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  %b = ascend.buffer veccalc bytes 256 : !ub
  %t = ascend.buffer veccalc bytes 256 : !ub
  %zero = arith.constant 0.0 : f32
  ascendc.duplicate_l2 %a, %zero, %c64 : !ub, f32, i32
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  ascendc.data_copy_l2 %b, %x, %c64 : !ub, !gm, i32
  ascendc.exp_l2 %t, %b, %c64 : !ub, !ub, i32
  ascendc.data_copy_l2 %y, %a, %c64 : !gm, !ub, i32
  ascendc.abs_l2 %a, %a, %c64 : !ub, !ub, i32
  ascendc.data_copy_l2 %y, %a, %c64 : !gm, !ub, i32
  return
}

// Alive: a fill that is overwritten in part, and a write that the next iteration
// reads.
// CHECK-LABEL: @alive
// CHECK: duplicate_l2
// CHECK: data_copy_l2
// CHECK: scf.for
// CHECK:   data_copy_l2
// CHECK:   exp_l2
func.func @alive(%px: !ptr, %py: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  %zero = arith.constant 0.0 : f32
  ascendc.duplicate_l2 %a, %zero, %c64 : !ub, f32, i32
  ascendc.data_copy_l2 %a, %x, %c32 : !ub, !gm, i32
  scf.for %i = %c0 to %c2 step %c1 : i32 {
    ascendc.data_copy_l2 %y, %a, %c64 : !gm, !ub, i32
    ascendc.exp_l2 %a, %a, %c64 : !ub, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    transform.apply_patterns to %kernel {
      transform.apply_patterns.ascend.forward_stores
      transform.apply_patterns.ascend.dead_writes
    } : !kernel
    transform.ascend.assert_equivalent %kernel, %before : !kernel, !snapshot
    transform.yield
  }
}
