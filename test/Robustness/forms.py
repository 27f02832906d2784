"""A step refuses a kernel that is not what its stage says, and takes any nest of handles."""

# RUN: %python %s %t.mlir

import sys
from pathlib import Path

from batch import opt
from fuzzing.builder import Builder
from fuzzing.hardening import in_script
from fuzzing.nonsense import STAGES, apply_pass
from fuzzing.schedules import ANY, KERNEL

NORMALIZE, PLAN, SYNC, FINALIZE = STAGES


def make_kernel(squarings=0):
    kernel = Builder({"x": "f32", "y": "f32"})
    with kernel.loop(0, kernel.n) as counter:
        for _ in range(squarings):
            counter = kernel.arith("muli", counter, kernel.arith("addi", counter, kernel.m))
        tile, offset = kernel.automatic(64), kernel.linear(0, [(counter, 64)])
        kernel.call("data_copy_l2", tile, kernel.view(kernel.globals["x"], offset), 64)
        kernel.call("data_copy_l2", kernel.view(kernel.globals["y"], offset), tile, 64)
    return kernel.text()


def script(*steps):
    """Each step finds the kernels anew, as %k."""
    return "\n".join(
        f"transform.sequence %payload : {ANY} failures(propagate) {{ ^bb0(%p: {ANY}):\n"
        f"%k = transform.ascend.get_kernels %p : ({ANY}) -> {KERNEL}\n{step}\n}}"
        for step in steps
    )


def refused(message, *steps, kernel=None):
    text = in_script(kernel or make_kernel(), script(*steps))
    result = opt(text, "--transform-interpreter", check=False)
    assert result.returncode == 1 and message in result.stderr.decode(), result.stderr.decode()


def keeps_meaning(*steps, kernel=None):
    text = f"""%before = transform.ascend.snapshot %payload : ({ANY}) -> !transform.any_param
        {script(*steps)}
        transform.ascend.check %payload {{strict, proven, scheduled}} : {ANY}
        transform.ascend.assert_equivalent %payload, %before {{scalars = [5, 0, 0], strict}}
            : {ANY}, !transform.any_param"""
    module = in_script(kernel or make_kernel(), text)
    output = opt(module, "--transform-interpreter").stdout.decode()
    assert output.count("func.func @kernel") == 1 and "set_flag" in output


def marked(stage):
    return make_kernel().replace("{ascendc.", f'{{ascend.stage = "{stage}", ascendc.')


LOOPS = f"%h = transform.ascend.get_loops %k : ({KERNEL}) -> {ANY}\n"
OUTLINE = f'{LOOPS}transform.loop.outline %h {{func_name = "part"}} : ({ANY}) -> ({ANY}, {ANY})'

# Upstream's transforms, between any two steps.
for harmless in (apply_pass("canonicalize"), apply_pass("cse"), apply_pass("scf-for-to-while")):
    keeps_meaning(NORMALIZE, harmless, PLAN, harmless, SYNC, harmless, FINALIZE)
refused("'scf.execute_region' is not supported", NORMALIZE, OUTLINE, PLAN)
refused("hides the ops of a helper", NORMALIZE, PLAN, OUTLINE, apply_pass("canonicalize"), SYNC)
keeps_meaning(NORMALIZE, OUTLINE, NORMALIZE, PLAN, SYNC, FINALIZE)
refused("a kernel has one block", NORMALIZE, PLAN, apply_pass("convert-scf-to-cf"), SYNC)

# Outlining parts a slot from its ring, and nothing verifies that until the script ends.
PIPELINE = f"{LOOPS}transform.ascend.pipeline %h distance 1 : {ANY}"
ESTIMATE = f"transform.ascend.estimate_cycles %k : ({KERNEL}) -> !transform.any_param"
CHECK = f"transform.ascend.check %k : {KERNEL}"
refused("expects the result of an ascend.buffer", NORMALIZE, PIPELINE, OUTLINE, CHECK, ESTIMATE)

# Stages that lie.
refused("has no storage", PLAN, kernel=marked("sequential"))
refused("has no storage", FINALIZE, kernel=marked("synchronized"))
UNPLANNED = marked("planned").replace(
    "ascendc.local_tensor_auto() : <64xf32>",
    "ascend.buffer veccalc bytes 256 : !ascendc.local_tensor<64xf32>",
)
refused("has no address", SYNC, kernel=UNPLANNED)
BOOLEAN = """func.func @kernel(%a: i1, %b: i1) attributes {ascendc.aicore, ascendc.global} {
  scf.for %i = %a to %b step %b : i1 { emitc.verbatim "work();" }
  return
}"""
refused("cannot count in i1", NORMALIZE, kernel=BOOLEAN)

# A handle that holds a kernel and every op in it.
keeps_meaning(f"""%all = transform.structured.match in %k : ({KERNEL}) -> {ANY}
    transform.ascend.auto_schedule %all : ({ANY}) -> {ANY}""")

# A loop whose bounds are further apart than its type can say.
LONG = Builder({"x": "f32", "y": "f32"})
with LONG.loop(LONG.arith("subi", -(2**30), 5), 2**30, 2**29) as counter:
    row = LONG.linear(256, [(LONG.arith("shrsi", counter, 29), 64)])
    tile = LONG.automatic(64)
    LONG.call("data_copy_l2", tile, LONG.view(LONG.globals["x"], row), 64)
    LONG.call("data_copy_l2", LONG.view(LONG.globals["y"], row), tile, 64)
keeps_meaning(*STAGES, kernel=LONG.text())

# An address whose polynomial is too large to keep.
opt(make_kernel(squarings=4), "--ascend-auto-schedule")


# Regions that replace their kernel, or put a function beside it.
def regions(op, name, *bodies):
    head = {
        "choose": f"transform.ascend.choose %{name} : {KERNEL}",
        "alternatives": f"transform.alternatives %{name} : {KERNEL} -> {KERNEL}",
    }[op]
    blocks = (
        f"{{ ^bb0(%{name}_in: {KERNEL}):\n{body}\ntransform.yield %{name}_in_out : {KERNEL} }}"
        for body in bodies
    )
    return f"%{name}_out = {head} {', '.join(blocks)}"


def keep(name):
    return f"%{name}_out = transform.cast %{name} : {KERNEL} to {KERNEL}"


FINISH = "\n".join(step.replace("%k", "%k_in_in") for step in (PLAN, SYNC)) + "\n" + keep("k_in_in")
for outer, inner in [("choose", "alternatives"), ("alternatives", "choose"), ("choose", "choose")]:
    keeps_meaning(NORMALIZE, regions(outer, "k", regions(inner, "k_in", FINISH)), FINALIZE)
REFUSES = OUTLINE.replace("%k", "%k_in") + f"\ntransform.match.operation_empty %k_in : {KERNEL}\n"
keeps_meaning(*STAGES, regions("choose", "k", REFUSES + keep("k_in"), keep("k_in")))

NESTED = regions("alternatives", "k", regions("alternatives", "k_in", keep("k_in_in")))
schedule = Path(sys.argv[1])
# With a byte order mark, as some editors save it.
schedule.write_text(in_script("", script(NESTED)), encoding="utf-8-sig")
result = opt(make_kernel(), f"--schedule={schedule}", check=False)
assert result.returncode == 1 and b"alternatives cannot be nested" in result.stderr, result.stderr
