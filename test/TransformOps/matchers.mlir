// The matchers take a kernel as the front end wrote it.
// RUN: ascend-opt %S/Inputs/kernels.mlir --schedule=%s -o /dev/null 2>&1 | grep remark: > %t
// RUN: FileCheck %s < %t --implicit-check-not='): '

// RUN: ascend-opt %s | ascend-opt | FileCheck %s --check-prefix=PRINTED
// PRINTED: match.pipe %arg0 mte2 :
// PRINTED: match.copy %arg0 from gm to ub :
// PRINTED: match.copy %arg0 to l0a :
// PRINTED: match.memory %arg0 gm writes :

!ops = !transform.any_op
!loads = !transform.ascend.pipe<mte2>

module attributes {transform.with_named_sequence} {
  transform.named_sequence @on_mte2(%op: !ops {transform.readonly}) -> !ops {
    transform.ascend.match.pipe %op mte2 : !ops
    transform.yield %op : !ops
  }
  transform.named_sequence @into_ub(%op: !ops {transform.readonly}) -> !ops {
    transform.ascend.match.copy %op from gm to ub : !ops
    transform.yield %op : !ops
  }
  transform.named_sequence @into_l0a(%op: !ops {transform.readonly}) -> !ops {
    transform.ascend.match.copy %op to l0a : !ops
    transform.yield %op : !ops
  }
  transform.named_sequence @writes_gm(%op: !ops {transform.readonly}) -> !ops {
    transform.ascend.match.memory %op gm writes : !ops
    transform.yield %op : !ops
  }
  transform.named_sequence @reads_gm(%op: !ops {transform.readonly}) -> !ops {
    transform.ascend.match.memory %op gm reads : !ops
    transform.yield %op : !ops
  }
  transform.named_sequence @touches_l1(%op: !ops {transform.readonly}) -> !ops {
    transform.ascend.match.memory %op l1 : !ops
    transform.yield %op : !ops
  }
  transform.named_sequence @say_in(%op: !ops {transform.readonly}) {
    transform.debug.emit_remark_at %op, "inwards" : !ops
    transform.yield
  }
  transform.named_sequence @say_out(%op: !ops {transform.readonly}) {
    transform.debug.emit_remark_at %op, "outwards" : !ops
    transform.yield
  }

  transform.named_sequence @__transform_main(%root: !ops) {
    // CHECK: "load bias"): MTE2
    // CHECK: "load row"): MTE2
    // CHECK: "load a1"): MTE2
    %loads = transform.collect_matching @on_mte2 in %root : (!ops) -> !loads
    transform.debug.emit_remark_at %loads, "MTE2" : !loads
    // CHECK: "load a1"): L1
    // CHECK: "load a2"): L1
    %l1 = transform.collect_matching @touches_l1 in %root : (!ops) -> !ops
    transform.debug.emit_remark_at %l1, "L1" : !ops
    // CHECK-COUNT-3: "load {{.*}}): reads GM
    %readers = transform.collect_matching @reads_gm in %root : (!ops) -> !ops
    transform.debug.emit_remark_at %readers, "reads GM" : !ops

    // CHECK: "load bias"): inwards
    // CHECK: "load row"): inwards
    // CHECK: "store"): outwards
    // CHECK: "load a2"): inwards
    transform.foreach_match in %root @into_ub -> @say_in, @into_l0a -> @say_in, @writes_gm -> @say_out
        : (!ops) -> !ops
    transform.yield
  }
}
