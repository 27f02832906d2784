// The pipes, bytes and cycles of copies.
// RUN: ascend-opt %s --ascend-describe --verify-diagnostics=only-expected -o /dev/null

!f32 = !ascendc.local_tensor<*xf32>
!gm_f32 = !ascendc.global_tensor<*xf32>
!f16 = !ascendc.local_tensor<*xf16>
!gm_f16 = !ascendc.global_tensor<*xf16>

func.func @blocks(%gm_f32: !gm_f32, %gm_f16: !gm_f16, %n: i32) attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c2048 = arith.constant 2048 : i32
  %c126 = arith.constant 126 : i32
  %c1024 = arith.constant 1024 : i32
  %c24 = arith.constant 24 : i32
  %c64 = arith.constant 64 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c0 = arith.constant 0 : i32
  %c4 = arith.constant 4 : i32
  %c3 = arith.constant 3 : i32
  %ub_f32 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f32
  %ub_f16 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f16
  %bt_f32 = ascendc.local_tensor_v2 c2, %c0_ui32, %c1024_ui32 : !f32
  %l1_f32 = ascendc.local_tensor_v2 a1, %c0_ui32, %c1024_ui32 : !f32
  %l1_f16 = ascendc.local_tensor_v2 a1, %c0_ui32, %c1024_ui32 : !f16

  // 2048 floats at 47 and 64 bytes a cycle.
  // expected-remark @below {{MTE2 for 175 + 350 cycles; MTE2 writes #0: 8192 B; MTE2 reads #1: 8192 B}}
  ascendc.data_copy_l2 %ub_f32, %gm_f32, %c2048 : !f32, !gm_f32, i32
  // expected-remark @below {{MTE3 for 128 + 165 cycles; MTE3 writes #0: 8192 B; MTE3 reads #1: 8192 B}}
  ascendc.data_copy_l2 %gm_f32, %ub_f32, %c2048 : !gm_f32, !f32, i32

  // A count is rounded down to whole blocks.
  // expected-remark @below {{MTE2 for 20 + 350 cycles; MTE2 writes #0: 224 B}}
  ascendc.data_copy_l2 %ub_f16, %gm_f16, %c126 : !f16, !gm_f16, i32
  // expected-remark @below {{MTE2 writes #0: ((s0 floordiv 16) * 32) B}}
  ascendc.data_copy_l2 %ub_f16, %gm_f16, %n : !f16, !gm_f16, i32

  // The pipe of a copy between local tensors depends on where they lie.
  // expected-remark @below {{V for 16 + 24 cycles}}
  ascendc.data_copy_l2 %ub_f32, %ub_f32, %c1024 : !f32, !f32, i32
  // expected-remark @below {{MTE1 writes #0: 64 B}}
  ascendc.data_copy_l2 %bt_f32, %l1_f32, %c24 : !f32, !f32, i32
  // expected-remark @below {{opaque}}
  ascendc.data_copy_l2 %l1_f32, %ub_f32, %c64 : !f32, !f32, i32
  %p0 = ascendc.construct !ascendc.data_copy_params(%c1, %c2, %c0, %c0) : i32, i32, i32, i32
  // expected-remark @below {{MTE1 writes #0: 256 B; MTE1 reads #1: 128 B}}
  ascendc.data_copy_l0 %bt_f32, %l1_f16, %p0 : !f32, !f16, !ascendc.data_copy_params

  // Strides are gaps, and bursts that touch are one.
  %p1 = ascendc.construct !ascendc.data_copy_params(%c4, %c2, %c3, %c0) : i32, i32, i32, i32
  // expected-remark @below {{MTE2 writes #0: 256 B; MTE2 reads #1: 64 B x 4 every 160}}
  ascendc.data_copy_l0 %ub_f32, %gm_f32, %p1 : !f32, !gm_f32, !ascendc.data_copy_params
  return
}

func.func @padded(%gm_f16: !gm_f16) attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c3 = arith.constant 3 : i32
  %c252 = arith.constant 252 : i32
  %c4 = arith.constant 4 : i32
  %c1 = arith.constant 1 : i32
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %c2 = arith.constant 2 : i32
  %ub_f16 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f16

  // Rows of 126 halves take 256 bytes in UB, or 288 with three more of padding.
  %p0 = ascendc.construct !ascendc.data_copy_ext_params(%c3, %c252, %c4, %c1, %c0) : i32, i32, i32, i32, i32
  %p1 = ascendc.construct !ascendc.data_copy_pad_ext_params<f16>()
  // expected-remark @below {{MTE2 writes #0: 256 B x 3 every 288; MTE2 reads #1: 252 B x 3 every 256}}
  ascendc.data_copy_pad_l0_ext %ub_f16, %gm_f16, %p0, %p1 : !f16, !gm_f16, !ascendc.data_copy_ext_params, !ascendc.data_copy_pad_ext_params<f16>
  %p2 = ascendc.construct !ascendc.data_copy_params(%c3, %c252, %c0, %c0) : i32, i32, i32, i32
  %p3 = ascendc.construct !ascendc.data_copy_pad_params(%true, %c1, %c2, %c0) : i1, i32, i32, i32
  // expected-remark @below {{MTE2 writes #0: 864 B; MTE2 reads #1: 756 B; sets control registers}}
  ascendc.data_copy_pad_l0 %ub_f16, %gm_f16, %p2, %p3 : !f16, !gm_f16, !ascendc.data_copy_params, !ascendc.data_copy_pad_params
  %p4 = ascendc.construct !ascendc.data_copy_ext_params(%c3, %c252, %c0, %c0, %c0) : i32, i32, i32, i32, i32
  // expected-remark @below {{MTE3 writes #0: 756 B; MTE3 reads #1: 252 B x 3 every 256}}
  ascendc.data_copy_pad_l2_ext %gm_f16, %ub_f16, %p4 : !gm_f16, !f16, !ascendc.data_copy_ext_params
  return
}

func.func @layouts(%gm_f16: !gm_f16) attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c1 = arith.constant 1 : i32
  %c128 = arith.constant 128 : i32
  %c64 = arith.constant 64 : i32
  %c0 = arith.constant 0 : i32
  %c2048 = arith.constant 2048 : i32
  %c10 = arith.constant 10 : i32
  %c20 = arith.constant 20 : i32
  %c16 = arith.constant 16 : i32
  %c8 = arith.constant 8 : i32
  %c32 = arith.constant 32 : i32
  %l1_f16 = ascendc.local_tensor_v2 a1, %c0_ui32, %c1024_ui32 : !f16
  %ub_f16 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f16
  %p0 = ascendc.construct !ascendc.nd2nz_params(%c1, %c128, %c64, %c0, %c2048, %c128, %c1, %c0) : i32, i32, i32, i32, i32, i32, i32, i32
  // expected-remark @below {{MTE2 for 137 + 350 cycles; MTE2 writes #0: 16384 B; MTE2 reads #1: 128 B x 128 every 4096}}
  ascendc.data_copy_nd2nz %l1_f16, %gm_f16, %p0 : !f16, !gm_f16, !ascendc.nd2nz_params
  %p1 = ascendc.construct !ascendc.nd2nz_params(%c1, %c10, %c20, %c0, %c20, %c16, %c1, %c0) : i32, i32, i32, i32, i32, i32, i32, i32
  // expected-remark @below {{MTE2 writes #0: 320 B x 2 every 512; MTE2 reads #1: 400 B}}
  ascendc.data_copy_nd2nz %l1_f16, %gm_f16, %p1 : !f16, !gm_f16, !ascendc.nd2nz_params
  %p2 = ascendc.construct !ascendc.nz2nd_params_full(%c1, %c8, %c32, %c1, %c16, %c64, %c1) : i32, i32, i32, i32, i32, i32, i32
  // expected-remark @below {{MTE3 writes #0: 64 B x 8 every 128; MTE3 reads #1: 256 B x 2 every 512}}
  ascendc.data_copy_nz2nd %gm_f16, %ub_f16, %p2 : !gm_f16, !f16, !ascendc.nz2nd_params_full
  return
}

func.func @atomic(%gm_f32: !gm_f32) attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c64 = arith.constant 64 : i32
  %ub_f32 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f32
  ascendc.set_atomic_add {dtype = f32} :
  // expected-remark @below {{MTE3 updates #0: 256 B; MTE3 reads #1: 256 B; uses the atomic mode}}
  ascendc.data_copy_l2 %gm_f32, %ub_f32, %c64 : !gm_f32, !f32, i32
  return
}
