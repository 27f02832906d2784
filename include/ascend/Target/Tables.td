//===- Tables.td - The C++ of each ascendc op and type --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TARGET_TABLES_TD
#define ASCEND_TARGET_TABLES_TD

include "ascend/Dialect/AscendC/AscendCAttrs.td"
include "ascend/Dialect/AscendC/CopyOps.td"
include "ascend/Dialect/AscendC/CubeOps.td"
include "ascend/Dialect/AscendC/ElementwiseOps.td"
include "ascend/Dialect/AscendC/LibraryOps.td"
include "ascend/Dialect/AscendC/MatmulOps.td"
include "ascend/Dialect/AscendC/QueueOps.td"
include "ascend/Dialect/AscendC/SyncOps.td"
include "ascend/Dialect/AscendC/SystemOps.td"
include "ascend/Dialect/AscendC/TensorOps.td"
include "ascend/Dialect/AscendC/VectorOps.td"
include "llvm/TableGen/SearchableTable.td"

def kCalls : GenericTable {
  let FilterClass = "AscendC_Op";
  let CppTypeName = "CallDefinition";
  let Fields = ["opName", "cpp", "signature", "resultSignature"];
}

def kClasses : GenericTable {
  let FilterClass = "AscendC_Type";
  let CppTypeName = "ClassDefinition";
  let Fields = ["mnemonic", "cpp"];
}

#endif // ASCEND_TARGET_TABLES_TD
