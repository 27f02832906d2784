// RUN: ascend-opt %s --split-input-file --transform-interpreter --verify-diagnostics -o /dev/null

!tile = !ascendc.local_tensor<*xf32>
!array = !ascendc.global_tensor<*xf32>
!pointer = memref<?xf32, 22>

// expected-remark @below {{UB: 256 of 188160 bytes; synchronization is not proven}}
func.func @left_to_auto_sync(%x_pointer: !pointer) attributes {ascendc.global} {
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  ascendc.data_copy_l2 %tile, %x, %c64 : !tile, !array, i32
  ascendc.pipe_barrier pipe_all
  // expected-note @below {{the earlier write, on V}}
  ascendc.abs_l2 %tile, %tile, %c64 : !tile, !tile, i32
  // expected-warning @+2 {{a PIPE_V barrier between them would order them, and only the vendor's}}
  // expected-error @below {{race: abs_l2}}
  ascendc.abs_l2 %tile, %tile, %c64 : !tile, !tile, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.ascend.check %root {summary} : !transform.any_op
    transform.ascend.check %root {strict} : !transform.any_op
    transform.yield
  }
}

// -----

// expected-error @below {{the synchronization of in_doubt is not proven}}
func.func @in_doubt(%n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %square = arith.muli %n, %n : i32
  %is_two = arith.cmpi eq, %square, %c2 : i32
  scf.if %is_two {
    // expected-warning @below {{deadlock: cannot prove}}
    ascendc.wait_flag v_s, %c0 : i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.ascend.check %root {proven} : !transform.any_op
    transform.yield
  }
}

// -----

!tile = !ascendc.local_tensor<*xf32>
!array = !ascendc.global_tensor<*xf32>
!pointer = memref<?xf32, 22>

func.func @both_ownership_forms() attributes {ascendc.global} {
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  // expected-note @below {{the TPipe}}
  %pipe = ascendc.pipe
  // expected-error @below {{mixed-ownership: a tensor is placed by address in a kernel with a TPipe}}
  %tile = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // The failure is silenceable.
    transform.sequence %root : !transform.any_op failures(suppress) {
    ^bb0(%same: !transform.any_op):
      transform.ascend.check %same {scheduled} : !transform.any_op
    }
    transform.ascend.check %root {scheduled} : !transform.any_op
    transform.yield
  }
}
