//===- Extension.h - Adding a group of ops to the transform dialect -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMOPS_EXTENSION_H
#define ASCEND_LIB_TRANSFORMOPS_EXTENSION_H

#include "mlir/Dialect/Transform/IR/TransformDialect.h"

namespace mlir::ascend {

/// The dialects whose ops a group of transform ops may create.
template <typename... Dialects>
struct Generates {};

template <typename Generated, typename... Ops>
struct OpsExtension;

template <typename... Dialects, typename... Ops>
struct OpsExtension<Generates<Dialects...>, Ops...>
    : transform::TransformDialectExtension<
          OpsExtension<Generates<Dialects...>, Ops...>> {
  OpsExtension() {
    (this->template declareGeneratedDialect<Dialects>(), ...);
    this->template registerTransformOps<Ops...>();
  }
};

template <typename... Ops, typename Generated = Generates<>>
void addTransformOps(DialectRegistry &registry, Generated = {}) {
  registry.addExtensions<OpsExtension<Generated, Ops...>>();
}

} // namespace mlir::ascend

#endif // ASCEND_LIB_TRANSFORMOPS_EXTENSION_H
