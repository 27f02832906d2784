// RUN: ascend-opt %s --canonicalize | FileCheck %s

!half = !ascendc.local_tensor<*xf16>
!word = !ascendc.local_tensor<*xi16>

// CHECK-LABEL: @cast
// CHECK-NEXT: %[[OTHER:.*]] = ascendc.reinterpret_cast %arg0
// CHECK-NEXT: return %arg0, %[[OTHER]]
func.func @cast(%t: !half) -> (!half, !word) {
  %same = ascendc.reinterpret_cast %t : !half to !half
  %other = ascendc.reinterpret_cast %t : !half to !word
  return %same, %other : !half, !word
}

// CHECK-LABEL: @offset
// CHECK-NEXT: %[[MOVED:.*]] = emitasc.ptr_offset %arg0[1]
// CHECK-NEXT: %[[RETYPED:.*]] = emitasc.ptr_offset %arg0[0]
// CHECK-NEXT: return %arg0, %arg0, %[[MOVED]], %[[RETYPED]]
func.func @offset(%p: memref<?xi8>) -> (memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<4xi8>) {
  %zero = arith.constant 0 : index
  %0 = emitasc.ptr_offset %p[0] : memref<?xi8>, memref<?xi8>
  %1 = emitasc.ptr_offset %p[%zero] : memref<?xi8>, memref<?xi8>
  %2 = emitasc.ptr_offset %p[1] : memref<?xi8>, memref<?xi8>
  %3 = emitasc.ptr_offset %p[0] : memref<?xi8>, memref<4xi8>
  return %0, %1, %2, %3 : memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<4xi8>
}
