"""Estimated cycles of scheduled kernels, beside pyasc's, an expert's and the bound."""

import re
from statistics import geometric_mean

from cases import run_case, simulate, transform
from measuring import CASES, SOURCE, measure

OWN = SOURCE / "test" / "Inputs" / "kernels"


def count_ops(text):
    return len(
        re.findall(r"(?m)^ +(?:%\S+ = )?\"?(?!arith\.constant|emitc\.constant)\w+\.\w", text)
    )


def time_pyasc(folder):
    """The report on pyasc's result, with auto-sync granted, and whether it is sound."""
    run = simulate(folder / "ascir.mlir", folder / "launch.json")
    return run.report, not run.errors


def print_table(folders):
    columns = ["pyasc", "ours", "expert", "bound", "ours/bound", "speed-up", "growth", "compile"]
    print(f"{'kernel':<22}" + "".join(f"{column:>11}" for column in columns))
    ratios, speedups = [], []
    for folder in folders:
        ours = run_case(folder, "--ascend-auto-schedule")["launch.json"]["cycles"]
        # The bound is that of the work as written, which scheduling may reduce.
        theirs, sound = time_pyasc(folder)
        twin = folder.with_name(f"{folder.name}_expert")
        expert = time_pyasc(twin)[0]["cycles"] if twin.is_dir() else "-"
        ratios.append(ours / theirs["bound"])
        speedup = theirs["cycles"] / ours
        if sound and not folder.name.endswith("_expert"):
            speedups.append(speedup)

        kernel = folder / "codegen.mlir"
        growth = count_ops(transform(kernel, "--ascend-auto-schedule")) / count_ops(
            kernel.read_text()
        )
        plain = measure(["ascend-opt", kernel], 5)
        scheduled = measure(["ascend-opt", kernel, "--ascend-auto-schedule"], 5)
        row = [
            theirs["cycles"] if sound else "races",
            ours,
            expert,
            theirs["bound"],
            f"{ratios[-1]:.2f}",
        ]
        row += [f"{speedup:.2f}" if sound else "-", f"{growth:.1f}x"]
        row += [f"{scheduled.seconds / plain.seconds:.1f}x"]
        print(f"{folder.name:<22}" + "".join(f"{cell:>11}" for cell in row), flush=True)
    print(f"geometric means: {geometric_mean(ratios):.3f} times the bound; ", end="")
    print(f"{geometric_mean(speedups):.3f} times pyasc's speed ", end="")
    print(f"on the {len(speedups)} simple kernels that it gets right\n")


for root in (CASES / "kernels", OWN):
    if root.is_dir():
        print_table(sorted(root.iterdir()))
