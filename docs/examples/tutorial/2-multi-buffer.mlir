// Three slots for each tile, and a remark on every flag.
//
// RUN: ascend-opt %S/../swish/codegen.mlir --schedule=%s -o /dev/null 2>&1 | FileCheck %s
//
// CHECK: remark: flag V_MTE2 orders the V read by div_l2 at kernel.py:{{[0-9]+}} before the
// CHECK-SAME: MTE2 write by data_copy_l2 at kernel.py:{{[0-9]+}}, 3 iterations later

!kernel = !transform.ascend.kernel
!tiles = !transform.ascend.buffer<ub>

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %written = transform.ascend.get_kernels %root : (!transform.any_op) -> !kernel
    %kernel = transform.ascend.normalize %written : !kernel
    %tiles = transform.ascend.get_buffers %kernel : (!kernel) -> !tiles
    %rotating = transform.ascend.multi_buffer %tiles slots 3 : !tiles
    transform.ascend.plan_memory %kernel : !kernel
    transform.ascend.insert_sync %kernel explain : !kernel
    transform.ascend.finalize %kernel : !kernel
    transform.yield
  }
}
