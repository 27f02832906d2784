// RUN: ascend-opt %s --transform-interpreter | FileCheck %s --implicit-check-not=l2_cache
// RUN: sed 's/set_cache_hint %%kernel/& arguments [1] cached/' %s | ascend-opt --transform-interpreter \
// RUN:   | FileCheck %s --check-prefix=LISTED --implicit-check-not=l2_cache
// RUN: sed 's/set_cache_hint %%kernel/& arguments [7]/' %s | not ascend-opt --transform-interpreter 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// Every core reads the same weights, so those stay cached.
// CHECK:      set_global_buffer %[[X:.*]], %arg0
// CHECK-NEXT: set_l2_cache_hint %[[X]] {mode = 0 : i32, rwMode = 3 : i32}
// CHECK:      set_global_buffer %[[Y:.*]], %arg2
// CHECK-NEXT: set_l2_cache_hint %[[Y]] {mode = 0 : i32, rwMode = 3 : i32}
// LISTED:      set_global_buffer %[[W:.*]], %arg1
// LISTED-NEXT: set_l2_cache_hint %[[W]] {mode = 1 : i32, rwMode = 3 : i32}
// REFUSED: error: no global tensor is bound to an argument numbered 7
func.func @streams(%px: !ptr, %pw: !ptr, %py: !ptr)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %w = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %w, %pw : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %core = ascendc.get_block_idx : i32
  %base = arith.muli %core, %c256 : i32
  scf.for %i = %c0 to %c4 step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 256 : !ub
    %b = ascend.buffer veccalc bytes 256 : !ub
    %offset = arith.muli %i, %c64 : i32
    %at = arith.addi %base, %offset : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %weights = ascendc.global_tensor.subindex %w[%offset] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    ascendc.data_copy_l2 %a, %in, %c64 : !ub, !gm, i32
    ascendc.data_copy_l2 %b, %weights, %c64 : !ub, !gm, i32
    ascendc.mul_l2 %a, %a, %b, %c64 : !ub, !ub, !ub, i32
    ascendc.data_copy_l2 %out, %a, %c64 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    // The second hint replaces the first.
    transform.ascend.set_cache_hint %kernel : !kernel
    transform.ascend.set_cache_hint %kernel : !kernel
    transform.ascend.assert_equivalent %kernel, %before {cores = 2} : !kernel, !snapshot
    transform.yield
  }
}
