// An estimate with no launch file guesses what it cannot know.
// RUN: ascend-opt %s --transform-interpreter --verify-diagnostics -o /dev/null

!gm = !ascendc.global_tensor<*xi32>

// n is guessed so that the loop runs 32 times, at one cycle each.
func.func @dynamic_loop(%n: i32) attributes {ascendc.global} {
  %zero = arith.constant 0 : i32
  %tile = arith.constant 4096 : i32
  scf.for %i = %zero to %n step %tile : i32 {
  }
  return
}

// The read takes 11 cycles, and then the test, of two cycles, runs five times.
func.func @data_dependent(%pointer: memref<?xi32, 22>) attributes {ascendc.global} {
  %zero = arith.constant 0 : index
  %limit = memref.load %pointer[%zero] : memref<?xi32, 22>
  scf.while : () -> () {
    %same = arith.cmpi eq, %limit, %limit : i32
    scf.condition(%same)
  } do {
    scf.yield
  }
  return
}

func.func @opaque() attributes {ascendc.global} {
  emitasc.verbatim "anything();"
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %cycles = transform.ascend.estimate_cycles %root : (!transform.any_op) -> !transform.param<i64>
    // expected-remark @below {{32 : i64, 21 : i64, 100 : i64}}
    transform.debug.emit_param_as_remark %cycles : !transform.param<i64>
    transform.yield
  }
}
