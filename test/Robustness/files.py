"""A launch, chip or .npy file with any one part spoiled is used or refused, never a crash."""

# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %source/lib/Hardware/910B1.json

import copy
import io
import json
import sys
from pathlib import Path
from random import Random

import numpy as np
from batch import SPLIT
from fuzzing.builder import Builder
from fuzzing.hardening import in_script, run_capped
from fuzzing.schedules import ANY

VALUES = [0, -1, 1, 3, 0.5, 1e300, 2**31, 2**63 - 1, -(2**63), 2**64, None, True, "", "nan", {}]
VALUES += [[], [0], [-1], [2**62, 2**62], [2**62, 0], [1e308, -1e308], [[1]], {"a": {}}, "../x"]
CHIP = json.loads(Path(sys.argv[1]).read_text())
LAUNCH = {
    "kernel": "kernel",
    "cores": 1,
    "args": [
        {"name": "x", "kind": "in", "dtype": "float32", "shape": [2, 32], "range": [-1, 1]},
        {"name": "y", "kind": "out", "dtype": "float32", "shape": [2, 32], "same_as": "x"},
        {"name": "rows", "kind": "in", "dtype": "int32", "shape": [8], "range": [0, 5]},
        *({"name": name, "kind": "scalar", "dtype": "int32", "value": 2} for name in "nml"),
    ],
}
random = Random(0)


def make_kernel():
    kernel = Builder({"x": "f32", "y": "f32", "rows": "i32"})
    with kernel.loop(0, 2):
        tile = kernel.automatic(64)
        kernel.call("data_copy_l2", tile, kernel.globals["x"], 64)
        kernel.call("abs_l2", tile, tile, 64)
        kernel.call("data_copy_l2", kernel.globals["y"], tile, 64)
    return kernel.text()


def find_places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from find_places(value[key])


def spoil_json(document, name):
    document = copy.deepcopy(document)
    holder, key = random.choice(list(find_places(document)))
    holder[key] = random.choice(VALUES)
    if random.random() < 0.1:
        del holder[key]
    Path(name).write_text(json.dumps(document))
    return name


def spoil_array(folder):
    Path(folder).mkdir()
    np.save(f"{folder}/rows.npy", np.zeros(8, np.int32))
    stream = io.BytesIO()
    np.save(stream, np.ones((2, 32), np.float32, order=random.choice("CF")))
    data = bytearray(stream.getvalue())
    place = random.randrange(80)
    data[place : place + random.choice([1, 1, 1, 4, 999])] = [random.choice(b"\0\xff-019(),'<>f")]
    Path(f"{folder}/x.npy").write_bytes(data)
    return folder


def simulate(launch="launch.json", inputs=""):
    return f"""transform.ascend.simulate %payload launch "{launch}" {{inputs = "{inputs}"}} : {ANY}
        transform.debug.emit_remark_at %payload, "simulated" : {ANY}"""


def on_chip(chip):
    steps = f"""%k = transform.ascend.get_kernels %payload : ({ANY}) -> {ANY}
        %n = transform.ascend.normalize %k : {ANY}
        transform.ascend.plan_memory %n : {ANY}
        transform.ascend.insert_sync %n : {ANY}
        transform.ascend.finalize %n : {ANY}
        transform.ascend.check %n : {ANY}
        {simulate()}"""
    return in_script(KERNEL.replace("{ascendc.", f'{{ascend.chip = "{chip}", ascendc.'), steps)


KERNEL = make_kernel()
Path("launch.json").write_text(json.dumps(LAUNCH))
count = int(sys.argv[2]) if len(sys.argv) > 2 else 60
for make_case in (
    lambda number: in_script(KERNEL, simulate(spoil_json(LAUNCH, f"launch{number}.json"))),
    lambda number: on_chip(spoil_json(CHIP, f"chip{number}.json")),
    lambda number: in_script(KERNEL, simulate(inputs=spoil_array(f"inputs{number}"))),
):
    for first in range(0, count, 60):
        cases = SPLIT.join(map(make_case, range(first, first + 60)))
        result = run_capped(cases, "--split-input-file", "--transform-interpreter")
        used = result.stderr.count("remark: simulated")
        assert result.returncode == 1, (first, result.stderr[-3000:])
        assert 0 < used < 60 <= used + result.stderr.count(": error: "), result.stderr[-3000:]
