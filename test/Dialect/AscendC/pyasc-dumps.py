"""Each dump of pyasc's front end is read as the IR of its generic form, and survives printing."""

# REQUIRES: shared
# RUN: %python %s %shared/pyasc/dumps | FileCheck %s
# CHECK: 387 dumps round-trip

import re
import sys
from pathlib import Path

from batch import reprint, through_bytecode

GENERIC = "--mlir-print-op-generic"
OUR_OPS = re.compile(r'"(?:ascendc|emitasc)\.[^"]*"\(.*\) -> [^ \n]*')

dumps = sorted(Path(sys.argv[1]).iterdir())
custom = [(dump / "codegen.mlir").read_text() for dump in dumps]
generic = [(dump / "codegen.generic.mlir").read_text() for dump in dumps]

printed = reprint(custom)
forms = [reprint(form, GENERIC) for form in (generic, custom, printed)]
for dump, theirs, expected, read, reread in zip(dumps, generic, *forms, strict=True):
    assert read == expected, f"{dump.name}: the custom and generic forms differ"
    assert reread == expected, f"{dump.name}: changed by printing"
    assert OUR_OPS.findall(read) == OUR_OPS.findall(theirs), f"{dump.name}: an attribute is lost"

before, after = through_bytecode(printed)
assert before == after
print(len(dumps), "dumps round-trip")
