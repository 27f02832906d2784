// RUN: ascend-opt %s --ascend-check=strict=true --verify-diagnostics -o /dev/null
// RUN: grep -v "^ *//" %s | not ascend-opt --transform-interpreter -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!tile = !ascendc.local_tensor<*xf32>
!array = !ascendc.global_tensor<*xf32>
!pointer = memref<?xf32, 22>

module attributes {transform.with_named_sequence} {
transform.named_sequence @__transform_main(%root: !transform.any_op) {
  transform.ascend.check %root {strict, proven, scheduled} : !transform.any_op
  transform.yield
}

// Loads x[from] and stores y[to], with nothing between them.
func.func private @load_and_store(%x_pointer: !pointer, %y_pointer: !pointer, %from: i32, %to: i32) {
  %c64 = arith.constant 64 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %u256 = "emitc.constant"() <{value = 256 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %y_pointer : !array, !pointer
  %in = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  %out = ascendc.local_tensor_v2 veccalc, %u256, %u64 : !tile
  ascendc.pipe_barrier pipe_mte2
  ascendc.pipe_barrier pipe_mte3
  %source = ascendc.global_tensor.subindex %x[%from] : !array, i32, !array
  // expected-note @below {{the earlier read, on MTE2}}
  ascendc.data_copy_l2 %in, %source, %c64 : !tile, !array, i32
  %target = ascendc.global_tensor.subindex %y[%to] : !array, i32, !array
  // expected-warning @+2 {{race: data_copy_l2 writes bytes [0, 256) of y on MTE3}}
  // expected-warning @below {{race: data_copy_l2 writes bytes [0, 256) of z on MTE3}}
  ascendc.data_copy_l2 %target, %out, %c64 : !array, !tile, i32
  return
}

func.func private @fill() {
  %c64 = arith.constant 64 : i32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %u256 = "emitc.constant"() <{value = 256 : ui32}> : () -> ui32
  %one = arith.constant 1.0 : f32
  %out = ascendc.local_tensor_v2 veccalc, %u256, %u64 : !tile
  ascendc.duplicate_l2 %out, %one, %c64 : !tile, f32, i32
  ascendc.pipe_barrier pipe_all
  return
}

// CHECK: error: race: {{.*}} reading them on MTE2, if x and y are one buffer; flag MTE2_MTE3 between
// expected-remark @below {{synchronization is proven}}
func.func @same_offsets(%x: !pointer loc("x"), %y: !pointer loc("y")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  call @fill() : () -> ()
  call @load_and_store(%x, %y, %c0, %c0) : (!pointer, !pointer, i32, i32) -> ()
  return
}

// CHECK: error: race: {{.*}} if x and z are one buffer, when n is 1;
// expected-remark @below {{synchronization is proven}}
func.func @in_step(%x: !pointer loc("x"), %z: !pointer loc("z"), %n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  call @fill() : () -> ()
  scf.for %i = %c0 to %n step %c64 : i32 {
    func.call @load_and_store(%x, %z, %i, %i) : (!pointer, !pointer, i32, i32) -> ()
  }
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @other_pace(%x: !pointer, %y: !pointer, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  call @fill() : () -> ()
  scf.for %i = %c0 to %n step %c64 : i32 {
    %twice = arith.addi %i, %i : i32
    func.call @load_and_store(%x, %y, %twice, %i) : (!pointer, !pointer, i32, i32) -> ()
  }
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @shifted(%x: !pointer, %y: !pointer, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c8 = arith.constant 8 : i32
  call @fill() : () -> ()
  call @load_and_store(%x, %y, %c8, %c0) : (!pointer, !pointer, i32, i32) -> ()
  ascendc.pipe_barrier pipe_all
  call @load_and_store(%x, %y, %n, %c0) : (!pointer, !pointer, i32, i32) -> ()
  return
}

// The store is at most 48 long, so a load that is 128 ahead is not in step.
// expected-remark @below {{synchronization is proven}}
func.func @short_of_its_bound(%x_pointer: !pointer, %y_pointer: !pointer) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c6 = arith.constant 6 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  %c128 = arith.constant 128 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u64 = "emitc.constant"() <{value = 64 : ui32}> : () -> ui32
  %u256 = "emitc.constant"() <{value = 256 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %x, %x_pointer : !array, !pointer
  %y = ascendc.global_tensor : !array
  ascendc.global_tensor.set_global_buffer %y, %y_pointer : !array, !pointer
  %in = ascendc.local_tensor_v2 veccalc, %u0, %u64 : !tile
  %out = ascendc.local_tensor_v2 veccalc, %u256, %u64 : !tile
  call @fill() : () -> ()
  scf.for %i = %c0 to %c6 step %c1 : i32 {
    %to = arith.muli %i, %c64 : i32
    %from = arith.addi %to, %c128 : i32
    %source = ascendc.global_tensor.subindex %x[%from] : !array, i32, !array
    ascendc.pipe_barrier pipe_mte2
    ascendc.data_copy_l2 %in, %source, %c64 : !tile, !array, i32
    %turn = arith.remsi %i, %c8 : i32
    %more = arith.muli %turn, %c8 : i32
    %count = arith.addi %more, %c8 : i32
    %target = ascendc.global_tensor.subindex %y[%to] : !array, i32, !array
    ascendc.data_copy_l2 %target, %out, %count : !array, !tile, i32
  }
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @both_written(%x: !pointer, %y: !pointer) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  call @fill() : () -> ()
  call @load_and_store(%x, %y, %c0, %c0) : (!pointer, !pointer, i32, i32) -> ()
  %never = arith.constant false
  scf.if %never {
    func.call @load_and_store(%y, %x, %c0, %c0) : (!pointer, !pointer, i32, i32) -> ()
  }
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @declared_disjoint(%x: !pointer, %y: !pointer) attributes {ascendc.global, ascend.no_alias} {
  %c0 = arith.constant 0 : i32
  call @fill() : () -> ()
  call @load_and_store(%x, %y, %c0, %c0) : (!pointer, !pointer, i32, i32) -> ()
  return
}
}
