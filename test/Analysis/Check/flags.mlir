// RUN: ascend-opt %s --ascend-check=strict=true --verify-diagnostics -o /dev/null

// Ids rotate with two periods, after priming loops and before draining ones.
// expected-remark @below {{synchronization is proven}}
func.func @two_periods(%n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  scf.for %s = %c0 to %c3 step %c1 : i32 {
    ascendc.set_flag v_mte2, %s : i32
  }
  scf.for %s = %c0 to %c5 step %c1 : i32 {
    ascendc.set_flag mte3_v, %s : i32
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    %three = arith.remsi %i, %c3 : i32
    %five = arith.remsi %i, %c5 : i32
    ascendc.wait_flag v_mte2, %three : i32
    ascendc.wait_flag mte3_v, %five : i32
    ascendc.set_flag v_mte2, %three : i32
    ascendc.set_flag mte3_v, %five : i32
  }
  scf.for %s = %c0 to %c3 step %c1 : i32 {
    ascendc.wait_flag v_mte2, %s : i32
  }
  scf.for %s = %c0 to %c5 step %c1 : i32 {
    ascendc.wait_flag mte3_v, %s : i32
  }
  return
}

// No priming: the first two iterations do not wait, and the drain depends on n.
// expected-remark @below {{synchronization is proven}}
func.func @guarded_instead_of_primed(%n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %id = arith.remsi %i, %c2 : i32
    %is_late = arith.cmpi sgt, %i, %c1 : i32
    scf.if %is_late {
      ascendc.wait_flag v_mte2, %id : i32
    }
    ascendc.set_flag v_mte2, %id : i32
  }
  %count = arith.minsi %n, %c2 : i32
  scf.for %s = %c0 to %count step %c1 : i32 {
    ascendc.wait_flag v_mte2, %s : i32
  }
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @toggled_id(%n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  ascendc.set_flag mte2_v, %c0 : i32
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%id = %c0) -> i32 : i32 {
    %other = arith.subi %c1, %id : i32
    ascendc.set_flag mte2_v, %other : i32
    ascendc.wait_flag mte2_v, %id : i32
    scf.yield %other : i32
  }
  ascendc.wait_flag mte2_v, %last : i32
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @ping_and_pong_in_branches(%n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  ascendc.set_flag mte2_v, %c0 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %parity = arith.remsi %i, %c2 : i32
    %is_even = arith.cmpi eq, %parity, %c0 : i32
    scf.if %is_even {
      ascendc.set_flag mte2_v, %c1 : i32
      ascendc.wait_flag mte2_v, %c0 : i32
    } else {
      ascendc.set_flag mte2_v, %c0 : i32
      ascendc.wait_flag mte2_v, %c1 : i32
    }
  }
  %trips = arith.maxsi %n, %c0 : i32
  %id = arith.remsi %trips, %c2 : i32
  ascendc.wait_flag mte2_v, %id : i32
  return
}

// expected-remark @below {{not proven}}
func.func @drained_as_if_n_were_even(%n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  ascendc.set_flag mte2_v, %c0 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %next = arith.addi %i, %c1 : i32
    %ahead = arith.remsi %next, %c2 : i32
    %id = arith.remsi %i, %c2 : i32
    ascendc.set_flag mte2_v, %ahead : i32
    ascendc.wait_flag mte2_v, %id : i32
  }
  // expected-error @below {{deadlock: V waits for MTE2_V id 0, which nothing has set, for odd n, such as 1}}
  ascendc.wait_flag mte2_v, %c0 : i32
  return
}

// expected-remark @below {{not proven}}
func.func @set_only_in_the_loop(%n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %is_first = arith.cmpi eq, %i, %c0 : i32
    scf.if %is_first {
      ascendc.set_flag v_s, %c0 : i32
    }
  }
  // expected-error @below {{deadlock: S waits for V_S id 0, which nothing has set, when n is 0}}
  ascendc.wait_flag v_s, %c0 : i32
  return
}

// expected-remark @below {{not proven}}
func.func @set_again_for_one_value(%n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c4711 = arith.constant 4711 : i32
  // expected-note @below {{it was last set here}}
  ascendc.set_flag v_s, %c0 : i32
  %is_unlucky = arith.cmpi eq, %n, %c4711 : i32
  scf.if %is_unlucky {
    // expected-error @below {{double-set: V_S id 0 is set again with no wait since it was last set, when n is 4711}}
    ascendc.set_flag v_s, %c0 : i32
  }
  ascendc.wait_flag v_s, %c0 : i32
  return
}

// expected-remark @below {{not proven}}
func.func @left_set_after_millions_of_trips() attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c50000001 = arith.constant 50000001 : i32
  ascendc.set_flag v_mte2, %c0 : i32
  ascendc.set_flag v_mte2, %c1 : i32
  scf.for %i = %c0 to %c50000001 step %c1 : i32 {
    %id = arith.remsi %i, %c2 : i32
    ascendc.wait_flag v_mte2, %id : i32
    // expected-error @below {{flag-left-set: V_MTE2 id 1 is still set when the kernel ends}}
    ascendc.set_flag v_mte2, %id : i32
  }
  ascendc.wait_flag v_mte2, %c0 : i32
  return
}

// No launch fails, but that takes number theory.
// expected-remark @below {{not proven}}
func.func @neither_proven_nor_refuted(%n: i32 loc("n")) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %square = arith.muli %n, %n : i32
  %is_two = arith.cmpi eq, %square, %c2 : i32
  scf.if %is_two {
    // expected-warning @below {{deadlock: cannot prove that its V_S flag has been set; no launch that was tried shows a fault}}
    ascendc.wait_flag v_s, %c0 : i32
  }
  return
}

// expected-remark @below {{synchronization is proven}}
func.func @reserved_id() attributes {ascendc.global} {
  %c7 = arith.constant 7 : i32
  // expected-warning @below {{reserved: event id 7 of V_S is kept for the system; use those below 6}}
  ascendc.set_flag v_s, %c7 : i32
  // expected-warning @below {{reserved: event id 7}}
  ascendc.wait_flag v_s, %c7 : i32
  return
}

// expected-remark @below {{not proven}}
func.func @no_such_id() attributes {ascendc.global} {
  %c8 = arith.constant 8 : i32
  // expected-error @below {{out-of-bounds: there is no event id 8}}
  ascendc.set_flag v_s, %c8 : i32
  ascendc.wait_flag v_s, %c8 : i32
  return
}

// expected-remark @below {{not proven}}
func.func @recursive() attributes {ascendc.global} {
  // expected-warning @below {{cannot prove anything from here on, because it is recursive}}
  func.call @recursive() : () -> ()
  return
}
