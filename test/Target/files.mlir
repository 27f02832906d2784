// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: ascend-opt %s --ascend-emit=output=all.cpp | FileCheck %s --check-prefix=UNCHANGED
// RUN: FileCheck %s --check-prefix=ALL --implicit-check-not=transform < all.cpp

// RUN: ascend-opt %s --transform-interpreter -o /dev/null
// RUN: FileCheck %s --check-prefix=ONE --implicit-check-not=second < first.cpp
// RUN: not test -e none.cpp

// A refusal leaves an existing file as it was.
// RUN: cp first.cpp kept.cpp
// RUN: sed 's/call @helper.*/%%0 = ascendc.local_tensor_auto() : <8xf32>/' %s > automatic.mlir
// RUN: not ascend-opt automatic.mlir --transform-interpreter 2>&1 | FileCheck %s --check-prefix=UNFINISHED
// RUN: not ascend-opt automatic.mlir --ascend-emit=output=first.cpp 2>&1 | FileCheck %s --check-prefix=UNFINISHED
// RUN: not ascend-opt %s --transform-interpreter=entry-point=call 2>&1 | FileCheck %s --check-prefix=CALL
// RUN: cmp first.cpp kept.cpp
// RUN: not ascend-opt %s --ascend-emit=output=missing/x.cpp 2>&1 | FileCheck %s --check-prefix=MISSING

// UNCHANGED: func.func @first
// ALL:      #include "kernel_operator.h"
// ALL-NEXT: __aicore__ void helper();
// ALL-NEXT: void first() {
// ALL:      void second() {
// ALL:      void helper() {

// ONE:      #include "kernel_operator.h"
// ONE-NEXT: __aicore__ void helper();
// ONE-NEXT: void first() {
// ONE:      void helper() {

// UNFINISHED: error: 'ascendc.local_tensor_auto' op has no address yet
// CALL: error: can emit only one module, or functions that are in one module
// MISSING: error: cannot write {{.*}}missing/x.cpp

module attributes {transform.with_named_sequence} {
  emitc.include "kernel_operator.h"
  func.func @first() attributes {ascendc.global} {
    call @helper() : () -> ()
    return
  }
  func.func @second() attributes {ascendc.global} {
    return
  }
  func.func private @helper() {
    return
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %first = transform.structured.match attributes {sym_name = "first"} in %root : (!transform.any_op) -> !transform.ascend.kernel
    transform.ascend.emit %first to "first.cpp" : !transform.ascend.kernel
    %none = transform.structured.match ops {["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.ascend.emit %none to "none.cpp" : !transform.any_op
    transform.yield
  }

  transform.named_sequence @call(%root: !transform.any_op {transform.readonly}) {
    %call = transform.structured.match ops {["func.call"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.ascend.emit %call to "first.cpp" : !transform.any_op
    transform.yield
  }
}
