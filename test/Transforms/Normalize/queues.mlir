// RUN: ascend-opt %s --schedule=%S/../Inputs/normalize.mlir --verify-diagnostics \
// RUN:   | sed -n '/@paired/,$p' | FileCheck %s --implicit-check-not=ascendc.que --implicit-check-not=ascendc.pipe
// RUN: ascend-opt %s --schedule=%S/../Inputs/there-and-back.mlir -o /dev/null

!ptr = memref<?xf32, 22>
!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!queue = !ascendc.queue<vecin, 4>

func.func @load(%tile: !ub, %pointer: !ptr, %row: i32) attributes {ascendc.aicore} {
  %count = arith.constant 64 : i32
  %all = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %all, %pointer : !gm, !ptr
  %offset = arith.muli %row, %count : i32
  %part = ascendc.global_tensor.subindex %all[%offset] : !gm, i32, !gm
  ascendc.data_copy_l2 %tile, %part, %count : !ub, !gm, i32
  return
}

func.func @store(%tile: !ub, %pointer: !ptr, %row: i32) attributes {ascendc.aicore} {
  %count = arith.constant 64 : i32
  %all = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %all, %pointer : !gm, !ptr
  %offset = arith.muli %row, %count : i32
  %part = ascendc.global_tensor.subindex %all[%offset] : !gm, i32, !gm
  ascendc.data_copy_l2 %part, %tile, %count : !gm, !ub, i32
  return
}

func.func @push(%q: !queue, %xp: !ptr, %row: i32) attributes {ascendc.aicore} {
  %tile = ascendc.que_bind.alloc_tensor %q : !queue, !ub
  func.call @load(%tile, %xp, %row) : (!ub, !ptr, i32) -> ()
  ascendc.que_bind.enque_tensor %q, %tile : !queue, !ub
  return
}

func.func @pop(%q: !queue, %yp: !ptr, %row: i32) attributes {ascendc.aicore} {
  %tile = ascendc.que_bind.deque_tensor %q : !queue, !ub
  func.call @store(%tile, %yp, %row) : (!ub, !ptr, i32) -> ()
  ascendc.que_bind.free_tensor %q, %tile : !queue, !ub
  return
}

// END OF HELPERS, which random-queues.py shares.

// Two tensors are in flight within an iteration, and leave in the order in which they came.
// CHECK-LABEL: @paired
// CHECK: scf.for
// CHECK: %[[A:.+]] = ascend.buffer vecin bytes 256 slots 2
// CHECK: %[[B:.+]] = ascend.buffer vecin bytes 256 slots 2
// CHECK: add_l2 %[[B]], %[[B]], %[[A]]
func.func @paired(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c2, %c256 : !queue, i32, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %a = ascendc.que_bind.alloc_tensor %q : !queue, !ub
    %b = ascendc.que_bind.alloc_tensor %q : !queue, !ub
    func.call @load(%a, %xp, %i) : (!ub, !ptr, i32) -> ()
    func.call @load(%b, %xp, %c0) : (!ub, !ptr, i32) -> ()
    ascendc.que_bind.enque_tensor %q, %b : !queue, !ub
    ascendc.que_bind.enque_tensor %q, %a : !queue, !ub
    %first = ascendc.que_bind.deque_tensor %q : !queue, !ub
    %second = ascendc.que_bind.deque_tensor %q : !queue, !ub
    ascendc.add_l2 %first, %first, %second, %c64 : !ub, !ub, !ub, i32
    func.call @store(%first, %yp, %i) : (!ub, !ptr, i32) -> ()
    ascendc.que_bind.free_tensor %q, %second : !queue, !ub
    ascendc.que_bind.free_tensor %q, %first : !queue, !ub
  }
  return
}

// CHECK-LABEL: @accumulator
// CHECK: %[[SUM:.+]] = ascend.buffer vecin bytes 256 :
// CHECK: scf.for
// CHECK-NEXT: add_l2 %[[SUM]], %[[SUM]], %[[SUM]]
func.func @accumulator(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c1, %c256 : !queue, i32, i32
  func.call @push(%q, %xp, %c0) : (!queue, !ptr, i32) -> ()
  scf.for %i = %c0 to %n step %c1 : i32 {
    %sum = ascendc.que_bind.deque_tensor %q : !queue, !ub
    ascendc.add_l2 %sum, %sum, %sum, %c64 : !ub, !ub, !ub, i32
    ascendc.que_bind.enque_tensor %q, %sum : !queue, !ub
  }
  func.call @pop(%q, %yp, %c0) : (!queue, !ptr, i32) -> ()
  return
}

// CHECK-LABEL: @prefetch
// CHECK: %[[RING:.+]] = ascend.buffer vecin bytes 256 slots 2
// CHECK: ascend.slot %[[RING]][%c0_i32]
// CHECK: scf.for %[[I:[^ ]+]] = %c0_i32 to %arg2 step %c1_i32 : i32
// CHECK: %[[NEXT:.+]] = arith.addi %[[I]], %c1_i32
// CHECK: scf.if
// CHECK-NEXT: ascend.slot %[[RING]][%[[NEXT]]]
// CHECK: ascend.slot %[[RING]][%[[I]]]
func.func @prefetch(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c2, %c256 : !queue, i32, i32
  func.call @push(%q, %xp, %c0) : (!queue, !ptr, i32) -> ()
  scf.for %i = %c0 to %n step %c1 : i32 {
    %next = arith.addi %i, %c1 : i32
    %more = arith.cmpi slt, %next, %n : i32
    scf.if %more {
      func.call @push(%q, %xp, %next) : (!queue, !ptr, i32) -> ()
    }
    func.call @pop(%q, %yp, %i) : (!queue, !ptr, i32) -> ()
  }
  return
}

// Slots follow the iteration count, not the induction variable.
// CHECK-LABEL: @skewed
// CHECK: slots 2
// CHECK-NOT: iter_args
func.func @skewed(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c2, %c256 : !queue, i32, i32
  %end = arith.addi %n, %c2 : i32
  scf.for %i = %c3 to %end step %c2 : i32 {
    %loads = arith.cmpi slt, %i, %n : i32
    scf.if %loads {
      func.call @push(%q, %xp, %i) : (!queue, !ptr, i32) -> ()
    }
    %stores = arith.cmpi ne, %i, %c3 : i32
    scf.if %stores {
      func.call @pop(%q, %yp, %i) : (!queue, !ptr, i32) -> ()
    }
  }
  return
}

// CHECK-LABEL: @epilogue
// CHECK: %[[TRIPS:.+]] = arith.maxsi %arg2, %c0_i32
// CHECK-NOT: iter_args
// CHECK: ascend.slot %{{.+}}[%[[TRIPS]]]
func.func @epilogue(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c2, %c256 : !queue, i32, i32
  func.call @push(%q, %xp, %c0) : (!queue, !ptr, i32) -> ()
  scf.for %i = %c0 to %n step %c1 : i32 {
    %next = arith.addi %i, %c1 : i32
    func.call @push(%q, %xp, %next) : (!queue, !ptr, i32) -> ()
    func.call @pop(%q, %yp, %i) : (!queue, !ptr, i32) -> ()
  }
  func.call @pop(%q, %yp, %n) : (!queue, !ptr, i32) -> ()
  return
}

// No closed form says how many iterations took these branches.
// CHECK-LABEL: @irregular
// CHECK: scf.for {{.*}} iter_args(%{{.+}} = %c1_i32, %{{.+}} = %c0_i32)
func.func @irregular(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c2, %c256 : !queue, i32, i32
  func.call @push(%q, %xp, %c0) : (!queue, !ptr, i32) -> ()
  scf.for %i = %c0 to %n step %c1 : i32 {
    %rest = arith.remsi %i, %c3 : i32
    %taken = arith.cmpi ne, %rest, %c1 : i32
    scf.if %taken {
      func.call @push(%q, %xp, %i) : (!queue, !ptr, i32) -> ()
    }
    %late = arith.cmpi sgt, %i, %c0 : i32
    %also = arith.cmpi eq, %rest, %c1 : i32
    scf.if %also {
      func.call @push(%q, %xp, %n) : (!queue, !ptr, i32) -> ()
    }
    scf.if %late {
      func.call @pop(%q, %yp, %i) : (!queue, !ptr, i32) -> ()
    } else {
      func.call @pop(%q, %yp, %c0) : (!queue, !ptr, i32) -> ()
    }
    %twice = arith.cmpi eq, %rest, %c2 : i32
    scf.if %twice {
      func.call @push(%q, %xp, %rest) : (!queue, !ptr, i32) -> ()
      func.call @pop(%q, %yp, %i) : (!queue, !ptr, i32) -> ()
    }
  }
  func.call @pop(%q, %yp, %n) : (!queue, !ptr, i32) -> ()
  return
}

// CHECK-LABEL: @while_loop
// CHECK: scf.while {{.*}} : (i32, i32, i32) -> (i32, i32, i32)
func.func @while_loop(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c7 = arith.constant 7 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c2, %c256 : !queue, i32, i32
  func.call @push(%q, %xp, %c7) : (!queue, !ptr, i32) -> ()
  %last = scf.while (%i = %c0) : (i32) -> i32 {
    %more = arith.cmpi slt, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    func.call @push(%q, %xp, %i) : (!queue, !ptr, i32) -> ()
    func.call @pop(%q, %yp, %i) : (!queue, !ptr, i32) -> ()
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  func.call @pop(%q, %yp, %last) : (!queue, !ptr, i32) -> ()
  return
}

// CHECK-LABEL: @batches
// CHECK: ascend.buffer vecin bytes 256 slots 3
// CHECK-NOT: iter_args
func.func @batches(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c3, %c256 : !queue, i32, i32
  scf.for %i = %c0 to %n step %c3 : i32 {
    scf.for %j = %c0 to %c3 step %c1 : i32 {
      %row = arith.addi %i, %j : i32
      func.call @push(%q, %xp, %row) : (!queue, !ptr, i32) -> ()
    }
    scf.for %j = %c0 to %c3 step %c1 : i32 {
      %row = arith.addi %i, %j : i32
      func.call @pop(%q, %yp, %row) : (!queue, !ptr, i32) -> ()
    }
  }
  return
}

// The inner loop does not run while the queue is empty.
// CHECK-LABEL: @loop_as_guard
// CHECK: ascend.buffer vecin bytes 256 :
func.func @loop_as_guard(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c1, %c256 : !queue, i32, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %waiting = arith.minsi %i, %c1 : i32
    scf.for %j = %c0 to %waiting step %c1 : i32 {
      func.call @pop(%q, %yp, %i) : (!queue, !ptr, i32) -> ()
    }
    func.call @push(%q, %xp, %i) : (!queue, !ptr, i32) -> ()
  }
  return
}

// CHECK-LABEL: @bounded_size
// CHECK: ascend.buffer vecin bytes 1024 slots 2
func.func @bounded_size(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c256 = arith.constant 256 : i32
  %c1000 = arith.constant 1000 : i32
  %pipe = ascendc.pipe
  %wanted = arith.muli %n, %c256 : i32
  %enough = arith.maxsi %wanted, %c256 : i32
  %bytes = arith.minsi %enough, %c1000 : i32
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c2, %bytes : !queue, i32, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    func.call @push(%q, %xp, %i) : (!queue, !ptr, i32) -> ()
    func.call @pop(%q, %yp, %i) : (!queue, !ptr, i32) -> ()
  }
  return
}

// Its two tensors take turns within one buffer.
// CHECK-LABEL: @unbounded_size
// CHECK: %[[BOTH:.+]] = ascend.buffer vecin bytes %
// CHECK: arith.remsi
// CHECK: local_tensor.subindex %[[BOTH]]
func.func @unbounded_size(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c4 = arith.constant 4 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %extra = arith.muli %n, %c4 : i32
  %bytes = arith.addi %extra, %c256 : i32
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c2, %bytes : !queue, i32, i32
  func.call @push(%q, %xp, %c0) : (!queue, !ptr, i32) -> ()
  scf.for %i = %c0 to %n step %c1 : i32 {
    func.call @push(%q, %xp, %i) : (!queue, !ptr, i32) -> ()
    func.call @pop(%q, %yp, %i) : (!queue, !ptr, i32) -> ()
  }
  func.call @pop(%q, %yp, %n) : (!queue, !ptr, i32) -> ()
  return
}

// Two slots of each tensor would be twice what the queue had.
// CHECK-LABEL: @no_room_for_slots
// CHECK-COUNT-2: ascend.buffer vecin bytes 65536 :
func.func @no_room_for_slots(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c20 = arith.constant 20 : i32
  %c65536 = arith.constant 65536 : i32
  %pipe = ascendc.pipe
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c2, %c65536 : !queue, i32, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    func.call @push(%q, %xp, %i) : (!queue, !ptr, i32) -> ()
    func.call @push(%q, %xp, %c0) : (!queue, !ptr, i32) -> ()
    func.call @pop(%q, %yp, %c20) : (!queue, !ptr, i32) -> ()
    func.call @pop(%q, %yp, %i) : (!queue, !ptr, i32) -> ()
  }
  return
}

// CHECK-LABEL: @in_place
// CHECK: scf.for
// CHECK-NEXT: ascend.buffer vecout bytes 256 slots 2
func.func @in_place(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  %q = ascendc.que_bind : <vecin, vecout, 0>
  ascendc.pipe.init_queue %pipe, %q, %c2, %c256 : !ascendc.que_bind<vecin, vecout, 0>, i32, i32
  %tile = ascendc.local_tensor : !ub
  scf.for %i = %c0 to %n step %c1 : i32 {
    ascendc.que_bind.alloc_tensor_in_place %q, %tile : !ascendc.que_bind<vecin, vecout, 0>, !ub
    func.call @load(%tile, %xp, %i) : (!ub, !ptr, i32) -> ()
    ascendc.que_bind.enque_tensor %q, %tile : !ascendc.que_bind<vecin, vecout, 0>, !ub
    ascendc.que_bind.deque_tensor_in_place %q, %tile : !ascendc.que_bind<vecin, vecout, 0>, !ub
    func.call @store(%tile, %yp, %i) : (!ub, !ptr, i32) -> ()
    ascendc.que_bind.free_tensor %q, %tile : !ascendc.que_bind<vecin, vecout, 0>, !ub
  }
  return
}

// CHECK-LABEL: @parts_of_a_tbuf
// CHECK: %[[TBUF:.+]] = ascend.buffer veccalc bytes 512
// CHECK: local_tensor.subindex %[[TBUF]][%c64_i32]
func.func @parts_of_a_tbuf(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %c512 = arith.constant 512 : i32
  %pipe = ascendc.pipe
  %scratch = ascendc.tbuf : <veccalc>
  ascendc.pipe.init_buffer %pipe, %scratch, %c512 : !ascendc.tbuf<veccalc>, i32
  %high = ascendc.tbuf.get_with_offset %scratch, %c64, %c256 : !ascendc.tbuf<veccalc>, i32, i32, !ub
  func.call @load(%high, %xp, %c1) : (!ub, !ptr, i32) -> ()
  scf.for %i = %c0 to %n step %c1 : i32 {
    %whole = ascendc.tbuf.get_tensor %scratch : !ascendc.tbuf<veccalc>, !ub
    %again = ascendc.local_tensor.subindex %whole[%c64] : !ub, i32, !ub
    func.call @load(%whole, %xp, %i) : (!ub, !ptr, i32) -> ()
    ascendc.add_l2 %again, %again, %whole, %c64 : !ub, !ub, !ub, i32
  }
  func.call @store(%high, %yp, %c0) : (!ub, !ptr, i32) -> ()
  return
}
