# REQUIRES: python-plugin
# RUN: %python %s %t
"""What reaches the vendor compiler, and when pyasc's cache is used."""

# isort: off
import vendor

import os

import numpy as np
from ascend_transform import pyasc
from kernels import prints, scale

SCRIPT = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %found = transform.ascend.get_kernels %root : (!transform.any_op) -> !transform.ascend.kernel
    %kernel = transform.ascend.normalize %found : !transform.ascend.kernel
    %tiles = transform.ascend.get_buffers %kernel
        : (!transform.ascend.kernel) -> !transform.ascend.buffer<ub>
    %slots = transform.ascend.multi_buffer %tiles slots COUNT : !transform.ascend.buffer<ub>
    transform.ascend.plan_memory %kernel : !transform.ascend.kernel
    transform.ascend.insert_sync %kernel : !transform.ascend.kernel
    transform.ascend.finalize %kernel : !transform.ascend.kernel
    transform.yield
  }
}
"""
args = np.zeros(8192, np.float32), np.zeros(8192, np.float32), 2.0, 8


def compile_counting(kernel):
    before = vendor.count_compiles()
    source = vendor.launch(kernel, *args).binary.decode()
    return source, vendor.count_compiles() - before


# pyasc's own binary is in its cache, and is not mistaken for ours.
theirs = vendor.launch(scale, *args)
automatic = pyasc.schedule(scale)
ours = vendor.launch(automatic, *args)
assert b"DeQue" in theirs.binary and b"DeQue" not in ours.binary
assert ours.binary.decode() == automatic.translate(*args)
assert (ours.kernel_args, ours.core_type) == (theirs.kernel_args, theirs.core_type)
assert vendor.launch(scale, *args).binary == theirs.binary
assert vendor.launch(pyasc.check(scale), *args).binary == theirs.binary

# A new kernel object, as in a new process, finds the binary on disk.
assert compile_counting(pyasc.schedule(scale)) == (ours.binary.decode(), 0)

# An edited script takes effect at the next launch, even of the same object.
script = vendor.scratch / "my script.mlir"
script.write_text(SCRIPT.replace("COUNT", "2"))
scripted = pyasc.schedule(script=script)(scale)
double, compiles = compile_counting(scripted)
assert compiles == 1 and compile_counting(scripted) == (double, 0)
script.write_text(SCRIPT.replace("COUNT", "3") + "\n")
triple, compiles = compile_counting(scripted)
assert compiles == 1 and triple != double

# So does an edited extension, although the script is the same.
extension = vendor.scratch / "ops.py"
EXTENSION = """
import ascend_transform as at

@at.transform_op("transform.test.slots", produces=["count"])
def slots(op, rewriter, results, state):
    results.set_params(op.results[0], [at.IntegerAttr.get(at.IntegerType.get_signless(64), COUNT)])
"""
script.write_text(
    SCRIPT.replace(
        "%slots = ", '%count = "transform.test.slots"() : () -> !transform.param<i64>\n%slots = '
    ).replace(
        "COUNT : !transform.ascend.buffer<ub>",
        "%count : !transform.ascend.buffer<ub>, !transform.param<i64>",
    )
)
extended = pyasc.schedule(scale, script=script, extensions=[extension])
for count, expected in ("2", double), ("3", triple):
    extension.write_text(EXTENSION.replace("COUNT", count))
    assert compile_counting(extended) == (expected, 0)

os.environ["PYASC_DUMP_PATH"] = str(dump := vendor.scratch / "dump")
vendor.launch(extended, *args, always_compile=True)
assert (dump / "ascendc.cpp").read_text() == triple
assert "ascendc.set_flag" in (dump / "ascir.mlir").read_text()

# pyasc adds its dump buffer to our code as it does to its own.
debugged = vendor.launch(pyasc.schedule(prints), 1)
assert debugged.enable_debug and b"ffts_addr, __gm__ uint8_t* dump_addr) {" in debugged.binary

# Our MLIR never entered pyasc's process.
with open("/proc/self/maps") as maps:
    assert "AscendTransform" not in maps.read()
