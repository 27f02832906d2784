"""Damaged text is read or refused, and what is read is emitted or refused. Nothing crashes."""

# RUN: llvm-tblgen --dump-json %tablegen_includes %source/include/ascend/Target/Tables.td -o %t
# RUN: %python %s %t %S/syntax.mlir %S/../EmitAsc/syntax.mlir %source/test/Target/calls.mlir

import os
import random
import re
import sys
from pathlib import Path

from batch import SPLIT, opt, reprint
from definitions import Definitions

MUTANTS = int(os.environ.get("ASCEND_FUZZ_MUTANTS", "1500"))
TOKEN = re.compile(r'"[^"\n]*"|[%!#@]?[\w.]+|\S')
TYPE = re.compile(r"\b(?:u?i\d+|b?f\d+)\b|memref<[^<>]*>|![\w.]+(?:<[^<>]*>)?")
ODD_TYPES = ["i0", "i1", "si8", "ui64", "i128", "index", "bf16", "f80", "f8E5M2", "tensor<2xf32>"]
ODD_TYPES += ["memref<f32>", "memref<*xi8, 99>", 'memref<2xi8, "far">', "!ascendc.mask"]
ODD_TYPES += ["!ascendc.base_local_tensor<0xi1>", "!ascendc.aipp_params", "() -> ()"]
STRANGERS = [*ODD_TYPES, "-1", "0", "99999999999999999999", "unit", "[]", '""', "?", "*", "{}"]

definitions = Definitions(sys.argv[1])
generic = [definitions.function(op) for op in definitions.ops]
written = [part for path in sys.argv[2:] for part in reprint(Path(path).read_text().split(SPLIT))]
custom = re.findall(r"func.func .*?return\n  }", reprint(["\n".join(generic)])[0], re.DOTALL)
seeds = generic + custom + written * 40
rng = random.Random(MUTANTS)


def mutate(text):
    # The same change everywhere keeps the text well-formed, and so reaches the later stages.
    types = TYPE.findall(text)
    if types and rng.random() < 0.5:
        return text.replace(rng.choice(types), rng.choice(ODD_TYPES))
    tokens = list(TOKEN.finditer(text))
    # Most of a short function is its frame, so prefer what follows the first of our ops.
    start = re.search(r'[ "](ascendc|emitasc)\.', text).start() if rng.random() < 0.8 else 0
    token = rng.choice([token for token in tokens if token.start() >= start])
    other = rng.choice([rng.choice(tokens)[0], rng.choice(STRANGERS)])
    new = rng.choice(["", other, other, f"{token[0]}, {other}", f"{token[0]} {token[0]}"])
    return text[: token.start()] + new + text[token.end() :]


mutants = [mutate(rng.choice(seeds)) for _ in range(MUTANTS)]
# MLIR's own parser crashes on a dense array of anything but integers and floats.
mutants = [mutant for mutant in mutants if not re.search(r"array<(?!i32:)", mutant)]
result = opt(SPLIT.join(mutants), "--split-input-file", "--ascend-emit", check=False)
errors = result.stderr.decode(errors="replace")
if result.returncode != 1:
    for mutant in mutants:
        result = opt(mutant, "--ascend-emit", check=False)
        assert result.returncode in (0, 1), f"{mutant}\n{result.stderr.decode(errors='replace')}"
    sys.exit("a crash that no one mutant causes")
emitted = result.stdout.count(b"__aicore__")
assert emitted > MUTANTS / 20 and errors.count("error:") > MUTANTS / 2, emitted
