// RUN: ascend-opt %s --split-input-file --verify-diagnostics --ascend-emit -o /dev/null | count 0

func.func @f() {
  // expected-error@+1 {{has no address yet; run ascend-auto-schedule}}
  %0 = ascendc.local_tensor_auto() : <8xf32>
  return
}

// -----

// expected-error@+1 {{'f' is not finished; it still needs insert_sync and finalize}}
func.func @f() attributes {ascendc.global, ascend.stage = "planned"} {
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{'math.tanh' op has no translation to Ascend C}}
  %0 = math.tanh %x : f32
  return
}

// -----

// expected-error@+1 {{uses the type 'i24', which Ascend C does not have}}
func.func private @f(i24)

// -----

// expected-error@+1 {{uses the type 'vector<4xf32>'}}
func.func private @f(vector<4xf32>)

// -----

// expected-error@+1 {{uses the type 'memref<4xi8, strided<[2]>>'}}
func.func private @f(memref<4xi8, strided<[2]>>)

// -----

// expected-error@+1 {{uses the unknown memory space 278}}
func.func private @f(memref<4xi8, 278>)

// -----

// expected-error@+1 {{returns several values; inline it first}}
func.func private @f() -> (i32, i32)

// -----

// expected-error@+1 {{has several blocks}}
func.func @f() {
  cf.br ^next
^next:
  return
}

// -----

// expected-error@+1 {{which is not a C++ identifier}}
func.func private @"f(){} void g"()

// -----

// expected-error@+1 {{which is not a C++ identifier}}
func.func private @new()

// -----

// expected-error@+1 {{which is not a C++ identifier}}
emitasc.declare_py_struct !emitasc.py_struct<"S", [i32], ["a; int b"]>

// -----

// expected-error@+1 {{uses the name "half", which C++ or Ascend C has taken; rename it}}
func.func @half() attributes {ascendc.global} {
  return
}

// -----

// expected-error@+1 {{uses the name "main", which C++ or Ascend C has taken}}
func.func private @main()

// -----

// expected-error@+1 {{uses the name "TCubeTiling", which C++ or Ascend C has taken}}
emitasc.declare_py_struct !emitasc.py_struct<"TCubeTiling", [i32], ["a"]>

// -----

emitasc.declare_py_struct !emitasc.py_struct<"S", [i32], ["a"]>
// expected-error@+1 {{uses the name "S", which another function or struct of the file has}}
func.func private @S()

// -----

// expected-error@+1 {{uses the name "half", which another field or its type has}}
emitasc.declare_py_struct !emitasc.py_struct<"S", [i32, f16], ["half", "scale"]>

// -----

// expected-error@+1 {{uses the name "a", which another field or its type has}}
emitasc.declare_py_struct !emitasc.py_struct<"S", [i32, i32], ["a", "a"]>

// -----

func.func private @v1(i32)
func.func @f(%n: i32) {
  // expected-error@+1 {{uses the name "v1", which a variable here hides}}
  func.call @v1(%n) : (i32) -> ()
  return
}

// -----

// expected-error@+1 {{which #include cannot spell}}
emitc.include "a.h\0Aint x;"

// -----

func.func @f(%t: !ascendc.cube_tiling) {
  // expected-error@+1 {{which is not a C++ identifier}}
  %0 = emitasc.member %t "M; trap()" : !ascendc.cube_tiling, i32
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{which is not the name of a C++ function}}
  emitasc.call_opaque "f(); g"() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{an index has 32 bits here}}
  %0 = arith.constant 4294967296 : index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{is not a plain array of fixed size}}
  %0 = memref.alloca(%n) : memref<?xi8>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{has a rounding mode}}
  %0 = arith.truncf %x downward : f32 to f16
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{has a Matmul configuration with 1 of its 50 fields}}
  %0 = ascendc.construct !ascendc.matmul<gm, 0 : i32, f16, false, 0 : i32, gm, 0 : i32, f16, false, 0 : i32,
    gm, 0 : i32, f32, false, 0 : i32, gm, 0 : i32, f32, <do_norm = true>>()
  return
}

// -----

func.func @f(%t: !ascendc.local_tensor<*xf32>, %n: i8, %p: !ascendc.unary_repeat_params) {
  // expected-error@+1 {{has an empty 'mask'}}
  ascendc.abs_l1 %t, %t, %n, %p : !ascendc.local_tensor<*xf32>, !ascendc.local_tensor<*xf32>, i8, !ascendc.unary_repeat_params
  return
}

// -----

func.func @f(%a: ui64, %p: !ascendc.trans_data_to_5hd_params) {
  // expected-error@+1 {{its element type is unknown}}
  ascendc.trans_data_to_5hd_uint_list %a, %a, %p {operandSegmentSizes = array<i32: 1, 1, 1>} : ui64, ui64, !ascendc.trans_data_to_5hd_params
  return
}

// -----

func.func @f(%g: !ascendc.global_tensor<*xf32>, %t: !ascendc.local_tensor<*xf32>, %p: !ascendc.fixpipe_params_v220, %c: !ascendc.fixpipe_config) {
  // expected-error@+1 {{constructed from a constant layout}}
  ascendc.fixpipe %g, %t, %p, %c : !ascendc.global_tensor<*xf32>, !ascendc.local_tensor<*xf32>, !ascendc.fixpipe_params_v220, !ascendc.fixpipe_config
  return
}

// -----

func.func @f(%p: !ascendc.aipp_padding_params) {
  // expected-error@+1 {{needs its paddingParams constructed from 5 values}}
  %0 = ascendc.construct !ascendc.aipp_params(%p) : !ascendc.aipp_padding_params
  return
}

// -----

module {
  func.func private @f()
}
module {
  // expected-error@+1 {{two modules define 'f'}}
  func.func private @f()
}
