//===- AscendCDialect.td - The ascendc dialect ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_ASCENDCDIALECT_TD
#define ASCEND_DIALECT_ASCENDC_ASCENDCDIALECT_TD

include "mlir/IR/DialectBase.td"

def AscendC_Dialect : Dialect {
  let name = "ascendc";
  let cppNamespace = "::mlir::ascendc";
  let summary = "Calls of the Ascend C library";
  let description = [{
    One op for each call of Ascend C, in the text format of pyasc. A vector
    instruction has up to four forms: `_l0` takes a count of lanes as its mask
    and explicit repeats, `_l1` takes the mask as 64-bit words, `_l2` takes a
    count of elements, and `_l3` is the C++ operator on whole tensors.
  }];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = [{
  private:
    // Each is defined beside the classes that it registers.
    void registerTypes();
    void registerCopyOps();
    void registerCubeOps();
    void registerElementwiseOps();
    void registerLibraryOps();
    void registerMatmulOps();
    void registerQueueOps();
    void registerSyncOps();
    void registerSystemOps();
    void registerTensorOps();
    void registerVectorOps();
  }];
}

#endif // ASCEND_DIALECT_ASCENDC_ASCENDCDIALECT_TD
