"""Loops that are too long to read after each rewrite are simplified all the same."""

# RUN: %python %s %t.mlir

import sys
from pathlib import Path

import large_kernels
from batch import opt
from reshape import make_script

SCRIPT = Path(sys.argv[1])
SCRIPT.write_text(make_script("", ["{scalars = [2]}"]))


def normalize(kernel):
    return opt(kernel, f"--schedule={SCRIPT}").stdout.decode()


# Only the product with the induction variable is left.
assert normalize(large_kernels.long_loop(800)).count("arith.muli") == 1
assert "scf.if" not in normalize(large_kernels.conditionals(600))
assert "iter_args" not in normalize(large_kernels.counters(700))
# Branches on one condition merge until they are long.
assert 1 < normalize(large_kernels.one_condition(2400)).count("scf.if") < 10
