// The script of ascend-from-linalg: linalg on tensors to the sequential form.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %functions = transform.ascend.match_tensor_functions %root
      : (!transform.any_op) -> !transform.any_op
    transform.ascend.prepare_linalg %functions : !transform.any_op

    // Each result is cut into tiles for the cores, and all that feeds a tile is fused into it.
    // The pass's option becomes `plan_tiles %functions cores N`.
    %results = transform.ascend.plan_tiles %functions : (!transform.any_op) -> !transform.any_op
    transform.foreach %results : !transform.any_op {
    ^bb0(%result: !transform.any_op):
      %sizes = transform.ascend.get_core_tile %result
        : (!transform.any_op) -> !transform.param<i64>
      %tile, %forall = transform.structured.tile_using_forall %result tile_sizes *(%sizes)
        : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
      transform.ascend.fuse_producers %forall : !transform.any_op
    }
    transform.ascend.stream_tiles %functions : !transform.any_op

    transform.ascend.stage_tiles %functions : !transform.any_op
    %bufferized = transform.bufferization.one_shot_bufferize %functions
      : (!transform.any_op) -> !transform.any_op
    %foralls = transform.foreach %bufferized : !transform.any_op -> !transform.any_op {
    ^bb0(%function: !transform.any_op):
      %own = transform.structured.match ops{["scf.forall"]} in %function
        : (!transform.any_op) -> !transform.any_op
      transform.yield %own : !transform.any_op
    }
    %loops = transform.ascend.map_to_cores %foralls : (!transform.any_op) -> !transform.any_op
    transform.ascend.lower_tiles %bufferized : !transform.any_op
    transform.yield
  }
}
