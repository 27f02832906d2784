"""How the CPU time and the memory of every pass and op grow with their input.

Each trial runs at two sizes, one ten times the other, beside parsing and printing the larger file.
pyasc's own passes and translator run too, when PYASC_BIN names their folder.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import large_kernels as shapes
from measuring import SOURCE, measure
from reshape import EXACT_SETS, make_script, on_loops, patterns

MOST_GROWTH = 12
PEER = os.environ.get("PYASC_BIN")
PEER_SECONDS = 20
PYASC_PASSES = """builtin.module(ascendc-privatize-func,inline,symbol-dce,canonicalize,
reconcile-unrealized-casts,func.func(ascendc-input-output-tensor,ascendc-hoist-ub-allocation,
ascendc-materialize-tensor,ascendc-unify-pipe),canonicalize,cse,loop-invariant-code-motion,sccp,
canonicalize,func.func(ascendc-erase-sync,ascendc-hoist-que-bind,ascendc-insert-sync,
ascendc-unify-pipe),canonicalize,ascendc-declare-py-struct,ascendc-generate-boilerplate,
ascendc-legalize-kernel-args,ascendc-detect-kernel-type,ascendc-detect-enable-debug)"""

BUILD = Path(shutil.which("ascend-opt")).parents[1]

SCHEDULE = ("--ascend-auto-schedule", "--ascend-emit")
BUFFERS = "!transform.ascend.buffer"
GET_BUFFERS = f"%buffers0 = transform.ascend.get_buffers %kernel : (!kernel) -> {BUFFERS}\n"
GET_LOOPS = "%loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops\n"
PLAN = "transform.ascend.plan_memory %kernel : !kernel\n"
SYNC = PLAN + "transform.ascend.insert_sync %kernel : !kernel\n"
FINALIZE = SYNC + "transform.ascend.finalize %kernel : !kernel\n"
EVERY_SET = patterns(*EXACT_SETS, "fold_extremes", "stage_stores", "fast_math")
COPY = "ascendc.data_copy_l2"
LOOP_STEPS = {
    "hoist": "",
    "fuse": "",
    "peel": "iterations 1",
    "pipeline": "distance 1",
} | dict.fromkeys(["split", "coarsen", "unroll", "interleave"], "by 2")
LAUNCH = {
    "kernel": "kernel",
    "cores": 1,
    "args": [
        {"name": "x", "kind": "in", "dtype": "float32", "shape": [1 << 23]},
        {"name": "y", "kind": "out", "dtype": "float32", "shape": [1 << 23]},
        {"name": "n", "kind": "scalar", "dtype": "int32", "value": 2},
    ],
}
PYTHON_OPS = """
import ascend_transform as at

@at.transform_op("transform.bench.mark_loads", reads=["kernels"], modifies_payload=True)
def mark_loads(op, rewriter, results, state):
    for function in state.get_payload_ops(op.kernels):
        kernel = at.KernelAnalysis(function)
        for load in [each for each in function.find_all() if kernel.pipe(each) == "MTE2"]:
            load.attributes["load"] = at.UnitAttr.get()

@at.transform_op("transform.bench.erase", consumes=["target"], modifies_payload=True)
def erase(op, rewriter, results, state):
    for target in state.get_payload_ops(op.target):
        rewriter.erase_op(target)
"""


@dataclass
class Trial:
    name: str
    shape: Callable[[int], str]
    # What a script does to %kernel, which may depend on the size, and the flags that follow it.
    steps: str | Callable[[int], str] = ""
    flags: tuple[str, ...] = ()
    # The steps that make the input of the normalized shape, untimed. None takes the shape as it is.
    prepare: str | None = ""
    # What is slow for each op runs on one part in this many of the ops.
    share: int = 1


def step(text):
    return f"transform.ascend.{text}\n"


def match(name):
    return f'%found = transform.structured.match ops{{["{name}"]}} in %kernel : (!kernel) -> !ops\n'


def for_each(handle, body, kind="!ops"):
    return f"transform.foreach {handle} : {kind} {{\n^bb0(%one: {kind}):\n{body}\n}}\n"


def pass_trials(folder):
    for shape in shapes.SHAPES:
        share = 10 if shape is shapes.kernels else 1
        yield Trial("schedule, emit", shape, flags=SCHEDULE, prepare=None, share=share)
    # Each result and each long sum holds a tile, so only some hundreds of those fit.
    for shape, share in (
        (shapes.linalg_chain, 1),
        (shapes.linalg_norms, 1),
        (shapes.linalg_functions, 10),
        (shapes.linalg_results, 100),
        (shapes.linalg_long_rows, 100),
    ):
        yield Trial(
            "from-linalg", shape, flags=("--ascend-from-linalg",), prepare=None, share=share
        )
    for shape, prepare in (
        (shapes.branches, FINALIZE),
        (shapes.queues, None),
        (shapes.kernels, None),
    ):
        yield Trial("check", shape, flags=("--ascend-check",), prepare=prepare)
    for name, options in (
        ("simulate", f"=launch={folder}/launch.json"),
        ("describe", ""),
        ("emit", ""),
    ):
        yield Trial(name, shapes.loops, flags=(f"--ascend-{name}{options}",), prepare=FINALIZE)


def step_trials():
    for shape in shapes.queues, shapes.kernels:
        yield Trial("normalize", shape, step("normalize %kernel : !kernel"), prepare=None)
    for name, options in LOOP_STEPS.items():
        yield Trial(name, shapes.rows, on_loops(name, options))
    yield Trial("unroll_fully", shapes.rows, GET_LOOPS + step("unroll_fully %loops up_to 8 : !ops"))
    yield Trial("reorder", shapes.unrolled, step("reorder %kernel : !kernel"))
    for shape in shapes.rows, shapes.buffers, shapes.kernels:
        yield Trial("all patterns", shape, EVERY_SET)
    yield Trial(
        "set_cache_hint", shapes.tensors, step("set_cache_hint %kernel arguments [0] : !kernel")
    )
    yield Trial("multi_buffer", shapes.loops, rotate(1))
    readers = step(f"get_readers %buffers0 : ({BUFFERS}) -> !ops")
    yield Trial("get_readers", shapes.buffers, GET_BUFFERS + readers)
    yield Trial("plan_memory", shapes.buffers, PLAN)
    yield Trial(
        "insert_sync", shapes.long_loop, step("insert_sync %kernel : !kernel"), prepare=PLAN
    )
    yield Trial("finalize", shapes.loops, step("finalize %kernel : !kernel"), prepare=SYNC)
    estimate = step("estimate_cycles %kernel : (!kernel) -> !transform.any_param")
    yield Trial("estimate_cycles", shapes.unrolled, estimate, prepare=SYNC)
    yield Trial("match.memory", shapes.views, match(COPY) + step("match.memory %found gm : !ops"))


def one_loop(_):
    return shapes.loops(10)


def rotate(times):
    """A chain of steps, each of which consumes the handle of the one before."""
    return GET_BUFFERS + "".join(
        f"%buffers{i + 1} = {step(f'multi_buffer %buffers{i} slots 2 : {BUFFERS}')}"
        for i in range(times)
    )


def script_trials(folder):
    yield Trial("a long script", one_loop, rotate)
    on_vector = for_each("%found", step("match.pipe %one v : !ops"))
    yield Trial("foreach, match", shapes.chain, match("ascendc.mul_l2") + on_vector)
    finish = for_each("%kernel", FINALIZE.replace("%kernel", "%one"), "!kernel")
    yield Trial("foreach, finalize", shapes.kernels, finish)
    # Each step reads its kernel, so this one is known to be quadratic.
    prefetch = for_each("%loops", step("pipeline %one distance 1 : !ops"))
    yield Trial("foreach, pipeline", shapes.loops, GET_LOOPS + prefetch, share=20)

    c, barriers = (f"--ascend-extension={folder}/ops.so",), match("ascendc.pipe_barrier")
    merge = "transform.example.merge_barriers {} : !ops"
    yield Trial("C, one call", shapes.chain, barriers + merge.format("%found"), c, SYNC)
    yield Trial(
        "C, foreach", shapes.chain, barriers + for_each("%found", merge.format("%one")), c, SYNC
    )

    python, erase = (f"--ascend-python={folder}/ops.py",), "transform.bench.erase {} : !ops"
    for name, steps in {
        "analysis": "transform.bench.mark_loads %kernel : !kernel",
        "one call": match(COPY) + erase.format("%found"),
        "foreach": match(COPY) + for_each("%found", erase.format("%one")),
    }.items():
        yield Trial(f"Python, {name}", shapes.unrolled, steps, python)


def get_setting(name):
    return re.search(f"^{name}:.*=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M)[1]


def write_helpers(folder):
    (folder / "launch.json").write_text(json.dumps(LAUNCH))
    (folder / "ops.py").write_text(PYTHON_OPS)
    includes = [SOURCE / "include", Path(get_setting("MLIR_DIR")).parents[2] / "include"]
    compiler = [get_setting("CMAKE_C_COMPILER"), "-std=c23", "-O2", "-shared", "-fPIC"]
    source = SOURCE / "docs/examples/c/merge_barriers.c"
    subprocess.run(
        [*compiler, *(f"-I{path}" for path in includes), source, "-o", folder / "ops.so"],
        check=True,
    )


def write_script(folder, steps, normalize):
    path = folder / "script.mlir"
    path.write_text(make_script(steps, [], normalize))
    return f"--schedule={path}"


@cache
def make_input(folder, shape, ops, prepare):
    descriptor, path = tempfile.mkstemp(".mlir", dir=folder)
    with open(descriptor, "w") as file:
        if prepare is None:
            file.write(shape(ops))
        else:
            command = ["ascend-opt", write_script(folder, prepare, normalize=True)]
            subprocess.run(command, input=shape(ops), stdout=file, text=True, check=True)
    return path


@cache
def measure_printing(path):
    return measure(["ascend-opt", path])


def measure_trial(folder, trial, ops, limit):
    path = make_input(folder, trial.shape, ops, trial.prepare)
    steps = trial.steps(ops) if callable(trial.steps) else trial.steps
    script = [write_script(folder, steps, normalize=False)] if steps else []
    return measure(["ascend-opt", path, *script, *trial.flags], limit=limit)


def run_trial(folder, trial, ops, limit):
    """Prints a row, and gives whether the growth is within the limit."""
    ops //= trial.share
    small, large = (measure_trial(folder, trial, size, limit) for size in (ops // 10, ops))
    printing = measure_printing(make_input(folder, trial.shape, ops, trial.prepare)).seconds
    row = f"{trial.name:<19}{trial.shape.__name__:<17}{ops:>8,}{printing:>8.2f}"
    if not small or not large:
        print(f"{row}  more than {limit} seconds", flush=True)
        return False
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    is_linear = max(time, memory) <= MOST_GROWTH
    print(
        f"{row}{small.seconds:>9.2f}{large.seconds:>8.2f}{large.megabytes:>6.0f}"
        f"{time:>7.1f}x{memory:>7.1f}x{'' if is_linear else '  too much'}",
        flush=True,
    )
    return is_linear


def measure_pyasc(path):
    finished = path + ".finished"
    pipeline = "--pass-pipeline=" + PYASC_PASSES.replace("\n", "")
    passes = measure([f"{PEER}/ascir-opt", path, pipeline, "-o", finished], limit=PEER_SECONDS)
    if not passes:
        return None
    return (
        passes.seconds + measure([f"{PEER}/ascir-translate", "-mlir-to-ascendc", finished]).seconds
    )


def print_beside_pyasc(folder, shape):
    path = make_input(folder, shape, 10_000, None)
    ours, theirs = measure(["ascend-opt", path, *SCHEDULE]).seconds, measure_pyasc(path)
    least, theirs = ("", theirs) if theirs else ("more than ", PEER_SECONDS)
    print(
        f"{shape.__name__}, 10,000 ops: {ours:.2f} s, and pyasc {least}{theirs:.1f} s, "
        f"{least}{theirs / ours:.1f} times as long"
    )


def print_start_up():
    host = get_setting("ASCEND_MLIR_OPT")
    plugin = f"--load-dialect-plugin={BUILD}/lib/AscendTransform.so"
    pairs = [(measure([host, os.devnull]), measure([host, plugin, os.devnull])) for _ in range(40)]
    bare, loaded = (min(cost.seconds for cost in costs) for costs in zip(*pairs, strict=True))
    print(f"start-up: {bare * 1e3:.1f} ms, and {loaded / bare - 1:.0%} more with the plugin")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ops", type=int, default=100_000, help="the larger size")
    parser.add_argument("--limit", type=int, default=60, help="CPU seconds for one run")
    parser.add_argument("--only", default="", help="a regular expression for 'TRIAL SHAPE'")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_helpers(folder)
        if not options.only:
            print_start_up()
            for shape in (shapes.unrolled, shapes.chain) if PEER else ():
                print_beside_pyasc(folder, shape)
        print(
            f"\n{'CPU seconds':<19}{'shape':<17}{'ops':>8}{'print':>8}{'a tenth':>9}{'all':>8}"
            f"{'MB':>6}{'time':>8}{'memory':>8}"
        )
        verdicts = [
            run_trial(folder, trial, options.ops, options.limit)
            for trial in [*pass_trials(folder), *step_trials(), *script_trials(folder)]
            if re.search(options.only, f"{trial.name} {trial.shape.__name__}")
        ]
    print(f"{sum(verdicts)} of {len(verdicts)} grow at most {MOST_GROWTH} times")


if __name__ == "__main__":
    main()
