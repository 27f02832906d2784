// RUN: ascend-opt %s --ascend-check=strict=true --verify-diagnostics -o /dev/null

!tile = !ascendc.local_tensor<*xf32>
!array = !ascendc.global_tensor<*xf32>
!pointer = memref<?xf32, 22>
!in = !ascendc.queue<vecin, 2>
!out = !ascendc.queue<vecout, 1>

// expected-remark @below {{UB: 1280 of 188160 bytes; synchronization is proven}}
func.func @conditional_prefetch(%x_pointer: !pointer, %y_pointer: !pointer, %n: i32 loc("n"))
    attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %y_pointer : !array, !pointer
  %pipe = ascendc.pipe
  %inputs = ascendc.queue : !in
  %outputs = ascendc.queue : !out
  ascendc.pipe.init_queue %pipe, %inputs, %c3, %c256 : !in, i32, i32
  ascendc.pipe.init_queue %pipe, %outputs, %c2, %c256 : !out, i32, i32
  %has_work = arith.cmpi sgt, %n, %c0 : i32
  scf.if %has_work {
    %first = ascendc.que_bind.alloc_tensor %inputs : !in, !tile
    ascendc.data_copy_l2 %first, %x, %c64 : !tile, !array, i32
    ascendc.que_bind.enque_tensor %inputs, %first : !in, !tile
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    %next = arith.addi %i, %c1 : i32
    %has_next = arith.cmpi slt, %next, %n : i32
    scf.if %has_next {
      %ahead = ascendc.que_bind.alloc_tensor %inputs : !in, !tile
      ascendc.data_copy_l2 %ahead, %x, %c64 : !tile, !array, i32
      ascendc.que_bind.enque_tensor %inputs, %ahead : !in, !tile
    }
    %tile = ascendc.que_bind.deque_tensor %inputs : !in, !tile
    %result = ascendc.que_bind.alloc_tensor %outputs : !out, !tile
    ascendc.abs_l2 %result, %tile, %c64 : !tile, !tile, i32
    ascendc.que_bind.free_tensor %inputs, %tile : !in, !tile
    ascendc.que_bind.enque_tensor %outputs, %result : !out, !tile
    %done = ascendc.que_bind.deque_tensor %outputs : !out, !tile
    %start = arith.muli %i, %c64 : i32
    %target = ascendc.global_tensor.subindex %y[%start] : !array, i32, !array
    ascendc.data_copy_l2 %target, %done, %c64 : !array, !tile, i32
    ascendc.que_bind.free_tensor %outputs, %done : !out, !tile
  }
  return
}

// expected-remark @below {{not proven}}
func.func @unconditional_prefetch(%x_pointer: !pointer, %n: i32 loc("n"))
    attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %pipe = ascendc.pipe
  %inputs = ascendc.queue : !in
  ascendc.pipe.init_queue %pipe, %inputs, %c2, %c256 : !in, i32, i32
  %first = ascendc.que_bind.alloc_tensor %inputs : !in, !tile
  ascendc.data_copy_l2 %first, %x, %c64 : !tile, !array, i32
  // expected-error @below {{flag-left-set: MTE2_V id 0 is still set when the kernel ends, when n is 0}}
  ascendc.que_bind.enque_tensor %inputs, %first : !in, !tile
  scf.for %i = %c0 to %n step %c1 : i32 {
    %next = arith.addi %i, %c1 : i32
    %has_next = arith.cmpi slt, %next, %n : i32
    scf.if %has_next {
      %ahead = ascendc.que_bind.alloc_tensor %inputs : !in, !tile
      ascendc.data_copy_l2 %ahead, %x, %c64 : !tile, !array, i32
      ascendc.que_bind.enque_tensor %inputs, %ahead : !in, !tile
    }
    %tile = ascendc.que_bind.deque_tensor %inputs : !in, !tile
    ascendc.que_bind.free_tensor %inputs, %tile : !in, !tile
  }
  return
}

// expected-remark @below {{not proven}}
func.func @never_freed(%n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %inputs = ascendc.queue : !in
  ascendc.pipe.init_queue %pipe, %inputs, %c2, %c256 : !in, i32, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    // expected-error @below {{deadlock: AllocTensor spins for ever, because every buffer of its queue is in use, when n is 3; a FreeTensor is missing}}
    %tile = ascendc.que_bind.alloc_tensor %inputs : !in, !tile
  }
  return
}

// expected-remark @below {{not proven}}
func.func @empty_queue() attributes {ascendc.global} {
  %c2 = arith.constant 2 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %inputs = ascendc.queue : !in
  ascendc.pipe.init_queue %pipe, %inputs, %c2, %c256 : !in, i32, i32
  // expected-error @below {{deadlock: DeQue finds its queue empty}}
  %tile = ascendc.que_bind.deque_tensor %inputs : !in, !tile
  return
}

// The id from the TPipe is the one that the queue would have taken.
// expected-remark @below {{synchronization is proven}}
func.func @allocated_ids(%x_pointer: !pointer, %n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c256 = arith.constant 256 : i32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %pipe = ascendc.pipe
  %inputs = ascendc.queue : !in
  ascendc.pipe.init_queue %pipe, %inputs, %c1, %c256 : !in, i32, i32
  %first = ascendc.pipe.alloc_event_id %pipe, mte2_v : i32
  %second = ascendc.pipe.alloc_event_id %pipe, mte2_v : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %turn = arith.remsi %i, %c2 : i32
    %id = arith.addi %first, %turn : i32
    ascendc.set_flag mte2_v, %id : i32
    %tile = ascendc.que_bind.alloc_tensor %inputs : !in, !tile
    ascendc.que_bind.enque_tensor %inputs, %tile : !in, !tile
    %same = ascendc.que_bind.deque_tensor %inputs : !in, !tile
    ascendc.que_bind.free_tensor %inputs, %same : !in, !tile
    ascendc.wait_flag mte2_v, %id : i32
  }
  return
}

// expected-remark @below {{not proven}}
func.func @written_id_meets_the_queues() attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c256 = arith.constant 256 : i32
  // expected-note @below {{the TPipe}}
  %pipe = ascendc.pipe
  %inputs = ascendc.queue : !in
  ascendc.pipe.init_queue %pipe, %inputs, %c1, %c256 : !in, i32, i32
  // expected-warning @below {{mixed-ownership: an event id is written out in a kernel with a TPipe}}
  // expected-note @below {{it was last set here}}
  ascendc.set_flag mte2_v, %c0 : i32
  %tile = ascendc.que_bind.alloc_tensor %inputs : !in, !tile
  // expected-error @below {{double-set: MTE2_V id 0}}
  ascendc.que_bind.enque_tensor %inputs, %tile : !in, !tile
  return
}

// Each loop leaves its queue at any of its slots.
// expected-remark @below {{synchronization is proven}}
func.func @one_queue_after_another(%x_pointer: !pointer, %n: i32 loc("n"), %m: i32 loc("m"))
    attributes {ascendc.global} {
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %pipe = ascendc.pipe
  func.call @drain(%pipe, %n) : (!ascendc.pipe, i32) -> ()
  func.call @drain(%pipe, %m) : (!ascendc.pipe, i32) -> ()
  %more = arith.muli %n, %m : i32
  func.call @drain(%pipe, %more) : (!ascendc.pipe, i32) -> ()
  return
}

func.func @drain(%pipe: !ascendc.pipe, %n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %queue = ascendc.queue : !in
  ascendc.pipe.init_queue %pipe, %queue, %c2, %c2 : !in, i32, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %tile = ascendc.que_bind.alloc_tensor %queue : !in, !tile
    ascendc.que_bind.free_tensor %queue, %tile : !in, !tile
  }
  return
}

// expected-remark @below {{not proven}}
func.func @no_memory() attributes {ascendc.global} {
  %pipe = ascendc.pipe
  // expected-note @below {{the buffer}}
  %inputs = ascendc.queue : !in
  // expected-error @below {{deadlock: its queue has been given no memory; an InitBuffer is missing}}
  %tile = ascendc.que_bind.alloc_tensor %inputs : !in, !tile
  return
}

// expected-remark @below {{not proven}}
func.func @memory_from_an_earlier_iteration() attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %pipe = ascendc.pipe
  %inputs = ascendc.queue : !in
  scf.for %i = %c0 to %c2 step %c1 : i32 {
    %is_later = arith.cmpi sgt, %i, %c0 : i32
    scf.if %is_later {
      // expected-warning @below {{cannot prove anything from here on}}
      %tile = ascendc.que_bind.alloc_tensor %inputs : !in, !tile
    } else {
      ascendc.pipe.init_queue %pipe, %inputs, %c1, %c2 : !in, i32, i32
    }
  }
  return
}

// expected-remark @below {{not proven}}
func.func @tbuf_as_a_queue(%y_pointer: !pointer) attributes {ascendc.global} {
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %y_pointer : !array, !pointer
  %pipe = ascendc.pipe
  %buffer = ascendc.tbuf : <veccalc>
  ascendc.pipe.init_buffer %pipe, %buffer, %c256 : !ascendc.tbuf<veccalc>, i32
  %first = ascendc.que_bind.alloc_tensor %buffer : !ascendc.tbuf<veccalc>, !tile
  // expected-note @below {{the earlier write, on MTE2}}
  ascendc.data_copy_l2 %first, %y, %c64 : !tile, !array, i32
  ascendc.que_bind.free_tensor %buffer, %first : !ascendc.tbuf<veccalc>, !tile
  %second = ascendc.que_bind.alloc_tensor %buffer : !ascendc.tbuf<veccalc>, !tile
  // expected-error @below {{race: abs_l2}}
  ascendc.abs_l2 %second, %second, %c64 : !tile, !tile, i32
  return
}
