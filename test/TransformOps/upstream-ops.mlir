// Upstream's transform ops, on Ascend payloads and with our handle types.
// RUN: split-file %s %t
// DEFINE: %{name} =
// DEFINE: %{check} = cat %t/aliases %t/%{name} > %t/script.mlir && \
// DEFINE:   ascend-opt %S/Inputs/kernels.mlir --transform-preload-library=transform-library-paths=%t/script.mlir \
// DEFINE:     --transform-interpreter 2>&1 \
// DEFINE:   | FileCheck %t/%{name}
// REDEFINE: %{name} = sequence
// RUN: %{check}
// REDEFINE: %{name} = include
// RUN: %{check}
// REDEFINE: %{name} = foreach
// RUN: %{check}
// REDEFINE: %{name} = alternatives
// RUN: %{check}
// REDEFINE: %{name} = navigation
// RUN: %{check}
// REDEFINE: %{name} = cast
// RUN: %{check}
// REDEFINE: %{name} = pdl_match
// RUN: %{check}
// REDEFINE: %{name} = apply_patterns
// RUN: %{check}
// REDEFINE: %{name} = apply_registered_pass
// RUN: %{check}

//--- aliases
!ops = !transform.any_op
!kernel = !transform.ascend.kernel
!tiles = !transform.ascend.buffer<ub>
!count = !transform.ascend.count

//--- sequence
// A suppressed refusal leaves the kernel as it was, and the steps after it run.
// CHECK: @vector{{.*}}{ascend.stage = "planned"
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %written = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %kernel = transform.ascend.normalize %written : !kernel
    transform.sequence %kernel : !kernel failures(suppress) {
    ^bb0(%inside: !kernel):
      transform.ascend.finalize %inside : !kernel
      transform.ascend.plan_memory %inside : !kernel
    }
    transform.yield
  }
}

//--- include
// CHECK: bytes 256 slots 3
module attributes {transform.with_named_sequence} {
  transform.named_sequence @rotate(%written: !kernel {transform.consumed},
                                   %slots: !count {transform.readonly}) -> !tiles {
    %kernel = transform.ascend.normalize %written : !kernel
    %tiles = transform.ascend.get_buffers %kernel : (!kernel) -> !tiles
    %rotating = transform.ascend.multi_buffer %tiles slots %slots : !tiles, !count
    transform.yield %rotating : !tiles
  }
  transform.named_sequence @__transform_main(%root: !ops) {
    %written = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %three = transform.param.constant 3 : i64 -> !count
    transform.include @rotate failures(propagate) (%written, %three) : (!kernel, !count) -> !tiles
    transform.yield
  }
}

//--- foreach
// Three buffers are zipped with two counts.
// CHECK: bytes 256 :
// CHECK: bytes 256 slots 4 :
// CHECK: bytes 256 :
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %written = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %kernels = transform.foreach %written : !kernel -> !kernel {
    ^bb0(%one: !kernel):
      %kernel = transform.ascend.normalize %one : !kernel
      transform.yield %kernel : !kernel
    }
    %tiles = transform.ascend.get_buffers %kernels : (!kernel) -> !tiles
    %one = transform.param.constant 1 : i64 -> !count
    %four = transform.param.constant 4 : i64 -> !count
    %counts = transform.merge_handles %one, %four : !count
    transform.foreach %tiles, %counts with_zip_shortest : !tiles, !count {
    ^bb0(%tile: !tiles, %slots: !count):
      transform.ascend.multi_buffer %tile slots %slots : !tiles, !count
    }
    transform.yield
  }
}

//--- alternatives
// The first is refused and undone. The second needs the module, for a helper and an include.
// CHECK: emitc.include "kernel_operator.h"
// CHECK-NEXT: func.func @vector{{.*}}ffts_addr
// CHECK: local_tensor_v2
// CHECK: ascendc.exp_l2
// CHECK: func.func @cube(%arg0: memref<?xf16, 22>) attributes
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %vector = transform.ascend.get_kernels %root named "vector" : (!ops) -> !kernel
    transform.alternatives %vector : !kernel {
    ^bb0(%written: !kernel):
      %kernel = transform.ascend.normalize %written : !kernel
      transform.ascend.insert_sync %kernel : !kernel
    }, {
    ^bb0(%written: !kernel):
      %kernel = transform.ascend.normalize %written : !kernel
      transform.ascend.plan_memory %kernel : !kernel
      transform.ascend.insert_sync %kernel : !kernel
      transform.ascend.finalize %kernel : !kernel
    }
    transform.yield
  }
}

//--- navigation
// get_parent_op, merge_handles and replicate make repeats, which a step takes once.
// CHECK: remark: parents 5
// CHECK: remark: replicated 10
// CHECK: remark: merged 12
// CHECK: remark: normalized 2
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %copies = transform.structured.match ops{["ascendc.data_copy_l2", "ascendc.load_data_l0"]} in %root : (!ops) -> !ops
    %parents = transform.get_parent_op %copies {isolated_from_above} : (!ops) -> !kernel
    %kernels = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %replicated = transform.replicate num(%parents) %kernels : !kernel, !kernel
    %a = transform.num_associations %parents : (!kernel) -> !transform.param<i64>
    %b = transform.num_associations %replicated : (!kernel) -> !transform.param<i64>
    %merged = transform.merge_handles %replicated, %kernels : !kernel
    %c = transform.num_associations %merged : (!kernel) -> !transform.param<i64>
    %normalized = transform.ascend.normalize %merged : !kernel
    %d = transform.num_associations %normalized : (!kernel) -> !transform.param<i64>
    transform.debug.emit_param_as_remark %a, "parents" : !transform.param<i64>
    transform.debug.emit_param_as_remark %b, "replicated" : !transform.param<i64>
    transform.debug.emit_param_as_remark %c, "merged" : !transform.param<i64>
    transform.debug.emit_param_as_remark %d, "normalized" : !transform.param<i64>
    transform.yield
  }
}

//--- cast
// CHECK: @vector{{.*}}{ascend.stage = "sequential"
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %function = transform.cast %kernel : !kernel to !transform.op<"func.func">
    %pdl = transform.cast %function : !transform.op<"func.func"> to !pdl.operation
    %back = transform.cast %pdl : !pdl.operation to !kernel
    %any = transform.cast %back : !kernel to !pdl.operation
    transform.ascend.normalize %any : !pdl.operation
    transform.yield
  }
}

//--- pdl_match
// CHECK: "load a2"): found
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    transform.with_pdl_patterns %root : !ops {
    ^bb0(%scope: !ops):
      pdl.pattern @load : benefit(1) {
        %operands = operands
        %op = operation "ascendc.load_data_l0"(%operands : !pdl.range<value>)
        rewrite %op with "transform.dialect"
      }
      transform.sequence %scope : !ops failures(propagate) {
      ^bb0(%inside: !ops):
        %loads = pdl_match @load in %inside : (!ops) -> !transform.ascend.pipe<mte1>
        transform.debug.emit_remark_at %loads, "found" : !transform.ascend.pipe<mte1>
      }
    }
    transform.yield
  }
}

//--- apply_patterns
// Unrolling leaves constants to fold; the four additions all stay.
// CHECK: scf.for
// CHECK-NOT: arith.constant
// CHECK-COUNT-4: ascendc.add_l2
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root named "vector" : (!ops) -> !kernel
    %steps = transform.ascend.get_loops %kernel innermost : (!kernel) -> !ops
    transform.loop.unroll %steps {factor = 4} : !ops
    transform.apply_patterns to %kernel {
      transform.apply_patterns.canonicalization
    } {apply_cse} : !kernel
    transform.yield
  }
}

//--- apply_registered_pass
// CHECK: extern "C" {{.*}} void vector(
// CHECK: AscendC::Exp
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops {transform.consumed}) {
    %written = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %rounds = transform.param.constant 2 : i64 -> !count
    %tidy = transform.apply_registered_pass "canonicalize" with options = {"max-iterations" = %rounds}
        to %written : (!kernel, !count) -> !kernel
    %scheduled = transform.apply_registered_pass "ascend-auto-schedule" to %root : (!ops) -> !ops
    %output = transform.param.constant "-" -> !transform.any_param
    transform.apply_registered_pass "ascend-emit" with options = {"output" = %output}
        to %scheduled : (!ops, !transform.any_param) -> !ops
    transform.yield
  }
}
