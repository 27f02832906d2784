//===- QueryOps.td - Finding and matching kernels, loops, buffers and ops -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_QUERYOPS_TD
#define ASCEND_TRANSFORMOPS_QUERYOPS_TD

include "ascend/TransformOps/Common.td"

class Ascend_FindOp<string mnemonic> : Ascend_QueryOp<mnemonic> {
  let assemblyFormat = "$target attr-dict `:` functional-type($target, $result)";
}

def GetKernelsOp : Ascend_FindOp<"get_kernels"> {
  let summary = "Finds kernels";
  let description = [{
    Gives the kernels that are, contain or lie within the payload of `target`,
    each once. With `named`, only the kernel of that name.

    ```mlir
    %all = transform.ascend.get_kernels %root : (!transform.any_op) -> !transform.ascend.kernel
    %one = transform.ascend.get_kernels %root named "gelu" : (!transform.any_op) -> !transform.ascend.kernel
    ```

    Refuses a name that no such kernel has.
  }];
  let arguments = (ins Transform_AnyHandleType:$target, OptionalAttr<StrAttr>:$named);
  let results = (outs TransformHandleTypeInterface:$result);
  let assemblyFormat =
    "$target (`named` $named^)? attr-dict `:` functional-type($target, $result)";
}

/// A word that is written bare and kept as a string.
class Ascend_Word<string isValid, string text>
    : StringBasedAttr<And<[StrAttr.predicate,
        CPred<!subst("WORD", "::llvm::cast<::mlir::StringAttr>($_self).getValue()", isValid)>]>,
        text>;
defvar Ascend_PipeName =
    Ascend_Word<"::mlir::ascend::parsePipe(WORD)", "one of s, v, m, mte1, mte2, mte3, fix">;
defvar Ascend_MemoryName =
    Ascend_Word<"::mlir::ascend::parseMemory(WORD)", "one of gm, ub, l1, l0a, l0b, l0c, bt, fb">;

def GetLoopsOp : Ascend_FindOp<"get_loops"> {
  let summary = "Finds loops";
  let description = [{
    Gives the `scf.for` loops strictly within the ops of `target`, in program
    order: `all` of them, which is the default, the `outermost` ones, or the
    `innermost` ones.

    ```mlir
    %loops = transform.ascend.get_loops %kernel innermost : (!transform.ascend.kernel) -> !transform.any_op
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
    OptionalAttr<Ascend_Word<[{::llvm::is_contained({"all", "outermost", "innermost"}, WORD)}],
                             "one of all, outermost, innermost">>:$which);
  let results = (outs TransformHandleTypeInterface:$result);
  let assemblyFormat =
    "$target custom<Word>($which) attr-dict `:` functional-type($target, $result)";
}

def GetBuffersOp : Ascend_FindOp<"get_buffers"> {
  let summary = "Finds buffers";
  let description = [{
    Gives the buffers that the ops of `target`, or ops within them, declare or
    use, in the order of their declaration. If the result's type names a memory,
    only those in it. With `rings`, only those that are used through `ascend.slot`.

    ```mlir
    %tiles = transform.ascend.get_buffers %kernel : (!transform.ascend.kernel) -> !transform.ascend.buffer<ub>
    ```

    Refuses a kernel that has not been normalized.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, UnitAttr:$rings);
  let results = (outs TransformValueHandleTypeInterface:$result);
  let assemblyFormat = "$target (`rings` $rings^)? attr-dict `:` functional-type($target, $result)";
}

class Ascend_AccessorsOp<string role, string verb> : Ascend_FindOp<"get_" # role> {
  let summary = "Finds the ops that " # verb # " buffers";
  let description = [{
    Gives the ops that may }] # verb # [{ the buffers of `target`, through any view or
    slot, in program order. An opaque op that is given a buffer counts. If the
    result's type names a pipe, only ops that }] # verb # [{ them on that pipe.

    ```mlir
    %ops = transform.ascend.get_}] # role # [{ %tiles : (!transform.ascend.buffer<ub>) -> !transform.ascend.pipe<v>
    ```
  }];
  let arguments = (ins TransformValueHandleTypeInterface:$target);
  let results = (outs TransformHandleTypeInterface:$result);
}
def GetReadersOp : Ascend_AccessorsOp<"readers", "read">;
def GetWritersOp : Ascend_AccessorsOp<"writers", "write">;

def MatchPipeOp : Ascend_QueryOp<"match.pipe"> {
  let summary = "Matches ops that work on a pipe";
  let description = [{
    Fails silenceably unless every op of `target` does work on `pipe`. Like the
    other matchers it takes a kernel at any stage.

    ```mlir
    transform.ascend.match.pipe %op mte2 : !transform.any_op
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, Ascend_PipeName:$pipe);
  let assemblyFormat = "$target custom<Word>($pipe) attr-dict `:` type($target)";
}

def MatchCopyOp : Ascend_QueryOp<"match.copy"> {
  let summary = "Matches copies by their direction";
  let description = [{
    Fails silenceably unless every op of `target` moves data between tensors,
    `from` and `to` the given memories. Either may be left out.

    ```mlir
    transform.ascend.match.copy %op from gm to ub : !transform.any_op
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
    OptionalAttr<Ascend_MemoryName>:$from, OptionalAttr<Ascend_MemoryName>:$to);
  let assemblyFormat = [{
    $target (`from` custom<Word>($from)^)? (`to` custom<Word>($to)^)? attr-dict `:` type($target)
  }];
}

def MatchMemoryOp : Ascend_QueryOp<"match.memory"> {
  let summary = "Matches ops by the memory that they touch";
  let description = [{
    Fails silenceably unless every op of `target` touches `memory`. With `reads`
    it must read it, and with `writes` write it.

    ```mlir
    transform.ascend.match.memory %op l0c writes : !transform.any_op
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, Ascend_MemoryName:$memory,
    UnitAttr:$reads, UnitAttr:$writes);
  let assemblyFormat = [{
    $target custom<Word>($memory) (`reads` $reads^)? (`writes` $writes^)?
    attr-dict `:` type($target)
  }];
}

#endif // ASCEND_TRANSFORMOPS_QUERYOPS_TD
