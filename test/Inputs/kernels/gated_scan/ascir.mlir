module {
  emitc.include "kernel_operator.h"
  func.func @gated_scan(%arg0: memref<?xf32, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg1: memref<?xf32, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg2: memref<?xf32, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}, %arg3: memref<?xui64, 22> {emitasc.kernel_arg = #emitasc<kernel_arg ffts_addr>}) attributes {ascendc.aicore, ascendc.global} {
    ascendc.set_ffts_base_addr %arg3 : memref<?xui64, 22>
    %c4096_i64 = arith.constant 4096 : i64
    %c1_i32 = arith.constant 1 : i32
    %c64_i32 = arith.constant 64 : i32
    %c0_i32 = arith.constant 0 : i32
    %c1024_i32 = arith.constant 1024 : i32
    %cst = arith.constant 0.000000e+00 : f32
    %0 = ascendc.pipe
    %1 = ascendc.global_tensor : !ascendc.global_tensor<*xf32>
    ascendc.global_tensor.set_global_buffer %1, %arg0 : !ascendc.global_tensor<*xf32>, memref<?xf32, 22>
    %2 = ascendc.global_tensor : !ascendc.global_tensor<*xf32>
    ascendc.global_tensor.set_global_buffer %2, %arg1 : !ascendc.global_tensor<*xf32>, memref<?xf32, 22>
    %3 = ascendc.global_tensor : !ascendc.global_tensor<*xf32>
    ascendc.global_tensor.set_global_buffer %3, %arg2 : !ascendc.global_tensor<*xf32>, memref<?xf32, 22>
    %4 = ascendc.queue : <vecout, 1>
    ascendc.pipe.init_queue %0, %4, %c1_i32, %c4096_i64 : !ascendc.queue<vecout, 1>, i32, i64
    %5 = ascendc.que_bind.alloc_tensor %4 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<1024xf32>
    ascendc.duplicate_l2 %5, %cst, %c1024_i32 : !ascendc.local_tensor<1024xf32>, f32, i32
    ascendc.que_bind.enque_tensor %4, %5 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<1024xf32>
    %6 = ascendc.get_block_idx : i32
    %7 = arith.muli %6, %c64_i32 : i32
    %8 = ascendc.queue : <vecin, 1>
    ascendc.pipe.init_queue %0, %8, %c1_i32, %c4096_i64 : !ascendc.queue<vecin, 1>, i32, i64
    %9 = ascendc.queue : <vecin, 1>
    ascendc.pipe.init_queue %0, %9, %c1_i32, %c4096_i64 : !ascendc.queue<vecin, 1>, i32, i64
    %10 = ascendc.que_bind.deque_tensor %4 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<1024xf32>
    scf.for %arg4 = %c0_i32 to %c64_i32 step %c1_i32  : i32 {
      %11 = arith.addi %7, %arg4 : i32
      %12 = arith.muli %11, %c1024_i32 : i32
      %13 = ascendc.que_bind.alloc_tensor %9 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<1024xf32>
      %14 = ascendc.que_bind.alloc_tensor %8 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<1024xf32>
      %15 = ascendc.global_tensor.subindex %1[%12] : !ascendc.global_tensor<*xf32>, i32, !ascendc.global_tensor<*xf32>
      ascendc.data_copy_l2 %13, %15, %c1024_i32 : !ascendc.local_tensor<1024xf32>, !ascendc.global_tensor<*xf32>, i32
      ascendc.que_bind.enque_tensor %9, %13 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<1024xf32>
      %16 = ascendc.global_tensor.subindex %2[%12] : !ascendc.global_tensor<*xf32>, i32, !ascendc.global_tensor<*xf32>
      ascendc.data_copy_l2 %14, %16, %c1024_i32 : !ascendc.local_tensor<1024xf32>, !ascendc.global_tensor<*xf32>, i32
      ascendc.que_bind.enque_tensor %8, %14 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<1024xf32>
      %17 = ascendc.que_bind.deque_tensor %9 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<1024xf32>
      ascendc.mul_l2 %10, %10, %17, %c1024_i32 : !ascendc.local_tensor<1024xf32>, !ascendc.local_tensor<1024xf32>, !ascendc.local_tensor<1024xf32>, i32
      ascendc.que_bind.enque_tensor %4, %10 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<1024xf32>
      %18 = ascendc.que_bind.deque_tensor %8 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<1024xf32>
      %19 = ascendc.que_bind.deque_tensor %4 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<1024xf32>
      ascendc.add_l2 %19, %19, %18, %c1024_i32 : !ascendc.local_tensor<1024xf32>, !ascendc.local_tensor<1024xf32>, !ascendc.local_tensor<1024xf32>, i32
      ascendc.que_bind.enque_tensor %4, %19 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<1024xf32>
      %20 = ascendc.global_tensor.subindex %3[%12] : !ascendc.global_tensor<*xf32>, i32, !ascendc.global_tensor<*xf32>
      %21 = ascendc.que_bind.deque_tensor %4 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<1024xf32>
      ascendc.data_copy_l2 %20, %21, %c1024_i32 : !ascendc.global_tensor<*xf32>, !ascendc.local_tensor<1024xf32>, i32
      ascendc.pipe_barrier pipe_v
      ascendc.que_bind.free_tensor %8, %14 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<1024xf32>
      ascendc.que_bind.free_tensor %9, %13 : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<1024xf32>
    }
    ascendc.que_bind.free_tensor %4, %5 : !ascendc.queue<vecout, 1>, !ascendc.local_tensor<1024xf32>
    ascendc.pipe_barrier pipe_all
    return
  }
}

