// RUN: ascend-opt %s --ascend-from-linalg=cores=4 | FileCheck %s
// RUN: ascend-opt %s --ascend-from-linalg=cores=4 --ascend-auto-schedule -o /dev/null

// Arguments, then results, then the dynamic dimensions. A scalar stays where it is.
// CHECK-LABEL: func.func @scale(
// CHECK-SAME:    %{{[^:]*}}: memref<?xf16, 22>, %[[FACTOR:arg1]]: f16, %{{[^:]*}}: memref<?xi32, 22>,
// CHECK-SAME:    %{{[^:]*}}: memref<?xf16, 22>, %{{[^:]*}}: memref<?xi32, 22>,
// CHECK-SAME:    %{{[^:]*}}: i32, %{{[^:]*}}: i32, %{{[^:]*}}: i32)
// CHECK-SAME:    ascend.stage = "sequential", ascendc.aicore, ascendc.global
// CHECK:         ascendc.muls_l2 %{{.*}}, %{{.*}}, %[[FACTOR]]
func.func @scale(%x: tensor<?x?x64xf16>, %factor: f16, %y: tensor<?xi32>)
    -> (tensor<?x?x64xf16>, tensor<?xi32>) {
  %scaled = linalg.map outs(%x : tensor<?x?x64xf16>) (%element: f16) {
    %product = arith.mulf %element, %factor : f16
    linalg.yield %product : f16
  }
  return %scaled, %y : tensor<?x?x64xf16>, tensor<?xi32>
}

// The weight is loaded before the loop, and a ReLU is one instruction.
// CHECK-LABEL: func.func @weigh(
// CHECK:         ascendc.data_copy_l2 %[[WEIGHT:[0-9]+]],
// CHECK:         scf.for
// CHECK:           ascendc.data_copy_l2 %[[X:[0-9]+]],
// CHECK:           ascendc.mul_l2 %[[Y:[0-9]+]], %[[X]], %[[WEIGHT]]
// CHECK-NOT:       ascend.buffer
// CHECK:           ascendc.maxs_l2 %[[Y]], %[[Y]]
// CHECK:           ascendc.data_copy_l2 %{{.*}}, %[[Y]]
func.func @weigh(%x: tensor<256x1024xf32>, %weight: tensor<1024xf32>) -> tensor<256x1024xf32> {
  %zero = arith.constant 0.0 : f32
  %weights = linalg.broadcast ins(%weight : tensor<1024xf32>) outs(%x : tensor<256x1024xf32>)
    dimensions = [0]
  %y = linalg.map ins(%weights : tensor<256x1024xf32>) outs(%x : tensor<256x1024xf32>)
      (%w: f32, %element: f32) {
    %product = arith.mulf %element, %w : f32
    %positive = arith.cmpf ugt, %product, %zero : f32
    %relu = arith.select %positive, %product, %zero : f32
    linalg.yield %relu : f32
  }
  return %y : tensor<256x1024xf32>
}

// CHECK-LABEL: func.func @other(%arg0: i32) -> i32
func.func @other(%number: i32) -> i32 {
  return %number : i32
}
