module {
  emitc.include "kernel_operator.h"
  func.func @cross_entropy(%arg0: memref<?xf32, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg1: memref<?xi32, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg2: memref<?xf32, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg3: memref<?xui64, 22> {emitasc.kernel_arg = #emitasc<kernel_arg ffts_addr>}) attributes {ascendc.aicore, ascendc.global} {
    ascendc.set_ffts_base_addr %arg3 : memref<?xui64, 22>
    %c16_i32 = arith.constant 16 : i32
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c4096_i32 = arith.constant 4096 : i32
    %0 = "emitc.constant"() <{value = 4096 : ui32}> : () -> ui32
    %c0_i8 = arith.constant 0 : i8
    %1 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
    %cst = arith.constant 0.000000e+00 : f32
    %c64_i64 = arith.constant 64 : i64
    %c32_i64 = arith.constant 32 : i64
    %c16384_i64 = arith.constant 16384 : i64
    %2 = ascendc.pipe
    %3 = ascendc.global_tensor : !ascendc.global_tensor<*xf32>
    ascendc.global_tensor.set_global_buffer %3, %arg0 : !ascendc.global_tensor<*xf32>, memref<?xf32, 22>
    %4 = ascendc.global_tensor : !ascendc.global_tensor<*xi32>
    ascendc.global_tensor.set_global_buffer %4, %arg1 : !ascendc.global_tensor<*xi32>, memref<?xi32, 22>
    %5 = ascendc.global_tensor : !ascendc.global_tensor<*xf32>
    ascendc.global_tensor.set_global_buffer %5, %arg2 : !ascendc.global_tensor<*xf32>, memref<?xf32, 22>
    %6 = ascendc.get_block_idx : i32
    %7 = arith.muli %6, %c16_i32 : i32
    %8 = ascendc.queue : <vecin, 1>
    ascendc.pipe.init_queue %2, %8, %c1_i32, %c64_i64 : !ascendc.queue<vecin, 1>, i32, i64
    %9 = ascendc.que_bind.alloc_tensor %8 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<16xi32>
    %10 = ascendc.queue : <vecout, 1>
    ascendc.pipe.init_queue %2, %10, %c1_i32, %c64_i64 : !ascendc.queue<vecout, 1>, i32, i64
    %11 = ascendc.que_bind.alloc_tensor %10 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<16xf32>
    %12 = ascendc.global_tensor.subindex %4[%7] : !ascendc.global_tensor<*xi32>, i32, !ascendc.global_tensor<*xi32>
    ascendc.data_copy_l2 %9, %12, %c16_i32 : !ascendc.local_tensor<16xi32>, !ascendc.global_tensor<*xi32>, i32
    ascendc.que_bind.enque_tensor %8, %9 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<16xi32>
    %13 = ascendc.tbuf : <veccalc>
    ascendc.pipe.init_buffer %2, %13, %c32_i64 : !ascendc.tbuf<veccalc>, i64
    %14 = ascendc.tbuf.get_tensor %13 : !ascendc.tbuf<veccalc>, !ascendc.local_tensor<8xf32>
    %15 = ascendc.tbuf : <veccalc>
    ascendc.pipe.init_buffer %2, %15, %c16384_i64 : !ascendc.tbuf<veccalc>, i64
    %16 = ascendc.tbuf.get_tensor %15 : !ascendc.tbuf<veccalc>, !ascendc.local_tensor<4096xf32>
    %17 = ascendc.tbuf : <veccalc>
    ascendc.pipe.init_buffer %2, %17, %c16384_i64 : !ascendc.tbuf<veccalc>, i64
    %18 = ascendc.tbuf.get_tensor %17 : !ascendc.tbuf<veccalc>, !ascendc.local_tensor<4096xf32>
    %19 = ascendc.queue : <vecin, 1>
    ascendc.pipe.init_queue %2, %19, %c1_i32, %c16384_i64 : !ascendc.queue<vecin, 1>, i32, i64
    %20 = ascendc.que_bind.deque_tensor %8 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<16xi32>
    scf.for %arg4 = %c0_i32 to %c16_i32 step %c1_i32  : i32 {
      %22 = ascendc.que_bind.alloc_tensor %19 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<4096xf32>
      %23 = arith.addi %7, %arg4 : i32
      %24 = arith.muli %23, %c4096_i32 : i32
      %25 = ascendc.global_tensor.subindex %3[%24] : !ascendc.global_tensor<*xf32>, i32, !ascendc.global_tensor<*xf32>
      ascendc.data_copy_l2 %22, %25, %c4096_i32 : !ascendc.local_tensor<4096xf32>, !ascendc.global_tensor<*xf32>, i32
      ascendc.que_bind.enque_tensor %19, %22 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<4096xf32>
      %26 = ascendc.que_bind.deque_tensor %19 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<4096xf32>
      ascendc.reduce_max_l2 %14, %26, %16, %0, %c0_i8 : !ascendc.local_tensor<8xf32>, !ascendc.local_tensor<4096xf32>, !ascendc.local_tensor<4096xf32>, ui32, i8
      ascendc.pipe_barrier pipe_v
      %27 = ascendc.pipe.fetch_event_id %2, v_s : i8
      ascendc.set_flag v_s, %27 : i8
      ascendc.wait_flag v_s, %27 : i8
      %28 = ascendc.local_tensor.get_value %14, %1 : !ascendc.local_tensor<8xf32>, ui32, f32
      %29 = ascendc.pipe.fetch_event_id %2, s_v : i8
      ascendc.set_flag s_v, %29 : i8
      ascendc.wait_flag s_v, %29 : i8
      %30 = arith.subf %cst, %28 : f32
      ascendc.adds_l2 %18, %26, %30, %c4096_i32 {isSetMask} : !ascendc.local_tensor<4096xf32>, !ascendc.local_tensor<4096xf32>, f32, i32
      ascendc.pipe_barrier pipe_v
      ascendc.exp_l2 %18, %18, %c4096_i32 : !ascendc.local_tensor<4096xf32>, !ascendc.local_tensor<4096xf32>, i32
      ascendc.pipe_barrier pipe_v
      ascendc.reduce_sum_l2 %14, %18, %16, %0 : !ascendc.local_tensor<8xf32>, !ascendc.local_tensor<4096xf32>, !ascendc.local_tensor<4096xf32>, ui32
      ascendc.pipe_barrier pipe_v
      ascendc.ln_l2 %14, %14, %c1_i32 : !ascendc.local_tensor<8xf32>, !ascendc.local_tensor<8xf32>, i32
      ascendc.pipe_barrier pipe_v
      %31 = ascendc.pipe.fetch_event_id %2, v_s : i8
      ascendc.set_flag v_s, %31 : i8
      ascendc.wait_flag v_s, %31 : i8
      %32 = ascendc.local_tensor.get_value %14, %1 : !ascendc.local_tensor<8xf32>, ui32, f32
      %33 = ascendc.pipe.fetch_event_id %2, s_v : i8
      ascendc.set_flag s_v, %33 : i8
      ascendc.wait_flag s_v, %33 : i8
      %34 = arith.addf %32, %28 : f32
      %35 = emitc.cast %arg4 : i32 to ui32
      %36 = ascendc.pipe.fetch_event_id %2, v_s : i8
      ascendc.set_flag v_s, %36 : i8
      ascendc.wait_flag v_s, %36 : i8
      %37 = ascendc.local_tensor.get_value %20, %35 : !ascendc.local_tensor<16xi32>, ui32, i32
      %38 = ascendc.pipe.fetch_event_id %2, s_v : i8
      ascendc.set_flag s_v, %38 : i8
      ascendc.wait_flag s_v, %38 : i8
      %39 = emitc.cast %37 : i32 to ui32
      %40 = ascendc.pipe.fetch_event_id %2, v_s : i8
      ascendc.set_flag v_s, %40 : i8
      ascendc.wait_flag v_s, %40 : i8
      %41 = ascendc.local_tensor.get_value %26, %39 : !ascendc.local_tensor<4096xf32>, ui32, f32
      %42 = ascendc.pipe.fetch_event_id %2, s_v : i8
      ascendc.set_flag s_v, %42 : i8
      ascendc.wait_flag s_v, %42 : i8
      %43 = arith.subf %34, %41 : f32
      %44 = emitc.cast %arg4 : i32 to ui32
      %45 = ascendc.pipe.fetch_event_id %2, v_s : i8
      ascendc.set_flag v_s, %45 : i8
      ascendc.wait_flag v_s, %45 : i8
      ascendc.local_tensor.set_value %11, %44, %43 : !ascendc.local_tensor<16xf32>, ui32, f32
      %46 = ascendc.pipe.fetch_event_id %2, s_v : i8
      ascendc.set_flag s_v, %46 : i8
      ascendc.wait_flag s_v, %46 : i8
      ascendc.que_bind.free_tensor %19, %22 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<4096xf32>
    }
    %21 = ascendc.global_tensor.subindex %5[%7] : !ascendc.global_tensor<*xf32>, i32, !ascendc.global_tensor<*xf32>
    ascendc.data_copy_l2 %21, %11, %c16_i32 : !ascendc.global_tensor<*xf32>, !ascendc.local_tensor<16xf32>, i32
    ascendc.pipe_barrier pipe_v
    ascendc.que_bind.free_tensor %10, %11 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<16xf32>
    ascendc.que_bind.free_tensor %8, %9 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<16xi32>
    ascendc.pipe_barrier pipe_all
    return
  }
}

