!gm = !ascendc.global_tensor<*xf32>
!tile = !ascendc.local_tensor<64xf32>
func.func @vadd(%xp: memref<?xf32, 22> loc("x"), %yp: memref<?xf32, 22> loc("y"),
                %zp: memref<?xf32, 22> loc("z")) attributes {ascendc.aicore, ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  %c512 = arith.constant 512 : i32
  %x = ascendc.global_tensor : !gm
  %y = ascendc.global_tensor : !gm
  %z = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %xp : !gm, memref<?xf32, 22>
  ascendc.global_tensor.set_global_buffer %y, %yp : !gm, memref<?xf32, 22>
  ascendc.global_tensor.set_global_buffer %z, %zp : !gm, memref<?xf32, 22>
  %a = ascendc.local_tensor_auto() : <64xf32>
  %b = ascendc.local_tensor_auto() : <64xf32>
  %c = ascendc.local_tensor_auto() : <64xf32>
  scf.for %i = %c0 to %c512 step %c64 : i32 {
    %xi = ascendc.global_tensor.subindex %x[%i] : !gm, i32, !gm
    ascendc.data_copy_l2 %a, %xi, %c64 : !tile, !gm, i32
    %yi = ascendc.global_tensor.subindex %y[%i] : !gm, i32, !gm
    ascendc.data_copy_l2 %b, %yi, %c64 : !tile, !gm, i32
    ascendc.add_l2 %c, %a, %b, %c64 : !tile, !tile, !tile, i32
    %zi = ascendc.global_tensor.subindex %z[%i] : !gm, i32, !gm
    ascendc.data_copy_l2 %zi, %c, %c64 : !gm, !tile, i32
  }
  return
}
