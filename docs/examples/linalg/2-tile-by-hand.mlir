// Upstream's ops tile and fuse the dense layer, and ours take over.
//
// RUN: ascend-opt %S/Inputs/dense.mlir --schedule=%s | FileCheck %s
// RUN: ascend-opt %S/Inputs/dense.mlir --schedule=%s --ascend-auto-schedule \
// RUN:   --ascend-simulate='launch=%S/Inputs/launch.json strict=true' -o /dev/null
//
// CHECK:      func.func @dense(
// CHECK-SAME:   ascend.stage = "sequential"
// CHECK:      %[[CORE:.*]] = ascendc.get_block_idx
// CHECK:      scf.for %{{.*}} = %[[CORE]] to %c4_i32
// CHECK:        ascend.buffer co1 bytes 57344
// CHECK:        scf.for %{{.*}} = %c0_i32 to %c384_i32 step %c64_i32
// CHECK:          ascendc.mmad_with_bias
// CHECK:        ascendc.fixpipe

!ops = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!ops) -> !ops
    %fill = transform.structured.match ops{["linalg.fill"]} in %function : (!ops) -> !ops
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %function : (!ops) -> !ops
    %relu = transform.structured.match ops{["linalg.generic"]} in %function : (!ops) -> !ops

    // One tile of the result for each core, with all that feeds it.
    %relu_tile, %forall = transform.structured.tile_using_forall %relu tile_sizes [112, 128]
      : (!ops) -> (!ops, !ops)
    %matmul_tile, %with_matmul = transform.structured.fuse_into_containing_op %matmul into %forall
      : (!ops, !ops) -> (!ops, !ops)
    %fill_tile, %with_fill = transform.structured.fuse_into_containing_op %fill into %with_matmul
      : (!ops, !ops) -> (!ops, !ops)

    // Steps along k that fit in L0A and L0B.
    %step, %k_loop = transform.structured.tile_using_for %matmul_tile tile_sizes [0, 0, 64]
      : (!ops) -> (!ops, !ops)

    transform.ascend.stage_tiles %function : !ops
    %bufferized = transform.bufferization.one_shot_bufferize %function : (!ops) -> !ops
    %tiles = transform.structured.match ops{["scf.forall"]} in %bufferized : (!ops) -> !ops
    %loop = transform.ascend.map_to_cores %tiles : (!ops) -> !ops
    transform.ascend.lower_tiles %bufferized : !ops
    transform.yield
  }
}
