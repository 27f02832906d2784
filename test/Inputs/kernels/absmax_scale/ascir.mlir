module {
  emitc.include "kernel_operator.h"
  func.func @absmax_scale(%arg0: memref<?xf32, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg1: memref<?xf16, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg2: i32 {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg3: memref<?xui64, 22> {emitasc.kernel_arg = #emitasc<kernel_arg ffts_addr>}) attributes {ascendc.aicore, ascendc.global} {
    ascendc.set_ffts_base_addr %arg3 : memref<?xui64, 22>
    %c3072_i32 = arith.constant 3072 : i32
    %0 = "emitc.constant"() <{value = 3072 : ui32}> : () -> ui32
    %c0_i8 = arith.constant 0 : i8
    %1 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
    %cst = arith.constant 1.000000e+00 : f32
    %c32_i64 = arith.constant 32 : i64
    %c12288_i64 = arith.constant 12288 : i64
    %c1_i32 = arith.constant 1 : i32
    %c6144_i64 = arith.constant 6144 : i64
    %2 = ascendc.pipe
    %3 = ascendc.global_tensor : !ascendc.global_tensor<*xf32>
    ascendc.global_tensor.set_global_buffer %3, %arg0 : !ascendc.global_tensor<*xf32>, memref<?xf32, 22>
    %4 = ascendc.global_tensor : !ascendc.global_tensor<*xf16>
    ascendc.global_tensor.set_global_buffer %4, %arg1 : !ascendc.global_tensor<*xf16>, memref<?xf16, 22>
    %5 = ascendc.get_block_idx : i32
    %6 = ascendc.get_block_num : i32
    %7 = ascendc.tbuf : <veccalc>
    ascendc.pipe.init_buffer %2, %7, %c32_i64 : !ascendc.tbuf<veccalc>, i64
    %8 = ascendc.tbuf.get_tensor %7 : !ascendc.tbuf<veccalc>, !ascendc.local_tensor<8xf32>
    %9 = ascendc.tbuf : <veccalc>
    ascendc.pipe.init_buffer %2, %9, %c12288_i64 : !ascendc.tbuf<veccalc>, i64
    %10 = ascendc.tbuf.get_tensor %9 : !ascendc.tbuf<veccalc>, !ascendc.local_tensor<3072xf32>
    %11 = ascendc.tbuf : <veccalc>
    ascendc.pipe.init_buffer %2, %11, %c12288_i64 : !ascendc.tbuf<veccalc>, i64
    %12 = ascendc.tbuf.get_tensor %11 : !ascendc.tbuf<veccalc>, !ascendc.local_tensor<3072xf32>
    %13 = ascendc.queue : <vecout, 1>
    ascendc.pipe.init_queue %2, %13, %c1_i32, %c6144_i64 : !ascendc.queue<vecout, 1>, i32, i64
    %14 = ascendc.queue : <vecin, 1>
    ascendc.pipe.init_queue %2, %14, %c1_i32, %c12288_i64 : !ascendc.queue<vecin, 1>, i32, i64
    scf.for %arg4 = %5 to %arg2 step %6  : i32 {
      %15 = ascendc.que_bind.alloc_tensor %14 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<3072xf32>
      %16 = ascendc.que_bind.alloc_tensor %13 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<3072xf16>
      %17 = arith.muli %arg4, %c3072_i32 : i32
      %18 = ascendc.global_tensor.subindex %3[%17] : !ascendc.global_tensor<*xf32>, i32, !ascendc.global_tensor<*xf32>
      ascendc.data_copy_l2 %15, %18, %c3072_i32 : !ascendc.local_tensor<3072xf32>, !ascendc.global_tensor<*xf32>, i32
      ascendc.que_bind.enque_tensor %14, %15 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<3072xf32>
      %19 = ascendc.que_bind.deque_tensor %14 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<3072xf32>
      ascendc.abs_l2 %12, %19, %c3072_i32 : !ascendc.local_tensor<3072xf32>, !ascendc.local_tensor<3072xf32>, i32
      ascendc.pipe_barrier pipe_v
      ascendc.reduce_max_l2 %8, %12, %10, %0, %c0_i8 : !ascendc.local_tensor<8xf32>, !ascendc.local_tensor<3072xf32>, !ascendc.local_tensor<3072xf32>, ui32, i8
      ascendc.pipe_barrier pipe_v
      %20 = ascendc.pipe.fetch_event_id %2, v_s : i8
      ascendc.set_flag v_s, %20 : i8
      ascendc.wait_flag v_s, %20 : i8
      %21 = ascendc.local_tensor.get_value %8, %1 : !ascendc.local_tensor<8xf32>, ui32, f32
      %22 = ascendc.pipe.fetch_event_id %2, s_v : i8
      ascendc.set_flag s_v, %22 : i8
      ascendc.wait_flag s_v, %22 : i8
      %23 = arith.divf %cst, %21 : f32
      ascendc.muls_l2 %12, %19, %23, %c3072_i32 {isSetMask} : !ascendc.local_tensor<3072xf32>, !ascendc.local_tensor<3072xf32>, f32, i32
      ascendc.pipe_barrier pipe_v
      ascendc.cast_l2 %16, %12, %c3072_i32 {roundMode = 1 : i32} : !ascendc.local_tensor<3072xf16>, !ascendc.local_tensor<3072xf32>, i32
      ascendc.que_bind.enque_tensor %13, %16 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<3072xf16>
      %24 = ascendc.global_tensor.subindex %4[%17] : !ascendc.global_tensor<*xf16>, i32, !ascendc.global_tensor<*xf16>
      %25 = ascendc.que_bind.deque_tensor %13 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<3072xf16>
      ascendc.data_copy_l2 %24, %25, %c3072_i32 : !ascendc.global_tensor<*xf16>, !ascendc.local_tensor<3072xf16>, i32
      ascendc.pipe_barrier pipe_v
      ascendc.que_bind.free_tensor %13, %16 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<3072xf16>
      ascendc.que_bind.free_tensor %14, %15 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<3072xf32>
    }
    ascendc.pipe_barrier pipe_all
    return
  }
}

