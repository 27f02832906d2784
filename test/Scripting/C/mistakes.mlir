// Each mistake in a C callback is a diagnostic at the script's op.

// RUN: %compile_extension %S/Inputs/mistakes.c -o %t.so
// RUN: ascend-opt %s --ascend-extension=%t.so --transform-interpreter \
// RUN:   --split-input-file --verify-diagnostics -o /dev/null

module attributes {transform.with_named_sequence} {
  // expected-note @below {{at this payload op}}
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{not this one}}
    transform.bad.refuses %0 : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{'transform.bad.fails' failed}}
    transform.bad.fails %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{'transform.bad.leaves_unset' left result #0 unset}}
    %1 = transform.bad.leaves_unset %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{set result #0 to ops, but its type holds params}}
    %1 = transform.bad.returns_erased %0 : (!transform.any_op) -> !transform.any_param
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{put a null in result #0}}
    %1 = transform.bad.sets_null %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{set result #0 to something that it erased}}
    %1 = transform.bad.returns_erased %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @below {{at this payload op}}
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{changed the payload, but declared that it only reads}}
    transform.bad.erases_while_reading %0 : !transform.any_op
    transform.yield
  }
}

// -----

// This change bypasses the rewriter.
module attributes {transform.with_named_sequence} {
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{changed the payload, but declared that it only reads}}
    transform.bad.marks_while_reading %0 : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%a: i32) -> i32 {
    %one = arith.constant 1 : i32
    // expected-note @below {{at this payload op}}
    %sum = arith.addi %a, %one : i32
    return %sum : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{left invalid IR: it uses the result of an op that was erased}}
    transform.bad.erases %0 : !transform.any_op
    transform.yield
  }
}

// -----

// A pattern that only claims to have matched does not hang the driver.
module attributes {transform.with_named_sequence} {
  func.func @f(%a: i32) -> i32 {
    %one = arith.constant 1 : i32
    %sum = arith.addi %a, %one : i32
    return %sum : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.bad.lying_pattern
    } : !transform.any_op
    transform.yield
  }
}
