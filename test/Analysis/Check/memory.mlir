// RUN: ascend-opt %s --ascend-check=strict=true --verify-diagnostics -o /dev/null

!tile = !ascendc.local_tensor<*xf32>
!array = !ascendc.global_tensor<*xf32>
!pointer = memref<?xf32, 22>

// expected-remark @below {{UB: 200000 of 188160 bytes}}
func.func @too_large() attributes {ascendc.global} {
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u50000 = "emitc.constant"() <{value = 50000 : ui32}> : () -> ui32
  // expected-error @below {{overflow: the buffers need 200000 bytes of UB, which has 196608}}
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u50000 : !tile
  return
}

// expected-remark @below {{UB: 190000 of 188160 bytes}}
func.func @reserved_bytes() attributes {ascendc.global} {
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u47500 = "emitc.constant"() <{value = 47500 : ui32}> : () -> ui32
  // expected-warning @below {{reserved: the buffers reach byte 190000 of UB, and Ascend C keeps those from 188160 on}}
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u47500 : !tile
  return
}

// expected-remark @below {{UB: 0 of 188160 bytes, and buffers with no fixed place}}
func.func @size_from_an_argument(%n: i32 loc("n")) attributes {ascendc.global} {
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %size = emitc.cast %n : i32 to ui32
  // expected-warning @below {{overflow: the buffers need 196612 bytes of UB, which has 196608, when n is 49153}}
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %size : !tile
  return
}

// The overrun is the one fault: it is not a race with the next tile too.
// expected-remark @below {{synchronization is proven}}
func.func @rows_from_an_argument(%x_pointer: !pointer, %n: i32 loc("n"))
    attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %u256 = "emitc.constant"() <{value = 256 : ui32}> : () -> ui32
  %u1024 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  // expected-note @below {{the buffer}}
  %rows = ascendc.local_tensor_v2 veccalc, %u0, %u256 : !tile
  %next = ascendc.local_tensor_v2 veccalc, %u1024, %u64 : !tile
  ascendc.data_copy_l2 %next, %x, %c64 : !tile, !array, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %start = arith.muli %i, %c64 : i32
    %row = ascendc.local_tensor.subindex %rows[%start] : !tile, i32, !tile
    // expected-warning @below {{out-of-bounds: data_copy_l2 writes bytes [1024, 1280) of a tensor that has 1024 bytes, when n is 5}}
    ascendc.data_copy_l2 %row, %x, %c64 : !tile, !array, i32
  }
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @overruns_whenever_it_runs(%x_pointer: !pointer, %n: i32 loc("n"))
    attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u32 = "emitc.constant"() <{value = 32 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  // expected-note @below {{the buffer}}
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u32 : !tile
  %runs = arith.cmpi sgt, %n, %c0 : i32
  scf.if %runs {
    // expected-error @below {{out-of-bounds: data_copy_l2 writes bytes [0, 256) of a tensor that has 128 bytes, when n is 1}}
    ascendc.data_copy_l2 %tile, %x, %c64 : !tile, !array, i32
  }
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @clamped_count(%x_pointer: !pointer, %n: i32 loc("n")) attributes {ascendc.global} {
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  %wanted = arith.muli %n, %c8 : i32
  %count = arith.minsi %wanted, %c64 : i32
  ascendc.data_copy_l2 %tile, %x, %count : !tile, !array, i32
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @misaligned(%x_pointer: !pointer, %n: i32 loc("n")) attributes {ascendc.global} {
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u128 = "emitc.constant"() <{value = 128 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u128 : !tile
  %second = ascendc.local_tensor.subindex %tile[%c1] : !tile, i32, !tile
  // expected-error @below {{misaligned: data_copy_l2 writes a tensor that starts 4 bytes past a multiple of 32 bytes}}
  ascendc.data_copy_l2 %second, %x, %c64 : !tile, !array, i32
  ascendc.pipe_barrier pipe_mte2
  %count = arith.minsi %n, %c64 : i32
  // expected-warning @below {{misaligned: 1 elements are 4 bytes, and DataCopy moves whole blocks of 32, so it drops the last 4 bytes, when n is 1}}
  ascendc.data_copy_l2 %tile, %x, %count : !tile, !array, i32
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @filled_only_in_the_loop(%x_pointer: !pointer, %y_pointer: !pointer, %n: i32 loc("n"))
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
  scf.for %i = %c0 to %n step %c1 : i32 {
    ascendc.data_copy_l2 %tile, %x, %c64 : !tile, !array, i32
    ascendc.pipe_barrier pipe_all
  }
  // expected-error @below {{uninitialized: data_copy_l2 reads bytes [0, 256) of UB, which nothing has written, when n is 0}}
  ascendc.data_copy_l2 %y, %tile, %c64 : !array, !tile, i32
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @undefined_lanes_are_not_stored(%x_pointer: !pointer, %y_pointer: !pointer)
    attributes {ascendc.global} {
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %y_pointer : !array, !pointer
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  ascendc.data_copy_l2 %tile, %x, %c32 : !tile, !array, i32
  ascendc.pipe_barrier pipe_all
  ascendc.abs_l2 %tile, %tile, %c64 : !tile, !tile, i32
  ascendc.pipe_barrier pipe_all
  ascendc.data_copy_l2 %y, %tile, %c32 : !array, !tile, i32
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @undefined_lanes_are_stored(%x_pointer: !pointer, %y_pointer: !pointer)
    attributes {ascendc.global} {
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %y_pointer : !array, !pointer
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  ascendc.data_copy_l2 %tile, %x, %c32 : !tile, !array, i32
  ascendc.pipe_barrier pipe_all
  // expected-error @below {{uninitialized: abs_l2 reads bytes that nothing has written, and what it makes of them is used}}
  ascendc.abs_l2 %tile, %tile, %c64 : !tile, !tile, i32
  ascendc.pipe_barrier pipe_all
  // expected-note @below {{it is used here}}
  ascendc.data_copy_l2 %y, %tile, %c64 : !array, !tile, i32
  return
}

// expected-remark @below {{not synchronized yet, and runs in program order}}
func.func @automatic_tensors(%x_pointer: !pointer, %y_pointer: !pointer)
    attributes {ascendc.global} {
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %y_pointer : !array, !pointer
  %tile = ascendc.local_tensor_auto() : <64xf32>
  ascendc.data_copy_l2 %tile, %x, %c64 : !ascendc.local_tensor<64xf32>, !array, i32
  ascendc.data_copy_l2 %y, %tile, %c64 : !array, !ascendc.local_tensor<64xf32>, i32
  return
}
