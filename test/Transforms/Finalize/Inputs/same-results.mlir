!ops = !transform.any_op
!param = !transform.any_param
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops {transform.readonly}) {
    %before = transform.ascend.snapshot %root : (!ops) -> !param
    transform.ascend.finalize %root : !ops
    transform.ascend.assert_equivalent %root, %before {scalars = [7, 3]} : !ops, !param
    transform.ascend.assert_equivalent %root, %before {scalars = [-7, 3]} : !ops, !param
    transform.ascend.assert_equivalent %root, %before {scalars = [7, -3]} : !ops, !param
    transform.ascend.assert_equivalent %root, %before {scalars = [-9, -3]} : !ops, !param
    transform.yield
  }
}
