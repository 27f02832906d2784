// RUN: mlir-opt --load-dialect-plugin=%plugin %s 2>&1 | FileCheck %s

// CHECK-NOT: Failed to load
// CHECK: module
module {}
