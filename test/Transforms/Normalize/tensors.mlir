// RUN: ascend-opt %s --schedule=%S/../Inputs/normalize.mlir | sed -n '/@fresh/,$p' | FileCheck %s
// RUN: ascend-opt %s --schedule=%S/../Inputs/there-and-back.mlir -o /dev/null

!ptr = memref<?xf32, 22>
!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>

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

// CHECK-LABEL: @fresh
// CHECK-SAME: ascend.stage = "sequential"
// CHECK: scf.for
// CHECK: ascend.buffer veccalc bytes 512 :
// CHECK: ascend.buffer veccalc bytes %
func.func @fresh(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c64 = arith.constant 64 : i32
  %wide = arith.extsi %n : i32 to i64
  %two = arith.constant 2 : i64
  %size = arith.constant 64 : i64
  %unbounded = arith.addi %wide, %size : i64
  scf.for %i = %c0 to %n step %c1 : i32 {
    %next = arith.addi %i, %c1 : i32
    %rows = arith.minsi %next, %c2 : i32
    %bounded = arith.extsi %rows : i32 to i64
    %a = ascendc.local_tensor_auto(%bounded, %size) : !ub
    %b = ascendc.local_tensor_auto(%unbounded) : !ub
    func.call @load(%a, %xp, %i) : (!ub, !ptr, i32) -> ()
    ascendc.add_l2 %b, %a, %a, %c64 : !ub, !ub, !ub, i32
    func.call @store(%b, %yp, %i) : (!ub, !ptr, i32) -> ()
  }
  return
}

// CHECK-LABEL: @yielded_by_a_branch
// CHECK-COUNT-2: ascend.buffer veccalc bytes 256 :
// CHECK: scf.if
func.func @yielded_by_a_branch(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %size = arith.constant 64 : i64
  %many = arith.cmpi sgt, %n, %c1 : i32
  %tile = scf.if %many -> !ub {
    %a = ascendc.local_tensor_auto(%size) : !ub
    func.call @load(%a, %xp, %c0) : (!ub, !ptr, i32) -> ()
    scf.yield %a : !ub
  } else {
    %b = ascendc.local_tensor_auto(%size) : !ub
    func.call @load(%b, %xp, %c1) : (!ub, !ptr, i32) -> ()
    scf.yield %b : !ub
  }
  func.call @store(%tile, %yp, %c0) : (!ub, !ptr, i32) -> ()
  return
}

// A tile is read two iterations after it was loaded.
// CHECK-LABEL: @sliding_window
// CHECK: %[[RING:.+]] = ascend.buffer veccalc bytes 256 slots 3
// CHECK: scf.for %[[I:[^ ]+]] =
// CHECK-NEXT: ascend.slot %[[RING]][%[[I]]]
func.func @sliding_window(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c11 = arith.constant 11 : i32
  %c64 = arith.constant 64 : i32
  %size = arith.constant 64 : i64
  %first = ascendc.local_tensor_auto(%size) : !ub
  func.call @load(%first, %xp, %c11) : (!ub, !ptr, i32) -> ()
  %last:2 = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first, %older = %first) -> (!ub, !ub) : i32 {
    %new = ascendc.local_tensor_auto(%size) : !ub
    %sum = ascendc.local_tensor_auto(%size) : !ub
    func.call @load(%new, %xp, %i) : (!ub, !ptr, i32) -> ()
    ascendc.add_l2 %sum, %new, %older, %c64 : !ub, !ub, !ub, i32
    func.call @store(%sum, %yp, %i) : (!ub, !ptr, i32) -> ()
    scf.yield %new, %old : !ub, !ub
  }
  func.call @store(%last#1, %yp, %n) : (!ub, !ptr, i32) -> ()
  return
}

// The old tile is dead whenever a new one is declared, so one buffer holds them all.
// CHECK-LABEL: @reloaded_now_and_then
// CHECK-COUNT-2: ascend.buffer veccalc bytes 256 :
// CHECK: scf.for
func.func @reloaded_now_and_then(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %size = arith.constant 64 : i64
  %first = ascendc.local_tensor_auto(%size) : !ub
  func.call @load(%first, %xp, %c0) : (!ub, !ptr, i32) -> ()
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> !ub : i32 {
    %rest = arith.remsi %i, %c3 : i32
    %reload = arith.cmpi eq, %rest, %c2 : i32
    %tile = scf.if %reload -> !ub {
      %new = ascendc.local_tensor_auto(%size) : !ub
      func.call @load(%new, %xp, %i) : (!ub, !ptr, i32) -> ()
      scf.yield %new : !ub
    } else {
      scf.yield %old : !ub
    }
    func.call @store(%tile, %yp, %i) : (!ub, !ptr, i32) -> ()
    scf.yield %tile : !ub
  }
  return
}

// Neighbours are separate buffers. Those that overlap are one, and keep their contents.
// CHECK-LABEL: @placed
// CHECK: %[[SHARED:.+]] = ascend.buffer vecin bytes 384 :
// CHECK-NEXT: ascend.buffer vecout bytes 256 :
// CHECK: local_tensor.subindex %[[SHARED]][%c32_i32]
// CHECK-NOT: {{_flag|pipe_barrier|local_tensor_v2}}
func.func @placed(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %u1024 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %u1152 = "emitc.constant"() <{value = 1152 : ui32}> : () -> ui32
  %u1408 = "emitc.constant"() <{value = 1408 : ui32}> : () -> ui32
  %low = ascendc.local_tensor_v2 vecin, %u1024, %u64 : !ub
  %next = ascendc.local_tensor_v2 vecout, %u1408, %u64 : !ub
  func.call @load(%low, %xp, %c0) : (!ub, !ptr, i32) -> ()
  scf.for %i = %c0 to %n step %c1 : i32 {
    %high = ascendc.local_tensor_v2 vecin, %u1152, %u64 : !ub
    ascendc.pipe_barrier pipe_all
    func.call @load(%high, %xp, %i) : (!ub, !ptr, i32) -> ()
    ascendc.set_flag mte2_v, %c0 : i32
    ascendc.wait_flag mte2_v, %c0 : i32
    ascendc.add_l2 %next, %low, %high, %c64 : !ub, !ub, !ub, i32
    func.call @store(%next, %yp, %i) : (!ub, !ptr, i32) -> ()
  }
  return
}

// CHECK-LABEL: @computed_address
// CHECK: ascend.buffer vecin bytes 512 :
// CHECK-NOT: ascend.buffer
func.func @computed_address(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c256 = arith.constant 256 : i32
  %c512 = arith.constant 512 : i32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %u512 = "emitc.constant"() <{value = 512 : ui32}> : () -> ui32
  %first = ascendc.local_tensor_v2 vecin, %u512, %u64 : !ub
  func.call @load(%first, %xp, %c0) : (!ub, !ptr, i32) -> ()
  scf.for %i = %c0 to %n step %c1 : i32 {
    %side = arith.remsi %i, %c2 : i32
    %offset = arith.muli %side, %c256 : i32
    %signed = arith.addi %offset, %c512 : i32
    %address = emitc.cast %signed : i32 to ui32
    %tile = ascendc.local_tensor_v2 vecin, %address, %u64 : !ub
    func.call @load(%tile, %xp, %i) : (!ub, !ptr, i32) -> ()
    func.call @store(%first, %yp, %i) : (!ub, !ptr, i32) -> ()
  }
  return
}

// A view of the shared buffer would be too long for an op that asks.
// CHECK-LABEL: @length_and_position
// CHECK: local_tensor.set_size %[[SHORT:[^,]+]],
// CHECK: local_tensor.get_size %[[SHORT]]
// CHECK-NOT: get_position
func.func @length_and_position(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u8 = "emitc.constant"() <{value = 8 : ui32}> : () -> ui32
  %u128 = "emitc.constant"() <{value = 128 : ui32}> : () -> ui32
  %long = ascendc.local_tensor_v2 vecin, %u0, %u128 : !ub
  %short = ascendc.local_tensor_v2 vecout, %u0, %u8 : !ub
  %size = ascendc.local_tensor.get_size %short : !ub, i32
  %position = ascendc.local_tensor.get_position %short : !ub, i32
  func.call @load(%long, %xp, %size) : (!ub, !ptr, i32) -> ()
  func.call @store(%long, %yp, %position) : (!ub, !ptr, i32) -> ()
  return
}

// CHECK-LABEL: @allocator
// CHECK: ascend.buffer vecin bytes 256 :
// CHECK: ascend.buffer vecout bytes 256 :
// CHECK-NOT: local_mem_allocator
func.func @allocator(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %ub = arith.constant 1 : i64
  %allocator = ascendc.local_mem_allocator %ub : i64, !ascendc.local_mem_allocator<1>
  %a = ascendc.local_mem_allocator.alloc %allocator, vecin, %c64, f32 : !ascendc.local_mem_allocator<1>, i32, !ub
  %end = ascendc.local_mem_allocator.get_cur_addr %allocator : !ascendc.local_mem_allocator<1>, ui32
  %b = ascendc.local_mem_allocator.alloc_dynamic %allocator, vecout, %c64, f32 : !ascendc.local_mem_allocator<1>, i32, !ub
  %alias = ascendc.local_tensor_v2 vecout, %end, %u64 : !ub
  func.call @load(%a, %xp, %n) : (!ub, !ptr, i32) -> ()
  ascendc.add_l2 %b, %a, %a, %c64 : !ub, !ub, !ub, i32
  func.call @store(%alias, %yp, %c0) : (!ub, !ptr, i32) -> ()
  return
}
