module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %written = transform.ascend.get_kernels %root : (!transform.any_op) -> !transform.ascend.kernel
    transform.ascend.normalize %written : !transform.ascend.kernel
    transform.yield
  }
}
