// RUN: ascend-opt %s | ascend-opt | FileCheck %s
// RUN: ascend-opt %s --emit-bytecode | ascend-opt | FileCheck %s
// RUN: ascend-opt %s --ascend-emit -o /dev/null | FileCheck %s --check-prefix=CPP

!tiling = !emitasc.py_struct<"Tiling", [i32, f32], ["rows", "scale"]>

// CHECK: emitasc.declare_py_struct !emitasc.py_struct<"Tiling", [i32, f32], ["rows", "scale"]>
// CPP:      struct Tiling {
// CPP-NEXT:   int32_t rows;
// CPP-NEXT:   float scale;
// CPP-NEXT: };
emitasc.declare_py_struct !tiling

// CHECK: @structs({{.*}} {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}
func.func @structs(%p: memref<?x!tiling, 22> {emitasc.kernel_arg = #emitasc<kernel_arg explicit>}) {
  // CHECK: %[[COPY:.*]] = emitasc.copy_struct %arg0
  // CPP: auto byte = reinterpret_cast<__gm__ uint8_t*>(v1)[i];
  %copy = emitasc.copy_struct %p : memref<?x!tiling, 22>, !tiling
  // CHECK: %[[ROWS:.*]] = emitasc.member %arg0 "rows"
  // CPP: int32_t v3 = v1->rows;
  %rows = emitasc.member %p "rows" : memref<?x!tiling, 22>, i32
  // CHECK: emitasc.set_member %[[COPY]] "rows", %[[ROWS]]
  // CPP: v2.rows = v3;
  emitasc.set_member %copy "rows", %rows : !tiling, i32
  // CHECK: emitasc.member_ptr %arg0[1] "scale"
  // CPP: __gm__ float* v4 = reinterpret_cast<__gm__ float*>(&v1->scale);
  %scale = emitasc.member_ptr %p[1] "scale" : memref<?x!tiling, 22>, memref<?xf32, 22>
  // CHECK: emitasc.member_ref %arg0[0] :
  // CPP: int32_t& v5 = reinterpret_cast<int32_t&>(v1->var0);
  %first = emitasc.member_ref %p[0] : memref<?x!tiling, 22>, i32
  return
}

func.func @pointers(%p: memref<?xi32>, %i: index) {
  // CHECK: emitasc.ptr_offset %arg0[4]
  // CPP: int32_t* v3 = v1 + 4;
  %0 = emitasc.ptr_offset %p[4] : memref<?xi32>, memref<?xi32>
  // CHECK: emitasc.ptr_offset %arg0[%arg1]
  // CPP: int32_t* v4 = v1 + v2;
  %1 = emitasc.ptr_offset %p[%i] : memref<?xi32>, memref<?xi32>
  // CHECK: emitasc.reinterpret_cast %arg0 : memref<?xi32> to memref<?xf32>
  // CPP: float* v5 = reinterpret_cast<float*>(v1);
  %2 = emitasc.reinterpret_cast %p : memref<?xi32> to memref<?xf32>
  // CHECK: %[[X:.*]] = emitasc.dereference %arg0
  // CPP: int32_t& v6 = *v1;
  %x = emitasc.dereference %p : memref<?xi32>, i32
  // CHECK: emitasc.variable 7 : i32, memref<1xi32>
  // CPP: int32_t v7[1]{7};
  %3 = emitasc.variable 7 : i32, memref<1xi32>
  // CHECK: emitasc.variable %[[X]] : i32, memref<2xi32>
  // CPP: int32_t v8[2]{v6};
  %4 = emitasc.variable %x : i32, memref<2xi32>
  // CHECK: emitasc.call_opaque "my::twice<int>"(%[[X]]) : (i32) -> i32
  // CPP: int32_t v9 = my::twice<int>(v6);
  %5 = emitasc.call_opaque "my::twice<int>"(%x) : (i32) -> i32
  // CHECK: emitasc.verbatim "$1[0] = $0 /* $2 $ */" %[[X]], %arg0 : i32, memref<?xi32>
  // CPP: v1[0] = v6 /* $2 $ */;
  emitasc.verbatim "$1[0] = $0 /* $2 $ */" %x, %p : i32, memref<?xi32>
  return
}
