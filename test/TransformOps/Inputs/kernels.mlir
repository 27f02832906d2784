// Two kernels to try scripts on. Each op that tests look for has a name as its location.

!ptr = memref<?xf32, 22>
!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<64xf32>
!half = !ascendc.local_tensor<*xf16>

func.func @exponential(%out: !ub, %in: !ub) attributes {ascendc.aicore} {
  %c64 = arith.constant 64 : i32
  ascendc.exp_l2 %out, %in, %c64 : !ub, !ub, i32
  return
}

func.func @vector(%xp: !ptr, %yp: !ptr, %rows: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %xp : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %yp : !gm, !ptr
  %bias = ascendc.local_tensor_auto() : !ub loc("bias")
  ascendc.data_copy_l2 %bias, %x, %c64 : !ub, !gm, i32 loc("load bias")
  scf.for %row = %c0 to %rows step %c1 : i32 {
    %offset = arith.muli %row, %c64 : i32
    %from = ascendc.global_tensor.subindex %x[%offset] : !gm, i32, !gm
    %to = ascendc.global_tensor.subindex %y[%offset] : !gm, i32, !gm
    %in = ascendc.local_tensor_auto() : !ub loc("in")
    %out = ascendc.local_tensor_auto() : !ub loc("out")
    ascendc.data_copy_l2 %in, %from, %c64 : !ub, !gm, i32 loc("load row")
    func.call @exponential(%out, %in) : (!ub, !ub) -> () loc("exp")
    scf.for %step = %c0 to %c4 step %c1 : i32 {
      ascendc.add_l2 %out, %out, %bias, %c64 : !ub, !ub, !ub, i32 loc("add")
    } loc("steps")
    ascendc.data_copy_l2 %to, %out, %c64 : !gm, !ub, i32 loc("store")
  } loc("rows")
  return
} loc("vector")

func.func @cube(%ap: memref<?xf16, 22>) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c256 = arith.constant 256 : i32
  %false = arith.constant false
  %u0 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %u256 = "emitc.constant"() <{value = 256 : ui32}> : () -> ui32
  %a = ascendc.global_tensor : !ascendc.global_tensor<*xf16>
  ascendc.global_tensor.set_global_buffer %a, %ap : !ascendc.global_tensor<*xf16>, memref<?xf16, 22>
  %a1 = ascendc.local_tensor_v2 a1, %u0, %u256 : !half loc("a1")
  %a2 = ascendc.local_tensor_v2 a2, %u0, %u256 : !half loc("a2")
  ascendc.data_copy_l2 %a1, %a, %c256 : !half, !ascendc.global_tensor<*xf16>, i32 loc("load a1")
  %one = ascendc.construct !ascendc.load_data_2d_params(%c0, %c1, %c1, %c0, %c0, %false, %c0)
      [ui16, ui8, ui16, ui16, ui16, i1, ui8] : i32, i32, i32, i32, i32, i1, i32
  ascendc.load_data_l0 %a2, %a1, %one : !half, !half, !ascendc.load_data_2d_params loc("load a2")
  return
} loc("cube")
