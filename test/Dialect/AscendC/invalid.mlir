// RUN: ascend-opt %s --split-input-file --verify-diagnostics

func.func @f(%t: !ascendc.local_tensor<*xf32>, %x: f32, %n: i32) {
  // expected-error@+1 {{operand #1 must be local tensor, but got 'f32'}}
  ascendc.abs_l2 %t, %x, %n : !ascendc.local_tensor<*xf32>, f32, i32
  return
}

// -----

func.func @f(%t: !ascendc.local_tensor<*xf32>, %g: !ascendc.global_tensor<*xf32>, %n: i32) {
  // expected-error@+1 {{operand #1 must be local tensor}}
  ascendc.abs_l2 %t, %g, %n : !ascendc.local_tensor<*xf32>, !ascendc.global_tensor<*xf32>, i32
  return
}

// -----

func.func @f(%t: !ascendc.local_tensor<*xf32>, %x: f32) {
  // expected-error@+1 {{operand #2 must be integer, but got 'f32'}}
  ascendc.abs_l2 %t, %t, %x : !ascendc.local_tensor<*xf32>, !ascendc.local_tensor<*xf32>, f32
  return
}

// -----

func.func @f(%t: !ascendc.local_tensor<*xf32>) {
  // expected-error@+1 {{expected 3 operands, but found 1}}
  ascendc.abs_l2 %t : !ascendc.local_tensor<*xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{attribute 'dtype' failed to satisfy constraint}}
  ascendc.set_atomic_add {dtype = 1} :
  return
}

// -----

func.func @f(%t: !ascendc.local_tensor<*xf32>, %i: i32) {
  // expected-error@+1 {{changes the element type from 'f32' to 'f16'}}
  %0 = ascendc.local_tensor.subindex %t[%i] : !ascendc.local_tensor<*xf32>, i32, !ascendc.local_tensor<*xf16>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{has a dynamic shape but no operands to give it}}
  %0 = ascendc.local_tensor_auto() : <?xf32>
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error@+1 {{has 1 operands but 2 types}}
  %0 = ascendc.construct !ascendc.data_copy_params(%i) [ui16, ui16] : i32
  return
}

// -----

func.func @f(%x: f32, %b: i1) {
  // expected-error@+1 {{has a sign mode but no offset}}
  "ascendc.set_deq_scale"(%x, %b) <{operandSegmentSizes = array<i32: 1, 0, 1>}> : (f32, i1) -> ()
  return
}

// -----

// expected-error@+1 {{tensor elements must be integers or floats}}
func.func private @f(!ascendc.local_tensor<4x!ascendc.pipe>)

// -----

// expected-error@+1 {{tensor extent 4294967296 is out of range}}
func.func private @f(!ascendc.local_tensor<4294967296x4294967296xf32>)

// -----

// expected-error@+1 {{no memory has the number 9}}
func.func private @f(!ascendc.local_mem_allocator<9>)
