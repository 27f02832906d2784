"""Every op survives its custom syntax and bytecode, and refuses operands of the wrong kind."""

# RUN: llvm-tblgen --dump-json %tablegen_includes %source/include/ascend/Target/Tables.td -o %t
# RUN: %python %s %t | FileCheck %s
# CHECK: 463 ops round-trip
# CHECK: {{[1-9][0-9][0-9][0-9]}} wrong operands refused

import sys

from batch import opt, reprint, through_bytecode
from definitions import GLOBAL, LOCAL, Definitions

GENERIC = "--mlir-print-op-generic"
definitions = Definitions(sys.argv[1])

examples = [definitions.function(op, full) for op in definitions.ops for full in (True, False)]
module = ["\n".join(examples)]
custom = reprint(module)
forms = (reprint(form, GENERIC)[0].splitlines() for form in (module, custom))
for before, after in zip(*forms, strict=True):
    assert before == after, f"{before}\nwas read back as\n{after}"
before, after = through_bytecode(custom)
assert before == after
print(len(definitions.ops), "ops round-trip")

# Only these ops take anything, as their C++ templates do.
UNTYPED = {"construct", "printf", "kfc_server.init_obj", "set_hccl_context"}
UNTYPED |= {"que_bind.init_buf_handle", "que_bind.init_start_buf_handle"}
WRONG = {"AscendC_LocalTensor": [GLOBAL, "f16"], "Int": ["f32"], "Scalar": [LOCAL]}

wrong = [
    "// expected-error@+2 {{op operand #}}\n" + definitions.function(name, True, {a.name: type_})
    for name, op in definitions.ops.items()
    if op["opName"] not in UNTYPED
    for a in definitions.arguments(op)
    if a.kind == "operand"
    for type_ in WRONG.get(a.constraint["!name"], ["vector<2xf32>"])
]
opt("\n".join(wrong), "--verify-diagnostics")
print(len(wrong), "wrong operands refused")
