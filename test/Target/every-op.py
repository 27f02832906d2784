"""Every op is emitted with all its operands, and as pyasc emits it but for the listed repairs."""

# RUN: llvm-tblgen --dump-json %tablegen_includes %source/include/ascend/Target/Tables.td -o %t
# RUN: %python %s %t | FileCheck %s
# CHECK: 458 ops emitted
# RUN: %if pyasc-tools %{ %python %s %t --against-pyasc %}

import os
import re
import subprocess
import sys

from batch import emit
from definitions import Definitions

# They need more than arguments, or have no C++; calls.mlir and errors.mlir have them.
SKIPPED = {"local_tensor_auto", "fixpipe", "fixpipe_with_workspace"}
SKIPPED |= {"trans_data_to_5hd", "trans_data_to_5hd_uint_list"}
# The allocator's memory is a part of its type.
UNUSED = {"local_mem_allocator"}
# Attributes that pyasc's tests require to be dropped; and construct has code of its own.
IGNORED = re.compile(
    r"(compare|select|\w+_reduce|axpy_l2)\w* isSetMask|\w+ isAIVOnly|construct \w+"
)
# pyasc cannot emit these,
OURS_ONLY = {"global_tensor.set_shape_info_v2", "slice_info.subindex", "load_data"}
OURS_ONLY |= {"que_bind.init_buf_handle", "que_bind.init_start_buf_handle"}
# drops an argument or an `&` of these,
OURS_ONLY |= {"softmax", "simple_softmax", "pipe.get_base_addr", "matmul.init"}
OURS_ONLY |= {"local_tensor.to_file", "select_reg"}
# and narrows the signed masks of these within braces.
OURS_ONLY |= {"copy_l0", "gather_l1", "scatter_l1"}
OURS_ONLY |= {"reduce_max_l1", "reduce_min_l1", "reduce_sum_l1"}


def split_functions(code):
    return code.split("__inline__")[1:]


definitions = Definitions(sys.argv[1])
ops = [op["opName"] for op in definitions.ops.values() if op["opName"] not in SKIPPED]
examples = {op: definitions.function("ascendc." + op) for op in ops}
ours = dict(zip(ops, split_functions(emit(["\n".join(examples.values())])[0]), strict=True))

for op, code in ours.items():
    head, _, body = code.partition(") {\n")
    for name in re.findall(r"\bv\d+\b", head):
        assert op in UNUSED or re.search(rf"\b{name}\b", body), f"an operand is lost:\n{code}"
    definition = definitions.ops["ascendc." + op]
    for argument in definitions.arguments(definition):
        if argument.kind == "attribute" and "enumerants" not in argument.constraint:
            is_passed = "{" + argument.name in definition["cpp"]
            assert is_passed or IGNORED.fullmatch(f"{op} {argument.name}"), (op, argument.name)
print(len(ops), "ops emitted")

if "--against-pyasc" in sys.argv:
    common = [op for op in ops if op not in OURS_ONLY]
    command = [os.environ["PYASC_BIN"] + "/ascir-translate", "-mlir-to-ascendc"]
    module = "\n".join(examples[op] for op in common)
    theirs = split_functions(subprocess.check_output(command, input=module, text=True))
    for op, code in zip(common, theirs, strict=True):
        assert ours[op].strip() == code.strip(), f"{ours[op]}\ndiffers from pyasc's\n{code}"
