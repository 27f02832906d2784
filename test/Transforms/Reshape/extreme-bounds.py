# RUN: %python %s
"""Loops whose bounds and steps lie near the ends of i32 keep their results under every step."""

from fuzzing.builder import Builder
from reshape import SYNCHRONIZE, make_script, on_loops, patterns, schedule

LEAST, MOST = -(2**31), 2**31 - 1
# Lower bound, upper bound and step. No loop here overflows as it is written.
LOOPS = [
    (MOST, -5, 1),
    (MOST, LEAST, 3),
    (1, LEAST, 1),
    (0, LEAST, 1),
    (MOST - 7, MOST, 1),
    (MOST - 1, MOST, 1),
    (MOST - 21, MOST - 1, 3),
    (LEAST, LEAST + 5, 1),
    (0, MOST - 1, MOST // 7),
    (0, 5, 2**30),
    (0, 2**31 - 2**28, 2**28),
    (LEAST, 2**31 - 2**29, 2**29),
    (-(2**30), 2**30 + 7, MOST // 5),
]
STEPS = {
    "unroll": on_loops("unroll", "by 2") + on_loops("unroll", "by 3"),
    "coarsen": on_loops("coarsen", "by 4"),
    "peel": on_loops("peel", "iterations 3"),
    "peel back": on_loops("peel", "iterations 3 back"),
    "pipeline": on_loops("pipeline", "distance 2"),
    "repeats": patterns("repeats"),
}


def make_kernel(bounds, known):
    """One loop works on rows in UB, and one streams tiles; `known` picks the constant bounds."""
    kernel = Builder({"x": "f32", "y": "f32"})
    given = zip(bounds, known, (kernel.n, kernel.m, kernel.lo), strict=True)
    lower, upper, step = (kernel.value(b if is_known else a).name for b, is_known, a in given)

    def loop(write_body):
        counter, at, end, zero = *(kernel.fresh("i32") for _ in range(3)), kernel.value(0)
        head = f"{end.name} = scf.for {counter.name} = {lower} to {upper} step {step}"
        with kernel.region(f"{head} iter_args({at.name} = {zero.name}) -> i32 : i32 {{"):
            write_body(at)
            kernel.emit(f"scf.yield {kernel.arith('addi', at, 64).name} : i32")
        return end

    def in_place(at):
        row = kernel.view(rows, at)
        kernel.call("adds_l2", row, row, 1.0, 64, attributes="{isSetMask}")

    def stream(at):
        tile = kernel.automatic(64)
        kernel.call("data_copy_l2", tile, kernel.view(kernel.globals["x"], at), 64)
        kernel.call("muls_l2", tile, tile, 2.0, 64, attributes="{isSetMask}")
        kernel.call("data_copy_l2", kernel.view(kernel.globals["y"], at), tile, 64)

    rows = kernel.automatic(512)
    kernel.call("data_copy_l2", rows, kernel.globals["x"], 512)
    loop(in_place)
    end = loop(stream)
    kernel.call("data_copy_l2", kernel.view(kernel.globals["y"], end), rows, 512)
    return kernel.text()


FORMS = [(False, False, False), (False, False, True), (True, False, True), (True, True, True)]
for bounds in LOOPS:
    module = "\n".join(
        make_kernel(bounds, known).replace("@kernel", f"@k{number}")
        for number, known in enumerate(FORMS)
    )
    for name, steps in STEPS.items():
        print(bounds, name, flush=True)
        schedule(
            module, make_script(steps + SYNCHRONIZE, [f"{{scalars = {list(bounds)}, strict}}"])
        )
