//===- AscendC.h - Translation to Ascend C --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TARGET_ASCENDC_H
#define ASCEND_TARGET_ASCENDC_H

#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"

namespace mlir::ascend {

/// Sets `code` to the Ascend C of `roots`: one module, or functions of one
/// module. Functions bring along what they call, and the module's includes and
/// structs. Refuses at the first op that has no C++.
DiagnosedSilenceableFailure printAscendC(ArrayRef<Operation *> roots,
                                         std::string &code);

/// The same for one root, with a refusal reported as an error. Nothing is
/// written then.
LogicalResult translateToAscendC(Operation *moduleOrFunction, raw_ostream &os);

} // namespace mlir::ascend

#endif // ASCEND_TARGET_ASCENDC_H
