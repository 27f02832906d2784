// RUN: ascend-opt %s --ascend-from-linalg --split-input-file --verify-diagnostics

func.func @exp_of_matmul(%a: tensor<64x64xf16>) -> tensor<64x64xf32> {
  %zeros = arith.constant dense<0.0> : tensor<64x64xf32>
  %product = linalg.matmul ins(%a, %a : tensor<64x64xf16>, tensor<64x64xf16>)
                           outs(%zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  // expected-error @below {{needs a temporary in global memory, because it runs on a vector core}}
  %y = linalg.exp ins(%product : tensor<64x64xf32>) outs(%zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  return %y : tensor<64x64xf32>
}

// -----

func.func @two_layers(%x: tensor<64x64xf32>, %a: tensor<64x64xf32>, %b: tensor<64x64xf32>) -> tensor<64x64xf32> {
  %zeros = arith.constant dense<0.0> : tensor<64x64xf32>
  // expected-error @below {{needs a temporary in global memory, because a cube core reads its matrices from there}}
  %hidden = linalg.matmul ins(%x, %a : tensor<64x64xf32>, tensor<64x64xf32>) outs(%zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  %y = linalg.matmul ins(%hidden, %b : tensor<64x64xf32>, tensor<64x64xf32>) outs(%zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  return %y : tensor<64x64xf32>
}

// -----

func.func @accumulate(%a: tensor<64x64xf16>, %c: tensor<64x64xf32>) -> tensor<64x64xf32> {
  // expected-error @below {{start from zero or from a bias for each column}}
  %y = linalg.matmul ins(%a, %a : tensor<64x64xf16>, tensor<64x64xf16>) outs(%c : tensor<64x64xf32>) -> tensor<64x64xf32>
  return %y : tensor<64x64xf32>
}

// -----

func.func @symmetric(%x: tensor<64x64xf32>) -> tensor<64x64xf32> {
  // expected-error @below {{both along its rows and along its columns}}
  %e = linalg.exp ins(%x : tensor<64x64xf32>) outs(%x : tensor<64x64xf32>) -> tensor<64x64xf32>
  %t = linalg.transpose ins(%e : tensor<64x64xf32>) outs(%x : tensor<64x64xf32>) permutation = [1, 0]
  %y = linalg.add ins(%e, %t : tensor<64x64xf32>, tensor<64x64xf32>) outs(%x : tensor<64x64xf32>) -> tensor<64x64xf32>
  return %y : tensor<64x64xf32>
}

// -----

func.func @transpose(%x: tensor<64x96xf32>) -> tensor<96x64xf32> {
  %empty = tensor.empty() : tensor<96x64xf32>
  // expected-error @below {{the vector unit cannot transpose the last dimension}}
  %y = linalg.transpose ins(%x : tensor<64x96xf32>) outs(%empty : tensor<96x64xf32>) permutation = [1, 0]
  return %y : tensor<96x64xf32>
}

// -----

func.func @product(%x: tensor<64xf32>, %one: tensor<f32>) -> tensor<f32> {
  // expected-error @below {{a reduction must be a sum, a maximum or a minimum}}
  %y = linalg.reduce { arith.mulf } ins(%x : tensor<64xf32>) outs(%one : tensor<f32>) dimensions = [0]
  return %y : tensor<f32>
}

// -----

func.func @divide(%x: tensor<64xi32>, %y: tensor<64xi32>) -> tensor<64xi32> {
  // expected-error @below {{the vector unit cannot do 'arith.divsi' on i32, i32}}
  %z = linalg.div ins(%x, %y : tensor<64xi32>, tensor<64xi32>) outs(%x : tensor<64xi32>) -> tensor<64xi32>
  return %z : tensor<64xi32>
}

// -----

func.func @iota(%x: tensor<64xi32>) -> tensor<64xi32> {
  %y = linalg.map outs(%x : tensor<64xi32>) (%unused: i32) {
    // expected-error @below {{the vector unit cannot do 'linalg.index'}}
    %index = linalg.index 0 : index
    %number = arith.index_cast %index : index to i32
    linalg.yield %number : i32
  }
  return %y : tensor<64xi32>
}

// -----

func.func @convolve(%x: tensor<66xf32>, %taps: tensor<3xf32>, %y: tensor<64xf32>) -> tensor<64xf32> {
  // expected-error @below {{each dimension of an operand must be indexed by a loop of its own}}
  %z = linalg.conv_1d ins(%x, %taps : tensor<66xf32>, tensor<3xf32>) outs(%y : tensor<64xf32>) -> tensor<64xf32>
  return %z : tensor<64xf32>
}

// -----

func.func @every_other(%x: tensor<128xf32>) -> tensor<64xf32> {
  // expected-error @below {{not consecutive in global memory}}
  %y = tensor.extract_slice %x[0] [64] [2] : tensor<128xf32> to tensor<64xf32>
  return %y : tensor<64xf32>
}

// -----

func.func @table() -> tensor<2xf32> {
  // expected-error @below {{a kernel holds no table of constants}}
  %table = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  return %table : tensor<2xf32>
}

// -----

func.func @concatenate(%x: tensor<8xf32>) -> tensor<16xf32> {
  // expected-error @below {{'tensor.concat' is not supported}}
  %y = tensor.concat dim(0) %x, %x : (tensor<8xf32>, tensor<8xf32>) -> tensor<16xf32>
  return %y : tensor<16xf32>
}

// -----

// expected-error @below {{a kernel takes and gives f16, bf16, f32 and i32, not tensor<8xf64>}}
func.func @double(%x: tensor<8xf64>) -> tensor<8xf64> {
  return %x : tensor<8xf64>
}

// -----

// expected-error @below {{a tensor has from 1 to 2^31 - 1 elements}}
func.func @huge(%x: tensor<65536x65536xf32>) -> tensor<65536x65536xf32> {
  return %x : tensor<65536x65536xf32>
}

// -----

// expected-error @below {{found no function on tensors}}
module {}
