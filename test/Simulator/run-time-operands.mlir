// Operands that are known only when the kernel runs.
// RUN: ascend-opt %s --transform-interpreter --verify-diagnostics -o /dev/null

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel

// The arrays must be as long as the farthest row that the data names.
func.func @rows_by_index(%rows: memref<?xi32, 22>, %px: !ptr, %py: !ptr) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c16 = arith.constant 16 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  scf.for %i = %c0 to %c16 step %c1 : i32 {
    %position = arith.index_cast %i : i32 to index
    %back = memref.load %rows[%position] : memref<?xi32, 22>
    %row = arith.subi %c16, %back : i32
    %start = arith.muli %row, %c64 : i32
    %from = ascendc.global_tensor.subindex %x[%start] : !gm, i32, !gm
    %to = ascendc.global_tensor.subindex %y[%start] : !gm, i32, !gm
    %tile = ascendc.local_tensor_auto() : <64xf32>
    ascendc.data_copy_l2 %tile, %from, %c64 : !ascendc.local_tensor<64xf32>, !gm, i32
    ascendc.data_copy_l2 %to, %tile, %c64 : !gm, !ascendc.local_tensor<64xf32>, i32
  }
  return
}

// With the index of a single repeat, the vector unit stores the result; else the scalar unit does.
func.func private @maximum(%to: !ub, %from: !ub, %work: !ub, %count: i32, %with_index: i1) {
  ascendc.reduce_max_l2 %to, %from, %work, %count, %with_index : !ub, !ub, !ub, i32, i1
  return
}
func.func @index_on_request(%px: !ptr, %py: !ptr) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c6 = arith.constant 6 : i32
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u256 = "emitc.constant"() <{value = 256 : ui32}> : () -> ui32
  %u1024 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %u2048 = "emitc.constant"() <{value = 2048 : ui32}> : () -> ui32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %tile = ascendc.local_tensor_v2 vecin, %u0, %u256 : !ub
  %work = ascendc.local_tensor_v2 veccalc, %u1024, %u256 : !ub
  %result = ascendc.local_tensor_v2 vecout, %u2048, %u256 : !ub
  ascendc.data_copy_l2 %tile, %x, %c256 : !ub, !gm, i32
  scf.for %i = %c0 to %c6 step %c1 : i32 {
    %odd = arith.remsi %i, %c2 : i32
    %with_index = arith.cmpi eq, %odd, %c1 : i32
    %more = arith.divsi %i, %c2 : i32
    %repeats = arith.addi %more, %c1 : i32
    %count = arith.muli %repeats, %c64 : i32
    ascendc.pipe_barrier pipe_all
    func.call @maximum(%result, %tile, %work, %count, %with_index) : (!ub, !ub, !ub, i32, i1) -> ()
  }
  ascendc.pipe_barrier pipe_all
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %kernels = transform.ascend.get_kernels %root : (!transform.any_op) -> !kernel
    transform.foreach %kernels : !kernel {
    ^bb0(%kernel: !kernel):
      %before = transform.ascend.snapshot %kernel : (!kernel) -> !transform.any_param
      transform.ascend.assert_equivalent %kernel, %before {strict} : !kernel, !transform.any_param
    }
    transform.yield
  }
}
