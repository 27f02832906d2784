// relu(x @ weight + bias)
#matrix = affine_map<(m, n) -> (m, n)>
#row = affine_map<(m, n) -> (n)>

func.func @dense(%x: tensor<200x384xf16>, %weight: tensor<384x256xf16>, %bias: tensor<256xf32>)
    -> tensor<200x256xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<200x256xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<200x256xf32>) -> tensor<200x256xf32>
  %product = linalg.matmul ins(%x, %weight : tensor<200x384xf16>, tensor<384x256xf16>)
                           outs(%zeros : tensor<200x256xf32>) -> tensor<200x256xf32>
  %y = linalg.generic {indexing_maps = [#matrix, #row, #matrix], iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<200x256xf32>, tensor<256xf32>) outs(%empty : tensor<200x256xf32>) {
  ^bb0(%p: f32, %b: f32, %unused: f32):
    %sum = arith.addf %p, %b : f32
    %relu = arith.maximumf %sum, %zero : f32
    linalg.yield %relu : f32
  } -> tensor<200x256xf32>
  return %y : tensor<200x256xf32>
}
