//===- DescribeOps.td - The transform op that shows the models ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_DESCRIBEOPS_TD
#define ASCEND_TRANSFORMOPS_DESCRIBEOPS_TD

include "ascend/TransformOps/Common.td"

def DescribeOp : Ascend_QueryOp<"describe"> {
  let summary = "Shows the pipes, bytes and estimated cycles of ops";
  let description = [{
    Emits a remark for each op, at or within the targets, that touches memory
    or a register or that is opaque. It works at every stage. docs/models.md
    explains the remarks.

    Fails definitely if the chip cannot be loaded.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

#endif // ASCEND_TRANSFORMOPS_DESCRIBEOPS_TD
