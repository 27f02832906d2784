"""Each kind of finding, and the orderings that do and do not prevent a race."""

# RUN: %python %s

import re

import numpy as np
from cases import simulate

LOCAL, GLOBAL = "!ascendc.local_tensor<*xf32>", "!ascendc.global_tensor<*xf32>"
QUEUE = "!ascendc.queue<vecin, 1>"
UNSIGNED = '%u{0} = "emitc.constant"() <{{value = {0} : ui32}}> : () -> ui32'
ARRAYS = [
    {"name": name, "kind": kind, "dtype": "float32", "shape": [128]}
    for name, kind in (("x", "in"), ("y", "out"))
]
# Each core has 64 elements of %x and %y. %a and %b are tiles, and %odd starts 4 bytes into %a.
PROLOGUE = f"""
func.func @kernel(%xp: memref<?xf32, 22>, %yp: memref<?xf32, 22>) attributes {{ascendc.global}} {{
  {" ".join(f"%c{n} = arith.constant {n} : i32" for n in (0, 1, 2, 8, 60, 64, 65, 256, 200000))}
  {" ".join(UNSIGNED.format(n) for n in (0, 64, 256))}
  %core = ascendc.get_block_idx : i32
  %first = arith.muli %core, %c64 : i32
  %other = arith.subi %c64, %first : i32
  %all_x = ascendc.global_tensor : {GLOBAL}
  %all_y = ascendc.global_tensor : {GLOBAL}
  ascendc.global_tensor.set_global_buffer %all_x, %xp : {GLOBAL}, memref<?xf32, 22>
  ascendc.global_tensor.set_global_buffer %all_y, %yp : {GLOBAL}, memref<?xf32, 22>
  %x = ascendc.global_tensor.subindex %all_x[%first] : {GLOBAL}, i32, {GLOBAL}
  %y = ascendc.global_tensor.subindex %all_y[%first] : {GLOBAL}, i32, {GLOBAL}
  %other_y = ascendc.global_tensor.subindex %all_y[%other] : {GLOBAL}, i32, {GLOBAL}
  %a = ascendc.local_tensor_v2 vecin, %u0, %u64 : {LOCAL}
  %b = ascendc.local_tensor_v2 vecout, %u256, %u64 : {LOCAL}
  %odd = ascendc.local_tensor.subindex %a[%c1] : {LOCAL}, i32, {LOCAL}
"""
SHORTHANDS = {
    r"load (\w+) (\w+) (\d+)": rf"ascendc.data_copy_l2 %\1, %\2, %c\3 : {LOCAL}, {GLOBAL}, i32",
    r"store (\w+) (\w+) (\d+)": rf"ascendc.data_copy_l2 %\1, %\2, %c\3 : {GLOBAL}, {LOCAL}, i32",
    r"abs (\w+) (\w+) (\d+)": rf"ascendc.abs_l2 %\1, %\2, %c\3 : {LOCAL}, {LOCAL}, i32",
    r"get (\w+)": rf"%got = ascendc.local_tensor.get_value %\1, %u0 : {LOCAL}, ui32, f32",
    r"(set|wait) (\w+) (\d)": r"ascendc.\1_flag \2, %c\3 : i32",
    r"flag (\w+)": r"ascendc.set_flag \1, %c0 : i32 ascendc.wait_flag \1, %c0 : i32",
    r"barrier (\w+)": r"ascendc.pipe_barrier pipe_\1",
    r"meet": '"ascendc.sync_all_hard"() {isAIVOnly} : () -> ()',
    r"atomic": '"ascendc.set_atomic_add"() {dtype = f32} : () -> ()',
    r"queue (\d+)": "%pipe = ascendc.pipe %queue = ascendc.queue : <vecin, 1> "
    rf"ascendc.pipe.init_queue %pipe, %queue, %c1, %c\1 : {QUEUE}, i32, i32",
    r"(alloc|deque) (\w+)": rf"%\2 = ascendc.que_bind.\1_tensor %queue : {QUEUE}, {LOCAL}",
    r"(enque|free) (\w+)": rf"ascendc.que_bind.\1_tensor %queue, %\2 : {QUEUE}, {LOCAL}",
    r"on core 0: meet": "%is0 = arith.cmpi eq, %core, %c0 : i32 "
    'scf.if %is0 { "ascendc.sync_all_hard"() {isAIVOnly} : () -> () }',
}


def expand(statement):
    matches = ((re.fullmatch(key, statement), text) for key, text in SHORTHANDS.items())
    return next(match.expand(text) for match, text in matches if match)


def check(program, *expected, options="", arrays=ARRAYS):
    """Each expected finding is a statement's position from 0, and the start of its message."""
    statements = [expand(statement) for statement in program.split("; ")]
    run = simulate(
        PROLOGUE + "\n".join(statements) + "\nreturn }", {"cores": 2, "args": arrays}, None, options
    )
    first = PROLOGUE.count("\n") + 1
    found = [(f["line"] - first, f"{f['severity']}: {f['message']}") for f in run.findings]
    assert len(found) == len(expected), (program, found)
    for (line, message), (wanted_line, start) in zip(found, expected, strict=True):
        assert line == wanted_line and message.startswith(start), (program, found)
    assert bool(run.outputs) != bool(run.errors)
    return run


def check_abs(program, *expected, **options):
    run = check(program, *expected, **options)
    np.testing.assert_array_equal(run.outputs["y"], abs(run.inputs["x"]))
    return run.report["cycles"]


LOAD, STORE = "load a x 64; flag mte2_v", "flag v_mte3; store y b 64"
check_abs(f"{LOAD}; abs b a 64; {STORE}")
in_place = [ARRAYS[0], {**ARRAYS[1], "same_as": "x"}]
check_abs(f"{LOAD}; abs b a 64; {STORE}", arrays=in_place)
check(
    f"load a x 64; abs b a 64; {STORE}",
    (1, "error: race: V reads UB bytes [0, 256), which an earlier op on MTE2 writes; flag MTE2_V"),
)
check_abs("load a x 64; abs b a 64; store y b 64", options="program-order=true")

# Order is transitive, and what S has waited for is known to all later instructions.
check_abs("load a x 64; flag mte2_mte3; flag mte3_v; abs b a 64; barrier all; store y b 64")
check_abs(f"load a x 64; flag mte2_s; abs b a 64; {STORE}")
# A set orders only what came before it, and is no barrier.
check("set mte2_v 0; load a x 64; wait mte2_v 0; abs b a 64", (3, "error: race: V reads"))
check(f"{LOAD}; load a x 64", (2, "error: race: MTE2 writes"))
check(f"{LOAD}; flag v_mte2; load a x 64")
check("load a x 64; barrier mte2; load a x 64")
# Global memory has races too, also between two arguments that share an array.
check(
    f"{LOAD}; abs b a 64; {STORE}; load a y 64",
    (5, "error: race: MTE2 reads bytes [0, 256) of 'y'"),
    (5, "error: race: MTE2 writes UB"),
    (5, "error: race: MTE2 writes UB"),
)
FILL_B = "load b x 64; barrier all; load a x 64; store y b 64"
check(FILL_B)
check(FILL_B, (3, "error: race: MTE3 writes bytes [0, 256) of 'x'"), arrays=in_place)

# Auto-sync costs what the barrier or flag would have.
explicit = check_abs(f"{LOAD}; abs a a 64; barrier v; abs b a 64; {STORE}")
implicit = f"{LOAD}; abs a a 64; abs b a 64; {STORE}"
assert check_abs(implicit, (3, "warning: race: V reads")) == explicit
check(implicit, (3, "error: race"), options="strict=true")
assert check(implicit, (3, "error: race"), options="auto-sync=false").report["cycles"] < explicit
check("load a x 64; get a", (1, "warning: race: S reads UB bytes [0, 4)"))
check("load a x 64; flag mte2_s; get a; load a x 64", (3, "warning: race: MTE2 writes"))

# A wait may come before its set: its pipe stands still, with all that is queued behind it.
late = "wait mte2_v 0; abs b a 64; set v_mte3 0; wait v_mte3 0; store y b 64; load a x 64"
check_abs(f"{late}; set mte2_v 0")
check(late, (0, "error: deadlock: V waits for flag MTE2_V id 0"))
check("wait v_s 0; set v_s 0", (0, "error: deadlock: S waits"))
check("wait mte2_v 0; " + "barrier v; " * 40 + "set mte2_v 0", (0, "error: deadlock"))
check("set mte2_v 1; set mte2_v 1; wait mte2_v 1; wait mte2_v 1", (1, "error: double-set"))
check("set mte2_v 1", (0, "error: flag-left-set: flag MTE2_V id 1"))
check("set mte2_v 8", (0, "error: out-of-bounds: event id 8"))

check("abs b a 64", (0, "error: uninitialized: V reads UB bytes [0, 256)"))
check(
    "load a x 8; flag mte2_v; abs b a 64", (2, "error: uninitialized: V reads UB bytes [32, 256)")
)
check("load a y 64", (0, "error: uninitialized: MTE2 reads bytes [0, 256) of 'y'"))
check("load a x 60", (0, "error: misaligned: 60 elements are 240 bytes"))
check("load odd x 8", (0, "error: misaligned: operand 0 starts at byte 4 of UB"))
check(f"{LOAD}; abs b a 65", (2, "error: out-of-bounds: V reads UB bytes [0, 260)"))
check("load a x 256", (0, "error: out-of-bounds: MTE2 reads bytes [0, 1024) of 'x'"))

# Between cores.
COPY = "load a x 64; barrier all; store y a 64"
check(
    "load a x 64; barrier all; store all_y a 64", (2, "error: race: core 1 writes bytes [0, 256)")
)
run = check(f"{COPY}; meet; load b other_y 64; meet; store y b 64")
np.testing.assert_array_equal(run.outputs["y"], np.roll(run.inputs["x"], 64))
check("on core 0: meet", (0, "error: deadlock: the core waits for all cores"))
sums = [ARRAYS[0], {**ARRAYS[1], "kind": "inout"}]
run = check("load a x 64; barrier all; atomic; store all_y a 64", arrays=sums)
x, y = run.inputs["x"], run.inputs["y"]
np.testing.assert_array_equal(run.outputs["y"][:64], y[:64] + x[:64] + x[64:])

# A queue's flags follow its position, and the TPipe awaits those of freed buffers.
TAKE = "queue 256; alloc t; load t x 64; enque t; deque u"
check_abs(f"{TAKE}; abs b u 64; free u; {STORE}")
check(f"{TAKE}; store y u 64; free u", (5, "error: race: MTE3 reads"))
check("queue 256; alloc t; alloc u", (2, "error: deadlock: none of the queue's 1 buffers"))
check("queue 256; deque u", (1, "error: deadlock: DeQue finds the queue empty"))
check("queue 256; alloc t; enque t; free t", (2, "error: flag-left-set"))
check("queue 256; set mte2_v 0; alloc t; enque t; deque u; wait mte2_v 0", (3, "error: double-set"))
check("queue 200000", (0, "error: overflow: 200000 bytes at address 0 do not fit UB"))
