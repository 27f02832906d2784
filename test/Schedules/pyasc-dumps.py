"""Every kernel of pyasc's tutorials and tests is finished, or refused for a fault of its own.

What is finished is emitted, and on a sound launch computes what its input does.
"""

# REQUIRES: shared
# RUN: %python %s %shared/pyasc | FileCheck %s
# CHECK: 371 finished, 32 simulated

import sys
from pathlib import Path

import numpy as np
from batch import emit, opt, schedule
from cases import simulate

FAULTS = {
    # DataCopy is given a count that is no multiple of 32 bytes.
    "generalization_basic_copy_float32_1": "misaligned",
    "generalization_basic_copy_float32_9999": "misaligned",
    # A masked Add runs past its tile.
    "generalization_basic_vadd_bits_float16_2048": "out-of-bounds",
    "generalization_basic_vadd_bits_int16_8192": "out-of-bounds",
    # Tests of syntax, which were never meant to run.
    "unit_basic_common_api_data_copy": "uninitialized",
    "unit_basic_common_api_trans_data_to_5hd_kernel": "misaligned",
    "unit_basic_common_api_transpose_kernel": "uninitialized",
    "unit_basic_vector_cmpsel_compare_kernel": "uninitialized",
    **{
        f"unit_fwk_{queue}_{method}": "this queue is never given memory"
        for queue in ("tque", "tque_bind")
        for method in ("alloc_tensor", "deque", "enque", "free_tensor")
    },
}

pyasc = Path(sys.argv[1])
dumps = sorted((pyasc / "dumps").iterdir())
written = {dump: (dump / "codegen.mlir").read_text() for dump in dumps}
finished = {
    dump: text for dump, text in zip(dumps, schedule(written.values()), strict=True) if text
}

refused = written.keys() - finished.keys()
assert {dump.name for dump in refused} == FAULTS.keys(), {d.name for d in refused} ^ FAULTS.keys()
for dump in refused:
    errors = opt(written[dump], "--ascend-auto-schedule", check=False).stderr.decode()
    assert f"error: {FAULTS[dump.name]}" in errors, f"{dump.name}: {errors}"

assert not any("ascend." in text for text in finished.values())
assert all("__global__" in code for code in emit(list(finished.values())))

verdicts = [line.split("\t") for line in (pyasc / "launch-verdicts.tsv").read_text().splitlines()]
sound = [pyasc / "dumps" / name for name, verdict, _ in verdicts if verdict == "sound"]
for dump in sound:
    before = simulate(written[dump], dump / "launch.json", options="program-order=true")
    after = simulate(finished[dump], dump / "launch.json", before.inputs, "strict=true")
    assert not before.errors and not after.errors, f"{dump.name}: {before.stderr}{after.stderr}"
    assert before.outputs, dump.name
    for name, expected in before.outputs.items():
        np.testing.assert_array_equal(after.outputs[name], expected, err_msg=dump.name)

print(f"{len(finished)} finished, {len(sound)} simulated")
