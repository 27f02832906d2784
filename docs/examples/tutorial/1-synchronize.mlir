// The least that makes a kernel right: addresses and flags.
//
// RUN: ascend-opt %S/../swish/codegen.mlir --schedule=%s --ascend-check=strict=true \
// RUN:   --ascend-emit -o /dev/null | FileCheck %s
//
// CHECK:      AscendC::DataCopy
// CHECK-NEXT: AscendC::SetFlag<AscendC::HardEvent::MTE2_V>
// CHECK-NEXT: AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>

!kernel = !transform.ascend.kernel

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %written = transform.ascend.get_kernels %root : (!transform.any_op) -> !kernel
    %kernel = transform.ascend.normalize %written : !kernel
    transform.ascend.plan_memory %kernel : !kernel
    transform.ascend.insert_sync %kernel : !kernel
    transform.ascend.finalize %kernel : !kernel
    transform.yield
  }
}
