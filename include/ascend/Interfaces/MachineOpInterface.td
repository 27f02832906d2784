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
      (ins "const ::mlir::ascend::BehaviorQuery &":$query)>,
    InterfaceMethod<"Its parts, if it is an elementwise op in count form.",
      "std::optional<::mlir::ascend::Elementwise>", "asElementwise", (ins), "",
      "return std::nullopt;">,
    InterfaceMethod<"Its parts, if it is a copy.",
      "std::optional<::mlir::ascend::Copy>", "asCopy", (ins), "",
      "return std::nullopt;">,
    InterfaceMethod<"Its parts, if it makes a view.",
      "std::optional<::mlir::ascend::View>", "asView", (ins), "",
      "return std::nullopt;">
  ];
}

#endif // ASCEND_INTERFACES_MACHINEOPINTERFACE_TD
