// RUN: ascend-opt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @forms
// CHECK: ascend.buffer veccalc bytes 64 : !ascendc.local_tensor<16xf32>
// CHECK: ascend.buffer a1 bytes 512 slots 3 at 1024 :
// CHECK: ascend.slot %{{.*}}[%arg0] : !ascendc.local_tensor<*xf16>, i32
// CHECK: ascend.buffer vecin bytes %arg0 : i32 :
func.func @forms(%n: i32) {
  %plain = ascend.buffer veccalc bytes 64 : !ascendc.local_tensor<16xf32>
  %ring = ascend.buffer a1 bytes 512 slots 3 at 1024 : !ascendc.local_tensor<*xf16>
  %slot = ascend.slot %ring[%n] : !ascendc.local_tensor<*xf16>, i32
  %unbounded = ascend.buffer vecin bytes %n : i32 : !ascendc.local_tensor<*xf32>
  return
}

// -----

// expected-error @below {{must lie in a local memory}}
%0 = ascend.buffer gm bytes 64 : !ascendc.local_tensor<16xf32>

// -----

func.func @unbounded(%n: i32) {
  // expected-error @below {{of dynamic size has one slot and no address}}
  %0 = ascend.buffer vecin bytes %n : i32 slots 2 : !ascendc.local_tensor<*xf32>
  return
}

// -----

func.func @mixed_uses(%n: i32) {
  // expected-error @below {{must be used only through ascend.slot}}
  %ring = ascend.buffer vecin bytes 64 slots 2 : !ascendc.local_tensor<*xf32>
  %slot = ascend.slot %ring[%n] : !ascendc.local_tensor<*xf32>, i32
  ascendc.abs_l2 %ring, %slot, %n : !ascendc.local_tensor<*xf32>, !ascendc.local_tensor<*xf32>, i32
  return
}

// -----

// expected-error @below {{ascend.stage must be one of sequential, planned, synchronized}}
func.func @stage() attributes {ascend.stage = "done"} {
  return
}
