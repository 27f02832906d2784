"""Going past a limit of docs/limits.md is refused, in little time and under 2 GiB."""

# RUN: rm -rf %t && mkdir %t && cd %t && %python %s

import json
from pathlib import Path

from fuzzing.hardening import in_script, run_capped
from fuzzing.schedules import ANY, BUFFERS, KERNEL

BARRIER = "ascendc.pipe_barrier pipe_all\n"
BOUNDS = "%c0 = arith.constant 0 : i32\n%c1 = arith.constant 1 : i32\n"
KERNELS = f"%k = transform.ascend.get_kernels %payload : ({ANY}) -> {KERNEL}\n"
LOOPS = f"{KERNELS}%h = transform.ascend.get_loops %k : ({KERNEL}) -> {ANY}\n"
TILE = "%t = ascend.buffer veccalc bytes 32 : !ascendc.local_tensor<8xf32>\n"


def kernel(body, stage=None):
    attributes = f'ascend.stage = "{stage}", ' * bool(stage) + "ascendc.aicore, ascendc.global"
    return f"func.func @kernel(%n: i32) attributes {{{attributes}}} {{\n{BOUNDS}{body}return\n}}\n"


def nest(depth, body=BARRIER):
    heads = "".join(f"scf.for %i{i} = %c0 to %n step %c1 : i32 {{\n" for i in range(depth))
    return heads + body + "}\n" * depth


def call(number):
    return f"func.call @helper{number}(%n) : (i32) -> ()\n"


def helpers(count, make_body):
    """Each calls the next."""
    bodies = [make_body(call(number + 1)) for number in range(count)] + [BARRIER]
    return kernel(call(0)) + "".join(
        f"func.func private @helper{number}(%n: i32) {{\n{BOUNDS}{body}return\n}}\n"
        for number, body in enumerate(bodies)
    )


def launch(cores=1, value=1, arrays=()):
    arguments = [*arrays, {"name": "n", "kind": "scalar", "dtype": "int32", "value": value}]
    Path("launch.json").write_text(json.dumps({"cores": cores, "args": arguments}))
    return "--ascend-simulate=launch=launch.json"


def refused(message, text, flag="--transform-interpreter"):
    result = run_capped(text, flag, "--mlir-print-op-on-diagnostic=false", "-o", "/dev/null")
    errors = [line for line in result.stderr.splitlines() if "error: " in line]
    assert result.returncode == 1 and message in errors[0], (flag, message, result.stderr[:2000])


SCHEDULE = "--ascend-auto-schedule"
NORMALIZE = f"{KERNELS}%r = transform.ascend.normalize %k : {KERNEL}"

# Nesting.
assert run_capped(kernel(nest(64)), SCHEDULE, "--ascend-emit", launch()).returncode == 0
DEEP = "nested more than 64 deep"
for flag in (SCHEDULE, "--ascend-check", "--ascend-describe", "--ascend-emit", launch()):
    refused(DEEP, kernel(nest(65)), flag)
for stage, step in [
    (None, NORMALIZE),
    ("sequential", f"{LOOPS}transform.ascend.hoist %h where_legal : {ANY}"),
    ("sequential", f"transform.ascend.plan_memory %payload : {ANY}"),
    ("planned", f"transform.ascend.insert_sync %payload : {ANY}"),
    ("synchronized", f"transform.ascend.finalize %payload : {ANY}"),
]:
    refused(DEEP, in_script(kernel(nest(200), stage), step))

# Inlining.
refused(DEEP, in_script(helpers(60, lambda call: nest(60, call)), NORMALIZE))
refused("calls are nested more than 64 deep", in_script(helpers(70, lambda call: call), NORMALIZE))
DOUBLING = helpers(50, lambda call: 2 * call)
refused("more than 1000000 ops", in_script(DOUBLING, NORMALIZE))
refused("more than 1000000 ops", DOUBLING, launch())

# Tensors that meet.
UB = "!ascendc.local_tensor<8xf32>"
CHOICES = f"%t0 = ascendc.local_tensor_auto() : {UB}\n" + "".join(
    f"%k{i} = arith.constant {i} : i32\n%if{i} = arith.cmpi eq, %n, %k{i} : i32\n"
    f"%new{i} = ascendc.local_tensor_auto() : {UB}\n"
    f"%t{i + 1} = arith.select %if{i}, %new{i}, %t{i} : {UB}\n"
    f"ascendc.abs_l2 %t{i + 1}, %t{i}, %c1 : {UB}, {UB}, i32\n"
    for i in range(256)
)
refused("more than 256 tensors meet", in_script(kernel(CHOICES), NORMALIZE))

# Growth.
UNROLL = f"%r:2 = transform.ascend.unroll %h by COUNT : ({ANY}) -> ({ANY}, {ANY})"
ONE_LOOP = kernel(nest(1, 100 * BARRIER), "sequential")
refused("the limit is 200000", in_script(ONE_LOOP, LOOPS + UNROLL.replace("COUNT", "2000")))
MANY_LOOPS = kernel(100 * nest(1, 100 * BARRIER), "sequential")
refused("at most 1000000", in_script(MANY_LOOPS, LOOPS + UNROLL.replace("COUNT", "1900")))
SLOTS = f"""{KERNELS}%b = transform.ascend.get_buffers %k : ({KERNEL}) -> {BUFFERS}
%r = transform.ascend.multi_buffer %b slots 65 : {BUFFERS}"""
refused("at most 64 slots", in_script(kernel(nest(1, TILE), "sequential"), SLOTS))

# Simulation.
refused("steps", kernel(nest(3)), launch(value=2**31 - 1))
refused("4096", kernel(BARRIER), launch(cores=4097))
ARRAY = {"name": "x", "kind": "in", "dtype": "float32", "shape": [2**20, 2**20]}
TAKES_ARRAY = kernel(BARRIER).replace("%n:", "%x: memref<?xf32, 22>, %n:")
refused("512 MiB", TAKES_ARRAY, launch(arrays=[ARRAY]))
refused("overflow", kernel(TILE.replace("32 :", f"{2**39} :"), "sequential"), launch())

# Files.
Path("launch.json").write_text("[" * 1_000_000)
refused("nested more than", kernel(BARRIER), "--ascend-simulate=launch=launch.json")
