//===- HandleTypes.td - Handle types that check their payload -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_HANDLETYPES_TD
#define ASCEND_TRANSFORMOPS_HANDLETYPES_TD

include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"
include "mlir/IR/AttrTypeBase.td"

// A type takes its C++ namespace from its dialect's record.
def Ascend_TransformExtension : Dialect {
  let name = Transform_Dialect.name;
  let cppNamespace = "::mlir::ascend";
}

class Ascend_HandleType<string name, string keyword, TypeInterface interface>
    : TypeDef<Ascend_TransformExtension, name, [DeclareTypeInterfaceMethods<interface>]> {
  let mnemonic = "ascend." # keyword;
}

def Ascend_KernelHandle
    : Ascend_HandleType<"KernelHandle", "kernel", TransformHandleTypeInterface> {
  let summary = "handle to kernels";
  let description = [{
    Holds `func.func` ops that have a body and the attribute `ascendc.global`.
  }];
  let assemblyFormat = "";
}

def Ascend_PipeHandle
    : Ascend_HandleType<"PipeHandle", "pipe", TransformHandleTypeInterface> {
  let summary = "handle to ops on one pipe";
  let description = [{
    `!transform.ascend.pipe<mte2>` holds ops that do work on that pipe: `s`,
    `v`, `m`, `mte1`, `mte2`, `mte3` or `fix`. A library call may be on several
    pipes; an opaque op is on none.
  }];
  let parameters = (ins "::mlir::ascend::Pipe":$pipe);
  let hasCustomAssemblyFormat = 1;
}

def Ascend_BufferHandle
    : Ascend_HandleType<"BufferHandle", "buffer", TransformValueHandleTypeInterface> {
  let summary = "handle to buffers";
  let description = [{
    `!transform.ascend.buffer<ub>` holds the results of `ascend.buffer` ops in
    that memory: `ub`, `l1`, `l0a`, `l0b`, `l0c`, `bt` or `fb`.
    `!transform.ascend.buffer` holds buffers in any memory.
  }];
  let parameters = (ins "std::optional<::mlir::ascend::Memory>":$memory);
  let hasCustomAssemblyFormat = 1;
}

def Ascend_CountParam
    : Ascend_HandleType<"CountParam", "count", TransformParamTypeInterface> {
  let summary = "parameter that holds positive integers";
  let description = [{
    Holds counts such as slots, stages and cores: integers of any width, each
    from 1 to 2^31 - 1.
  }];
  let assemblyFormat = "";
}

#endif // ASCEND_TRANSFORMOPS_HANDLETYPES_TD
