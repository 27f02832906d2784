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
from dataclasses import dataclass, field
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

SCHEDULE = ["--ascend-auto-schedule", "--ascend-emit"]
BUFFERS = "!transform.ascend.buffer"
GET_BUFFERS = f"%buffers = transform.ascend.get_buffers %kernel : (!kernel) -> {BUFFERS}\n"
GET_LOOPS = "%loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops\n"
PLAN = "transform.ascend.plan_memory %kernel : !kernel\n"
SYNC = PLAN + "transform.ascend.insert_sync %kernel : !kernel\n"
FINALIZE = SYNC + "transform.ascend.finalize %kernel : !kernel\n"
EVERY_SET = patterns(*EXACT_SETS, "fold_extremes", "stage_stores", "fast_math")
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
    # What a script does to %kernel, and then the flags that follow it.
    steps: str = ""
    flags: list[str] = field(default_factory=list)
    # The steps that make the input of the shape, untimed. None leaves it as it is.
    prepare: str | None = ""
    # A search costs the same for each kernel or function, so a part of the ops is enough.
    share: int = 1


def match(name):
    return f'%found = transform.structured.match ops{{["{name}"]}} in %kernel : (!kernel) -> !ops\n'


def for_each(handle, step, kind="!ops"):
    return f"transform.foreach {handle} : {kind} {{\n^bb0(%one: {kind}):\n{step}\n}}\n"


def make_trials(folder):
    def whole(name, shape, flags, share=1):
        return Trial(name, shape, flags=flags, prepare=None, share=share)

    def on_finished(name, shape, *flags):
        return Trial(name, shape, flags=list(flags), prepare=FINALIZE)

    def loop_step(name, options=""):
        return Trial(name, shapes.rows, on_loops(name, options))

    def query(name, result, handle="%kernel", kind="!kernel"):
        return f"transform.ascend.{name} {handle} : ({kind}) -> {result}\n"

    copies = match("ascendc.data_copy_l2")
    barriers = match("ascendc.pipe_barrier")
    python = [f"--ascend-python={folder}/ops.py"]
    c = [f"--ascend-extension={folder}/ops.so"]
    normalize = "transform.ascend.normalize %kernel : !kernel"
    merge = "transform.example.merge_barriers {} : !ops"
    simulate = f"--ascend-simulate=launch={folder}/launch.json"
    return [
        *(
            whole("schedule, emit", shape, SCHEDULE, 10 if shape is shapes.kernels else 1)
            for shape in shapes.SHAPES
        ),
        whole("from-linalg", shapes.linalg_chain, ["--ascend-from-linalg"]),
        whole("from-linalg", shapes.linalg_functions, ["--ascend-from-linalg"], share=10),
        *(
            on_finished("check", shape, "--ascend-check")
            for shape in (shapes.branches, shapes.kernels)
        ),
        whole("check", shapes.queues, ["--ascend-check"]),
        on_finished("simulate", shapes.loops, simulate),
        on_finished(
            "describe", shapes.unrolled, "--ascend-describe", "--mlir-print-op-on-diagnostic=false"
        ),
        on_finished("emit", shapes.loops, "--ascend-emit"),
        *(
            Trial("normalize", shape, normalize, prepare=None)
            for shape in (shapes.queues, shapes.kernels)
        ),
        loop_step("hoist"),
        loop_step("fuse"),
        loop_step("peel", "iterations 1"),
        loop_step("split", "by 2"),
        loop_step("coarsen", "by 2"),
        loop_step("unroll", "by 2"),
        loop_step("interleave", "by 2"),
        loop_step("pipeline", "distance 1"),
        Trial(
            "unroll_fully",
            shapes.rows,
            GET_LOOPS + "transform.ascend.unroll_fully %loops up_to 8 : !ops",
        ),
        Trial("reorder", shapes.unrolled, "transform.ascend.reorder %kernel : !kernel"),
        *(
            Trial("all patterns", shape, EVERY_SET)
            for shape in (shapes.rows, shapes.buffers, shapes.kernels)
        ),
        Trial(
            "set_cache_hint",
            shapes.tensors,
            "transform.ascend.set_cache_hint %kernel arguments [0] : !kernel",
        ),
        Trial(
            "multi_buffer",
            shapes.loops,
            GET_BUFFERS + f"transform.ascend.multi_buffer %buffers slots 2 : {BUFFERS}",
        ),
        Trial(
            "get_readers",
            shapes.buffers,
            GET_BUFFERS + query("get_readers", "!ops", "%buffers", BUFFERS),
        ),
        Trial("plan_memory", shapes.buffers, PLAN),
        Trial(
            "insert_sync",
            shapes.long_loop,
            "transform.ascend.insert_sync %kernel : !kernel",
            prepare=PLAN,
        ),
        Trial(
            "finalize", shapes.loops, "transform.ascend.finalize %kernel : !kernel", prepare=SYNC
        ),
        Trial(
            "estimate_cycles",
            shapes.unrolled,
            query("estimate_cycles", "!transform.any_param"),
            prepare=SYNC,
        ),
        *(
            Trial("match.memory", shape, copies + "transform.ascend.match.memory %found gm : !ops")
            for shape in (shapes.unrolled, shapes.views)
        ),
        Trial(
            "foreach, match",
            shapes.unrolled,
            match("ascendc.mul_l2")
            + for_each("%found", "transform.ascend.match.pipe %one v : !ops"),
        ),
        Trial(
            "foreach, unroll",
            shapes.loops,
            GET_LOOPS
            + for_each("%loops", "transform.ascend.unroll %one by 2 : (!ops) -> (!ops, !ops)"),
        ),
        Trial(
            "foreach, pipeline",
            shapes.loops,
            GET_LOOPS + for_each("%loops", "transform.ascend.pipeline %one distance 1 : !ops"),
        ),
        Trial("C, one call", shapes.chain, barriers + merge.format("%found"), c, SYNC),
        Trial(
            "C, foreach", shapes.chain, barriers + for_each("%found", merge.format("%one")), c, SYNC
        ),
        Trial(
            "Python, analysis",
            shapes.unrolled,
            "transform.bench.mark_loads %kernel : !kernel",
            python,
        ),
        Trial(
            "Python, one call",
            shapes.unrolled,
            copies + "transform.bench.erase %found : !ops",
            python,
        ),
        Trial(
            "Python, foreach",
            shapes.unrolled,
            copies + for_each("%found", "transform.bench.erase %one : !ops"),
            python,
        ),
    ]


def get_setting(name):
    return re.search(f"^{name}:.*=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M)[1]


def write_helpers(folder):
    (folder / "launch.json").write_text(json.dumps(LAUNCH))
    (folder / "ops.py").write_text(PYTHON_OPS)
    includes = [SOURCE / "include", Path(get_setting("MLIR_DIR")).parents[2] / "include"]
    compiler = [get_setting("CMAKE_C_COMPILER"), "-O2", "-shared", "-fPIC"]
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


def run_trial(folder, trial, ops, limit):
    """Prints a row, and gives whether the growth is within the limit."""
    ops //= trial.share
    paths = [make_input(folder, trial.shape, size, trial.prepare) for size in (ops // 10, ops)]
    script = [write_script(folder, trial.steps, normalize=False)] if trial.steps else []
    small, large = (
        measure(["ascend-opt", path, *script, *trial.flags], limit=limit) for path in paths
    )
    printing = measure_printing(paths[1]).seconds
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
            for trial in make_trials(folder)
            if re.search(options.only, f"{trial.name} {trial.shape.__name__}")
        ]
    print(f"{sum(verdicts)} of {len(verdicts)} grow at most {MOST_GROWTH} times")


if __name__ == "__main__":
    main()
