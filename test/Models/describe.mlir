// RUN: ascend-opt %s --transform-interpreter --verify-diagnostics -o /dev/null

!tile = !ascendc.local_tensor<*xf32>
!gm = !ascendc.global_tensor<*xf32>
!params = !ascendc.data_copy_params

// expected-note @below {{s0 is this value}}
func.func @kernel(%gm: !gm, %i: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %queue = ascendc.queue : <vecin, 1>
  %tile = ascendc.que_bind.alloc_tensor %queue : !ascendc.queue<vecin, 1>, !tile
  // expected-remark @below {{local_tensor.get_value: S for 11 cycles; S reads #0: 4 B at (s0 * 4)}}
  %x = ascendc.local_tensor.get_value %tile, %i : !tile, i32, f32

  // The constructor's arguments say nothing of a struct that is changed.
  // expected-note @below {{is blockCount of this value}}
  // expected-note @below {{is blockLen of this value}}
  // expected-note @below {{is srcStride of this value}}
  // expected-note @below {{is dstStride of this value}}
  %changed = ascendc.construct !params(%c2, %c2, %c0, %c0) : i32, i32, i32, i32
  emitasc.set_member %changed "blockLen", %i : !params, i32
  // expected-remark @below {{data_copy_l0: MTE2 for (}}
  ascendc.data_copy_l0 %tile, %gm, %changed : !tile, !gm, !params

  // expected-remark @below {{verbatim: opaque; needs a TPipe}}
  emitasc.verbatim "Mystery();"
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.ascend.describe %root : !transform.any_op
    transform.yield
  }
}
