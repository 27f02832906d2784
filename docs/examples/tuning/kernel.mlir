// y = exp(x * factor), a tile at a time.
!tile = !ascendc.local_tensor<1024xf32>
!global = !ascendc.global_tensor<*xf32>

func.func @scaled_exp(%x: memref<?xf32, 22>, %y: memref<?xf32, 22>, %factor: f32, %tiles: i32)
    attributes {ascendc.aicore, ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %size = arith.constant 1024 : i32
  %x_gm = ascendc.global_tensor : !global
  ascendc.global_tensor.set_global_buffer %x_gm, %x : !global, memref<?xf32, 22>
  %y_gm = ascendc.global_tensor : !global
  ascendc.global_tensor.set_global_buffer %y_gm, %y : !global, memref<?xf32, 22>
  %core = ascendc.get_block_idx : i32
  %first = arith.muli %core, %tiles : i32
  scf.for %i = %c0 to %tiles step %c1 : i32 {
    %index = arith.addi %first, %i : i32
    %offset = arith.muli %index, %size : i32
    %in = ascendc.local_tensor_auto() : <1024xf32>
    %out = ascendc.local_tensor_auto() : <1024xf32>
    %from = ascendc.global_tensor.subindex %x_gm[%offset] : !global, i32, !global
    ascendc.data_copy_l2 %in, %from, %size : !tile, !global, i32
    ascendc.muls_l2 %out, %in, %factor, %size {isSetMask} : !tile, !tile, f32, i32
    ascendc.exp_l2 %out, %out, %size : !tile, !tile, i32
    %to = ascendc.global_tensor.subindex %y_gm[%offset] : !global, i32, !global
    ascendc.data_copy_l2 %to, %out, %size : !global, !tile, i32
  }
  return
}
