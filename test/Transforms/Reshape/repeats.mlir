// RUN: ascend-opt %s --transform-interpreter | FileCheck %s --implicit-check-not=scf.for

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!gmh = !ascendc.global_tensor<*xf16>
!ubh = !ascendc.local_tensor<*xf16>
!ptrh = memref<?xf16, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// The temporary grows to hold all rows, and the weights are read with stride 0.
// CHECK-LABEL: @heads
// CHECK: %[[T:.*]] = ascend.buffer veccalc bytes 4096
// CHECK: %[[P:.*]] = ascendc.construct {{.*}}(%c1_i32, %c1_i32, %c1_i32, %c8_i32, %c16_i32, %c0_i32)
// CHECK: mul_l0 %[[T]], {{.*}}, %c64_i64, %c16_i32, %[[P]] {isSetMask}
// CHECK: add_l0 {{.*}}, %[[T]], {{.*}}, %c64_i64, %c16_i32
func.func @heads(%px: !ptr, %n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c16 = arith.constant 16 : i32
  %c64 = arith.constant 64 : i32
  %c128 = arith.constant 128 : i32
  %c2048 = arith.constant 2048 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %a = ascend.buffer veccalc bytes 8192 : !ub
  %w = ascend.buffer veccalc bytes 256 : !ub
  %t = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %a, %x, %c2048 : !ub, !gm, i32
  ascendc.data_copy_l2 %w, %x, %c64 : !ub, !gm, i32
  scf.for %i = %c0 to %c16 step %c1 : i32 {
    %at = arith.muli %i, %c128 : i32
    %row = ascendc.local_tensor.subindex %a[%at] : !ub, i32, !ub
    ascendc.mul_l2 %t, %row, %w, %c64 : !ub, !ub, !ub, i32
    ascendc.add_l2 %row, %t, %row, %c64 : !ub, !ub, !ub, i32
  }
  ascendc.data_copy_l2 %x, %a, %c2048 : !gm, !ub, i32
  return
}

// A row of 160 halves is one full repeat and a partial one.
// CHECK-LABEL: @columns
// CHECK: duplicate_l0 {{.*}}, %c128_i64, %c12_i32, %c1_i32, %c16_i32 {isSetMask}
// CHECK: duplicate_l0 {{.*}}, %c32_i64, %c12_i32, %c1_i32, %c16_i32 {isSetMask}
func.func @columns(%pxh: !ptrh, %n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c12 = arith.constant 12 : i32
  %c160 = arith.constant 160 : i32
  %c256 = arith.constant 256 : i32
  %c3072 = arith.constant 3072 : i32
  %xh = ascendc.global_tensor : !gmh
  ascendc.global_tensor.set_global_buffer %xh, %pxh : !gmh, !ptrh
  %a = ascend.buffer veccalc bytes 6144 : !ubh
  %one = arith.constant 1.0 : f16
  ascendc.data_copy_l2 %a, %xh, %c3072 : !ubh, !gmh, i32
  scf.for %i = %c0 to %c12 step %c1 : i32 {
    %at = arith.muli %i, %c256 : i32
    %row = ascendc.local_tensor.subindex %a[%at] : !ubh, i32, !ubh
    ascendc.duplicate_l2 %row, %one, %c160 : !ubh, f16, i32
  }
  ascendc.data_copy_l2 %xh, %a, %c3072 : !gmh, !ubh, i32
  return
}

// Each operand of a cast has its own stride in blocks.
// CHECK-LABEL: @narrowing
// CHECK: construct {{.*}}(%c1_i32, %c1_i32, %c4_i32, %c8_i32)
// CHECK-NEXT: cast_l0 {{.*}}, %c48_i64, %c8_i32
func.func @narrowing(%px: !ptr, %pyh: !ptrh, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %c48 = arith.constant 48 : i32
  %c64 = arith.constant 64 : i32
  %c512 = arith.constant 512 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %yh = ascendc.global_tensor : !gmh
  ascendc.global_tensor.set_global_buffer %yh, %pyh : !gmh, !ptrh
  %a = ascend.buffer veccalc bytes 2048 : !ub
  %b = ascend.buffer veccalc bytes 1024 : !ubh
  ascendc.data_copy_l2 %a, %x, %c512 : !ub, !gm, i32
  ascendc.data_copy_l2 %b, %yh, %c512 : !ubh, !gmh, i32
  scf.for %i = %c0 to %c8 step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %from = ascendc.local_tensor.subindex %a[%at] : !ub, i32, !ub
    %to = ascendc.local_tensor.subindex %b[%at] : !ubh, i32, !ubh
    ascendc.cast_l2 %to, %from, %c48 {roundMode = 1 : i32} : !ubh, !ub, i32
  }
  ascendc.data_copy_l2 %yh, %b, %c512 : !gmh, !ubh, i32
  return
}

// The buffer bounds the trip count. An empty loop stays empty.
// CHECK-LABEL: @run_time_trips
// CHECK: scf.for {{.*}} step %c16_i32
// CHECK:   %[[ROWS:.*]] = arith.minsi {{.*}}, %c16_i32
// CHECK:   construct !ascendc.data_copy_params(%[[ROWS]], %c8_i32, %c56_i32, %c0_i32)
// CHECK:   data_copy_l0
func.func @run_time_trips(%px: !ptr, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %c512 = arith.constant 512 : i32
  %c1024 = arith.constant 1024 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 4096 : !ub
  ascendc.data_copy_l2 %a, %y, %c1024 : !ub, !gm, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %from = arith.muli %i, %c512 : i32
    %row = ascendc.local_tensor.subindex %a[%at] : !ub, i32, !ub
    %source = ascendc.global_tensor.subindex %x[%from] : !gm, i32, !gm
    ascendc.data_copy_l2 %row, %source, %c64 : !ub, !gm, i32
  }
  ascendc.data_copy_l2 %y, %a, %c1024 : !gm, !ub, i32
  return
}

// CHECK-LABEL: @more_than_255
// CHECK: scf.for {{.*}} step %c150_i32
// CHECK:   abs_l0 {{.*}}, %c5_i64, %c150_i32
func.func @more_than_255(%px: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %c8 = arith.constant 8 : i32
  %c300 = arith.constant 300 : i32
  %c2400 = arith.constant 2400 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %a = ascend.buffer veccalc bytes 9600 : !ub
  ascendc.data_copy_l2 %a, %x, %c2400 : !ub, !gm, i32
  scf.for %i = %c0 to %c300 step %c1 : i32 {
    %at = arith.muli %i, %c8 : i32
    %row = ascendc.local_tensor.subindex %a[%at] : !ub, i32, !ub
    ascendc.abs_l2 %row, %row, %c5 : !ub, !ub, i32
  }
  ascendc.data_copy_l2 %x, %a, %c2400 : !gm, !ub, i32
  return
}

// The inner loop becomes repeats, and then the outer one more repeats.
// CHECK-LABEL: @nest
// CHECK: abs_l0 {{.*}}, %c16_i64, %c32_i32
func.func @nest(%px: !ptr, %n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c8 = arith.constant 8 : i32
  %c16 = arith.constant 16 : i32
  %c32 = arith.constant 32 : i32
  %c256 = arith.constant 256 : i32
  %c1024 = arith.constant 1024 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %a = ascend.buffer veccalc bytes 4096 : !ub
  ascendc.data_copy_l2 %a, %x, %c1024 : !ub, !gm, i32
  scf.for %i = %c0 to %c4 step %c1 : i32 {
    %base = arith.muli %i, %c256 : i32
    scf.for %j = %c0 to %c8 step %c1 : i32 {
      %offset = arith.muli %j, %c32 : i32
      %at = arith.addi %base, %offset : i32
      %row = ascendc.local_tensor.subindex %a[%at] : !ub, i32, !ub
      ascendc.abs_l2 %row, %row, %c16 : !ub, !ub, i32
    }
  }
  ascendc.data_copy_l2 %x, %a, %c1024 : !gm, !ub, i32
  return
}

// Sixteen loads of two fractals become two loads of sixteen.
// CHECK-LABEL: @fractals
// CHECK: construct {{.*}}(%c0_i32, %c16_i32, %c1_i32, %c0_i32, %c1_i32, %false, %c0_i32)
// CHECK-COUNT-2: load_data_l0
// CHECK-NOT: load_data_l0
func.func @fractals(%pxh: !ptrh, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c16 = arith.constant 16 : i32
  %c32 = arith.constant 32 : i32
  %c256 = arith.constant 256 : i32
  %c512 = arith.constant 512 : i32
  %c8192 = arith.constant 8192 : i32
  %xh = ascendc.global_tensor : !gmh
  ascendc.global_tensor.set_global_buffer %xh, %pxh : !gmh, !ptrh
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %no = arith.constant false
  %l1 = ascend.buffer a1 bytes 16384 : !ubh
  %a = ascend.buffer a2 bytes 16384 : !ubh
  %b = ascend.buffer b2 bytes 1024 : !ubh
  %c = ascend.buffer co1 bytes 16384 : !ub
  ascendc.data_copy_l2 %l1, %xh, %c8192 : !ubh, !gmh, i32
  %two = ascendc.construct !ascendc.load_data_2d_params(%c0, %c2, %c16, %c0, %c0, %no, %c0) : i32, i32, i32, i32, i32, i1, i32
  scf.for %i = %c0 to %c16 step %c1 : i32 {
    %to = arith.muli %i, %c512 : i32
    %from = arith.muli %i, %c256 : i32
    %dst = ascendc.local_tensor.subindex %a[%to] : !ubh, i32, !ubh
    %src = ascendc.local_tensor.subindex %l1[%from] : !ubh, i32, !ubh
    ascendc.load_data_l0 %dst, %src, %two : !ubh, !ubh, !ascendc.load_data_2d_params
  }
  ascendc.load_data_g2l %b, %xh, %two : !ubh, !gmh, !ascendc.load_data_2d_params
  %shape = ascendc.construct !ascendc.mmad_params(%c256, %c16, %c32) : i32, i32, i32
  ascendc.mmad %c, %a, %b, %shape : !ub, !ubh, !ubh, !ascendc.mmad_params
  %rows = ascendc.construct !ascendc.fixpipe_params_v220(%c16, %c256, %c256, %c16) : i32, i32, i32, i32
  %format = ascendc.construct !ascendc.fixpipe_config(%c1) : i32
  ascendc.fixpipe %y, %c, %rows, %format : !gm, !ub, !ascendc.fixpipe_params_v220, !ascendc.fixpipe_config
  return
}

// Left alone: a recurrence, a stride of more than 255 blocks, a scalar that
// changes, and a loop that uses two pipes.
// CHECK-LABEL: @left_alone
// CHECK-COUNT-4: scf.for
// CHECK-NOT: _l0
func.func @left_alone(%px: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  %c2048 = arith.constant 2048 : i32
  %c8192 = arith.constant 8192 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %a = ascend.buffer veccalc bytes 32768 : !ub
  ascendc.data_copy_l2 %a, %x, %c8192 : !ub, !gm, i32
  scf.for %i = %c0 to %c8 step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %next = arith.addi %at, %c64 : i32
    %from = ascendc.local_tensor.subindex %a[%at] : !ub, i32, !ub
    %to = ascendc.local_tensor.subindex %a[%next] : !ub, i32, !ub
    ascendc.add_l2 %to, %to, %from, %c64 : !ub, !ub, !ub, i32
  }
  scf.for %i = %c0 to %c4 step %c1 : i32 {
    %at = arith.muli %i, %c2048 : i32
    %row = ascendc.local_tensor.subindex %a[%at] : !ub, i32, !ub
    ascendc.abs_l2 %row, %row, %c64 : !ub, !ub, i32
  }
  scf.for %i = %c0 to %c8 step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %row = ascendc.local_tensor.subindex %a[%at] : !ub, i32, !ub
    %scale = arith.sitofp %i : i32 to f32
    ascendc.muls_l2 %row, %row, %scale, %c64 {isSetMask} : !ub, !ub, f32, i32
  }
  scf.for %i = %c0 to %c8 step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %row = ascendc.local_tensor.subindex %a[%at] : !ub, i32, !ub
    %out = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    ascendc.abs_l2 %row, %row, %c64 : !ub, !ub, i32
    ascendc.data_copy_l2 %out, %row, %c64 : !gm, !ub, i32
  }
  ascendc.data_copy_l2 %x, %a, %c8192 : !gm, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    transform.apply_patterns to %kernel {
      transform.apply_patterns.ascend.repeats
    } : !kernel
    transform.ascend.assert_equivalent %kernel, %before {scalars = [16]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [5]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [-3]} : !kernel, !snapshot
    transform.yield
  }
}
