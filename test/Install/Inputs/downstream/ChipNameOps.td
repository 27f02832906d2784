//===- ChipNameOps.td - A user's op, built against an install -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef TEST_INSTALL_INPUTS_DOWNSTREAM_CHIPNAMEOPS_TD
#define TEST_INSTALL_INPUTS_DOWNSTREAM_CHIPNAMEOPS_TD

include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "ascend/Interfaces/MachineOpInterface.td"

def ChipNameOp : Op<Transform_Dialect, "demo.chip_name",
    [DeclareOpInterfaceMethods<TransformOpInterface>, NavigationTransformOpTrait,
     MemoryEffectsOpInterface]> {
  let arguments = (ins TransformHandleTypeInterface:$target);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

#endif // TEST_INSTALL_INPUTS_DOWNSTREAM_CHIPNAMEOPS_TD
