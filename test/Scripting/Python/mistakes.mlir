// Each mistake in a Python callback is a diagnostic at the script's op.

// RUN: ascend-opt %s --ascend-python=%S/Inputs/mistakes.py --transform-interpreter \
// RUN:   --split-input-file --verify-diagnostics -o /dev/null

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{KeyError: 'missing'}}
    transform.bad.raises %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{SystemExit: 3}}
    transform.bad.exits %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{RecursionError}}
    transform.bad.recurses %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{must return None or a DiagnosedSilenceableFailure, but returned 1}}
    transform.bad.returns_number %root : !transform.any_op
    transform.yield
  }
}

// -----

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

// A refusal can be suppressed, and a definite failure cannot.
module attributes {transform.with_named_sequence} {
  // expected-note @below {{at this payload op}}
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.sequence %0 : !transform.any_op failures(suppress) {
    ^bb0(%arg: !transform.any_op):
      transform.bad.refuses %arg : !transform.any_op
      // expected-error @below {{beyond repair}}
      transform.bad.fails %arg : !transform.any_op
    }
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{'transform.bad.leaves_unset' left result #0 ('found') unset}}
    %1 = transform.bad.leaves_unset %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{set result #0 ('found') to ops, but its type holds values}}
    %1 = transform.bad.sets_ops %root : (!transform.any_op) -> !transform.any_value
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{expected a list of Attribute, but it holds a int}}
    %1 = transform.bad.sets_numbers %root : (!transform.any_op) -> !transform.any_param
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{set a value that is not one of its results}}
    transform.bad.sets_operand %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{read params from an operand that holds ops}}
    transform.bad.reads_params %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{read a value that is not one of its operands}}
    transform.bad.reads_payload_value %0 : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{this op was erased}}
    transform.bad.uses_erased %0 : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%a: i32) -> i32 {
    %one = arith.constant 1 : i32
    %sum = arith.addi %a, %one : i32
    return %sum : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{this block was erased}}
    transform.bad.uses_nested_erased %0 : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{set result #0 ('found') to something that it erased}}
    %1 = transform.bad.returns_erased %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.bad.keeps %0 : !transform.any_op
    // expected-error @below {{used after the callback that received it returned}}
    transform.bad.uses_kept_op %0 : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.bad.keeps %0 : !transform.any_op
    // expected-error @below {{used after the callback that received it returned}}
    transform.bad.uses_kept_state %0 : !transform.any_op
    transform.yield
  }
}

// -----

// The type was kept from the previous input, whose context is gone.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{belongs to an input that mlir-opt has finished with}}
    transform.bad.uses_kept_type %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{cannot change the payload: this callback only reads it}}
    transform.bad.erases_while_reading %0 : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{cannot change the payload: this callback only reads it}}
    transform.bad.marks_while_reading %0 : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%a: i32) -> i32 {
    %one = arith.constant 1 : i32
    %sum = arith.addi %a, %one : i32
    return %sum : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{it changes the payload, and the caller declared that it only reads}}
    transform.bad.steps_while_reading %0 : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%a: i32) -> i32 {
    %one = arith.constant 1 : i32
    %sum = arith.addi %a, %one : i32
    return %sum : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{cannot erase 'arith.constant', as 'arith.addi' still uses it}}
    transform.bad.erases %0 : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{cannot erase or move 'builtin.module'}}
    transform.bad.erases %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{cannot change the script while it runs}}
    transform.bad.erases_itself %root : !transform.any_op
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
    %0 = transform.structured.match ops{["func.return"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{left invalid IR: block with no terminator}}
    transform.bad.erases %0 : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @below {{at this payload op}}
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{left invalid IR: 'arith.addi' op expected 2 operands}}
    transform.bad.creates_invalid %0 : !transform.any_op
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
    // expected-error @below {{left invalid IR: a value is used where it is not defined}}
    transform.bad.sinks %0 : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{cannot call 'transform.nothing': there is no such op}}
    transform.bad.calls_nothing %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%a: i32) -> i32 {
    %one = arith.constant 1 : i32
    %sum = arith.addi %a, %one : i32
    return %sum : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{ValueError: in a pattern}}
    transform.apply_patterns to %0 {
      transform.bad.raising_pattern
    } : !transform.any_op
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
    %0 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{a pattern left invalid IR: 'arith.muli' op expected 2 operands}}
    transform.apply_patterns to %0 {
      transform.bad.invalid_pattern
    } : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%a: i32) -> i32 {
    %one = arith.constant 1 : i32
    %sum = arith.addi %a, %one : i32
    return %sum : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      // expected-error @below {{there is no op 'arith.add'}}
      transform.bad.misspelt_pattern
    } : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{must be inside 'transform.apply_patterns'}}
    transform.bad.raising_pattern
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{ValueError: in a type}}
    %0 = transform.cast %root : !transform.any_op to !transform.bad.raising_type
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{this type takes no parameters}}
    %0 = transform.cast %root : !transform.any_op to !transform.bad.raising_type<1>
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{result #0 must be a handle or a parameter, but has type 'i32'}}
    %1 = transform.bad.sets_ops %root : (!transform.any_op) -> i32
    transform.yield
  }
}

// -----

func.func @f(%number: i32) {
  // expected-error @below {{operand #0 must be a handle or a parameter, but has type 'i32'}}
  transform.bad.raises %number : i32
  return
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{expects 1 operand(s) [target], but has 2}}
    transform.bad.raises %root, %root : !transform.any_op, !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{has no MemoryEffectsOpInterface attached}}
    transform.bad.no_effects %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{ValueError: in get_effects}}
    transform.bad.raising_effects %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{requires memory effects on operands to be specified}}
    // expected-note @below {{no effects specified for operand #0}}
    transform.bad.missing_effects %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %0 : !transform.any_op {
    ^bb0(%each: !transform.any_op):
      // expected-error @below {{was given an op that an earlier iteration of 'foreach' erased}}
      transform.bad.erases_next %each : !transform.any_op
    }
    transform.yield
  }
}
