// Each proof takes more than cancelling one bound after another.
// RUN: ascend-opt %s --ascend-check=strict=true --verify-diagnostics -o /dev/null

!tile = !ascendc.local_tensor<*xf32>
!array = !ascendc.global_tensor<*xf32>
!pointer = memref<?xf32, 22>

func.func private @fill() -> !tile {
  %c128 = arith.constant 128 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u128 = "emitc.constant"() <{value = 128 : ui32}> : () -> ui32
  %one = arith.constant 1.0 : f32
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u128 : !tile
  ascendc.duplicate_l2 %tile, %one, %c128 : !tile, f32, i32
  ascendc.pipe_barrier pipe_all
  return %tile : !tile
}

// Stores tile number `index`.
func.func private @store(%pointer: !pointer, %index: i32, %tile: !tile) {
  %c64 = arith.constant 64 : i32
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %pointer : !array, !pointer
  %start = arith.muli %index, %c64 : i32
  %target = ascendc.global_tensor.subindex %y[%start] : !array, i32, !array
  ascendc.data_copy_l2 %target, %tile, %c64 : !array, !tile, i32
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @run_time_pitch(%y: !pointer, %n: i32, %m: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %tile = call @fill() : () -> !tile
  %pitch = arith.addi %m, %c2 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %row = arith.muli %i, %pitch : i32
    scf.for %j = %c0 to %m step %c1 : i32 {
      %index = arith.addi %row, %j : i32
      func.call @store(%y, %index, %tile) : (!pointer, i32, !tile) -> ()
    }
  }
  return
}

// The second store moves half as fast, and meets the first only where that has a gap.
// expected-remark @below {{synchronization is proven}}
func.func @between_rows(%pointer: !pointer, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c4 = arith.constant 4 : i32
  %c8 = arith.constant 8 : i32
  %c24 = arith.constant 24 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %c512 = arith.constant 512 : i32
  %tile = call @fill() : () -> !tile
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %pointer : !array, !pointer
  %rows = ascendc.construct !ascendc.data_copy_params(%c4, %c4, %c0, %c24) [ui16, ui16, ui16, ui16] : i32, i32, i32, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %start = arith.muli %i, %c512 : i32
    %strided = ascendc.global_tensor.subindex %y[%start] : !array, i32, !array
    ascendc.data_copy_l0 %strided, %tile, %rows : !array, !tile, !ascendc.data_copy_params
    %half = arith.divsi %start, %c2 : i32
    %gap = arith.addi %half, %c64 : i32
    %next = arith.addi %i, %c1 : i32
    %turn = arith.remsi %next, %c2 : i32
    %more = arith.muli %turn, %c32 : i32
    %count = arith.addi %more, %c8 : i32
    %plain = ascendc.global_tensor.subindex %y[%gap] : !array, i32, !array
    ascendc.data_copy_l2 %plain, %tile, %count : !array, !tile, i32
    ascendc.pipe_barrier pipe_mte3
  }
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @first_iteration_only(%y: !pointer, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %tile = call @fill() : () -> !tile
  scf.for %i = %c0 to %n step %c1 : i32 {
    %is_first = arith.cmpi eq, %i, %c0 : i32
    scf.if %is_first {
      func.call @store(%y, %c0, %tile) : (!pointer, i32, !tile) -> ()
    }
  }
  return
}

// No number is 1 modulo 4 and 2 modulo 6.
// expected-remark @below {{synchronization is proven}}
func.func @impossible_remainders(%n: i32) attributes {ascendc.global} {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c4 = arith.constant 4 : i32
  %c6 = arith.constant 6 : i32
  %u640 = "emitc.constant"() <{value = 640 : ui32}> : () -> ui32
  %tile = call @fill() : () -> !tile
  %of4 = arith.remsi %n, %c4 : i32
  %of6 = arith.remsi %n, %c6 : i32
  %is1 = arith.cmpi eq, %of4, %c1 : i32
  %is2 = arith.cmpi eq, %of6, %c2 : i32
  %both = arith.andi %is1, %is2 : i1
  scf.if %both {
    %outside = ascendc.local_tensor.get_value %tile, %u640 : !tile, ui32, f32
    ascendc.wait_flag v_s, %of4 : i32
  }
  return
}

// The first iteration has no other before it.
// expected-remark @below {{synchronization is proven}}
func.func @first_iteration_comes_first(%y: !pointer, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %tile = call @fill() : () -> !tile
  scf.for %i = %c0 to %n step %c1 : i32 {
    %is_first = arith.cmpi eq, %i, %c0 : i32
    scf.if %is_first {
      ascendc.abs_l2 %tile, %tile, %c64 : !tile, !tile, i32
      ascendc.pipe_barrier pipe_all
    }
    func.call @store(%y, %i, %tile) : (!pointer, i32, !tile) -> ()
  }
  return
}
