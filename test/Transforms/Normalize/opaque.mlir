// RUN: ascend-opt %s --schedule=%S/../Inputs/normalize.mlir --verify-diagnostics | FileCheck %s

!ptr = memref<?xf32, 22>
!ub = !ascendc.local_tensor<*xf32>
!queue = !ascendc.queue<vecin, 1>
!pool = !ascendc.tbuf_pool<vecin, 4>

// CHECK-LABEL: @only_what_is_touched_stays
// CHECK: %[[PIPE:.+]] = ascendc.pipe
// CHECK-NEXT: %[[Q:.+]] = ascendc.queue
// CHECK-NEXT: ascendc.pipe.init_queue %[[PIPE]], %[[Q]]
// CHECK-NEXT: que_bind.alloc_tensor %[[Q]]
// CHECK-NEXT: ascend.buffer vecin bytes 256
// CHECK: que_bind.free_tensor %[[Q]]
func.func @only_what_is_touched_stays(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  // expected-remark @below {{this queue is left as it is: 'emitasc.call_opaque' depends on it}}
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c1, %c256 : !queue, i32, i32
  %other = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %other, %c1, %c256 : !queue, i32, i32
  %seen = ascendc.que_bind.alloc_tensor %q : !queue, !ub
  %unseen = ascendc.que_bind.alloc_tensor %other : !queue, !ub
  // expected-remark @below {{'emitasc.call_opaque' is opaque: it is left as it is}}
  emitasc.call_opaque "Fill"(%seen) : (!ub) -> ()
  ascendc.add_l2 %unseen, %seen, %seen, %c64 : !ub, !ub, !ub, i32
  ascendc.que_bind.free_tensor %q, %seen : !queue, !ub
  return
}

// CHECK-LABEL: @asked_about
// CHECK: que_bind.has_idle_buffer
func.func @asked_about(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %pipe = ascendc.pipe
  // expected-remark @below {{'ascendc.que_bind.has_idle_buffer' depends on it}}
  %q = ascendc.queue : !queue
  ascendc.pipe.init_queue %pipe, %q, %c1, %c256 : !queue, i32, i32
  %idle = ascendc.que_bind.has_idle_buffer %q : !queue, i1
  scf.if %idle {
    %tile = ascendc.que_bind.alloc_tensor %q : !queue, !ub
    ascendc.add_l2 %tile, %tile, %tile, %c64 : !ub, !ub, !ub, i32
  }
  return
}

// The C++ may keep the tensor and use it after the branch.
// CHECK-LABEL: @may_be_kept
// CHECK: ascend.buffer
// CHECK: scf.if
func.func @may_be_kept(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %size = arith.constant 64 : i64
  %any = arith.cmpi sgt, %n, %c0 : i32
  scf.if %any {
    %tile = ascendc.local_tensor_auto(%size) : !ub
    // expected-remark @below {{'emitasc.verbatim' is opaque}}
    emitasc.verbatim "Remember($0);" %tile : !ub
  }
  emitasc.verbatim "UseRemembered();"
  return
}

// CHECK-LABEL: @other_cores
// CHECK-NOT: ascendc.set_flag
// CHECK: cross_core_set_flag
func.func @other_cores(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  ascendc.set_flag v_mte3, %c0 : i32
  ascendc.wait_flag v_mte3, %c0 : i32
  // expected-remark @below {{'ascendc.cross_core_set_flag' is opaque}}
  ascendc.cross_core_set_flag %c3, 2, pipe_mte3 : i32
  return
}

// Pools, event ids and resets leave nothing but the reset of the core's modes.
// CHECK-LABEL: @pools_and_resets
// CHECK-NEXT: arith.constant
// CHECK-NEXT: ascend.buffer vecin bytes 512
// CHECK-NEXT: add_l2
// CHECK-NEXT: init_soc_state
// CHECK-NEXT: return
func.func @pools_and_resets(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %c512 = arith.constant 512 : i32
  %c1024 = arith.constant 1024 : i32
  %pipe = ascendc.pipe
  %pool = ascendc.tBufPool : !pool
  %fits = ascendc.pipe.init_buf_pool(%pipe, %pool, %c1024) : !ascendc.pipe, !pool, i32 -> i1
  %q = ascendc.queue : !queue
  ascendc.tbuf_pool.init_queue %pool, %q, %c1, %c512 : !pool, !queue, i32, i32
  %tile = ascendc.que_bind.alloc_tensor %q : !queue, !ub
  %id = ascendc.pipe.fetch_event_id %pipe, v_s : i32
  ascendc.add_l2 %tile, %tile, %tile, %c64 : !ub, !ub, !ub, i32
  ascendc.set_flag v_s, %id : i32
  ascendc.wait_flag v_s, %id : i32
  ascendc.tbuf_pool.reset %pool : !pool
  ascendc.pipe.reset %pipe : !ascendc.pipe
  return
}

// The C++ may reach these by their addresses, so they keep their places.
// CHECK-LABEL: @layout_is_kept
// CHECK: %[[ALL:.+]] = ascend.buffer vecin bytes 1280
// CHECK-NEXT: subindex %[[ALL]][%c64_i32]
// CHECK-NEXT: subindex %[[ALL]][%c256_i32]
func.func @layout_is_kept(%n: i32) attributes {ascendc.global} {
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %u256 = "emitc.constant"() <{value = 256 : ui32}> : () -> ui32
  %u1024 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %a = ascendc.local_tensor_v2 vecin, %u256, %u64 : !ub
  %b = ascendc.local_tensor_v2 vecin, %u1024, %u64 : !ub
  // expected-remark @below {{'emitasc.verbatim' is opaque}}
  emitasc.verbatim "*(__ubuf__ float *)1024 = 1;"
  ascendc.abs_l2 %a, %b, %n : !ub, !ub, i32
  return
}
