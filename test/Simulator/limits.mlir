// What cannot be run is refused where it stands.
// RUN: ascend-opt %s --split-input-file --verify-diagnostics -o /dev/null \
// RUN:   --ascend-simulate='launch=%S/Inputs/none.json max-steps=100000'

func.func @endless() attributes {ascendc.global} {
  %true = arith.constant true
  // expected-error @below {{on core 0, the kernel has not ended after 100000 steps}}
  scf.while : () -> () {
    scf.condition(%true)
  } do {
    scf.yield
  }
  return
}

// -----

// Long enough to be asked whether it ends.
// expected-remark @below {{'long' takes 39999 estimated cycles}}
func.func @long() attributes {ascendc.global} {
  %one = arith.constant 1 : i32
  %many = arith.constant 40000 : i32
  scf.for %i = %one to %many step %one : i32 {
  }
  return
}

// -----

func.func @no_step() attributes {ascendc.global} {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %core = ascendc.get_block_idx : i32
  %step = arith.subi %one, %core : i32
  // expected-error @below {{on core 1, the loop's step is 0, so it never ends}}
  scf.for %i = %core to %two step %step : i32 {
  }
  return
}

// -----

func.func @divide() attributes {ascendc.global} {
  %core = ascendc.get_block_idx : i32
  // expected-error @below {{on core 0, division by zero}}
  %ratio = arith.divsi %core, %core : i32
  return
}

// -----

func.func @verbatim() attributes {ascendc.global} {
  // expected-error @below {{the simulator cannot run 'emitasc.verbatim'}}
  emitasc.verbatim "anything();"
  return
}

// -----

func.func @helper() {
  // expected-error @below {{the simulator cannot run 'func.call': the call is recursive}}
  func.call @helper() : () -> ()
  return
}
func.func @recursive() attributes {ascendc.global} {
  func.call @helper() : () -> ()
  return
}

// -----

func.func @huge() attributes {ascendc.global} {
  // expected-error @below {{overflow: 1000000000000 bytes at address 0 do not fit UB}}
  %tile = ascend.buffer veccalc bytes 1000000000000 : !ascendc.local_tensor<*xf32>
  return
}

// -----

func.func @no_memory() attributes {ascendc.global} {
  %count = arith.constant 8 : i32
  %tile = ascendc.local_tensor : !ascendc.local_tensor<*xf32>
  // expected-error @below {{out-of-bounds: operand 1 has been given no memory}}
  ascendc.abs_l2 %tile, %tile, %count : !ascendc.local_tensor<*xf32>, !ascendc.local_tensor<*xf32>, i32
  return
}

// -----

// A slot of a ring is undefined again under its next number.
!tile = !ascendc.local_tensor<*xf32>
func.func @ring() attributes {ascendc.global, ascend.stage = "sequential"} {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %value = arith.constant 1.0 : f32
  %ring = ascend.buffer veccalc bytes 32 slots 2 : !tile
  %first = ascend.slot %ring[%zero] : !tile, i32
  %third = ascend.slot %ring[%two] : !tile, i32
  ascendc.duplicate_l2 %first, %value, %two : !tile, f32, i32
  ascendc.abs_l2 %first, %first, %two : !tile, !tile, i32
  // expected-error @below {{uninitialized: V reads bytes [0, 8) of a buffer in UB}}
  ascendc.abs_l2 %third, %third, %two : !tile, !tile, i32
  return
}
