"""Holds the scheduler, the checker and the simulator against one another."""

import bisect
import re
from collections import Counter
from dataclasses import dataclass, field
from random import Random

from batch import SPLIT, opt

from fuzzing import mutants, schedules
from fuzzing.builder import LAUNCHES
from fuzzing.cube import CubeKernel
from fuzzing.schedules import ANY
from fuzzing.vector import VectorKernel

DIAGNOSTIC = re.compile(r"^<stdin>:(\d+):\d+: (error|warning): (.*)", re.M)
UNLOCATED = re.compile(r"^(?!<stdin>:\d).*\b(error|warning): .*", re.M)
OF_SYNCHRONIZATION = ("race", "deadlock", "double-set", "flag-left-set")
CHECK = f"transform.ascend.check %scheduled {{strict, proven, scheduled}} : {ANY}"
KEEP = f"%scheduled = transform.cast %payload : {ANY} to {ANY}"


def in_script(kernel, steps):
    return f"""module attributes {{transform.with_named_sequence}} {{
module attributes {{random.payload}} {{
{kernel}
}}
transform.named_sequence @__transform_main(%root: {ANY}) {{
%payload = transform.structured.match attributes {{random.payload}} in %root : ({ANY}) -> {ANY}
{steps}
transform.yield
}}
}}"""


def with_script(kernel, steps, checks, launches=LAUNCHES):
    """A module that schedules the kernel and compares it with what it was."""
    comparisons = "".join(
        "transform.ascend.assert_equivalent %scheduled, %before"
        f" {{scalars = {list(launch)}, strict}} : {ANY}, !transform.any_param\n"
        for launch in launches
    )
    snapshot = f"%before = transform.ascend.snapshot %payload : ({ANY}) -> !transform.any_param"
    return in_script(kernel, f"{snapshot}\n{steps}\n{comparisons}{checks}")


def random_kernel(random):
    return (CubeKernel if random.random() < 0.06 else VectorKernel)(random).text()


def make_case(seed):
    random = Random(seed)
    kernel = random_kernel(random)
    steps = schedules.AUTOMATIC if random.random() < 0.25 else schedules.by_hand(random)
    return with_script(kernel, steps, CHECK)


@dataclass
class Result:
    errors: list = field(default_factory=list)
    warnings: list = field(default_factory=list)
    output: str = ""


def run(modules):
    """What ascend-opt says and prints for each module. A crash is an error of its module."""
    if not modules:
        return []
    process = opt(SPLIT.join(modules), "--split-input-file", "--transform-interpreter", check=False)
    messages = process.stderr.decode(errors="replace")
    outputs = process.stdout.decode().split(SPLIT.lstrip())
    is_clear = process.returncode in (0, 1) and not UNLOCATED.search(messages)
    if not is_clear and len(modules) > 1:
        half = len(modules) // 2
        return run(modules[:half]) + run(modules[half:])
    if not is_clear:
        return [Result([f"exit code {process.returncode}: {messages[:600]}"])]

    results = [Result(output=output) for _, output in zip(modules, outputs, strict=True)]
    starts, line = [], 0
    for module in modules:
        starts.append(line)
        line += module.count("\n") + 2
    for start, severity, message in DIAGNOSTIC.findall(messages):
        result = results[bisect.bisect(starts, int(start)) - 1]
        (result.errors if severity == "error" else result.warnings).append(message)
    return results


def get_kernel(output):
    return re.search(r"^    func\.func @kernel.*?^    }$", output, re.M | re.S)[0]


@dataclass
class Campaign:
    mutants_per_kernel: int
    counts: Counter = field(default_factory=Counter)
    # Each is (seed, what went wrong, the module that shows it).
    failures: list = field(default_factory=list)
    waste: list = field(default_factory=list)

    def schedule(self, seeds):
        cases = [make_case(seed) for seed in seeds]
        results = run(cases)
        kernels = {}
        for seed, case, result in zip(seeds, cases, results, strict=True):
            self.counts["kernels"] += 1
            if not result.errors:
                self.counts["kernels proven and equivalent"] += 1
                self.counts["kernels with a warning"] += bool(result.warnings)
                kernels[seed] = get_kernel(result.output)
            elif result.errors[0].startswith("overflow") and "live" in result.errors[0]:
                self.counts["schedules refused for memory"] += 1
            else:
                self.failures.append((seed, "; ".join(result.errors + result.warnings), case))
        return kernels

    def seed_faults(self, kernels):
        chosen = []
        for seed, kernel in kernels.items():
            every = mutants.mutate(kernel)
            sample = Random(seed).sample(every, min(len(every), self.mutants_per_kernel))
            chosen += [(seed, mutant) for mutant in sample]

        passed = []
        results = run([with_script(mutant.text(), KEEP, CHECK, []) for _, mutant in chosen])
        for (seed, mutant), result in zip(chosen, results, strict=True):
            is_in_doubt = any(error.endswith("is not proven") for error in result.errors)
            if result.errors and not is_in_doubt and not re.match(r"[a-z-]+: ", result.errors[0]):
                self.failures.append((seed, result.errors[0], mutant.text()))
            verdict = "warning" if is_in_doubt else "error" if result.errors else "proven right"
            self.counts[f"{mutant.kind}: {verdict}"] += 1
            if verdict == "proven right":
                passed.append((seed, mutant))
        self.confirm(passed)

    def confirm(self, passed):
        """The simulator must agree on each mutant that the checker has proven right."""
        cases = [with_script(mutant.text(), KEEP, "") for _, mutant in passed]
        results = run(cases)
        for (seed, mutant), case, result in zip(passed, cases, results, strict=True):
            what = f"{mutant.kind}, {mutant.change}"
            if any(error.startswith(OF_SYNCHRONIZATION) for error in result.errors):
                self.failures.append((seed, f"the checker misses {what}: {result.errors[0]}", case))
            elif mutant.kind in (mutants.HALF, mutants.FLAG_PAIR, mutants.ONE_BARRIER):
                self.waste.append((seed, what, mutant.text()))

    def run(self, seeds):
        self.seed_faults(self.schedule(seeds))
