# RUN: %python %s
"""Matrix products with tails multiply one run-time size by another, and are proven all the same."""

from batch import opt
from linalg_builder import Dynamic
from linalg_programs import make, matmul

TABLE = {
    "rows": lambda f: matmul(f, "mk,kn->mn", (Dynamic(145), 64), (64, 80), bias="f32"),
    "transposed": lambda f: matmul(f, "km,nk->mn", (100, 70), (50, 100), "f32"),
}

for function in make(TABLE):
    result = opt(str(function), "--ascend-from-linalg=cores=8", "--ascend-auto-schedule")
    assert "warning" not in result.stderr.decode(), result.stderr.decode()
