# RUN: %python %s
"""Matrix products with tails, transposes, batches, a bias and a ReLU, against the CPU."""

from linalg_builder import Dynamic
from linalg_oracle import check
from linalg_programs import make, matmul, relu


def linear(f):
    """As torch-mlir writes it: a transposed weight, and a sum that starts from the bias."""
    x, weight, bias = f.input((40, 96), "f16"), f.input((72, 96), "f16"), f.input((72,))
    start = f.named("broadcast", [bias], f.empty((40, 72), "f32"), after="dimensions = [0]")
    return f.named("matmul", [x, f.transpose(weight, 1, 0)], start)


def narrow(f, element):
    y = f.contract("mk,kn->mn", f.input((48, 8), element), f.input((8, 40), element), element)
    return relu(f, f.map("arith.addf", y, f.input((40,), element)) if element == "f16" else y)


def sum_of_products(f):
    first = f.contract("mk,kn->mn", f.input((40, 64), "f16"), f.input((64, 48), "f16"))
    return f.contract("mk,nk->mn", f.input((40, 24), "f16"), f.input((48, 24), "f16"), init=first)


def two_products(f):
    x = f.input((64, 80), "f16")
    return tuple(f.contract("mk,kn->mn", x, f.input((80, n), "f16")) for n in (32, 100))


TABLE = {
    "aligned": lambda f: matmul(f, "mk,kn->mn", (128, 256), (256, 128)),
    "tails": lambda f: matmul(f, "mk,kn->mn", (101, 203), (203, 77), bias="f32", activation="ugt"),
    "tiny": lambda f: matmul(f, "mk,kn->mn", (2, 3), (3, 5), bias="f32"),
    "right_transposed": lambda f: matmul(
        f, "mk,nk->mn", (70, 130), (90, 130), to="f16", bias="f16"
    ),
    "left_transposed": lambda f: matmul(f, "km,kn->mn", (130, 70), (130, 90), activation="ogt"),
    "result_transposed": lambda f: matmul(f, "mk,kn->nm", (33, 50), (50, 60)),
    "bfloat": lambda f: matmul(f, "mk,kn->mn", (65, 96), (96, 100), "bf16", "bf16", "f32"),
    "single": lambda f: matmul(f, "mk,kn->mn", (70, 100), (100, 36), "f32", bias="f32"),
    "single_transposed": lambda f: matmul(f, "km,nk->mn", (100, 70), (50, 100), "f32"),
    "batches": lambda f: matmul(f, "bmk,bkn->bmn", (5, 30, 40), (5, 40, 50)),
    "shared_weight": lambda f: matmul(f, "bmk,kn->bmn", (5, 30, 40), (40, 50), bias="f32"),
    "summed_batches": lambda f: matmul(f, "bmk,bkn->mn", (3, 30, 40), (3, 40, 50)),
    "dynamic_rows": lambda f: matmul(f, "mk,kn->mn", (Dynamic(145), 64), (64, 80), bias="f32"),
    "dynamic_row": lambda f: matmul(f, "mk,kn->mn", (Dynamic(1), 64), (64, 80)),
    "dynamic_depth": lambda f: matmul(f, "km,kn->mn", (Dynamic(75), 32), (Dynamic(75), 48)),
    "no_depth": lambda f: matmul(f, "km,kn->mn", (Dynamic(0), 40), (Dynamic(0), 48), bias="f32"),
    "no_terms": lambda f: matmul(f, "bmk,bkn->mn", (Dynamic(0), 30, 40), (Dynamic(0), 40, 50)),
    "one_row": lambda f: matmul(f, "mk,kn->mn", (1, 300), (300, 200), bias="f32", activation="ugt"),
    "by_vector": lambda f: matmul(f, "mk,k->m", (200, 300), (300,)),
    "integers": lambda f: f.contract(
        "mk,kn->mn", f.input((30, 20), "i32"), f.input((20, 9), "i32"), "i32"
    ),
    "linear": linear,
    "half": lambda f: narrow(f, "f16"),
    "bfloat_sum": lambda f: narrow(f, "bf16"),
    "sum_of_products": sum_of_products,
    "two_products": two_products,
}

if __name__ == "__main__":
    check(make(TABLE))
