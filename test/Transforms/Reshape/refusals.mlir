// RUN: ascend-opt %s --split-input-file --transform-interpreter --verify-diagnostics

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op

func.func @recurrence(%px: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  %c512 = arith.constant 512 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  scf.for %at = %c0 to %c512 step %c64 : i32 {
    %a = ascend.buffer veccalc bytes 256 : !ub
    %next = arith.addi %at, %c64 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %x[%next] : !gm, i32, !gm
    // expected-error @below {{this op depends on an earlier iteration, so 2 iterations cannot be merged}}
    ascendc.data_copy_l2 %a, %in, %c64 : !ub, !gm, i32
    // expected-note @below {{it must follow this op}}
    ascendc.data_copy_l2 %out, %a, %c64 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %main, %rest = transform.ascend.coarsen %loops by 2 : (!ops) -> (!ops, !ops)
    transform.yield
  }
}

// -----

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op

func.func @carried_address(%px: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %end = scf.for %i = %c0 to %c8 step %c1 iter_args(%at = %c64) -> i32 : i32 {
    %a = ascend.buffer veccalc bytes 256 : !ub
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    // expected-error @below {{this op needs a value that the previous iteration computes}}
    ascendc.data_copy_l2 %a, %in, %c64 : !ub, !gm, i32
    %next = arith.muli %at, %c2 : i32
    scf.yield %next : i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %main, %rest = transform.ascend.coarsen %loops by 2 : (!ops) -> (!ops, !ops)
    transform.yield
  }
}

// -----

!ub = !ascendc.local_tensor<*xf32>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op

func.func @nothing_to_merge() attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  %a = ascend.buffer veccalc bytes 256 : !ub
  scf.for %i = %c0 to %c8 step %c1 : i32 {
    // expected-error @below {{neither this op nor any other of the loop can take 2 tiles at once}}
    ascendc.exp_l2 %a, %a, %c64 : !ub, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %main, %rest = transform.ascend.coarsen %loops by 2 : (!ops) -> (!ops, !ops)
    transform.yield
  }
}

// -----

!ub = !ascendc.local_tensor<*xf32>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op

func.func @reduction() attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  scf.for %i = %c0 to %c8 step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 256 : !ub
    %sum = ascend.buffer veccalc bytes 32 : !ub
    // expected-error @below {{only elementwise ops and copies to or from UB, in count form, can be split}}
    ascendc.reduce_sum_l2 %sum, %a, %sum, %c64 : !ub, !ub, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %pieces, %rest = transform.ascend.split %loops by 2 : (!ops) -> (!ops, !ops)
    transform.yield
  }
}

// -----

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op

func.func @shifted(%px: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  scf.for %i = %c0 to %c8 step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 512 : !ub
    %later = ascendc.local_tensor.subindex %a[%c8] : !ub, i32, !ub
    // expected-note @below {{this op touches them}}
    ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
    // expected-error @below {{this op depends on other elements of the tile}}
    ascendc.data_copy_l2 %x, %later, %c64 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %pieces, %rest = transform.ascend.split %loops by 2 : (!ops) -> (!ops, !ops)
    transform.yield
  }
}

// -----

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op

// The second pointer may start anywhere within the first one's tile.
func.func @aliased(%px: !ptr, %py: !ptr)
    attributes {ascendc.global, ascend.may_alias, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  scf.for %i = %c0 to %c64 step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 256 : !ub
    // expected-note @below {{this op touches them}}
    ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
    // expected-error @below {{this op depends on other elements of the tile}}
    ascendc.data_copy_l2 %y, %a, %c64 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %pieces, %rest = transform.ascend.split %loops by 2 : (!ops) -> (!ops, !ops)
    transform.yield
  }
}

// -----

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op

func.func @reload(%px: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  scf.for %i = %c0 to %c8 step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 256 : !ub
    %out = ascendc.global_tensor.subindex %x[%i] : !gm, i32, !gm
    // expected-error @below {{this op cannot be hoisted: the loop may write what it reads}}
    ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
    // expected-note @below {{this op is in the way}}
    ascendc.data_copy_l2 %out, %a, %c64 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    transform.ascend.hoist %loops : !ops
    transform.yield
  }
}

// -----

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op

func.func @fence(%px: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  scf.for %i = %c0 to %c8 step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 256 : !ub
    ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
    // expected-error @below {{nothing can be hoisted past an op that is not understood}}
    emitc.verbatim "Publish();"
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    transform.ascend.hoist %loops : !ops
    transform.yield
  }
}

// -----

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op

func.func @reads_ahead(%px: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  %c512 = arith.constant 512 : i32
  %c576 = arith.constant 576 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  scf.for %at = %c0 to %c512 step %c64 : i32 {
    %out = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    // expected-note @below {{it must follow this op}}
    ascendc.data_copy_l2 %out, %a, %c64 : !gm, !ub, i32
  }
  scf.for %at = %c64 to %c576 step %c64 : i32 {
    %b = ascend.buffer veccalc bytes 256 : !ub
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    // expected-error @below {{cannot fuse: this op depends on a later iteration of an earlier loop}}
    ascendc.data_copy_l2 %b, %in, %c64 : !ub, !gm, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %fused = transform.ascend.fuse %loops : (!ops) -> !ops
    transform.yield
  }
}

// -----

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op

func.func @opaque_between(%px: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  // expected-note @below {{it depends on this loop}}
  scf.for %i = %c0 to %c8 step %c1 : i32 {
    ascendc.data_copy_l2 %x, %a, %c64 : !gm, !ub, i32
  }
  // expected-error @below {{cannot fuse: this op must stay between the loops}}
  emitc.verbatim "Publish();"
  scf.for %i = %c0 to %c8 step %c1 : i32 {
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %fused = transform.ascend.fuse %loops : (!ops) -> !ops
    transform.yield
  }
}

// -----

!kernel = !transform.ascend.kernel
!ops = !transform.any_op

func.func @other_trips(%n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  // expected-note @below {{than this one}}
  scf.for %i = %c0 to %n step %c1 : i32 {
  }
  // expected-error @below {{cannot fuse: this loop may run another number of times}}
  scf.for %i = %c1 to %n step %c1 : i32 {
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %fused = transform.ascend.fuse %loops : (!ops) -> !ops
    transform.yield
  }
}

// -----

!kernel = !transform.ascend.kernel
!ops = !transform.any_op

func.func @too_many(%n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  // expected-error @below {{peeling 1000000 would make 1000000 ops, and the limit is 200000}}
  scf.for %i = %c0 to %n step %c1 : i32 {
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    transform.ascend.peel %loops iterations 1000000 : !ops
    transform.yield
  }
}
