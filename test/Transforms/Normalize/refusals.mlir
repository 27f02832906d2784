// RUN: ascend-opt %s --split-input-file --schedule=%S/../Inputs/normalize.mlir --verify-diagnostics

func.func @ping() {
  func.call @pong() : () -> ()
  return
}
func.func @pong() {
  // expected-error @below {{@ping is recursive and cannot be inlined}}
  func.call @ping() : () -> ()
  return
}
func.func @recursion() attributes {ascendc.global} {
  func.call @ping() : () -> ()
  return
}

// -----

// expected-error @below {{@jumps has unstructured control flow}}
func.func @jumps() attributes {ascendc.global} {
  cf.br ^end
^end:
  return
}

// -----

func.func @other_loops(%n: index) attributes {ascendc.global} {
  // expected-error @below {{'affine.for' is not supported in a kernel}}
  affine.for %i = 0 to %n {
    ascendc.init_soc_state
  }
  return
}

// -----

// expected-error @below {{normalize cannot follow transform.ascend.plan_memory}}
func.func @too_late() attributes {ascendc.global, ascend.stage = "planned"} {
  return
}

// -----

func.func @flags_in_cpp() attributes {ascendc.global} {
  // expected-error @below {{this C++ sets or awaits flags}}
  emitasc.verbatim "AscendC::SetFlag<AscendC::HardEvent::V_S>(0);"
  return
}

// -----

func.func @half_a_flag(%id: i32) attributes {ascendc.global} {
  // expected-error @below {{the other half of this flag may be in C++}}
  ascendc.set_flag v_s, %id : i32
  // expected-note @below {{such as this}}
  emitasc.call_opaque "AwaitVector"() : () -> ()
  return
}

// -----

func.func @reset_under_an_opaque_op() attributes {ascendc.global} {
  %pipe = ascendc.pipe
  // expected-note @below {{it must stay for the sake of this op}}
  emitasc.call_opaque "Borrow"(%pipe) : (!ascendc.pipe) -> ()
  // expected-error @below {{this would take back the memory and event ids}}
  ascendc.pipe.reset %pipe : !ascendc.pipe
  return
}

// -----

!ub = !ascendc.local_tensor<*xf32>
!queue = !ascendc.queue<vecin, 1>
func.func @no_memory() attributes {ascendc.global} {
  %q = ascendc.queue : !queue
  // expected-error @below {{this queue is never given memory by InitBuffer}}
  %tile = ascendc.que_bind.alloc_tensor %q : !queue, !ub
  return
}

// -----

!ub = !ascendc.local_tensor<*xf32>
!queue = !ascendc.queue<vecin, 1>
func.func @nothing_queued(%n: i32) attributes {ascendc.global} {
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %n, %n : !queue, i32, i32
  // expected-error @below {{deadlock: this DeQue finds the queue empty}}
  %tile = ascendc.que_bind.deque_tensor %q : !queue, !ub
  return
}

// -----

!ptr = memref<?xf32, 22>
!ub = !ascendc.local_tensor<*xf32>
!queue = !ascendc.queue<vecin, 1>
func.func @too_many_in_flight(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c32 = arith.constant 32 : i32
  %c100 = arith.constant 100 : i32
  %pipe = ascendc.pipe
  // expected-error @+2 {{deadlock: 100 tensors of this queue are in use at once}}
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c2, %c32 : !queue, i32, i32
  scf.for %i = %c0 to %c100 step %c1 : i32 {
    %tile = ascendc.que_bind.alloc_tensor %q : !queue, !ub
    ascendc.que_bind.enque_tensor %q, %tile : !queue, !ub
  }
  return
}

// -----

!ptr = memref<?xf32, 22>
!ub = !ascendc.local_tensor<*xf32>
!queue = !ascendc.queue<vecin, 2>
func.func @out_of_order(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c32 = arith.constant 32 : i32
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c2, %c32 : !queue, i32, i32
  // expected-note @below {{the queue's contents cannot be followed past here}}
  scf.for %i = %c0 to %n step %c1 : i32 {
    %a = ascendc.que_bind.alloc_tensor %q : !queue, !ub
    %b = ascendc.que_bind.alloc_tensor %q : !queue, !ub
    // expected-error @below {{cannot tell which tensor each DeQue gives}}
    ascendc.que_bind.enque_tensor %q, %b : !queue, !ub
    ascendc.que_bind.enque_tensor %q, %a : !queue, !ub
  }
  return
}

// -----

!ub = !ascendc.local_tensor<*xf32>
!queue = !ascendc.queue<vecin, 0>
func.func @in_place_on_one_path(%taken: i1, %n: i32) attributes {ascendc.global} {
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %n, %n : !queue, i32, i32
  %tile = ascendc.local_tensor : !ub
  scf.if %taken {
    ascendc.que_bind.alloc_tensor_in_place %q, %tile : !queue, !ub
  }
  // expected-error @below {{cannot tell which in-place AllocTensor gave this tensor its memory}}
  ascendc.que_bind.free_tensor %q, %tile : !queue, !ub
  return
}

// -----

!ptr = memref<?xf32, 22>
!ub = !ascendc.local_tensor<*xf32>
func.func @best_so_far(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c64 = arith.constant 64 : i32
  %size = arith.constant 64 : i64
  %first = ascendc.local_tensor_auto(%size) : !ub
  // expected-note @below {{it is carried here}}
  %best = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> !ub : i32 {
    // expected-error @below {{may still be in use after it has been declared anew 8 times}}
    %new = ascendc.local_tensor_auto(%size) : !ub
    ascendc.add_l2 %new, %old, %old, %c64 : !ub, !ub, !ub, i32
    %better = arith.cmpi slt, %i, %c3 : i32
    %kept = arith.select %better, %new, %old : !ub
    scf.yield %kept : !ub
  }
  return
}

// -----

!ptr = memref<?xf32, 22>
!ub = !ascendc.local_tensor<*xf32>
func.func @unbounded_ring(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %size = arith.extsi %n : i32 to i64
  %first = ascendc.local_tensor_auto(%size) : !ub
  // expected-note @below {{it is carried here}}
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> !ub : i32 {
    // expected-error @below {{this tensor outlives its block, so its size needs a static bound}}
    %new = ascendc.local_tensor_auto(%size) : !ub
    ascendc.add_l2 %new, %old, %old, %c64 : !ub, !ub, !ub, i32
    scf.yield %new : !ub
  }
  return
}

// -----

!ptr = memref<?xf32, 22>
!ub = !ascendc.local_tensor<*xf32>
func.func @misaligned(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c64 = arith.constant 64 : i32
  %u8 = "emitc.constant"() <{value = 8 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  // expected-error @below {{misaligned: address 8 is not a multiple of 32}}
  %tile = ascendc.local_tensor_v2 vecin, %u8, %u64 : !ub
  ascendc.add_l2 %tile, %tile, %tile, %c64 : !ub, !ub, !ub, i32
  return
}

// -----

!ptr = memref<?xf32, 22>
!ub = !ascendc.local_tensor<*xf32>
func.func @past_the_end(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c64 = arith.constant 64 : i32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %u196608 = "emitc.constant"() <{value = 196608 : ui32}> : () -> ui32
  // expected-error @below {{overflow: this tensor ends at byte 196864 of UB, which has 196608}}
  %tile = ascendc.local_tensor_v2 vecin, %u196608, %u64 : !ub
  ascendc.add_l2 %tile, %tile, %tile, %c64 : !ub, !ub, !ub, i32
  return
}

// -----

!ptr = memref<?xf32, 22>
!ub = !ascendc.local_tensor<*xf32>
func.func @not_local(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  // expected-error @below {{this position is not a local memory}}
  %tile = ascendc.local_tensor_v2 gm, %u0, %u64 : !ub
  ascendc.add_l2 %tile, %tile, %tile, %c64 : !ub, !ub, !ub, i32
  return
}

// -----

!allocator = !ascendc.local_mem_allocator<1>
func.func @allocator_in_cpp(%ub: i64) attributes {ascendc.global} {
  %allocator = ascendc.local_mem_allocator %ub : i64, !allocator
  // expected-error @below {{cannot tell what this op takes from the LocalMemAllocator}}
  emitasc.call_opaque "Take"(%allocator) : (!allocator) -> ()
  return
}

// -----

!tile = !ascendc.local_tensor<256xf16>
func.func @both_kinds_of_core(%x: !ascendc.global_tensor<*xf16>) attributes {ascendc.global} {
  %c256 = arith.constant 256 : i32
  %l1 = ascend.buffer a1 bytes 512 : !tile
  %ub = ascend.buffer vecin bytes 512 : !tile
  // expected-error @below {{a kernel with instructions for both cube and vector cores cannot be rescheduled}}
  ascendc.data_copy_l2 %l1, %x, %c256 : !tile, !ascendc.global_tensor<*xf16>, i32
  // expected-note @below {{this one is for a vector core}}
  ascendc.data_copy_l2 %ub, %x, %c256 : !tile, !ascendc.global_tensor<*xf16>, i32
  return
}

// -----

!half = !ascendc.local_tensor<256xf16>
!float = !ascendc.local_tensor<256xf32>
func.func @unnamed_bias(%params: !ascendc.mmad_params) attributes {ascendc.global} {
  %c16 = arith.constant 16 : i32
  %bias = ascend.buffer c1 bytes 1024 : !float
  %table = ascend.buffer c2 bytes 1024 : !float
  %a = ascend.buffer a2 bytes 512 : !half
  %b = ascend.buffer b2 bytes 512 : !half
  %sum = ascend.buffer co1 bytes 1024 : !float
  // expected-error @below {{no Mmad names this bias}}
  ascendc.data_copy_l2 %table, %bias, %c16 : !float, !float, i32
  ascendc.mmad %sum, %a, %b, %params : !float, !half, !half, !ascendc.mmad_params
  return
}
