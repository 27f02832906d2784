//===- TuneOps.td - Searching a script's knobs ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_TUNEOPS_TD
#define ASCEND_TRANSFORMOPS_TUNEOPS_TD

include "ascend/TransformOps/Common.td"

def Ascend_TuneOp : Ascend_ConsumingOp<"tune", [AllTypesMatch<["target", "result"]>]> {
  let summary = "Searches a script's knobs, and applies the fastest schedule";
  let description = [{
    The twin of `ascend-tune`, whose options are its attributes. `target` holds
    one module, or nothing; it is consumed and returned. Fails silenceably, with
    the module as it was, if no candidate can be used, and definitely on a bad
    file.

    ```mlir
    %tuned = transform.ascend.tune %root script "knobs.mlir" launch "launch.json"
        {budget = 50, output = "best.mlir"} : !transform.any_op
    ```
  }];
  let arguments = (ins
    TransformHandleTypeInterface:$target,
    StrAttr:$script,
    StrAttr:$launch,
    DefaultValuedOptionalStrAttr<StrAttr, "">:$output,
    DefaultValuedOptionalStrAttr<StrAttr, "">:$table,
    DefaultValuedOptionalAttr<I64Attr, "100">:$budget,
    DefaultValuedOptionalAttr<I64Attr, "0">:$seed,
    DefaultValuedOptionalStrAttr<StrAttr, "">:$inputs,
    UnitAttr:$tolerant,
    DefaultValuedOptionalStrAttr<StrAttr, "">:$command,
    DefaultValuedOptionalAttr<I64Attr, "600">:$timeout,
    DefaultValuedOptionalStrAttr<StrAttr, "">:$chip);
  let results = (outs TransformHandleTypeInterface:$result);
  let assemblyFormat = "$target `script` $script `launch` $launch attr-dict `:` type($target)";
}

#endif // ASCEND_TRANSFORMOPS_TUNEOPS_TD
