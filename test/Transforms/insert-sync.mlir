// RUN: ascend-opt %s --transform-interpreter --canonicalize | FileCheck %s \
// RUN:   --implicit-check-not=_flag --implicit-check-not=barrier

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>

// The wait stands before the loop, since the read after it is the first when the
// loop does not run.
// CHECK-LABEL: @zero_trips
// CHECK:      data_copy_l2
// CHECK-NEXT: set_flag mte2_v, %[[ID:.*]] :
// CHECK-NEXT: wait_flag mte2_v, %[[ID]]
// CHECK-NEXT: scf.for
// CHECK-NEXT:   pipe_barrier pipe_v
// CHECK-NEXT:   add_l2
// CHECK-NEXT: }
// CHECK-NEXT: pipe_barrier pipe_v
// CHECK-NEXT: abs_l2
func.func @zero_trips(%p: !ptr, %n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  %b = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    ascendc.add_l2 %b, %a, %a, %c64 : !ub, !ub, !ub, i32
  }
  ascendc.abs_l2 %b, %a, %c64 : !ub, !ub, i32
  return
}

// Each slot has its ids. They are primed before the loop and drained after it.
// In-place global tiles are disjoint between iterations, so they need nothing.
// CHECK-LABEL: @two_slots
// CHECK:      set_flag mte3_mte2, %c0_i32
// CHECK-NEXT: set_flag mte3_mte2, %c1_i32
// CHECK:      scf.for %[[I:.*]] = %c0_i32
// CHECK-NEXT:   %[[SLOT:.*]] = arith.remsi %[[I]], %c2_i32
// CHECK:        wait_flag mte3_mte2, %[[SLOT]]
// CHECK-NEXT:   data_copy_l2
// CHECK-NEXT:   set_flag mte2_v, %[[SLOT]]
// CHECK-NEXT:   wait_flag mte2_v, %[[SLOT]]
// CHECK-NEXT:   abs_l2
// CHECK-NEXT:   set_flag v_mte3, %[[SLOT]]
// CHECK-NEXT:   wait_flag v_mte3, %[[SLOT]]
// CHECK-NEXT:   data_copy_l2
// CHECK-NEXT:   set_flag mte3_mte2, %[[SLOT]]
// CHECK-NEXT: }
// CHECK-NEXT: wait_flag mte3_mte2, %c0_i32
// CHECK-NEXT: wait_flag mte3_mte2, %c1_i32
func.func @two_slots(%p: !ptr, %n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  scf.for %i = %c0 to %n step %c1 : i32 {
    %t = ascend.buffer veccalc bytes 256 slots 2 : !ub
    %at = arith.muli %i, %c64 : i32
    %tile = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    ascendc.data_copy_l2 %t, %tile, %c64 : !ub, !gm, i32
    ascendc.abs_l2 %t, %t, %c64 : !ub, !ub, i32
    ascendc.data_copy_l2 %tile, %t, %c64 : !gm, !ub, i32
  }
  return
}

// The count runs on through the outer loop, so the pipes do not drain between
// rows. A run-time stride still keeps the rows apart.
// CHECK-LABEL: @nest
// CHECK-COUNT-3: set_flag mte3_mte2
// CHECK:      scf.for {{.*}} iter_args(%[[OUTER:.*]] = %c0_i32)
// CHECK:        scf.for {{.*}} iter_args(%[[COUNT:.*]] = %[[OUTER]])
// CHECK-NEXT:     %[[SLOT:.*]] = arith.remsi %[[COUNT]], %c3_i32
// CHECK:          wait_flag mte3_mte2, %[[SLOT]]
// CHECK:          set_flag mte2_mte3, %[[SLOT]]
// CHECK-NEXT:     wait_flag mte2_mte3, %[[SLOT]]
// CHECK:          set_flag mte3_mte2, %[[SLOT]]
// CHECK:        }
// CHECK:      }
// CHECK-COUNT-3: wait_flag mte3_mte2
func.func @nest(%p: !ptr, %rows: i32, %tiles: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  scf.for %r = %c0 to %rows step %c1 : i32 {
    %first = arith.muli %r, %tiles : i32
    scf.for %j = %c0 to %tiles step %c1 : i32 {
      %t = ascend.buffer veccalc bytes 256 slots 3 : !ub
      %number = arith.addi %first, %j : i32
      %at = arith.muli %number, %c64 : i32
      %tile = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
      ascendc.data_copy_l2 %t, %tile, %c64 : !ub, !gm, i32
      ascendc.data_copy_l2 %tile, %t, %c64 : !gm, !ub, i32
    }
  }
  return
}

// A flag inside a branch does not count on the path that skips it, but one in
// both branches does.
// CHECK-LABEL: @branches
// CHECK:      duplicate_l2
// CHECK-NEXT: scf.if
// CHECK-NEXT:   duplicate_l2
// CHECK-NEXT:   pipe_barrier pipe_v
// CHECK-NEXT:   abs_l2
// CHECK-NEXT: }
// CHECK-NEXT: pipe_barrier pipe_v
// CHECK-NEXT: abs_l2
// CHECK-NEXT: scf.if
// CHECK:        pipe_barrier pipe_v
// CHECK:      } else {
// CHECK:        pipe_barrier pipe_v
// CHECK:      }
// CHECK-NEXT: abs_l2
func.func @branches(%c: i1) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c64 = arith.constant 64 : i32
  %one = arith.constant 1.0 : f32
  %a = ascend.buffer veccalc bytes 256 : !ub
  %b = ascend.buffer veccalc bytes 256 : !ub
  %d = ascend.buffer veccalc bytes 256 : !ub
  ascendc.duplicate_l2 %a, %one, %c64 : !ub, f32, i32
  scf.if %c {
    ascendc.duplicate_l2 %b, %one, %c64 : !ub, f32, i32
    ascendc.abs_l2 %b, %b, %c64 : !ub, !ub, i32
  }
  ascendc.abs_l2 %a, %a, %c64 : !ub, !ub, i32
  scf.if %c {
    ascendc.duplicate_l2 %d, %one, %c64 : !ub, f32, i32
    ascendc.abs_l2 %d, %d, %c64 : !ub, !ub, i32
  } else {
    ascendc.duplicate_l2 %d, %one, %c64 : !ub, f32, i32
    ascendc.exp_l2 %d, %d, %c64 : !ub, !ub, i32
  }
  ascendc.abs_l2 %a, %a, %c64 : !ub, !ub, i32
  return
}

// The read-only pointer may be the written one, at the same offsets.
// CHECK-LABEL: @in_place_launch
// CHECK:      duplicate_l2
// CHECK-NEXT: set_flag v_mte3
// CHECK-NEXT: wait_flag v_mte3
// CHECK-NEXT: data_copy_l2
// CHECK-NEXT: set_flag mte3_mte2
// CHECK-NEXT: wait_flag mte3_mte2
// CHECK-NEXT: data_copy_l2
func.func @in_place_launch(%p: !ptr, %q: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c64 = arith.constant 64 : i32
  %one = arith.constant 1.0 : f32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %q : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  %b = ascend.buffer veccalc bytes 256 : !ub
  ascendc.duplicate_l2 %a, %one, %c64 : !ub, f32, i32
  ascendc.data_copy_l2 %y, %a, %c64 : !gm, !ub, i32
  ascendc.data_copy_l2 %b, %x, %c64 : !ub, !gm, i32
  return
}

// That holds for what is left of a loop, too, such as its peeled last iteration.
// CHECK-LABEL: @in_place_remainder
// CHECK:      data_copy_l2
// CHECK-NEXT: set_flag mte2_mte3
// CHECK:      set_flag v_mte3
// CHECK-NEXT: wait_flag v_mte3
// CHECK-NEXT: wait_flag mte2_mte3
// CHECK-NEXT: scf.for
func.func @in_place_remainder(%p: !ptr, %q: !ptr, %n: i32, %last: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %one = arith.constant 1.0 : f32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %q : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  %b = ascend.buffer veccalc bytes 256 : !ub
  %from = arith.muli %last, %c64 : i32
  %in = ascendc.global_tensor.subindex %x[%from] : !gm, i32, !gm
  ascendc.data_copy_l2 %b, %in, %c64 : !ub, !gm, i32
  ascendc.duplicate_l2 %a, %one, %c64 : !ub, f32, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %to = arith.muli %i, %c64 : i32
    %out = ascendc.global_tensor.subindex %y[%to] : !gm, i32, !gm
    ascendc.data_copy_l2 %out, %a, %c64 : !gm, !ub, i32
  }
  return
}

// An odd number is never zero, but a cast of an unsigned one may be negative.
// CHECK-LABEL: @dead_code
// CHECK-NOT:  exp_l2
// CHECK:      pipe_barrier pipe_v
// CHECK-NEXT: scf.if
// CHECK-NEXT:   duplicate_l2
// CHECK-NEXT:   pipe_barrier pipe_v
// CHECK-NEXT:   abs_l2
func.func @dead_code(%n: i32, %u: ui32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %one = arith.constant 1.0 : f32
  %a = ascend.buffer veccalc bytes 256 : !ub
  ascendc.duplicate_l2 %a, %one, %c2 : !ub, f32, i32
  scf.for %i = %c1 to %n step %c2 : i32 {
    %parity = arith.remsi %i, %c2 : i32
    %even = arith.cmpi eq, %parity, %c0 : i32
    scf.if %even {
      ascendc.exp_l2 %a, %a, %c2 : !ub, !ub, i32
    }
  }
  %signed = emitc.cast %u : ui32 to i32
  %negative = arith.cmpi slt, %signed, %c0 : i32
  scf.if %negative {
    ascendc.duplicate_l2 %a, %one, %c2 : !ub, f32, i32
    ascendc.abs_l2 %a, %a, %c2 : !ub, !ub, i32
  }
  return
}

// Only the first iteration loads, so no later one waits for the vector pipe.
// CHECK-LABEL: @first_iteration
// CHECK:      scf.for
// CHECK:        data_copy_l2
// CHECK-NEXT: }
// CHECK-NEXT: set_flag mte2_v
// CHECK-NEXT: pipe_barrier pipe_v
// CHECK-NEXT: wait_flag mte2_v
// CHECK-NEXT: abs_l2
func.func @first_iteration(%p: !ptr, %from: i32, %to: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  scf.for %i = %from to %to step %c1 : i32 {
    %first = arith.cmpi eq, %i, %from : i32
    scf.if %first {
      ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
    }
    ascendc.abs_l2 %a, %a, %c64 : !ub, !ub, i32
  }
  return
}

// The loop runs whenever the branch does, so its wait serves what follows too.
// Within it, the test that unrolling left always holds.
// CHECK-LABEL: @implied
// CHECK:      set_flag s_mte2
// CHECK-NEXT: scf.for
// CHECK-NEXT:   wait_flag s_mte2
// CHECK-NEXT:   data_copy_l2
// CHECK-NEXT:   set_flag mte2_s
// CHECK-NEXT:   wait_flag mte2_s
// CHECK-NEXT:   get_value
// CHECK-NEXT:   set_flag s_mte2
// CHECK-NEXT:   set_value
// CHECK-NEXT: }
// CHECK-NEXT: wait_flag s_mte2
// CHECK-NEXT: abs_l2
func.func @implied(%p: !ptr, %n: i32, %at: ui32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  %b = ascend.buffer veccalc bytes 256 : !ub
  %c = ascend.buffer veccalc bytes 256 : !ub
  %groups = arith.divsi %n, %c4 : i32
  %end = arith.muli %groups, %c4 : i32
  %some = arith.cmpi sgt, %groups, %c0 : i32
  scf.if %some {
    ascendc.data_copy_l2 %b, %x, %c64 : !ub, !gm, i32
    scf.for %i = %c0 to %end step %c4 : i32 {
      %last = arith.addi %i, %c3 : i32
      %exists = arith.cmpi slt, %last, %n : i32
      scf.if %exists {
        ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
        %value = ascendc.local_tensor.get_value %a, %at : !ub, ui32, f32
        ascendc.local_tensor.set_value %c, %at, %value : !ub, ui32, f32
      }
    }
    ascendc.abs_l2 %b, %b, %c64 : !ub, !ub, i32
  }
  return
}

// The two sides never run in one launch.
// CHECK-LABEL: @exclusive
func.func @exclusive(%p: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  %one = arith.constant 1.0 : f32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %a = ascend.buffer veccalc bytes 1024 : !ub
  %c256 = arith.constant 256 : i32
  %mode = arith.cmpi sgt, %n, %c0 : i32
  scf.for %i = %c0 to %c256 step %c64 : i32 {
    %row = ascendc.local_tensor.subindex %a[%i] : !ub, i32, !ub
    scf.if %mode {
      ascendc.duplicate_l2 %row, %one, %c64 : !ub, f32, i32
    } else {
      %tile = ascendc.global_tensor.subindex %x[%i] : !gm, i32, !gm
      ascendc.data_copy_l2 %tile, %a, %c64 : !gm, !ub, i32
    }
  }
  return
}

// The last test of the loop has waited for its last store. The first store lies
// before all of those.
// CHECK-LABEL: @while_counter
// CHECK:      scf.while
// CHECK:        pipe_barrier pipe_mte3
// CHECK-NEXT:   scf.condition
func.func @while_counter(%p: !ptr, %n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c64 = arith.constant 64 : i32
  %c128 = arith.constant 128 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %a = ascend.buffer veccalc bytes 512 : !ub
  ascendc.data_copy_l2 %x, %a, %c64 : !gm, !ub, i32
  %end = scf.while (%i = %c64) : (i32) -> i32 {
    %more = arith.cmpi slt, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    %tile = ascendc.global_tensor.subindex %x[%i] : !gm, i32, !gm
    ascendc.data_copy_l2 %tile, %a, %c128 : !gm, !ub, i32
    %next = arith.addi %i, %c64 : i32
    scf.yield %next : i32
  }
  ascendc.data_copy_l2 %x, %a, %c128 : !gm, !ub, i32
  return
}

// CHECK-LABEL: @fence
// CHECK:      duplicate_l2
// CHECK-NEXT: pipe_barrier pipe_all
// CHECK-NEXT: verbatim
// CHECK-NEXT: pipe_barrier pipe_all
// CHECK-NEXT: abs_l2
func.func @fence() attributes {ascendc.global, ascend.stage = "sequential"} {
  %c64 = arith.constant 64 : i32
  %one = arith.constant 1.0 : f32
  %a = ascend.buffer veccalc bytes 256 : !ub
  ascendc.duplicate_l2 %a, %one, %c64 : !ub, f32, i32
  emitasc.verbatim "Mystery();"
  ascendc.abs_l2 %a, %a, %c64 : !ub, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.ascend.plan_memory %root : !transform.any_op
    transform.ascend.insert_sync %root : !transform.any_op
    transform.yield
  }
}
