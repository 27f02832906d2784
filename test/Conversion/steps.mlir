// Steps out of order, and tiles that cannot work, are refused with what to do.
// RUN: ascend-opt %s --transform-interpreter --split-input-file --verify-diagnostics | FileCheck %s

!ops = !transform.any_op
module attributes {transform.with_named_sequence} {
  // expected-error @below {{apply transform.ascend.stage_tiles first}}
  func.func @unstaged(%x: tensor<8xf32>) -> tensor<8xf32> {
    return %x : tensor<8xf32>
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    %f = transform.ascend.match_tensor_functions %root : (!ops) -> !ops
    transform.ascend.lower_tiles %f : !ops
    transform.yield
  }
}

// -----

!ops = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @on_tensors(%x: tensor<64xf32>) -> tensor<64xf32> {
    // expected-error @below {{this loop works on tensors}}
    %y = linalg.exp ins(%x : tensor<64xf32>) outs(%x : tensor<64xf32>) -> tensor<64xf32>
    return %y : tensor<64xf32>
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    %exp = transform.structured.match ops{["linalg.exp"]} in %root : (!ops) -> !ops
    %tile, %forall = transform.structured.tile_using_forall %exp tile_sizes [8] : (!ops) -> (!ops, !ops)
    %loop = transform.ascend.map_to_cores %forall : (!ops) -> !ops
    transform.yield
  }
}

// -----

!ops = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @unfused(%x: tensor<64xf32>) -> tensor<64xf32> {
    %empty = tensor.empty() : tensor<64xf32>
    // expected-error @below {{its result is not made in the tiles that it is used in}}
    %y = linalg.exp ins(%x : tensor<64xf32>) outs(%empty : tensor<64xf32>) -> tensor<64xf32>
    %z = linalg.abs ins(%y : tensor<64xf32>) outs(%empty : tensor<64xf32>) -> tensor<64xf32>
    return %z : tensor<64xf32>
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    %f = transform.ascend.match_tensor_functions %root : (!ops) -> !ops
    %abs = transform.structured.match ops{["linalg.abs"]} in %f : (!ops) -> !ops
    %tile, %forall = transform.structured.tile_using_forall %abs tile_sizes [8] : (!ops) -> (!ops, !ops)
    transform.ascend.stage_tiles %f : !ops
    transform.yield
  }
}

// -----

!ops = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @untiled(%x: tensor<65536xf32>) -> tensor<65536xf32> {
    // expected-error @below {{this tile may not fit in the 188160 bytes of UB}}
    %y = linalg.exp ins(%x : tensor<65536xf32>) outs(%x : tensor<65536xf32>) -> tensor<65536xf32>
    return %y : tensor<65536xf32>
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    %f = transform.ascend.match_tensor_functions %root : (!ops) -> !ops
    transform.ascend.stage_tiles %f : !ops
    %bufferized = transform.bufferization.one_shot_bufferize %f : (!ops) -> !ops
    transform.ascend.lower_tiles %bufferized : !ops
    transform.yield
  }
}

// -----

// A refusal can be silenced, and leaves every function as it was.
// CHECK-LABEL: func.func @fine(%arg0: tensor<8xf32>)
// CHECK-NEXT:    linalg.exp
// CHECK-LABEL: func.func @refused(%arg0: tensor<8xi32>, %arg1: tensor<8xi32>)
// CHECK-NEXT:    linalg.div
!ops = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @fine(%x: tensor<8xf32>) -> tensor<8xf32> {
    %y = linalg.exp ins(%x : tensor<8xf32>) outs(%x : tensor<8xf32>) -> tensor<8xf32>
    return %y : tensor<8xf32>
  }
  func.func @refused(%x: tensor<8xi32>, %y: tensor<8xi32>) -> tensor<8xi32> {
    %z = linalg.div ins(%x, %y : tensor<8xi32>, tensor<8xi32>) outs(%x : tensor<8xi32>) -> tensor<8xi32>
    return %z : tensor<8xi32>
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    transform.sequence %root : !ops failures(suppress) {
    ^bb0(%all: !ops):
      %kernels = transform.ascend.from_linalg %all cores 2 : (!ops) -> !ops
    }
    transform.yield
  }
}
