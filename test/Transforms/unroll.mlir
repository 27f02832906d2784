// RUN: ascend-opt %s --transform-interpreter | FileCheck %s

!ub = !ascendc.local_tensor<*xf32>
!ops = !transform.any_op

// At most two iterations are left over, so no loop of three at a time is made.
// CHECK-LABEL:   @remainder
// CHECK:         scf.for
// CHECK-COUNT-3: abs_l2
// CHECK:         scf.for
// CHECK-NEXT:    abs_l2
// CHECK-NOT:     abs_l2
func.func @remainder(%n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %a = ascend.buffer veccalc bytes 256 : !ub
  scf.for %i = %c0 to %n step %c1 : i32 {
    ascendc.abs_l2 %a, %a, %c1 : !ub, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!ops) -> !ops
    %main, %rest = transform.ascend.unroll %loop by 3 : (!ops) -> (!ops, !ops)
    %none, %same = transform.ascend.unroll %rest by 3 : (!ops) -> (!ops, !ops)
    transform.yield
  }
}
