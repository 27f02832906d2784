"""Estimated cycles of kernels made from linalg, beside their bound and the floor of moving data."""

import json
import math
from statistics import geometric_mean

from cases import simulate, transform
from linalg_oracle import make_launch
from linalg_programs import bias_gelu, binary, make, matmul, norm, reduction, softmax
from measuring import CASES, SOURCE

CHIP = json.loads((SOURCE / "lib" / "Hardware" / "910B1.json").read_text())
OWN = {
    "add_f16": lambda f: binary(f, "arith.addf", (1000003,), (1000003,), "f16"),
    "channel_scale": lambda f: binary(f, "arith.mulf", (8, 64, 28, 28), (64, 1, 1)),
    "gelu_768": lambda f: bias_gelu(f, (1000, 768)),
    "layer_norm_bf16": lambda f: norm(f, (1024, 1024), "bf16", centre=True),
    "long_rms_norm": lambda f: norm(f, (16, 65536)),
    "softmax_197": lambda f: softmax(f, (12, 197, 197)),
    "long_softmax": lambda f: softmax(f, (16, 50257)),
    "row_sum": lambda f: reduction(f, "add", (512, 3000), 1),
    "column_max": lambda f: reduction(f, "max", (2048, 1000), 0),
    "row_sum_i32": lambda f: reduction(f, "add", (512, 2048), 1, element="i32"),
    "matmul_tails": lambda f: matmul(f, "mk,kn->mn", (500, 700), (700, 900), bias="f32"),
    "matmul_1024": lambda f: matmul(f, "mk,nk->mn", (1024, 1024), (1024, 1024), to="f16"),
}


def get_floor(launch, is_cube):
    """The cycles to move each input and result once, shared evenly among the cores."""
    moved = {"in": 0, "out": 0}
    for argument in launch["args"]:
        if argument["kind"] in moved:
            size = 2 if "16" in argument["dtype"] else 4
            moved[argument["kind"]] += size * math.prod(argument["shape"])
    paths = {"in": "GM>L1", "out": "L0C>GM"} if is_cube else {"in": "GM>UB", "out": "UB>GM"}
    pipes = (
        moved[kind] / CHIP["transfers"][path]["bytes_per_cycle"] for kind, path in paths.items()
    )
    return max(
        max(pipes) / launch["cores"], sum(moved.values()) / CHIP["chip_bytes_per_cycle"]["HBM"]
    )


def print_table(entries):
    columns = ["cycles", "bound", "busiest", "floor", "/bound", "/floor"]
    print(f"{'function':<20}" + "".join(f"{column:>9}" for column in columns))
    ratios = []
    for name, payload, launch in entries:
        from_linalg = f"--ascend-from-linalg=cores={launch['cores']}"
        kernel = transform(payload, from_linalg, "--ascend-auto-schedule")
        report = simulate(kernel, launch, options="timing-only=true").report
        floor = get_floor(launch, report["busy"]["M"] > 0)
        ratios.append((report["cycles"] / report["bound"], report["cycles"] / floor))
        row = [report["cycles"], report["bound"], report["bottleneck"], round(floor)]
        row += (f"{ratio:.2f}" for ratio in ratios[-1])
        print(f"{name:<20}" + "".join(f"{cell:>9}" for cell in row), flush=True)
    means = (geometric_mean(column) for column in zip(*ratios, strict=True))
    print("geometric means: {:.3f} times the bound, {:.3f} times the floor\n".format(*means))


if (CASES / "linalg").is_dir():
    print_table(
        (folder.name, folder / "payload.mlir", json.loads((folder / "launch.json").read_text()))
        for folder in sorted((CASES / "linalg").iterdir())
    )
print_table((function.name, str(function), make_launch(function)) for function in make(OWN))
