//===- EmitOps.td - Writing Ascend C from a script ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_EMITOPS_TD
#define ASCEND_TRANSFORMOPS_EMITOPS_TD

include "ascend/TransformOps/Common.td"

def Ascend_EmitOp : Ascend_TransformOp<"emit", "getQueryEffects", []> {
  let summary = "Writes finished kernels as Ascend C";
  let description = [{
    Writes one file: the module in `target`, or its kernels together with the
    functions that they call and their module's includes and structs. Without
    `to`, the code goes to standard output. An empty handle writes nothing.

    ```mlir
    transform.ascend.emit %kernel to "kernel.cpp" : !transform.ascend.kernel
    ```

    Fails silenceably, and leaves an existing file as it was, if a kernel is not
    finished, if an op has no C++, or if the kernels are not all in one module
    (as inside `transform.alternatives`). A file that cannot be written is a
    definite failure.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
                       DefaultValuedOptionalStrAttr<StrAttr, "-">:$output);
  let assemblyFormat = "$target (`to` $output^)? attr-dict `:` qualified(type($target))";
  // Unlike other ops that leave the payload alone, it is not dead without users.
  let extraClassDefinition = [{
    bool $cppClass::allowsRepeatedHandleOperands() { return true; }
  }];
}

#endif // ASCEND_TRANSFORMOPS_EMITOPS_TD
