// RUN: %compile_extension %S/Inputs/api.c -o %t.so
// RUN: ascend-opt %s --ascend-extension=%t.so --transform-interpreter --split-input-file \
// RUN:   --verify-diagnostics -o %t.mlir | FileCheck %s --check-prefix=LIFETIME
// RUN: FileCheck %s < %t.mlir

// User data is made and destroyed once for each context, and stdout is flushed.
// LIFETIME:      construct echo
// LIFETIME-NEXT: destruct echo
// LIFETIME-NEXT: construct echo

!ops = !transform.any_op
!values = !transform.any_value
!params = !transform.param<i64>

// expected-remark @below {{the ops}}
module attributes {transform.with_named_sequence} {
  // expected-remark @below {{the values}}
  // expected-note @below {{value handle points to an op result #0}}
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !ops) {
    %op = transform.structured.match ops{["arith.constant"]} in %root : (!ops) -> !ops
    %value = transform.get_result %op[0] : (!ops) -> !values
    %param = transform.param.constant 7 : i64 -> !params
    %a, %b, %c = transform.c.echo %root, %value, %param : (!ops, !values, !params) -> (!ops, !values, !params)
    transform.debug.emit_remark_at %a, "the ops" : !ops
    transform.debug.emit_remark_at %b, "the values" : !values
    // expected-remark @below {{7 : i64}}
    transform.debug.emit_param_as_remark %c : !params
    // Only the values were consumed.
    transform.match.param.cmpi eq %param, %c : !params
    transform.yield
  }
}

// -----

!ops = !transform.any_op
!values = !transform.any_value
!params = !transform.param<i64>

module attributes {transform.with_named_sequence} {
  // expected-note @below {{repeated target value}}
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !ops) {
    %op = transform.structured.match ops{["arith.constant"]} in %root : (!ops) -> !ops
    %value = transform.get_result %op[0] : (!ops) -> !values
    %twice = transform.merge_handles %value, %value : !values
    %param = transform.param.constant 7 : i64 -> !params
    %allowed:3 = transform.c.echo %root, %twice, %param {repeats} : (!ops, !values, !params) -> (!ops, !values, !params)
    // expected-error @below {{consumed by this operation points to a payload entity more than once}}
    %refused:3 = transform.c.echo %root, %allowed#1, %param : (!ops, !values, !params) -> (!ops, !values, !params)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @step_and_pattern
  // CHECK-SAME:    (%[[A:[^:]*]]: i32
  // CHECK-NEXT:    %[[SQUARE:.*]] = arith.muli %[[A]], %[[A]]
  // CHECK-NEXT:    return %[[SQUARE]], %[[SQUARE]], %[[A]]
  func.func @step_and_pattern(%a: i32, %b: i32) -> (i32, i32, i32) {
    %0 = arith.muli %a, %a : i32
    %1 = arith.muli %a, %a : i32
    %2 = arith.subi %a, %b : i32
    return %0, %1, %2 : i32, i32, i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // CHECK: transform.c.cse %{{.*}} : (!transform.any_op) -> ()
    transform.c.cse %function : !transform.any_op
    %name = transform.param.constant "arith.subi" -> !transform.any_param
    transform.apply_patterns to %function {
      transform.c.bypass %name : !transform.any_param
    } : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @handle_type(%a: i32) -> i32 {
    // expected-note @below {{at this payload op}}
    %square = arith.muli %a, %a : i32
    return %square : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["arith.muli"]} in %root : (!transform.any_op) -> !transform.any_op
    %operand = transform.get_operand %op[0] : (!transform.any_op) -> !transform.c.argument
    // expected-error @below {{expected a block argument}}
    %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.c.argument
    transform.yield
  }
}
