// RUN: ascend-opt %s --split-input-file --verify-diagnostics

// expected-error@+1 {{one type and one name for each field}}
func.func private @f(!emitasc.py_struct<"S", [i32], ["a", "b"]>)

// -----

// expected-error@+1 {{one type and one name for each field}}
func.func private @f(!emitasc.py_struct<"S", [1], ["a"]>)

// -----

// expected-error@+1 {{failed to satisfy constraint}}
emitasc.declare_py_struct i32

// -----

func.func @f(%p: memref<?xi8>) {
  // expected-error@+1 {{needs either a static or a dynamic offset}}
  %0 = "emitasc.ptr_offset"(%p) : (memref<?xi8>) -> memref<?xi8>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs either a static or a dynamic initial value}}
  %0 = "emitasc.variable"() : () -> memref<1xi8>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs a static shape}}
  %0 = emitasc.variable 1 : i8, memref<?xi8>
  return
}
