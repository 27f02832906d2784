//===- MachineOpInterface.td - What may be asked of an Ascend op ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_INTERFACES_MACHINEOPINTERFACE_TD
#define ASCEND_INTERFACES_MACHINEOPINTERFACE_TD

include "mlir/IR/Interfaces.td"

def MachineOpInterface : OpInterface<"MachineOpInterface"> {
  let cppNamespace = "::mlir::ascend";
  let description = [{
    An op whose pipes, bytes and cost are known, or that is declared opaque.
    Implemented by external models.
  }];
  let methods = [
    InterfaceMethod<[{
      Describes one execution. A copy's pipe depends on where its tensors lie,
      which only an analysis or a run can tell, so the caller supplies that.
    }], "::mlir::ascend::Behavior", "getBehavior",
      (ins "const ::mlir::ascend::BehaviorQuery &":$query)>
  ];
}

#endif // ASCEND_INTERFACES_MACHINEOPINTERFACE_TD
