// RUN: split-file %s %t
// RUN: ascend-opt %t/scheduled.mlir --split-input-file --schedule=%S/../Inputs/finalize.mlir --verify-diagnostics
// RUN: ascend-opt %t/as-written.mlir --split-input-file --schedule=%S/../Inputs/keep-sync.mlir --verify-diagnostics

//--- scheduled.mlir
// expected-error @below {{finalize needs transform.ascend.insert_sync to have run first}}
func.func @too_early() attributes {ascendc.global, ascend.stage = "planned"} {
  return
}

// -----

func.func @no_address() attributes {ascendc.global, ascend.stage = "synchronized"} {
  // expected-error @below {{'ascend.buffer' has no address}}
  %tile = ascend.buffer vecin bytes 32 : !ascendc.local_tensor<*xf32>
  return
}

// -----

func.func @stray_flag() attributes {ascendc.global, ascend.stage = "synchronized", ascend.event_ids = {V_S = 1}} {
  %id = arith.constant 1 : i32
  // expected-error @below {{the kernel's ascend.event_ids does not cover this flag}}
  ascendc.set_flag v_s, %id : i32
  return
}

// -----

func.func @growing(%n: i32) attributes {ascendc.global, ascend.stage = "synchronized"} {
  scf.for %i = %n to %n step %n : i32 {
    // expected-error @below {{the size of this buffer changes within a loop}}
    %tile = ascend.buffer vecin bytes %i : i32 : !ascendc.local_tensor<*xf32>
  }
  return
}

// -----

func.func @no_such_op(%x: f32) attributes {ascendc.global, ascend.stage = "synchronized"} {
  // expected-error @below {{this 'math.tanh' has no form in Ascend C}}
  %y = math.tanh %x : f32
  return
}

//--- as-written.mlir
func.func @automatic() attributes {ascendc.global} {
  // expected-error @below {{this tensor has no memory and no flags yet}}
  %tile = ascendc.local_tensor_auto() : <8xf32>
  return
}
