// RUN: ascend-opt %s --split-input-file --verify-diagnostics --transform-interpreter | FileCheck %s

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!ops = !transform.any_op
!kernel = !transform.ascend.kernel

// 64 slots overflow, so that run is skipped. Only the kept run's remark is shown.
// CHECK-LABEL: @kernel
// CHECK: bytes 4096 slots 4 at 0
// CHECK-NOT: func.func @kernel
// expected-remark @below {{ran}}
func.func @kernel(%p: !ptr, %q: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %q : !gm, !ptr
  scf.for %i = %c0 to %n step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    %a = ascend.buffer veccalc bytes 4096 : !ub
    ascendc.data_copy_l2 %a, %in, %c64 : !ub, !gm, i32
    ascendc.abs_l2 %a, %a, %c64 : !ub, !ub, i32
    ascendc.sqrt_l2 %a, %a, %c64 : !ub, !ub, i32
    ascendc.data_copy_l2 %out, %a, %c64 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %best = transform.ascend.choose %kernel knobs(slots = [1, 64, 4]) last_resort : !kernel {
    ^bb0(%copy: !kernel, %slots: !transform.param<i64>):
      transform.debug.emit_remark_at %copy, "ran" : !kernel
      %tiles = transform.ascend.get_buffers %copy : (!kernel) -> !transform.ascend.buffer
      %rotating = transform.ascend.multi_buffer %tiles slots %slots
          : !transform.ascend.buffer, !transform.param<i64>
      transform.ascend.plan_memory %copy : !kernel
      transform.ascend.insert_sync %copy : !kernel
      transform.yield %copy : !kernel
    }, {
    ^bb0(%copy: !kernel, %slots: !transform.param<i64>):
      transform.debug.emit_remark_at %copy, "the last resort" : !kernel
      transform.yield %copy : !kernel
    }
    transform.yield
  }
}

// -----

!kernel = !transform.ascend.kernel

func.func @kernel() attributes {ascendc.global, ascend.stage = "sequential"} {
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %kernel = transform.ascend.get_kernels %root : (!transform.any_op) -> !kernel
    // expected-error @below {{a region of choose must leave its kernel synchronized}}
    %best = transform.ascend.choose %kernel : !kernel {
    ^bb0(%copy: !kernel):
      transform.yield %copy : !kernel
    }
    transform.yield
  }
}

// -----

// CHECK-LABEL: @twin
// CHECK-SAME: ffts_addr
func.func @twin() attributes {ascendc.global} {
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %kernels = transform.ascend.get_kernels %root : (!transform.any_op) -> !transform.any_op
    %finished = transform.ascend.auto_schedule %kernels : (!transform.any_op) -> !transform.ascend.kernel
    transform.yield
  }
}
