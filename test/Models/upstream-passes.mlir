// Upstream's passes are both safe and useful on Ascend ops.
// RUN: ascend-opt %s --cse | FileCheck %s --check-prefix=CSE
// RUN: ascend-opt %s --loop-invariant-code-motion | FileCheck %s --check-prefix=LICM
// RUN: ascend-opt %s --canonicalize | FileCheck %s --check-prefix=DCE
// RUN: ascend-opt %s --inline | FileCheck %s --check-prefix=INLINE
// RUN: ascend-opt %s --int-range-optimizations | FileCheck %s --check-prefix=RANGE

!tile = !ascendc.local_tensor<*xf32>
!gm = !ascendc.global_tensor<*xf32>
!ptr = memref<?xf32, 22>
!params = !ascendc.data_copy_params
!tiling = !ascendc.cube_tiling
!queue = !ascendc.queue<vecin, 1>

// CSE-LABEL: func @values_merge
// CSE:         %[[IDX:.*]] = ascendc.get_block_idx
// CSE-NEXT:    %[[M:.*]] = emitasc.member
// CSE-NEXT:    %[[VIEW:.*]] = ascendc.global_tensor.subindex %{{.*}}[%[[IDX]]]
// CSE-NEXT:    %[[PARAMS:.*]] = ascendc.construct {{.*}}(%[[M]], %[[M]], %[[M]], %[[M]])
// CSE-NEXT:    ascendc.data_copy_l0 %{{.*}}, %[[VIEW]], %[[PARAMS]]
// CSE-NEXT:    ascendc.data_copy_l0 %{{.*}}, %[[VIEW]], %[[PARAMS]]
func.func @values_merge(%ptr: !ptr, %tile: !tile, %tiling: !tiling) {
  %gm = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %gm, %ptr : !gm, !ptr
  %i = ascendc.get_block_idx : i32
  %m = emitasc.member %tiling "M" : !tiling, i32
  %a = ascendc.global_tensor.subindex %gm[%i] : !gm, i32, !gm
  %p = ascendc.construct !params(%m, %m, %m, %m) : i32, i32, i32, i32
  ascendc.data_copy_l0 %tile, %a, %p : !tile, !gm, !params
  %j = ascendc.get_block_idx : i32
  %n = emitasc.member %tiling "M" : !tiling, i32
  %b = ascendc.global_tensor.subindex %gm[%j] : !gm, i32, !gm
  %q = ascendc.construct !params(%n, %n, %n, %n) : i32, i32, i32, i32
  ascendc.data_copy_l0 %tile, %b, %q : !tile, !gm, !params
  return
}

// CSE-LABEL:   func @objects_stay_apart
// CSE-COUNT-2:   ascendc.local_tensor_auto
// CSE-COUNT-2:   emitasc.variable
// CSE-COUNT-2:   ascendc.queue :
// CSE-COUNT-2:   ascendc.que_bind.alloc_tensor
// CSE-COUNT-2:   ascendc.construct
// CSE-COUNT-2:   ascendc.local_tensor.subindex
// CSE-COUNT-2:   ascendc.get_system_cycle
// CSE:           return
func.func @objects_stay_apart(%tile: !tile, %n: i32, %size: ui32) {
  %t0 = ascendc.local_tensor_auto() : <*xf32>
  %t1 = ascendc.local_tensor_auto() : <*xf32>
  %v0 = emitasc.variable 0 : i32, memref<1xi32>
  %v1 = emitasc.variable 0 : i32, memref<1xi32>
  %q0 = ascendc.queue : <vecin, 1>
  %q1 = ascendc.queue : <vecin, 1>
  %a0 = ascendc.que_bind.alloc_tensor %q0 : !queue, !tile
  %a1 = ascendc.que_bind.alloc_tensor %q0 : !queue, !tile
  %p0 = ascendc.construct !params()
  %p1 = ascendc.construct !params()
  emitasc.set_member %p1 "blockLen", %n : !params, i32
  %s0 = ascendc.local_tensor.subindex %tile[%n] : !tile, i32, !tile
  %s1 = ascendc.local_tensor.subindex %tile[%n] : !tile, i32, !tile
  ascendc.local_tensor.set_size %s0, %size : !tile, ui32
  %c0 = ascendc.get_system_cycle : i64
  %c1 = ascendc.get_system_cycle : i64
  ascendc.data_copy_l0 %s1, %t0, %p0 : !tile, !tile, !params
  emitasc.call_opaque "Use"(%t1, %v0, %v1, %q1, %c0, %c1)
      : (!tile, memref<1xi32>, memref<1xi32>, !queue, i64, i64) -> ()
  return
}

// CSE-LABEL: func @reads_stop_at_changes
// CSE:         ascendc.global_tensor.subindex
// CSE:         set_global_buffer
// CSE-NEXT:    ascendc.global_tensor.subindex
// CSE:         emitasc.member
// CSE-NEXT:    emitasc.set_member
// CSE-NEXT:    emitasc.member
// CSE-NEXT:    get_value
// CSE-NEXT:    ascendc.wait_flag
// CSE-NEXT:    get_value
// CSE-NEXT:    ascendc.abs_l2
// CSE-NEXT:    get_value
// CSE-NEXT:    return
func.func @reads_stop_at_changes(%x: !ptr, %y: !ptr, %tile: !tile, %tiling: !tiling, %i: i32)
    -> (!gm, !gm, i32, i32, f32, f32, f32, f32) {
  %gm = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %gm, %x : !gm, !ptr
  %inX = ascendc.global_tensor.subindex %gm[%i] : !gm, i32, !gm
  ascendc.global_tensor.set_global_buffer %gm, %y : !gm, !ptr
  %inY = ascendc.global_tensor.subindex %gm[%i] : !gm, i32, !gm
  %old = emitasc.member %tiling "M" : !tiling, i32
  emitasc.set_member %tiling "M", %i : !tiling, i32
  %new = emitasc.member %tiling "M" : !tiling, i32
  %0 = ascendc.local_tensor.get_value %tile, %i : !tile, i32, f32
  %same = ascendc.local_tensor.get_value %tile, %i : !tile, i32, f32
  ascendc.wait_flag mte2_s, %i : i32
  %1 = ascendc.local_tensor.get_value %tile, %i : !tile, i32, f32
  ascendc.abs_l2 %tile, %tile, %i : !tile, !tile, i32
  %2 = ascendc.local_tensor.get_value %tile, %i : !tile, i32, f32
  return %inX, %inY, %old, %new, %0, %same, %1, %2 : !gm, !gm, i32, i32, f32, f32, f32, f32
}

// LICM-LABEL: func @hoisting
// LICM:         ascendc.get_block_idx
// LICM-NEXT:    emitc.cast
// LICM-NEXT:    emitasc.member
// LICM-NEXT:    ascendc.global_tensor.subindex
// LICM-NEXT:    ascendc.construct
// LICM-NEXT:    scf.for
// LICM-NEXT:      ascendc.local_tensor_auto
// LICM-NEXT:      ascendc.data_copy_l0
// LICM-NEXT:      ascendc.global_tensor.subindex
// LICM-NEXT:      set_global_buffer
// LICM-NEXT:      ascendc.construct
// LICM-NEXT:      emitasc.set_member
// LICM-NEXT:      ascendc.global_tensor.get_value
// LICM-NEXT:      ascendc.set_mask_norm
// LICM-NEXT:      ascendc.pipe_barrier
func.func @hoisting(%ptr: !ptr, %rebound: !gm, %tiling: !tiling, %n: i32) {
  %gm = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %gm, %ptr : !gm, !ptr
  scf.for %iv = %n to %n step %n : i32 {
    %i = ascendc.get_block_idx : i32
    %u = emitc.cast %i : i32 to ui64
    %m = emitasc.member %tiling "M" : !tiling, i32
    %view = ascendc.global_tensor.subindex %gm[%i] : !gm, i32, !gm
    %p = ascendc.construct !params(%m, %m, %m, %m) : i32, i32, i32, i32
    %tile = ascendc.local_tensor_auto() : <*xf32>
    ascendc.data_copy_l0 %tile, %view, %p : !tile, !gm, !params
    %stale = ascendc.global_tensor.subindex %rebound[%n] : !gm, i32, !gm
    ascendc.global_tensor.set_global_buffer %rebound, %ptr : !gm, !ptr
    %q = ascendc.construct !params()
    emitasc.set_member %q "blockLen", %iv : !params, i32
    %x = ascendc.global_tensor.get_value %gm, %u : !gm, ui64, f32
    ascendc.set_mask_norm
    ascendc.pipe_barrier pipe_v
  }
  return
}

// DCE-LABEL: func @dead_code
// DCE-NEXT:    ascendc.pipe
// DCE-NEXT:    ascendc.que_bind.deque_tensor
// DCE-NEXT:    ascendc.abs_l2
// DCE-NEXT:    ascendc.set_flag
// DCE-NEXT:    ascendc.reset_mask
// DCE-NEXT:    emitasc.call_opaque
// DCE-NEXT:    return
func.func @dead_code(%queue: !queue, %tile: !tile, %i: i32) {
  %idx = ascendc.get_block_idx : i32
  %gm = ascendc.global_tensor : !gm
  %auto = ascendc.local_tensor_auto() : <*xf32>
  %view = ascendc.local_tensor.subindex %tile[%idx] : !tile, i32, !tile
  %x = ascendc.local_tensor.get_value %view, %i : !tile, i32, f32
  %p = ascendc.construct !params()
  %pipe = ascendc.pipe
  %t = ascendc.que_bind.deque_tensor %queue : !queue, !tile
  ascendc.abs_l2 %tile, %tile, %i : !tile, !tile, i32
  ascendc.set_flag v_mte3, %i : i32
  ascendc.reset_mask
  %r = emitasc.call_opaque "Mystery"() : () -> i32
  return
}

// INLINE-LABEL: func @caller
// INLINE-NEXT:    "emitc.constant"
// INLINE-NEXT:    emitasc.member
// INLINE-NEXT:    emitc.cast
// INLINE-NEXT:    ascendc.local_tensor.set_value
// INLINE-NEXT:    return
func.func @caller(%tile: !tile, %tiling: !tiling) {
  call @helper(%tile, %tiling) : (!tile, !tiling) -> ()
  return
}
func.func private @helper(%tile: !tile, %tiling: !tiling) {
  %first = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %m = emitasc.member %tiling "M" : !tiling, i32
  %x = emitc.cast %m : i32 to f32
  ascendc.local_tensor.set_value %tile, %first, %x : !tile, ui32, f32
  return
}

// RANGE-LABEL: func @ranges
// RANGE:         %[[TRUE:.*]] = arith.constant true
// RANGE:         %[[FIRST:.*]] = arith.cmpi eq
// RANGE:         return %[[TRUE]], %[[TRUE]], %[[TRUE]], %[[FIRST]]
func.func @ranges(%byte: ui8) -> (i1, i1, i1, i1) {
  %c0 = arith.constant 0 : i32
  %idx = ascendc.get_block_idx : i32
  %num = ascendc.get_block_num : i32
  %wide = emitc.cast %byte : ui8 to i32
  %0 = arith.cmpi sge, %idx, %c0 : i32
  %1 = arith.cmpi sgt, %num, %c0 : i32
  %2 = arith.cmpi sge, %wide, %c0 : i32
  %3 = arith.cmpi eq, %idx, %c0 : i32
  return %0, %1, %2, %3 : i1, i1, i1, i1
}
