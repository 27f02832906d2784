// The pipes, bytes and cycles of the cube path.
// RUN: ascend-opt %s --ascend-describe --verify-diagnostics=only-expected -o /dev/null

!f16 = !ascendc.local_tensor<*xf16>
!f32 = !ascendc.local_tensor<*xf32>
!gm_f16 = !ascendc.global_tensor<*xf16>
!gm_f32 = !ascendc.global_tensor<*xf32>

func.func @loads() attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c2 = arith.constant 2 : i32
  %c4 = arith.constant 4 : i32
  %c8 = arith.constant 8 : i32
  %c0 = arith.constant 0 : i32
  %false = arith.constant false
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %c5 = arith.constant 5 : i32
  %c3 = arith.constant 3 : i32
  %c0_f16 = arith.constant 0.0 : f16
  %l0a_f16 = ascendc.local_tensor_v2 a2, %c0_ui32, %c1024_ui32 : !f16
  %l1_f16 = ascendc.local_tensor_v2 a1, %c0_ui32, %c1024_ui32 : !f16
  %l0b_f16 = ascendc.local_tensor_v2 b2, %c0_ui32, %c1024_ui32 : !f16
  %l0b_f32 = ascendc.local_tensor_v2 b2, %c0_ui32, %c1024_ui32 : !f32
  %l1_f32 = ascendc.local_tensor_v2 a1, %c0_ui32, %c1024_ui32 : !f32
  %p0 = ascendc.construct !ascendc.load_data_2d_params(%c2, %c4, %c8, %c0, %c0, %false, %c0) : i32, i32, i32, i32, i32, i1, i32
  // expected-remark @below {{MTE1 for 8 + 24 cycles; MTE1 writes #0: 2048 B; MTE1 reads #1: 512 B x 4 every 4096 at 1024}}
  ascendc.load_data_l0 %l0a_f16, %l1_f16, %p0 : !f16, !f16, !ascendc.load_data_2d_params
  %p1 = ascendc.construct !ascendc.load_data_2d_params(%c0, %c4, %c1, %c0, %c1, %true, %c0) : i32, i32, i32, i32, i32, i1, i32
  // expected-remark @below {{MTE1 for 16 + 24 cycles; MTE1 writes #0: 512 B x 4 every 1024; MTE1 reads #1: 2048 B}}
  ascendc.load_data_l0 %l0b_f16, %l1_f16, %p1 : !f16, !f16, !ascendc.load_data_2d_params
  %p2 = ascendc.construct !ascendc.load_data_2d_transpose_params(%c1, %c2, %c1, %c0, %c1) : i32, i32, i32, i32, i32
  // expected-remark @below {{MTE1 writes #0: 512 B x 2 every 1024 x 2 every 512; MTE1 reads #1: 2048 B at 1024}}
  ascendc.load_data_with_transpose %l0b_f32, %l1_f32, %p2 : !f32, !f32, !ascendc.load_data_2d_transpose_params
  %p3 = ascendc.construct !ascendc.init_const_value_params(%c5, %c3, %c5, %c0_f16) : i32, i32, i32, f16
  // expected-remark @below {{MTE2 writes #0: 96 B x 5 every 256}}
  ascendc.init_const_value %l1_f16, %p3 : !f16, !ascendc.init_const_value_params
  return
}

func.func @products(%init: i1) attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c128 = arith.constant 128 : i32
  %c64 = arith.constant 64 : i32
  %c0 = arith.constant 0 : i32
  %false = arith.constant false
  %true = arith.constant true
  %c16 = arith.constant 16 : i32
  %c32 = arith.constant 32 : i32
  %c20 = arith.constant 20 : i32
  %c3 = arith.constant 3 : i32
  %l0c_f32 = ascendc.local_tensor_v2 co1, %c0_ui32, %c1024_ui32 : !f32
  %l0a_f16 = ascendc.local_tensor_v2 a2, %c0_ui32, %c1024_ui32 : !f16
  %l0b_f16 = ascendc.local_tensor_v2 b2, %c0_ui32, %c1024_ui32 : !f16
  %l0a_f32 = ascendc.local_tensor_v2 a2, %c0_ui32, %c1024_ui32 : !f32
  %l0b_f32 = ascendc.local_tensor_v2 b2, %c0_ui32, %c1024_ui32 : !f32
  %bt_f32 = ascendc.local_tensor_v2 c2, %c0_ui32, %c1024_ui32 : !f32
  %ub_f16 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f16

  // 8 x 8 x 4 fractals, enough to need no barrier between two of them.
  %p0 = ascendc.construct !ascendc.mmad_params(%c128, %c128, %c64, %c0, %false, %true) : i32, i32, i32, i32, i1, i1
  // expected-remark @below {{M for 256 + 24 cycles; M writes #0: 65536 B; M reads #1: 16384 B; M reads #2: 16384 B; uses control registers; orders itself}}
  ascendc.mmad %l0c_f32, %l0a_f16, %l0b_f16, %p0 : !f32, !f16, !f16, !ascendc.mmad_params

  // Floats run at a quarter of that rate.
  %p1 = ascendc.construct !ascendc.mmad_params(%c16, %c32, %c16, %c0, %false, %false) : i32, i32, i32, i32, i1, i1
  // expected-remark @below {{M for 8 + 24 cycles; M updates #0: 2048 B; M reads #1: 1024 B; M reads #2: 2048 B}}
  ascendc.mmad %l0c_f32, %l0a_f32, %l0b_f32, %p1 : !f32, !f32, !f32, !ascendc.mmad_params

  // It may accumulate unless it is known not to. The older constructor says so with isBias.
  %p2 = ascendc.construct !ascendc.mmad_params(%c16, %c16, %c16, %c0, %false, %init) : i32, i32, i32, i32, i1, i1
  // expected-remark @below {{M updates #0}}
  ascendc.mmad %l0c_f32, %l0a_f16, %l0b_f16, %p2 : !f32, !f16, !f16, !ascendc.mmad_params
  %p3 = ascendc.construct !ascendc.mmad_params(%c16, %c16, %c16, %true, %c0, %false, %false, %false) : i32, i32, i32, i1, i32, i1, i1, i1
  // expected-remark @below {{M updates #0}}
  ascendc.mmad %l0c_f32, %l0a_f16, %l0b_f16, %p3 : !f32, !f16, !f16, !ascendc.mmad_params
  %p4 = ascendc.construct !ascendc.mmad_params(%c16, %c16, %c16, %false, %c0, %false, %false, %false) : i32, i32, i32, i1, i32, i1, i1, i1
  // expected-remark @below {{M writes #0}}
  ascendc.mmad %l0c_f32, %l0a_f16, %l0b_f16, %p4 : !f32, !f16, !f16, !ascendc.mmad_params
  %p5 = ascendc.construct !ascendc.mmad_params(%c16, %c32, %c20, %c0, %false, %false) : i32, i32, i32, i32, i1, i1
  // expected-remark @below {{M writes #0: 2048 B; M reads #1: 1024 B; M reads #2: 2048 B; M reads #3: 128 B}}
  ascendc.mmad_with_bias %l0c_f32, %l0a_f16, %l0b_f16, %bt_f32, %p5 : !f32, !f16, !f16, !f32, !ascendc.mmad_params

  // A unit flag is a protocol of its own, and UB is no place for an operand.
  %p6 = ascendc.construct !ascendc.mmad_params(%c16, %c16, %c16, %c3, %false, %true) : i32, i32, i32, i32, i1, i1
  // expected-remark @below {{opaque}}
  ascendc.mmad %l0c_f32, %l0a_f16, %l0b_f16, %p6 : !f32, !f16, !f16, !ascendc.mmad_params
  %p7 = ascendc.construct !ascendc.mmad_params(%c16, %c16, %c16, %c0, %false, %true) : i32, i32, i32, i32, i1, i1
  // expected-remark @below {{opaque}}
  ascendc.mmad %l0c_f32, %ub_f16, %l0b_f16, %p7 : !f32, !f16, !f16, !ascendc.mmad_params
  return
}

func.func @results(%gm_f16: !gm_f16, %gm_f32: !gm_f32) attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c32 = arith.constant 32 : i32
  %c20 = arith.constant 20 : i32
  %c256 = arith.constant 256 : i32
  %false = arith.constant false
  %c1 = arith.constant 1 : i32
  %c16 = arith.constant 16 : i32
  %c64 = arith.constant 64 : i32
  %c0 = arith.constant 0 : i32
  %l0c_f32 = ascendc.local_tensor_v2 co1, %c0_ui32, %c1024_ui32 : !f32
  %p0 = ascendc.construct !ascendc.fixpipe_params_v220(%c32, %c20, %c32, %c256, %false) : i32, i32, i32, i32, i1
  %p1 = ascendc.construct !ascendc.fixpipe_config(%c1) : i32
  // expected-remark @below {{FIX writes #0: 64 B x 20 every 512; FIX reads #1: 1280 B x 2 every 2048}}
  ascendc.fixpipe %gm_f16, %l0c_f32, %p0, %p1 : !gm_f16, !f32, !ascendc.fixpipe_params_v220, !ascendc.fixpipe_config
  %p2 = ascendc.construct !ascendc.fixpipe_params_v220(%c32, %c16, %c16, %c64, %false) : i32, i32, i32, i32, i1
  %p3 = ascendc.construct !ascendc.fixpipe_config(%c0) : i32
  // expected-remark @below {{FIX writes #0: 1024 B x 2 every 2048; FIX reads #1: 2048 B}}
  ascendc.fixpipe %gm_f32, %l0c_f32, %p2, %p3 : !gm_f32, !f32, !ascendc.fixpipe_params_v220, !ascendc.fixpipe_config
  return
}
