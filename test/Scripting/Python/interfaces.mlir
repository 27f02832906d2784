// RUN: ascend-opt %s --ascend-python=%S/Inputs/interfaces.py --transform-interpreter \
// RUN:   --split-input-file --verify-diagnostics | FileCheck %s

// The ops and types survive printing, the generic form and bytecode.
// DEFINE: %{opt} = ascend-opt --ascend-python=%S/Inputs/interfaces.py --split-input-file
// RUN: %{opt} %s -o %t.mlir
// RUN: %{opt} %t.mlir --mlir-print-op-generic | %{opt} | diff - %t.mlir
// RUN: ascend-opt --ascend-python=%S/Inputs/interfaces.py %S/threads.mlir --emit-bytecode \
// RUN:   | ascend-opt --ascend-python=%S/Inputs/interfaces.py | grep -q '!transform.py.even'

!ops = !transform.any_op

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @swap
  // CHECK-SAME:    (%[[A:.*]]: i32, %[[B:.*]]: i32)
  // CHECK-NEXT:    arith.subi %[[B]], %[[A]] {tag = "x"}
  func.func @swap(%a: i32, %b: i32) -> i32 {
    %0 = arith.subi %a, %b : i32
    return %0 : i32
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    %old = transform.structured.match ops{["arith.subi"]} in %root : (!ops) -> !ops
    %tag = transform.param.constant "x" -> !transform.any_param
    %new, %value = transform.py.swap %tag, %old : (!transform.any_param, !ops) -> (!ops, !transform.any_value)
    // CHECK: transform.py.narrow_widths %{{.*}} : (!transform.any_value) -> !transform.py.even
    %width = transform.py.narrow_widths %value : (!transform.any_value) -> !transform.py.even
    // expected-remark @below {{32 : i64}}
    transform.debug.emit_param_as_remark %width : !transform.py.even
    // expected-remark @below {{"x"}}
    transform.debug.emit_param_as_remark %tag : !transform.any_param
    transform.yield
  }
}

// -----

!ops = !transform.any_op

module attributes {transform.with_named_sequence} {
  func.func @consumed(%a: i32, %b: i32) -> i32 {
    // expected-note @below {{ancestor payload op}}
    // expected-note @below {{nested payload op}}
    %0 = arith.subi %a, %b : i32
    return %0 : i32
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    // expected-note @below {{handle to invalidated ops}}
    %old = transform.structured.match ops{["arith.subi"]} in %root : (!ops) -> !ops
    %tag = transform.param.constant "x" -> !transform.any_param
    // expected-note @below {{invalidated by this transform op that consumes its operand #1}}
    %new:2 = transform.py.swap %tag, %old : (!transform.any_param, !ops) -> (!ops, !transform.any_value)
    // expected-error @below {{uses a handle invalidated by a previously executed transform op}}
    transform.print %old : !ops
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{3 is odd}}
    %three = transform.param.constant 3 : i64 -> !transform.py.even
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @patterns
  // CHECK-SAME:    (%[[A:.*]]: i32, %{{.*}}: i32)
  // CHECK-NEXT:    return %[[A]]
  func.func @patterns(%a: i32, %b: i32) -> i32 {
    %0 = arith.subi %a, %b : i32
    %1 = arith.muli %0, %b : i32
    return %1 : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %name = transform.param.constant "arith.muli" -> !transform.any_param
    transform.apply_patterns to %function {
      transform.py.bypass {name = "arith.subi"}
      transform.py.bypass_named %name : !transform.any_param
    } : !transform.any_op
    transform.yield
  }
}

// -----

!ops = !transform.any_op

module attributes {transform.with_named_sequence} {
  func.func private @use(index)
  // CHECK-LABEL: func @two_trips() attributes {loop_is_gone = true}
  // CHECK-COUNT-2: call @use
  func.func @two_trips() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    scf.for %i = %c0 to %c2 step %c1 {
      func.call @use(%i) : (index) -> ()
    }
    return
  }
  // CHECK-LABEL: func @four_trips() attributes {loop_is_gone = false}
  func.func @four_trips() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    scf.for %i = %c0 to %c4 step %c1 {
      func.call @use(%i) : (index) -> ()
    }
    return
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    %calls = transform.structured.match ops{["func.call"]} in %root : (!ops) -> !ops
    %loops = transform.py.find_loop %calls : (!ops) -> !ops
    transform.py.unroll %loops : !ops
    transform.yield
  }
}

// -----

!ops = !transform.any_op

// A step that consumes invalidates the script's own handles.
module attributes {transform.with_named_sequence} {
  func.func @invalidated(%n: index) {
    // expected-note @below {{ancestor payload op}}
    // expected-note @below {{nested payload op}}
    scf.for %i = %n to %n step %n {
    }
    return
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    // expected-note @below {{handle to invalidated ops}}
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!ops) -> !ops
    // expected-note @below {{invalidated by this transform op}}
    transform.py.unroll %loop : !ops
    // expected-error @below {{uses a handle invalidated by a previously executed transform op}}
    transform.print %loop : !ops
    transform.yield
  }
}

// -----

// A step's refusal that is not caught is the op's own.
// expected-note @below {{target op}}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{could not find a parent op}}
    %loop = transform.py.find_loop %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// A handle that is only read follows a replacement.
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @followed
  // CHECK-COUNT-2: arith.muli {{.*}} {once, twice}
  func.func @followed(%a: i32) -> i32 {
    %0 = arith.muli %a, %a : i32
    %1 = arith.muli %0, %0 : i32
    return %1 : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %products = transform.structured.match ops{["arith.muli"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %products : !transform.any_op {
    ^bb0(%product: !transform.any_op):
      transform.py.renew %product : !transform.any_op
      transform.py.renew %product : !transform.any_op
    }
    transform.yield
  }
}
