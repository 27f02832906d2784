# RUN: %python %s %source %t.mlir
"""Kernels from scripts that tile with upstream's ops alone, against the CPU."""

import sys
from pathlib import Path

from cases import run_case, transform
from linalg_builder import Dynamic
from linalg_oracle import check
from linalg_programs import binary, make, matmul, reduction, softmax

EXAMPLES, SCRIPT = Path(sys.argv[1]) / "docs/examples/linalg", Path(sys.argv[2])
TEMPLATE = """
!ops = !transform.any_op
module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: !ops) {{
    %function = transform.structured.match ops{{["func.func"]}} in %root : (!ops) -> !ops
    %fill = transform.structured.match ops{{["linalg.fill"]}} in %root : (!ops) -> !ops
    %op = transform.structured.match
      ops{{["linalg.generic", "linalg.softmax", "linalg.contract"]}} in %root : (!ops) -> !ops
    {}
    transform.ascend.stage_tiles %function : !ops
    %bufferized = transform.bufferization.one_shot_bufferize %function : (!ops) -> !ops
    %foralls = transform.structured.match ops{{["scf.forall"]}} in %bufferized : (!ops) -> !ops
    %loops = transform.ascend.map_to_cores %foralls : (!ops) -> !ops
    transform.ascend.lower_tiles %bufferized : !ops
    transform.yield
  }}
}}
"""
FUSE_FILL = """%fused:2 = transform.structured.fuse_into_containing_op %fill into %forall
  : (!ops, !ops) -> (!ops, !ops)"""
CANONICALIZE = """transform.apply_patterns to %function {
  transform.apply_patterns.canonicalization
} : !ops"""


def forall(sizes):
    tiling = f"transform.structured.tile_using_forall %op {sizes}"
    return f"%tile, %forall = {tiling} : (!ops) -> (!ops, !ops)"


def loops(target, *sizes):
    count = 1 + sum(size != 0 for size in sizes)
    tiling = f"transform.structured.tile_using_for {target} tile_sizes {list(sizes)}"
    return f"%inner:{count} = {tiling} : (!ops) -> ({', '.join(['!ops'] * count)})"


def add(f, rows=100):
    return binary(f, "arith.addf", (rows, 300), (300,))


TABLE = {
    "untiled": (lambda f: add(f, 10), []),
    "first_core": (add, [loops("%op", 7, 128)]),
    "threads": (add, [forall("num_threads [8]"), loops("%tile", 4, 100), CANONICALIZE]),
    "idle_threads": (lambda f: add(f, Dynamic(9)), [forall("num_threads [8]"), loops("%tile", 4)]),
    "softmax": (lambda f: softmax(f, (50, 200)), [forall("tile_sizes [6]")]),
    "row_max": (
        lambda f: reduction(f, "max", (50, 1000), 1, element="f16"),
        [forall("tile_sizes [7]"), FUSE_FILL, loops("%tile", 0, 300)],
    ),
    "column_sum": (
        lambda f: reduction(f, "add", (1000, 50), 0, element="i32"),
        [forall("tile_sizes [0, 12]"), FUSE_FILL, loops("%tile", 300), CANONICALIZE],
    ),
    "batches": (
        lambda f: matmul(f, "bmk,bkn->bmn", (3, 50, 100), (3, 100, 40)),
        [forall("tile_sizes [1, 20, 0]"), FUSE_FILL, loops("%tile", 0, 0, 0, 24)],
    ),
}


def build(function):
    SCRIPT.write_text(TEMPLATE.format("\n".join(TABLE[function.name][1])))
    return transform(str(function), f"--schedule={SCRIPT}", "--ascend-auto-schedule")


check(make({name: program for name, (program, _) in TABLE.items()}), build)
tutorial = f"--schedule={EXAMPLES}/2-tile-by-hand.mlir"
run_case(EXAMPLES / "Inputs", tutorial, "--ascend-auto-schedule", kernel="dense.mlir")
