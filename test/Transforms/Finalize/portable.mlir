// RUN: ascend-opt %s --schedule=%S/../Inputs/finalize.mlir --mlir-print-debuginfo -o %t
// RUN: FileCheck %s < %t --implicit-check-not='{{affine|floordiv|remui|minui|maxui|ceildivui|negf|castui|poison|exact|overflow|unsigned| to 9:}}'
// RUN: %if pyasc-tools %{ %pyasc-translate %t %}
// RUN: ascend-opt %s --schedule=%S/Inputs/same-results.mlir -o /dev/null

!gm = !ascendc.global_tensor<*xi32>

// CHECK-LABEL: @scalars
// CHECK: arith.ceildivsi
func.func @scalars(%out: memref<?xi32, 22>, %a: i32, %b: i32)
    attributes {ascendc.global, ascend.stage = "synchronized"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %results = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %results, %out : !gm, memref<?xi32, 22>
  %positive = arith.maxsi %a, %c0 : i32
  %r0 = arith.ceildivsi %positive, %c3 : i32
  %r1 = arith.floordivsi %b, %a : i32
  %r2 = arith.floordivsi %a, %b : i32
  %r3 = arith.remui %a, %b : i32
  %smaller = arith.minui %a, %b : i32
  %larger = arith.maxui %a, %b : i32
  %r4 = arith.ceildivui %larger, %smaller : i32
  %index = arith.index_castui %positive : i32 to index
  %mapped = affine.apply affine_map<(d0) -> (d0 floordiv 2 + d0 mod 3)>(%index)
  %r5 = arith.index_cast %mapped : index to i32
  %float = arith.sitofp %a : i32 to f32
  %negated = arith.negf %float : f32
  %wide = arith.fptosi %negated : f32 to i64
  %r6 = arith.trunci %wide overflow<nsw> : i64 to i32
  %square = arith.muli %a, %b : i32
  %r7 = arith.divsi %square, %c3 exact : i32 loc("k.py":7:1 to 9:2)
  %unset = ub.poison : i32
  %sum:2 = scf.for unsigned %i = %c0 to %c3 step %c1 iter_args(%total = %r7, %last = %unset) -> (i32, i32) : i32 {
    %next = arith.xori %total, %i : i32
    scf.yield %next, %total : i32, i32
  }
  %at0 = "emitc.constant"() <{value = 0 : ui64}> : () -> ui64
  ascendc.global_tensor.set_value %results, %at0, %r0 : !gm, ui64, i32
  %at1 = "emitc.constant"() <{value = 1 : ui64}> : () -> ui64
  ascendc.global_tensor.set_value %results, %at1, %r1 : !gm, ui64, i32
  %at2 = "emitc.constant"() <{value = 2 : ui64}> : () -> ui64
  ascendc.global_tensor.set_value %results, %at2, %r2 : !gm, ui64, i32
  %at3 = "emitc.constant"() <{value = 3 : ui64}> : () -> ui64
  ascendc.global_tensor.set_value %results, %at3, %r3 : !gm, ui64, i32
  %at4 = "emitc.constant"() <{value = 4 : ui64}> : () -> ui64
  ascendc.global_tensor.set_value %results, %at4, %r4 : !gm, ui64, i32
  %at5 = "emitc.constant"() <{value = 5 : ui64}> : () -> ui64
  ascendc.global_tensor.set_value %results, %at5, %r5 : !gm, ui64, i32
  %at6 = "emitc.constant"() <{value = 6 : ui64}> : () -> ui64
  ascendc.global_tensor.set_value %results, %at6, %r6 : !gm, ui64, i32
  %at7 = "emitc.constant"() <{value = 7 : ui64}> : () -> ui64
  ascendc.global_tensor.set_value %results, %at7, %sum#1 : !gm, ui64, i32
  return
}
