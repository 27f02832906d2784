// RUN: ascend-opt %s --schedule=%S/../Inputs/finalize.mlir | FileCheck %s --implicit-check-not=ascend.

!ub = !ascendc.local_tensor<*xf32>
!half = !ascendc.local_tensor<*xf16>

// The slot and the id share one remainder, and all else leaves the loop.
// CHECK-LABEL: @static_tensors
// CHECK-NEXT: ascendc.set_ffts_base_addr %arg1
// CHECK-DAG: %[[ADDRESS:.+]] = "emitc.constant"() <{value = 1024 : ui32}>
// CHECK-DAG: %[[LENGTH:.+]] = "emitc.constant"() <{value = 128 : ui32}>
// CHECK: ascendc.init_soc_state
// CHECK-NEXT: %[[RING:.+]] = ascendc.local_tensor_v2 vecin, %[[ADDRESS]], %[[LENGTH]]
// CHECK-NEXT: scf.for %[[I:[^ ]+]] =
// CHECK-NEXT:   %[[SIDE:.+]] = arith.remsi %[[I]], %c2_i32
// CHECK-NEXT:   %[[OFFSET:.+]] = arith.muli %[[SIDE]], %c64_i32
// CHECK-NEXT:   %[[TILE:.+]] = ascendc.local_tensor.subindex %[[RING]][%[[OFFSET]]]
// CHECK-NEXT:   ascendc.abs_l2 %[[TILE]], %[[TILE]]
// CHECK-NEXT:   ascendc.set_flag v_mte3, %[[SIDE]]
// CHECK-NEXT:   ascendc.wait_flag v_mte3, %[[SIDE]]
// CHECK-NEXT: }
// CHECK-NEXT: ascendc.pipe_barrier pipe_all
// CHECK-NEXT: return
func.func @static_tensors(%n: i32)
    attributes {ascendc.global, ascend.stage = "synchronized", ascend.event_ids = {V_MTE3 = 2}} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %ring = ascend.buffer vecin bytes 250 slots 2 at 1024 : !ub
  scf.for %i = %c0 to %n step %c1 : i32 {
    %c2 = arith.constant 2 : i32
    %id = arith.remsi %i, %c2 : i32
    %tile = ascend.slot %ring[%i] : !ub, i32
    ascendc.abs_l2 %tile, %tile, %c1 : !ub, !ub, i32
    ascendc.set_flag v_mte3, %id : i32
    ascendc.wait_flag v_mte3, %id : i32
  }
  return
}

// A view of the ring would have the length of both slots.
// CHECK-LABEL: @slot_of_exact_length
// CHECK: %[[LENGTH:.+]] = "emitc.constant"() <{value = 64 : ui32}>
// CHECK: %[[ADDRESS:.+]] = emitc.cast
// CHECK: %[[TILE:.+]] = ascendc.local_tensor_v2 vecin, %[[ADDRESS]], %[[LENGTH]]
// CHECK: local_tensor.get_size %[[TILE]]
func.func @slot_of_exact_length(%n: i32) attributes {ascendc.global, ascend.stage = "synchronized"} {
  %ring = ascend.buffer vecin bytes 256 slots 2 at 0 : !ub
  %tile = ascend.slot %ring[%n] : !ub, i32
  %size = ascendc.local_tensor.get_size %tile : !ub, i32
  ascendc.abs_l2 %tile, %tile, %size : !ub, !ub, i32
  return
}

// ReduceSum takes ids from the TPipe, so ours come from it too.
// CHECK-LABEL: @with_a_tpipe
// CHECK-NOT: init_soc_state
// CHECK: %[[PIPE:.+]] = ascendc.pipe
// CHECK-NEXT: %[[UB:.+]] = ascendc.tbuf : <veccalc>
// CHECK-NEXT: ascendc.pipe.init_buffer %[[PIPE]], %[[UB]], %c768_i32
// CHECK-NEXT: %[[ID0:.+]] = ascendc.pipe.alloc_event_id %[[PIPE]], mte2_v
// CHECK-NEXT: %[[ID1:.+]] = ascendc.pipe.alloc_event_id %[[PIPE]], mte2_v
// CHECK-NEXT: %[[ID2:.+]] = ascendc.pipe.alloc_event_id %[[PIPE]], mte2_v
// CHECK-NEXT: %[[A:.+]] = ascendc.tbuf.get_tensor %[[UB]], %c64_i32
// CHECK-NEXT: %[[UP_TO_B:.+]] = ascendc.tbuf.get_tensor %[[UB]], %c192_i32
// CHECK-NEXT: %[[B:.+]] = ascendc.local_tensor.subindex %[[UP_TO_B]][%c128_i32]
// CHECK: %[[SIDE:.+]] = arith.remsi
// CHECK-NEXT: ascendc.set_flag mte2_v, %[[ID0]]
// CHECK-NEXT: %[[ID:.+]] = arith.addi %[[SIDE]], %[[ID1]]
// CHECK-NEXT: ascendc.set_flag mte2_v, %[[ID]]
// CHECK-NEXT: ascendc.reduce_sum_l2 %[[A]], %[[B]], %[[B]]
// CHECK-NEXT: release_event_id %[[PIPE]], %[[ID0]]
// CHECK-NEXT: release_event_id %[[PIPE]], %[[ID1]]
// CHECK-NEXT: release_event_id %[[PIPE]], %[[ID2]]
// CHECK-NEXT: return
func.func @with_a_tpipe(%n: i32)
    attributes {ascendc.global, ascend.stage = "synchronized", ascend.event_ids = {MTE2_V = 3}} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %a = ascend.buffer vecout bytes 256 at 0 : !ub
  %b = ascend.buffer vecin bytes 256 at 512 : !ub
  %side = arith.remsi %n, %c2 : i32
  %id = arith.addi %side, %c1 : i32
  ascendc.set_flag mte2_v, %c0 : i32
  ascendc.set_flag mte2_v, %id : i32
  ascendc.reduce_sum_l2 %a, %b, %b, %n : !ub, !ub, !ub, i32
  return
}

// The arenas come before a queue that stayed, and InitBuffer leaves the loop.
// Its size is computed only if the loop runs.
// CHECK-LABEL: @beside_a_queue
// CHECK: %[[PIPE:.+]] = ascendc.pipe
// CHECK-NEXT: ascendc.tbuf : <a1>
// CHECK-NEXT: init_buffer %[[PIPE]], %{{.+}}, %c1024_i32
// CHECK-NEXT: ascendc.tbuf : <b2>
// CHECK: init_queue %[[PIPE]]
// CHECK: %[[BYTES:.+]] = scf.if
// CHECK-NEXT: arith.divsi %arg0, %arg1
// CHECK: ascendc.tbuf : <veccalc>
// CHECK-NEXT: init_buffer %[[PIPE]], %{{.+}}, %[[BYTES]]
// CHECK: scf.for
func.func @beside_a_queue(%n: i32, %parts: i32) attributes {ascendc.global, ascend.stage = "synchronized"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %pipe = ascendc.pipe
  %q = ascendc.queue : <vecin, 1>
  ascendc.pipe.init_queue %pipe, %q, %c1, %n : !ascendc.queue<vecin, 1>, i32, i32
  %a = ascend.buffer a1 bytes 512 at 0 : !half
  %b = ascend.buffer b1 bytes 512 at 512 : !half
  %b2 = ascend.buffer b2 bytes 512 at 0 : !half
  emitasc.call_opaque "Use"(%a, %b, %b2) : (!half, !half, !half) -> ()
  scf.for %i = %c0 to %n step %c1 : i32 {
    %bytes = arith.divsi %n, %parts : i32
    %row = ascend.buffer veccalc bytes %bytes : i32 : !ub
    ascendc.abs_l2 %row, %row, %c1 : !ub, !ub, i32
  }
  return
}

// Tanh's scratch space lies where the next buffer will, so that must wait for it.
// CHECK-LABEL: @buffer_after_scratch
// CHECK-NOT: pipe_barrier
// CHECK: ascendc.tanh
// CHECK: ascendc.pipe.init_buffer
// CHECK-NEXT: ascendc.pipe_barrier pipe_all
// CHECK: ascendc.data_copy_l2
func.func @buffer_after_scratch(%x: !ascendc.global_tensor<*xf32>, %n: i32) attributes {ascendc.global, ascend.stage = "synchronized"} {
  %false = arith.constant false
  %early = ascend.buffer veccalc bytes %n : i32 : !ub
  ascendc.tanh %early, %early, %n, %false {operandSegmentSizes = array<i32: 1, 1, 0, 1, 1>} : !ub, !ub, i32, i1
  %late = ascend.buffer vecin bytes %n : i32 : !ub
  ascendc.data_copy_l2 %late, %x, %n : !ub, !ascendc.global_tensor<*xf32>, i32
  return
}

// A core's TPipe has ids only for the events of its own kind of core.
// CHECK-LABEL: @on_both_kinds_of_core
// CHECK: %[[VECTOR:.+]] = ascendc.ascend_is_aiv
// CHECK-NEXT: %[[ID:.+]] = scf.if %[[VECTOR]]
// CHECK-NEXT:   pipe.alloc_event_id %{{.+}}, mte2_v
// CHECK: ascendc.set_flag mte2_v, %[[ID]]
// CHECK: scf.if %[[VECTOR]]
// CHECK-NEXT:   pipe.release_event_id %{{.+}}, %[[ID]]
func.func @on_both_kinds_of_core(%n: i32)
    attributes {ascendc.global, ascend.stage = "synchronized", ascend.event_ids = {MTE2_V = 1}} {
  %c0 = arith.constant 0 : i32
  %a = ascend.buffer vecin bytes 256 at 0 : !ub
  %cube = ascendc.ascend_is_aic : i1
  scf.if %cube {
  } else {
    ascendc.set_flag mte2_v, %c0 : i32
    ascendc.wait_flag mte2_v, %c0 : i32
    ascendc.reduce_sum_l2 %a, %a, %a, %n : !ub, !ub, !ub, i32
  }
  return
}
