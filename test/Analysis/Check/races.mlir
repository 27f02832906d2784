// RUN: ascend-opt %s --ascend-check=strict=true --verify-diagnostics -o /dev/null

!tile = !ascendc.local_tensor<*xf32>
!array = !ascendc.global_tensor<*xf32>
!pointer = memref<?xf32, 22>

// Three slots and two ids: the load of slot i + 1 waits for the read of slot i - 1.
// expected-remark @below {{synchronization is proven}}
func.func @prefetch(%x_pointer: !pointer, %n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %u192 = "emitc.constant"() <{value = 192 : ui32}> : () -> ui32
  %u768 = "emitc.constant"() <{value = 768 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %ring = ascendc.local_tensor_v2 veccalc, %u0, %u192 : !tile
  %out = ascendc.local_tensor_v2 veccalc, %u768, %u64 : !tile
  ascendc.set_flag v_mte2, %c0 : i32
  ascendc.set_flag v_mte2, %c1 : i32
  ascendc.data_copy_l2 %ring, %x, %c64 : !tile, !array, i32
  ascendc.set_flag mte2_v, %c0 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %next = arith.addi %i, %c1 : i32
    %id = arith.remsi %i, %c2 : i32
    %next_id = arith.remsi %next, %c2 : i32
    %next_slot = arith.remsi %next, %c3 : i32
    %next_start = arith.muli %next_slot, %c64 : i32
    %next_tile = ascendc.local_tensor.subindex %ring[%next_start] : !tile, i32, !tile
    ascendc.wait_flag v_mte2, %id : i32
    ascendc.data_copy_l2 %next_tile, %x, %c64 : !tile, !array, i32
    ascendc.set_flag mte2_v, %next_id : i32
    %slot = arith.remsi %i, %c3 : i32
    %start = arith.muli %slot, %c64 : i32
    %tile = ascendc.local_tensor.subindex %ring[%start] : !tile, i32, !tile
    ascendc.wait_flag mte2_v, %id : i32
    ascendc.abs_l2 %out, %tile, %c64 : !tile, !tile, i32
    ascendc.pipe_barrier pipe_v
    ascendc.set_flag v_mte2, %id : i32
  }
  %trips = arith.maxsi %n, %c0 : i32
  %last = arith.remsi %trips, %c2 : i32
  ascendc.wait_flag mte2_v, %last : i32
  ascendc.wait_flag v_mte2, %c0 : i32
  ascendc.wait_flag v_mte2, %c1 : i32
  return
}

// expected-remark @below {{not proven}}
func.func @more_ids_than_slots(%x_pointer: !pointer, %n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %u128 = "emitc.constant"() <{value = 128 : ui32}> : () -> ui32
  %u768 = "emitc.constant"() <{value = 768 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %ring = ascendc.local_tensor_v2 veccalc, %u0, %u128 : !tile
  %out = ascendc.local_tensor_v2 veccalc, %u768, %u64 : !tile
  scf.for %s = %c0 to %c3 step %c1 : i32 {
    ascendc.set_flag v_mte2, %s : i32
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    %id = arith.remsi %i, %c3 : i32
    %slot = arith.remsi %i, %c2 : i32
    %start = arith.muli %slot, %c64 : i32
    %tile = ascendc.local_tensor.subindex %ring[%start] : !tile, i32, !tile
    ascendc.wait_flag v_mte2, %id : i32
    ascendc.pipe_barrier pipe_mte2
    // expected-error-re @below {{race: data_copy_l2 writes bytes [0, 256) of UB on MTE2 while abs_l2 at {{.*}} may still be reading them on V, when n is 3; flag V_MTE2 between}}
    ascendc.data_copy_l2 %tile, %x, %c64 : !tile, !array, i32
    ascendc.set_flag mte2_v, %c0 : i32
    ascendc.wait_flag mte2_v, %c0 : i32
    // expected-note @below {{the earlier read, on V}}
    ascendc.abs_l2 %out, %tile, %c64 : !tile, !tile, i32
    ascendc.pipe_barrier pipe_v
    ascendc.set_flag v_mte2, %id : i32
  }
  scf.for %s = %c0 to %c3 step %c1 : i32 {
    ascendc.wait_flag v_mte2, %s : i32
  }
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @one_condition_twice(%x_pointer: !pointer, %n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  ascendc.data_copy_l2 %tile, %x, %c64 : !tile, !array, i32
  %first = arith.cmpi sgt, %n, %c3 : i32
  scf.if %first {
    ascendc.set_flag mte2_v, %c0 : i32
    ascendc.wait_flag mte2_v, %c0 : i32
  }
  %second = arith.cmpi sgt, %n, %c5 : i32
  scf.if %second {
    ascendc.abs_l2 %tile, %tile, %c64 : !tile, !tile, i32
  }
  return
}

// expected-remark @below {{not proven}}
func.func @two_conditions(%x_pointer: !pointer, %n: i32 loc("n"), %m: i32 loc("m"))
    attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  // expected-note @below {{the earlier write}}
  ascendc.data_copy_l2 %tile, %x, %c64 : !tile, !array, i32
  %first = arith.cmpi sgt, %n, %c0 : i32
  scf.if %first {
    ascendc.set_flag mte2_v, %c0 : i32
    ascendc.wait_flag mte2_v, %c0 : i32
  }
  %second = arith.cmpi sgt, %m, %c2 : i32
  scf.if %second {
    // expected-error @below {{when n is 0 and m is 3}}
    ascendc.abs_l2 %tile, %tile, %c64 : !tile, !tile, i32
  }
  return
}

// A wait on S holds back every pipe.
// expected-remark @below {{synchronization is proven}}
func.func @through_the_scalar_pipe(%x_pointer: !pointer, %y_pointer: !pointer)
    attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %y_pointer : !array, !pointer
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  ascendc.data_copy_l2 %tile, %x, %c64 : !tile, !array, i32
  ascendc.set_flag mte2_s, %c0 : i32
  ascendc.wait_flag mte2_s, %c0 : i32
  ascendc.data_copy_l2 %y, %tile, %c64 : !array, !tile, i32
  return
}

// Tiles of a matrix whose rows are 64 * m elements long.
// expected-remark @below {{synchronization is proven}}
func.func @run_time_pitch(%x_pointer: !pointer, %y_pointer: !pointer, %n: i32 loc("n"), %m: i32 loc("m"))
    attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %y_pointer : !array, !pointer
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  ascendc.data_copy_l2 %tile, %x, %c64 : !tile, !array, i32
  ascendc.set_flag mte2_mte3, %c0 : i32
  ascendc.wait_flag mte2_mte3, %c0 : i32
  %pitch = arith.muli %m, %c64 : i32
  scf.for %column = %c0 to %m step %c1 : i32 {
    scf.for %row = %c0 to %n step %c1 : i32 {
      %down = arith.muli %row, %pitch : i32
      %across = arith.muli %column, %c64 : i32
      %start = arith.addi %down, %across : i32
      %target = ascendc.global_tensor.subindex %y[%start] : !array, i32, !array
      ascendc.data_copy_l2 %target, %tile, %c64 : !array, !tile, i32
    }
  }
  return
}

// expected-remark @below {{not proven}}
func.func @rows_that_overlap(%x_pointer: !pointer, %y_pointer: !pointer, %n: i32 loc("n"), %pitch: i32 loc("pitch"))
    attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %y_pointer : !array, !pointer
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  ascendc.data_copy_l2 %tile, %x, %c64 : !tile, !array, i32
  ascendc.set_flag mte2_mte3, %c0 : i32
  ascendc.wait_flag mte2_mte3, %c0 : i32
  scf.for %row = %c0 to %n step %c1 : i32 {
    %start = arith.muli %row, %pitch : i32
    %target = ascendc.global_tensor.subindex %y[%start] : !array, i32, !array
    // expected-error @below {{when n is 2}}
    // expected-note @below {{the earlier write, on MTE3}}
    ascendc.data_copy_l2 %target, %tile, %c64 : !array, !tile, i32
  }
  return
}

func.func @copy(%target: !array, %tile: !tile, %source: !array) {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  // expected-error @below {{reads bytes [0, 256) of h on MTE2}}
  ascendc.data_copy_l2 %tile, %source, %c64 : !tile, !array, i32
  ascendc.set_flag mte2_mte3, %c0 : i32
  ascendc.wait_flag mte2_mte3, %c0 : i32
  // expected-note @below {{the earlier write, on MTE3}}
  ascendc.data_copy_l2 %target, %tile, %c64 : !array, !tile, i32
  return
}

// expected-remark @below {{not proven}}
func.func @round_trip_in_a_helper(%x_pointer: !pointer, %h_pointer: !pointer loc("h"), %y_pointer: !pointer)
    attributes {ascendc.global} {
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %u256 = "emitc.constant"() <{value = 256 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %h = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %h, %h_pointer : !array, !pointer
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %y_pointer : !array, !pointer
  %first = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  %second = ascendc.local_tensor_v2 veccalc, %u256, %u64 : !tile
  func.call @copy(%h, %first, %x) : (!array, !tile, !array) -> ()
  func.call @copy(%y, %second, %h) : (!array, !tile, !array) -> ()
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @swapped_tiles(%x_pointer: !pointer, %y_pointer: !pointer, %n: i32 loc("n"))
    attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %u256 = "emitc.constant"() <{value = 256 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %y_pointer : !array, !pointer
  %ping = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  %pong = ascendc.local_tensor_v2 veccalc, %u256, %u64 : !tile
  ascendc.set_flag mte3_mte2, %c0 : i32
  ascendc.set_flag mte3_mte2, %c1 : i32
  %last:2 = scf.for %i = %c0 to %n step %c1 iter_args(%tile = %ping, %other = %pong)
      -> (!tile, !tile) : i32 {
    %id = arith.remsi %i, %c2 : i32
    ascendc.wait_flag mte3_mte2, %id : i32
    ascendc.data_copy_l2 %tile, %x, %c64 : !tile, !array, i32
    ascendc.set_flag mte2_mte3, %id : i32
    ascendc.wait_flag mte2_mte3, %id : i32
    %start = arith.muli %i, %c64 : i32
    %target = ascendc.global_tensor.subindex %y[%start] : !array, i32, !array
    ascendc.data_copy_l2 %target, %tile, %c64 : !array, !tile, i32
    ascendc.set_flag mte3_mte2, %id : i32
    scf.yield %other, %tile : !tile, !tile
  }
  ascendc.wait_flag mte3_mte2, %c0 : i32
  ascendc.wait_flag mte3_mte2, %c1 : i32
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @fenced_opaque_op(%x_pointer: !pointer) attributes {ascendc.global} {
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  ascendc.data_copy_l2 %tile, %x, %c64 : !tile, !array, i32
  ascendc.pipe_barrier pipe_all
  emitasc.verbatim "Work($0);" %tile : !tile
  ascendc.pipe_barrier pipe_all
  ascendc.abs_l2 %tile, %tile, %c64 : !tile, !tile, i32
  return
}

// expected-remark @below {{not proven}}
func.func @unfenced_opaque_op(%x_pointer: !pointer) attributes {ascendc.global} {
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  // expected-note @below {{the earlier access}}
  emitasc.verbatim "Fill($0);" %tile : !tile
  // expected-warning @below {{race: cannot prove that the write by abs_l2 on V waits for verbatim, which is not modelled}}
  ascendc.abs_l2 %tile, %tile, %c64 : !tile, !tile, i32
  return
}
