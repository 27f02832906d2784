// RUN: ascend-opt %s --split-input-file --verify-diagnostics \
// RUN:   --transform-preload-library=transform-library-paths=%S/Inputs/plan.mlir \
// RUN:   --transform-interpreter | FileCheck %s

!ub = !ascendc.local_tensor<*xf32>

// What fits side by side is not reused, and is aligned for its memory.
// CHECK-LABEL: @no_need
// CHECK: veccalc bytes 504 at 0
// CHECK: veccalc bytes 4 at 512
// CHECK: a2 bytes 32 at 0
// CHECK: a2 bytes 32 at 512
// CHECK: co1 bytes 64 at 0
// CHECK: co1 bytes 64 at 1024
func.func @no_need(%n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %a = ascend.buffer veccalc bytes 504 : !ub
  %b = ascend.buffer veccalc bytes 4 : !ub
  %c = ascend.buffer a2 bytes 32 : !ub
  %d = ascend.buffer a2 bytes 32 : !ub
  %e = ascend.buffer co1 bytes 64 : !ub
  %f = ascend.buffer co1 bytes 64 : !ub
  ascendc.abs_l2 %a, %a, %n : !ub, !ub, i32
  ascendc.abs_l2 %b, %b, %n : !ub, !ub, i32
  return
}

// -----

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>

// Four of these five fit. The vector pipe's own tiles share; the loaded tile is
// dead too, but sharing it would make a load wait, and the bias is live in every
// iteration.
// CHECK-LABEL: @within_a_pipe_first
// CHECK: bytes 40960 at 0 {bias}
// CHECK: bytes 40960 at 40960 {loaded}
// CHECK: bytes 40960 at 81920 {first}
// CHECK: bytes 40960 at 122880 {second}
// CHECK: bytes 40960 at 81920 {third}
func.func @within_a_pipe_first(%x: !gm, %n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bias = ascend.buffer veccalc bytes 40960 {bias} : !ub
  ascendc.data_copy_l2 %bias, %x, %n : !ub, !gm, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %t = ascend.buffer veccalc bytes 40960 {loaded} : !ub
    %a = ascend.buffer veccalc bytes 40960 {first} : !ub
    %b = ascend.buffer veccalc bytes 40960 {second} : !ub
    %c = ascend.buffer veccalc bytes 40960 {third} : !ub
    ascendc.data_copy_l2 %t, %x, %n : !ub, !gm, i32
    ascendc.add_l2 %a, %t, %bias, %n : !ub, !ub, !ub, i32
    ascendc.abs_l2 %b, %a, %n : !ub, !ub, i32
    ascendc.abs_l2 %c, %b, %n : !ub, !ub, i32
  }
  return
}

// -----

!ub = !ascendc.local_tensor<*xf32>

func.func @overflow(%n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  // expected-note @below {{65536 bytes for the buffer at}}
  %a = ascend.buffer veccalc bytes 65536 : !ub
  %dead = ascend.buffer veccalc bytes 64 : !ub
  ascendc.abs_l2 %a, %dead, %n : !ub, !ub, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    // expected-note @below {{131072 bytes (2 slots of 65536) for the buffer at}}
    %b = ascend.buffer veccalc bytes 65536 slots 2 : !ub
    // expected-error @below {{overflow: 196608 bytes of UB are live here, and 188160 are available}}
    ascendc.abs_l2 %b, %a, %n : !ub, !ub, i32
  }
  return
}

// -----

// CHECK-LABEL: @unbounded
// CHECK: bytes %arg0 : i32 : !ascendc
func.func @unbounded(%n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  // expected-remark @below {{the capacity of UB is unproven}}
  %a = ascend.buffer veccalc bytes %n : i32 : !ascendc.local_tensor<*xf32>
  return
}

// -----

// expected-error @below {{plan_memory needs transform.ascend.normalize to have run first}}
func.func @too_early() attributes {ascendc.global} {
  return
}

// -----

// expected-error @below {{plan_memory cannot follow transform.ascend.plan_memory, which has already run}}
func.func @twice() attributes {ascendc.global, ascend.stage = "planned"} {
  return
}
