//===- EraseUnreadOps.td - The example's op -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef DOCS_EXAMPLES_CPP_ERASEUNREADOPS_TD
#define DOCS_EXAMPLES_CPP_ERASEUNREADOPS_TD

include "ascend/TransformOps/Common.td"

def EraseUnreadLoadsOp : Op<Transform_Dialect, "example.erase_unread_loads", [
    DeclareOpInterfaceMethods<TransformOpInterface>,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Erases the loads into buffers that nothing reads";
  let cppNamespace = "::example";
  let arguments = (ins Ascend_KernelHandle:$target);
  let assemblyFormat = "$target attr-dict `:` qualified(type($target))";
}

#endif // DOCS_EXAMPLES_CPP_ERASEUNREADOPS_TD
