// RUN: ascend-opt %s --ascend-python=%S/constant_loop.py --transform-interpreter \
// RUN:   --split-input-file --verify-diagnostics | FileCheck %s

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<64xf32>
!ptr = memref<?xf32, 22>

// CHECK-LABEL: func @constant_bounds
// CHECK:         scf.for
// CHECK-COUNT-2:   add_l2
func.func @constant_bounds(%x_ptr: !ptr, %y_ptr: !ptr) attributes {ascendc.aicore, ascendc.global} {
  %n = arith.constant 64 : i32
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %x = ascendc.global_tensor : !gm
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %x_ptr : !gm, !ptr
  ascendc.global_tensor.set_global_buffer %y, %y_ptr : !gm, !ptr
  %a = ascendc.local_tensor_auto() : <64xf32>
  %b = ascendc.local_tensor_auto() : <64xf32>
  ascendc.data_copy_l2 %a, %x, %n : !ub, !gm, i32
  ascendc.data_copy_l2 %b, %x, %n : !ub, !gm, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    ascendc.add_l2 %b, %b, %a, %n : !ub, !ub, !ub, i32
  }
  ascendc.data_copy_l2 %y, %b, %n : !gm, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %written = transform.ascend.get_kernels %root : (!transform.any_op) -> !transform.ascend.kernel
    %before = transform.ascend.snapshot %written : (!transform.ascend.kernel) -> !transform.any_param
    %kernel = transform.ascend.normalize %written : !transform.ascend.kernel
    %any = transform.structured.match ops{["scf.for"]} in %kernel : (!transform.ascend.kernel) -> !transform.any_op
    %loops = transform.cast %any : !transform.any_op to !transform.example.constant_loop
    transform.loop.unroll %loops {factor = 2} : !transform.example.constant_loop
    transform.ascend.assert_equivalent %kernel, %before : !transform.ascend.kernel, !transform.any_param
    transform.yield
  }
}

// -----

func.func @dynamic_bound(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  // expected-note @below {{at this payload op}}
  scf.for %i = %c0 to %n step %c1 : i32 {
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{expected a loop with constant bounds and step}}
    %loops = transform.structured.match ops{["scf.for"]} in %root
        : (!transform.any_op) -> !transform.example.constant_loop
    transform.yield
  }
}
