"""Gives the product nonsense. It may refuse, but not crash, hang or change a kernel's meaning."""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from itertools import chain, repeat
from pathlib import Path
from random import Random

from batch import SPLIT

from fuzzing import nonsense
from fuzzing.campaign import in_script, random_kernel
from fuzzing.nonsense import STAGES, attempt
from fuzzing.schedules import ANY, BUFFERS, KERNEL

BATCH = 20
CPU_SECONDS = 6
# Upstream's checks of handles take quadratic time.
INTERPRETER = "--transform-interpreter=disable-expensive-checks"
NO_VERDICT = re.compile("the simulator cannot run|has not ended after")
ROTATE = f"""%t = transform.ascend.get_buffers %k : ({KERNEL}) -> {BUFFERS}
%r = transform.ascend.multi_buffer %t slots 2 as_fits : {BUFFERS}
%h = transform.ascend.get_loops %k : ({KERNEL}) -> {ANY}
transform.ascend.pipeline %h distance 1 where_legal : {ANY}"""
USUAL = [STAGES[0], ROTATE, *STAGES[1:]]
READERS = [
    f"transform.ascend.check %k {{strict}} : {KERNEL}",
    f"%c = transform.ascend.estimate_cycles %k {{max_steps = 20000}}"
    f" : ({KERNEL}) -> !transform.any_param",
    f'transform.ascend.emit %k to "/dev/null" : {KERNEL}',
]


def run_capped(text, *flags):
    """Runs ascend-opt with little time and, unless sanitizers need it, little address space."""
    caps = [f"--cpu={CPU_SECONDS}", "--core=0", f"--as={2 << 30}"]
    if "ASAN_OPTIONS" in os.environ:
        caps = [f"--cpu={20 * CPU_SECONDS}", "--core=0"]
    command = ["prlimit", *caps, "ascend-opt", "--mlir-disable-threading", *flags]
    return subprocess.run(
        command, input=text, capture_output=True, text=True, errors="replace", check=False
    )


def make_case(seed, kernel, steps):
    """Remarks tell how far the script came."""

    def say(word):
        return f'transform.debug.emit_remark_at %payload, "@{seed} {word}" : {ANY}'

    signature = re.search(r"func.func .*ascendc.global", kernel)[0]
    integers = chain([3, 2], repeat(0))
    scalars = [next(integers) if k == "i" else 0.5 for k in re.findall(r": ([if])\d", signature)]
    launch = f"{{scalars = {scalars}, max_steps = 20000, strict}}"
    same = f"transform.ascend.assert_equivalent %payload, %before {launch}"
    same += f" : {ANY}, !transform.any_param"
    lines = [
        say("valid"),
        f"%before = transform.ascend.snapshot %payload : ({ANY}) -> !transform.any_param",
        attempt(f"{same}\n{say('runs')}"),
        steps,
        *map(attempt, READERS),
        say("survives"),
        same,
        say("same"),
    ]
    return in_script(kernel, "\n".join(lines))


def advance(kernels, counts):
    """Each kernel after that many of the usual steps."""
    scripts = [
        in_script(k, "\n".join(map(attempt, USUAL[:n])))
        for k, n in zip(kernels, counts, strict=True)
    ]
    output = run_capped(SPLIT.join(scripts), "--split-input-file", "--transform-interpreter").stdout
    payloads = re.findall(r"^  module .*?random.payload.*?\n(.*?)^  }$", output, re.M | re.S)
    assert len(payloads) == len(kernels)
    return payloads


def make_cases(seeds, corpus):
    """Odd seeds have a senseless script, and even ones a senseless kernel at some stage."""
    randoms = [Random(seed) for seed in seeds]
    kernels = [r.choice(corpus) if corpus else random_kernel(r) for r in randoms]
    stages = [
        0 if seed % 2 else r.choice([0, 0, 0, 1, 2, 3, 4, 5])
        for seed, r in zip(seeds, randoms, strict=True)
    ]
    cases = {}
    for seed, random, kernel, stage in zip(
        seeds, randoms, advance(kernels, stages), stages, strict=True
    ):
        if seed % 2:
            cases[seed] = make_case(seed, kernel, nonsense.senseless_script(random))
            continue
        for _ in range(random.choice([1, 1, 2, 4])):
            kernel = nonsense.senseless_kernel(random, kernel)
        steps = list(USUAL[stage:])
        for _ in range(3 * (stage <= 2)):
            make_step = random.choice([nonsense.loop_step] * 2 + [nonsense.pattern_step])
            steps.insert(stage == 0, make_step(random))
        cases[seed] = make_case(seed, kernel, "\n".join(map(attempt, READERS[:1] + steps)))
    return cases


def judge(cases, counts):
    """Yields each seed that fails, and why."""
    if not cases:
        return
    process = run_capped(
        SPLIT.join(cases.values()),
        *("--split-input-file", INTERPRETER, "-o", "/dev/null"),
        "--mlir-print-op-on-diagnostic=false",
    )
    words, errors, seed = {seed: set() for seed in cases}, {}, None
    for number, word, error in re.findall(r"remark: @(\d+) (\w+)|error: (.*)", process.stderr):
        if number:
            seed = int(number)
            words[seed].add(word)
        elif seed is not None:
            errors.setdefault(seed, error)
    if process.returncode not in (0, 1):
        # It died in the last script that began, or while it parsed a later one.
        if len(cases) == 1:
            frames = re.findall(r"^ *#\d+ \S+ (.{,70}).*libAscend", process.stderr, re.M)
            yield next(iter(cases)), f"exit code {process.returncode} in {frames[:3]}"
            return
        seeds = list(cases)
        cut = seeds.index(seed) if seed is not None else 0
        for part in (seeds[:cut], seeds[cut : cut + 1], seeds[cut + 1 :]):
            yield from judge({seed: cases[seed] for seed in part}, counts)
        return
    for seed, said in words.items():
        counts.update(said)
        is_wrong = "same" not in said and not NO_VERDICT.search(errors.get(seed, ""))
        if {"runs", "survives"} <= said and is_wrong:
            yield seed, errors[seed]


def main():
    parser = argparse.ArgumentParser(prog="python3 -m fuzzing.hardening", description=__doc__)
    parser.add_argument("kernels", nargs="*", type=Path, help="to use in place of random ones")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="the number of cases")
    parser.add_argument("--keep", type=Path, help="a folder for failures")
    options = parser.parse_args()

    printed = [run_capped(path.read_text()).stdout for path in options.kernels]
    corpus = ["\n".join(module.strip().splitlines()[1:-1]) for module in printed]
    seeds, counts = range(options.first, options.first + options.count), Counter()
    for start in range(0, len(seeds), BATCH):
        cases = make_cases(seeds[start : start + BATCH], corpus)
        for seed, message in judge(cases, counts):
            print(f"seed {seed}: {message}", flush=True)
            counts["failures"] += 1
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                (options.keep / f"{seed}.mlir").write_text(cases[seed])
    for name in ("valid", "runs", "survives", "same", "failures"):
        print(f"{name}: {counts[name]}")
    return bool(counts["failures"])


if __name__ == "__main__":
    sys.exit(main())
