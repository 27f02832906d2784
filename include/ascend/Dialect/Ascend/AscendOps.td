//===- AscendOps.td - Buffers of the sequential form ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCEND_ASCENDOPS_TD
#define ASCEND_DIALECT_ASCEND_ASCENDOPS_TD

include "ascend/Dialect/AscendC/AscendCEnums.td"
include "ascend/Dialect/AscendC/AscendCTypes.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Ascend_Dialect : Dialect {
  let name = "ascend";
  let cppNamespace = "::mlir::ascend";
  let summary = "Buffers of a kernel that is being scheduled";
  let description = [{
    `normalize` turns every way of owning local memory into these ops, and
    `finalize` removes them. A kernel's progress is its attribute
    `ascend.stage`: `"sequential"`, `"planned"` or `"synchronized"`.
  }];
  let dependentDialects = ["::mlir::ascendc::AscendCDialect"];
  let hasOperationAttrVerify = 1;
}

def Ascend_BufferOp : Op<Ascend_Dialect, "buffer"> {
  let summary = "Fresh local storage";
  let description = [{
    Each execution yields storage with undefined contents that lives to the end
    of the block. A buffer that is declared in a loop therefore carries nothing
    between iterations, and `slots` only asks that successive iterations use
    different bytes. `at` is the byte address of the first slot.

    A size with no static bound is an operand. Such a buffer has one slot and no
    address.

    ```mlir
    %tile = ascend.buffer veccalc bytes 8192 slots 2 at 0 : !ascendc.local_tensor<2048xf32>
    %row = ascend.buffer veccalc bytes %n : i32 : !ascendc.local_tensor<*xf32>
    ```
  }];
  let arguments = (ins
    AscendC_TPositionAttr:$position,
    OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative, IntMaxValue<0xffffffffff>]>>:$bytes,
    Optional<AnyInteger>:$dynamicBytes,
    DefaultValuedOptionalAttr<ConfinedAttr<I64Attr, [IntPositive, IntMaxValue<64>]>, "1">:$slots,
    OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative, IntMaxValue<0x7fffffff>]>>:$address);
  let results = (outs Res<AscendC_LocalTensor, "", [MemAlloc]>:$result);
  let assemblyFormat = [{
    $position `bytes` ($dynamicBytes^ `:` type($dynamicBytes)):($bytes)?
    (`slots` $slots^)? (`at` $address^)? attr-dict `:` qualified(type($result))
  }];
  let builders = [
    OpBuilder<(ins "::mlir::Type":$type, "::mlir::ascendc::TPosition":$position,
                   "::mlir::OpFoldResult":$bytes, CArg<"int64_t", "1">:$slots)>
  ];
  let extraClassDeclaration = [{
    static constexpr int64_t maxSlots = 64;
    /// Whether it is used through `ascend.slot`.
    bool isRing();
  }];
  let hasVerifier = 1;
}

def Ascend_SlotOp : Op<Ascend_Dialect, "slot", [Pure, AllTypesMatch<["buffer", "result"]>]> {
  let summary = "One slot of a ring";
  let description = [{
    Yields slot `number` modulo `slots` of a buffer, which is then a ring and has
    no other kind of use. `number` is not negative. The kernel holds at most
    `slots` consecutive numbers at once, and the first use of a number finds
    undefined contents, so a ring may always be given more slots.

    ```mlir
    %next = ascend.slot %ring[%iteration] : !ascendc.local_tensor<2048xf32>, i32
    ```
  }];
  let arguments = (ins AscendC_LocalTensor:$buffer, AnySignlessIntegerOrIndex:$number);
  let results = (outs AscendC_LocalTensor:$result);
  let assemblyFormat =
    "$buffer `[` $number `]` attr-dict `:` qualified(type($buffer)) `,` type($number)";
  let extraClassDeclaration = [{
    BufferOp getRing() { return getBuffer().getDefiningOp<BufferOp>(); }
  }];
  let hasVerifier = 1;
}

#endif // ASCEND_DIALECT_ASCEND_ASCENDOPS_TD
