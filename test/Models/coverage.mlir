// Every op has a model or is declared opaque.
// RUN: ascend-opt %s --ascend-list-models | FileCheck %s --implicit-check-not=missing

// CHECK: ascendc.abs_l0: modelled
// CHECK: ascendc.cross_core_set_flag: opaque
// CHECK: ascendc.matmul.iterate_all: opaque
// CHECK: ascendc.xor: modelled
// CHECK: emitasc.call_opaque: opaque
// CHECK: emitasc.member: modelled
// CHECK: emitasc.verbatim: opaque
