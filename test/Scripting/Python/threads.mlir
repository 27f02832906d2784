// Nested modules are verified and transformed in parallel.

// RUN: ascend-opt %s --ascend-python=%S/Inputs/interfaces.py \
// RUN:   --pass-pipeline='builtin.module(builtin.module(transform-interpreter))' | FileCheck %s

// CHECK-COUNT-3: arith.subi %arg1, %arg0 {tag = 2 : i64}

!ops = !transform.any_op

module @a attributes {transform.with_named_sequence} {
  func.func @f(%a: i32, %b: i32) -> i32 {
    %0 = arith.subi %a, %b : i32
    return %0 : i32
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    %old = transform.structured.match ops{["arith.subi"]} in %root : (!ops) -> !ops
    %tag = transform.param.constant 2 : i64 -> !transform.py.even
    %new:2 = transform.py.swap %tag, %old : (!transform.py.even, !ops) -> (!ops, !transform.any_value)
    transform.yield
  }
}

module @b attributes {transform.with_named_sequence} {
  func.func @f(%a: i32, %b: i32) -> i32 {
    %0 = arith.subi %a, %b : i32
    return %0 : i32
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    %old = transform.structured.match ops{["arith.subi"]} in %root : (!ops) -> !ops
    %tag = transform.param.constant 2 : i64 -> !transform.py.even
    %new:2 = transform.py.swap %tag, %old : (!transform.py.even, !ops) -> (!ops, !transform.any_value)
    transform.yield
  }
}

module @c attributes {transform.with_named_sequence} {
  func.func @f(%a: i32, %b: i32) -> i32 {
    %0 = arith.subi %a, %b : i32
    return %0 : i32
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    %old = transform.structured.match ops{["arith.subi"]} in %root : (!ops) -> !ops
    %tag = transform.param.constant 2 : i64 -> !transform.py.even
    %new:2 = transform.py.swap %tag, %old : (!transform.py.even, !ops) -> (!ops, !transform.any_value)
    transform.yield
  }
}
