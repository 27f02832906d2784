module {
  emitc.include "kernel_operator.h"
  func.func @batched_matmul(%arg0: memref<?xf16, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg1: memref<?xf16, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg2: memref<?xf32, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg3: memref<?xui64, 22> {emitasc.kernel_arg = #emitasc<kernel_arg ffts_addr>}) attributes {ascendc.aicore, ascendc.global} {
    ascendc.set_ffts_base_addr %arg3 : memref<?xui64, 22>
    %0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
    %1 = "emitc.constant"() <{value = 4096 : ui32}> : () -> ui32
    %2 = "emitc.constant"() <{value = 8192 : ui32}> : () -> ui32
    %c0_i32 = arith.constant 0 : i32
    %c6_i32 = arith.constant 6 : i32
    %c1_i32 = arith.constant 1 : i32
    %c4_i32 = arith.constant 4 : i32
    %c64_i32 = arith.constant 64 : i32
    %c256_i32 = arith.constant 256 : i32
    %c128_i32 = arith.constant 128 : i32
    %3 = "emitc.constant"() <{value = 0 : ui16}> : () -> ui16
    %4 = "emitc.constant"() <{value = 4 : ui8}> : () -> ui8
    %5 = "emitc.constant"() <{value = 4 : ui16}> : () -> ui16
    %false = arith.constant false
    %6 = "emitc.constant"() <{value = 0 : ui8}> : () -> ui8
    %7 = "emitc.constant"() <{value = 8 : ui8}> : () -> ui8
    %true = arith.constant true
    %8 = "emitc.constant"() <{value = 64 : ui16}> : () -> ui16
    %9 = "emitc.constant"() <{value = 128 : ui16}> : () -> ui16
    %10 = "emitc.constant"() <{value = 128 : ui32}> : () -> ui32
    %11 = "emitc.constant"() <{value = 1 : ui16}> : () -> ui16
    %c16384_i32 = arith.constant 16384 : i32
    %c1024_i32 = arith.constant 1024 : i32
    %c2048_i32 = arith.constant 2048 : i32
    %c8192_i32 = arith.constant 8192 : i32
    %12 = ascendc.global_tensor : !ascendc.global_tensor<*xf16>
    ascendc.global_tensor.set_global_buffer %12, %arg0 : !ascendc.global_tensor<*xf16>, memref<?xf16, 22>
    %13 = ascendc.global_tensor : !ascendc.global_tensor<*xf16>
    ascendc.global_tensor.set_global_buffer %13, %arg1 : !ascendc.global_tensor<*xf16>, memref<?xf16, 22>
    %14 = ascendc.global_tensor : !ascendc.global_tensor<*xf32>
    ascendc.global_tensor.set_global_buffer %14, %arg2 : !ascendc.global_tensor<*xf32>, memref<?xf32, 22>
    %15 = ascendc.local_tensor_v2 a1, %0, %1 : !ascendc.local_tensor<*xf16>
    %16 = ascendc.local_tensor_v2 b1, %2, %2 : !ascendc.local_tensor<*xf16>
    %17 = ascendc.local_tensor_v2 a2, %0, %1 : !ascendc.local_tensor<*xf16>
    %18 = ascendc.local_tensor_v2 b2, %0, %2 : !ascendc.local_tensor<*xf16>
    %19 = ascendc.local_tensor_v2 co1, %0, %2 : !ascendc.local_tensor<*xf32>
    %20 = ascendc.get_block_idx : i32
    %21 = arith.muli %20, %c6_i32 : i32
    %22 = ascendc.construct !ascendc.nd2nz_params(%c1_i32, %c64_i32, %c64_i32, %c0_i32, %c256_i32, %c64_i32, %c1_i32, %c0_i32) [ui16, ui16, ui16, ui16, ui16, ui16, ui16, ui16] : i32, i32, i32, i32, i32, i32, i32, i32
    %23 = ascendc.construct !ascendc.nd2nz_params(%c1_i32, %c64_i32, %c128_i32, %c0_i32, %c128_i32, %c64_i32, %c1_i32, %c0_i32) [ui16, ui16, ui16, ui16, ui16, ui16, ui16, ui16] : i32, i32, i32, i32, i32, i32, i32, i32
    %24 = ascendc.construct !ascendc.load_data_2d_params(%3, %4, %5, %3, %3, %false, %6) [ui16, ui8, ui16, ui16, ui16, i1, ui8] : ui16, ui8, ui16, ui16, ui16, i1, ui8
    %25 = ascendc.construct !ascendc.load_data_2d_params(%3, %7, %5, %3, %3, %true, %6) [ui16, ui8, ui16, ui16, ui16, i1, ui8] : ui16, ui8, ui16, ui16, ui16, i1, ui8
    %26 = ascendc.construct !ascendc.fixpipe_params_v220(%9, %8, %8, %10, %false, %c0_i32, %c0_i32, %11, %3, %3, %c0_i32, %false) [ui16, ui16, ui16, ui32, i1, !ascendc.quant_mode_t, ui64, ui16, ui16, ui16, ui8, i1] : ui16, ui16, ui16, ui32, i1, i32, i32, ui16, ui16, ui16, i32, i1
    %27 = ascendc.construct !ascendc.fixpipe_config(%c1_i32) [!ascendc.co2_layout] : i32
    scf.for %arg4 = %c0_i32 to %c6_i32 step %c1_i32  : i32 {
      %28 = arith.addi %21, %arg4 : i32
      %29 = arith.muli %28, %c16384_i32 : i32
      %30 = arith.muli %28, %c256_i32 : i32
      scf.for %arg5 = %c0_i32 to %c4_i32 step %c1_i32  : i32 {
        %33 = arith.muli %arg5, %c64_i32 : i32
        %34 = arith.addi %29, %33 : i32
        %35 = ascendc.global_tensor.subindex %12[%34] : !ascendc.global_tensor<*xf16>, i32, !ascendc.global_tensor<*xf16>
        ascendc.data_copy_nd2nz %15, %35, %22 : !ascendc.local_tensor<*xf16>, !ascendc.global_tensor<*xf16>, !ascendc.nd2nz_params
        ascendc.pipe_barrier pipe_v
        %36 = arith.addi %30, %33 : i32
        %37 = arith.muli %36, %c128_i32 : i32
        %38 = ascendc.global_tensor.subindex %13[%37] : !ascendc.global_tensor<*xf16>, i32, !ascendc.global_tensor<*xf16>
        ascendc.data_copy_nd2nz %16, %38, %23 : !ascendc.local_tensor<*xf16>, !ascendc.global_tensor<*xf16>, !ascendc.nd2nz_params
        ascendc.pipe_barrier pipe_v
        scf.for %arg6 = %c0_i32 to %c4_i32 step %c1_i32  : i32 {
          %41 = arith.muli %arg6, %c1024_i32 : i32
          %42 = ascendc.local_tensor.subindex %17[%41] : !ascendc.local_tensor<*xf16>, i32, !ascendc.local_tensor<*xf16>
          %43 = arith.muli %arg6, %c256_i32 : i32
          %44 = ascendc.local_tensor.subindex %15[%43] : !ascendc.local_tensor<*xf16>, i32, !ascendc.local_tensor<*xf16>
          ascendc.load_data_l0 %42, %44, %24 : !ascendc.local_tensor<*xf16>, !ascendc.local_tensor<*xf16>, !ascendc.load_data_2d_params
          ascendc.pipe_barrier pipe_v
        }
        scf.for %arg6 = %c0_i32 to %c4_i32 step %c1_i32  : i32 {
          %41 = arith.muli %arg6, %c2048_i32 : i32
          %42 = ascendc.local_tensor.subindex %18[%41] : !ascendc.local_tensor<*xf16>, i32, !ascendc.local_tensor<*xf16>
          %43 = arith.muli %arg6, %c256_i32 : i32
          %44 = ascendc.local_tensor.subindex %16[%43] : !ascendc.local_tensor<*xf16>, i32, !ascendc.local_tensor<*xf16>
          ascendc.load_data_l0 %42, %44, %25 : !ascendc.local_tensor<*xf16>, !ascendc.local_tensor<*xf16>, !ascendc.load_data_2d_params
          ascendc.pipe_barrier pipe_v
        }
        %39 = arith.cmpi eq, %arg5, %c0_i32 : i32
        %40 = ascendc.construct !ascendc.mmad_params(%8, %9, %8, %false, %false, %39) [ui16, ui16, ui16, i1, i1, i1] : ui16, ui16, ui16, i1, i1, i1
        ascendc.mmad %19, %17, %18, %40 : !ascendc.local_tensor<*xf32>, !ascendc.local_tensor<*xf16>, !ascendc.local_tensor<*xf16>, !ascendc.mmad_params
      }
      %31 = arith.muli %28, %c8192_i32 : i32
      %32 = ascendc.global_tensor.subindex %14[%31] : !ascendc.global_tensor<*xf32>, i32, !ascendc.global_tensor<*xf32>
      ascendc.fixpipe %32, %19, %26, %27 : !ascendc.global_tensor<*xf32>, !ascendc.local_tensor<*xf32>, !ascendc.fixpipe_params_v220, !ascendc.fixpipe_config
    }
    ascendc.pipe_barrier pipe_all
    return
  }
}

