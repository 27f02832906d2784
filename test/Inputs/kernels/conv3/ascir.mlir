module {
  emitc.include "kernel_operator.h"
  func.func @conv3(%arg0: memref<?xf32, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg1: memref<?xf32, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg2: memref<?xui64, 22> {emitasc.kernel_arg = #emitasc<kernel_arg ffts_addr>}) attributes {ascendc.aicore, ascendc.global} {
    ascendc.set_ffts_base_addr %arg2 : memref<?xui64, 22>
    %c8256_i64 = arith.constant 8256 : i64
    %c8192_i64 = arith.constant 8192 : i64
    %c8_i32 = arith.constant 8 : i32
    %cst = arith.constant 5.000000e-01 : f32
    %c16_i32 = arith.constant 16 : i32
    %c2064_i32 = arith.constant 2064 : i32
    %c2048_i32 = arith.constant 2048 : i32
    %c1_i32 = arith.constant 1 : i32
    %c24_i32 = arith.constant 24 : i32
    %c0_i32 = arith.constant 0 : i32
    %0 = ascendc.pipe
    %1 = ascendc.global_tensor : !ascendc.global_tensor<*xf32>
    ascendc.global_tensor.set_global_buffer %1, %arg0 : !ascendc.global_tensor<*xf32>, memref<?xf32, 22>
    %2 = ascendc.global_tensor : !ascendc.global_tensor<*xf32>
    ascendc.global_tensor.set_global_buffer %2, %arg1 : !ascendc.global_tensor<*xf32>, memref<?xf32, 22>
    %3 = ascendc.tbuf : <veccalc>
    ascendc.pipe.init_buffer %0, %3, %c8192_i64 : !ascendc.tbuf<veccalc>, i64
    %4 = ascendc.tbuf.get_tensor %3 : !ascendc.tbuf<veccalc>, !ascendc.local_tensor<2048xf32>
    %5 = ascendc.get_block_idx : i32
    %6 = arith.muli %5, %c24_i32 : i32
    %7 = ascendc.queue : <vecout, 1>
    ascendc.pipe.init_queue %0, %7, %c1_i32, %c8192_i64 : !ascendc.queue<vecout, 1>, i32, i64
    %8 = ascendc.queue : <vecin, 1>
    ascendc.pipe.init_queue %0, %8, %c1_i32, %c8256_i64 : !ascendc.queue<vecin, 1>, i32, i64
    scf.for %arg3 = %c0_i32 to %c24_i32 step %c1_i32  : i32 {
      %9 = arith.addi %6, %arg3 : i32
      %10 = arith.muli %9, %c2048_i32 : i32
      %11 = ascendc.que_bind.alloc_tensor %8 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<2064xf32>
      %12 = ascendc.que_bind.alloc_tensor %7 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<2048xf32>
      %13 = ascendc.global_tensor.subindex %1[%10] : !ascendc.global_tensor<*xf32>, i32, !ascendc.global_tensor<*xf32>
      ascendc.data_copy_l2 %11, %13, %c2064_i32 : !ascendc.local_tensor<2064xf32>, !ascendc.global_tensor<*xf32>, i32
      ascendc.que_bind.enque_tensor %8, %11 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<2064xf32>
      %14 = ascendc.que_bind.deque_tensor %8 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<2064xf32>
      %15 = ascendc.local_tensor.subindex %14[%c16_i32] : !ascendc.local_tensor<2064xf32>, i32, !ascendc.local_tensor<2064xf32>
      ascendc.add_l2 %4, %14, %15, %c2048_i32 : !ascendc.local_tensor<2048xf32>, !ascendc.local_tensor<2064xf32>, !ascendc.local_tensor<2064xf32>, i32
      ascendc.pipe_barrier pipe_v
      ascendc.muls_l2 %4, %4, %cst, %c2048_i32 {isSetMask} : !ascendc.local_tensor<2048xf32>, !ascendc.local_tensor<2048xf32>, f32, i32
      ascendc.pipe_barrier pipe_v
      %16 = ascendc.local_tensor.subindex %14[%c8_i32] : !ascendc.local_tensor<2064xf32>, i32, !ascendc.local_tensor<2064xf32>
      ascendc.add_l2 %4, %4, %16, %c2048_i32 : !ascendc.local_tensor<2048xf32>, !ascendc.local_tensor<2048xf32>, !ascendc.local_tensor<2064xf32>, i32
      ascendc.pipe_barrier pipe_v
      ascendc.muls_l2 %12, %4, %cst, %c2048_i32 {isSetMask} : !ascendc.local_tensor<2048xf32>, !ascendc.local_tensor<2048xf32>, f32, i32
      ascendc.que_bind.enque_tensor %7, %12 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<2048xf32>
      %17 = ascendc.global_tensor.subindex %2[%10] : !ascendc.global_tensor<*xf32>, i32, !ascendc.global_tensor<*xf32>
      %18 = ascendc.que_bind.deque_tensor %7 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<2048xf32>
      ascendc.data_copy_l2 %17, %18, %c2048_i32 : !ascendc.global_tensor<*xf32>, !ascendc.local_tensor<2048xf32>, i32
      ascendc.pipe_barrier pipe_v
      ascendc.que_bind.free_tensor %7, %12 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<2048xf32>
      ascendc.que_bind.free_tensor %8, %11 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<2064xf32>
    }
    ascendc.pipe_barrier pipe_all
    return
  }
}

