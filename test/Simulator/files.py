"""Launch files and .npy files, good and bad, and the files that a run writes."""

# RUN: rm -rf %t && mkdir %t && cd %t && %python %s

import copy
import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

LOCAL, GLOBAL = "!ascendc.local_tensor<*xf32>", "!ascendc.global_tensor<*xf32>"
STRUCT = '!emitasc.py_struct<"Tiling", [i32], ["count"]>'
# y = x * scale. The source file's name must stay text in a picture.
Path("kernel.mlir").write_text(f"""
func.func @scale(%xp: memref<?xf32, 22>, %yp: memref<?xf32, 22>, %scale: f32,
                 %tp: memref<?x{STRUCT}, 22>) attributes {{ascendc.global}} {{
  %tiling = emitasc.copy_struct %tp : memref<?x{STRUCT}, 22>, {STRUCT}
  %n = emitasc.member %tiling "count" : {STRUCT}, i32
  %x = ascendc.global_tensor : {GLOBAL}
  %y = ascendc.global_tensor : {GLOBAL}
  ascendc.global_tensor.set_global_buffer %x, %xp : {GLOBAL}, memref<?xf32, 22>
  ascendc.global_tensor.set_global_buffer %y, %yp : {GLOBAL}, memref<?xf32, 22>
  %t = ascend.buffer veccalc bytes 256 : {LOCAL}
  %id = arith.constant 0 : i32
  ascendc.data_copy_l2 %t, %x, %n : {LOCAL}, {GLOBAL}, i32
  ascendc.set_flag mte2_v, %id : i32
  ascendc.wait_flag mte2_v, %id : i32 loc("<script>&.py":7:1)
  ascendc.muls_l2 %t, %t, %scale, %n {{isSetMask}} : {LOCAL}, {LOCAL}, f32, i32
  ascendc.set_flag v_mte3, %id : i32
  ascendc.wait_flag v_mte3, %id : i32
  ascendc.data_copy_l2 %y, %t, %n : {GLOBAL}, {LOCAL}, i32
  return
}}""")
LAUNCH = {
    "kernel": "scale",
    "cores": 1,
    "args": [
        {"name": "x", "kind": "in", "dtype": "float32", "shape": [2, 4, 8], "range": [3, 5]},
        {"name": "y", "kind": "out", "dtype": "float32", "shape": [2, 4, 8]},
        {"name": "scale", "kind": "scalar", "dtype": "float32", "value": 2},
        {"name": "tiling", "kind": "struct", "value": {"count": 64}},
    ],
}


def run(options="", launch=LAUNCH):
    text = launch if isinstance(launch, bytes) else json.dumps(launch).encode()
    Path("launch.json").write_bytes(text)
    flag = f"--ascend-simulate=launch=launch.json outputs=out {options}".strip()
    command = ["ascend-opt", "kernel.mlir", flag, "-o", "/dev/null"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def compute(options="", launch=LAUNCH):
    result = run(options, launch)
    assert result.returncode == 0, result.stderr
    return np.load("out/y.npy")


def refuse(message, options="", launch=LAUNCH):
    before = Path("out/y.npy").read_bytes()
    result = run(options, launch)
    assert result.returncode == 1 and message in result.stderr, (message, result.stderr)
    assert Path("out/y.npy").read_bytes() == before


def edit(path, value):
    launch = node = copy.deepcopy(LAUNCH)
    *parents, last = [int(key) if key.isdigit() else key for key in path.split(".")]
    for key in parents:
        node = node[key]
    node[last] = value
    return launch


# Random inputs keep to their range and follow the seed, however an editor saved the launch.
y = compute()
assert y.shape == (2, 4, 8) and y.min() >= 6 and y.max() <= 10 and len(np.unique(y)) == 64
windows = b"\xef\xbb\xbf" + json.dumps(LAUNCH, indent=2).replace("\n", "\r\n").encode()
assert np.array_equal(compute(launch=windows), y)
assert not np.array_equal(compute("seed=1"), y)
assert np.all(compute(launch=edit("args.2.value", "-inf")) == -np.inf)

refuse("is UTF-16", launch=json.dumps(LAUNCH).encode("utf-16"))
refuse("is not valid JSON", launch=b'{"cores": 1,}')
refuse("must be a JSON object", launch=[])
for path, value, message in (
    ("kernel", "other", "'kernel' of the launch is 'other', but the kernels are 'scale'"),
    ("cores", 0, "'cores' must be an integer from 1 to 4096"),
    ("cores", 1.5, "'cores' must be"),
    ("args", LAUNCH["args"][:3], "'args' has 3 entries, but the kernel takes 4"),
    ("args.0", 7, "'args[0]' must be an object"),
    ("args.0.name", "../x", "'args[0].name' must be made of letters"),
    ("args.1.name", "x", "'args[1].name' repeats 'x'"),
    ("args.0.kind", "input", "'args[0].kind' must be in, out"),
    ("args.0.dtype", "float", "'args[0].dtype' must name a NumPy type"),
    (
        "args.0.dtype",
        "int32",
        "'args[0].dtype' is int32, but the kernel's argument is memref<?xf32",
    ),
    ("args.0.shape", [-1], "'args[0].shape' must be a list"),
    ("args.0.shape", [2**40] * 3, "'args[0].shape' takes the launch's arrays past the limit"),
    ("args.0.range", [5, 3], "'args[0].range' must be two numbers"),
    ("args.0.range", [0, 1e300], "'args[0].range' does not fit float32"),
    ("args.1.same_as", "scale", "'args[1].same_as' must"),
    ("args.2.value", "2", "'args[2].value' must be a number"),
    ("args.2.value", 1e300, "'args[2].value' does not fit float32"),
    ("args.3.value", {}, "'args[3].value.count' is missing"),
    ("args.3.value.size", 1, "'args[3].value.size' is not in the kernel's struct"),
    ("args.3.value.count", 2**31, "'args[3].value.count' must be an integer that fits int32"),
    ("tolerance", {"rtol": -1}, "'tolerance.rtol' must be"),
):
    refuse(f"field {message}", launch=edit(path, value))
refuse("out-of-bounds", launch=edit("args.3.value.count", 128))

# Every way in which NumPy may lay an array out.
Path("in").mkdir()
x = np.arange(64, dtype="float32").reshape(2, 4, 8)
refuse("input 'x': cannot read 'in/x.npy'", "inputs=in")
for array, version in ((x, (1, 0)), (np.asfortranarray(x), (2, 0)), (x.astype(">f4"), (3, 0))):
    with open("in/x.npy", "wb") as file:
        np.lib.format.write_array(file, array, version)
    assert np.array_equal(compute("inputs=in"), 2 * x)
for array, message in (
    (x.astype("float64"), "has dtype float64, but the launch says float32"),
    (x.reshape(8, 8), "has shape [8, 8], but the launch says [2, 4, 8]"),
    (x.astype(object), "has dtype O"),
    (x.view([("field", "f4")]), "is not a .npy file of plain numbers"),
):
    np.save("in/x.npy", array)
    refuse(f"input 'x': 'in/x.npy' {message}", "inputs=in")
np.save("in/x.npy", x)
whole = Path("in/x.npy").read_bytes()
for length, message in ((0, "is not a .npy"), (40, "is not a .npy"), (-1, "holds 255 bytes")):
    Path("in/x.npy").write_bytes(whole[:length])
    refuse(message, "inputs=in")

# By the model: 11 + 1 for the struct and 1 to dispatch; the load takes 20 + 350, the product
# 3 + 26 and the store 20 + 165, and each of the two flags 1.
compute("report=report.json trace=trace.json timeline=timeline.svg")
report = json.loads(Path("report.json").read_text())
assert (report["cycles"], report["bound"], report["findings"]) == (599, 20, []), report
assert report["busy"] == {"S": 19, "V": 3, "M": 0, "MTE1": 0, "MTE2": 20, "MTE3": 20, "FIX": 0}
wait = {"op": "ascendc.wait_flag", "pipe": "V", "cycles": 369, "file": "<script>&.py", "line": 7}
assert [w["pipe"] for w in report["waits"]] == ["MTE3", "V"] and report["waits"][1] == wait

events = json.loads(Path("trace.json").read_text())["traceEvents"]
pipes = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
for thread, pipe in pipes.items():
    spans = sorted(
        (e for e in events if e["ph"] == "X" and e["tid"] == thread), key=lambda e: e["ts"]
    )
    assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-9 for a, b in zip(spans, spans[1:], strict=False))
    work = sum(span["args"]["estimated cycles"] for span in spans if span["cat"] == "work")
    assert work == report["busy"][pipe]
assert sorted(pipes.values()) == ["MTE2", "MTE3", "S", "V"]

picture = ElementTree.parse("timeline.svg").getroot()
assert {node.tag.split("}")[1] for node in picture.iter()} == {
    "svg",
    "rect",
    "path",
    "text",
    "title",
}
texts = set(picture.itertext())
assert {"scale: 599 estimated cycles", "wait_flag at <script>&.py:7: 369 cycles"} <= texts

# One output that cannot be written keeps all the others as they were.
Path("out/y.npy").unlink()
Path("out/y.npy").mkdir()
Path("out/x.npy").write_text("as it was")
assert "Is a directory" in run(launch=edit("args.0.kind", "inout")).stderr
assert Path("out/x.npy").read_text() == "as it was"
assert sorted(path.name for path in Path("out").iterdir()) == ["x.npy", "y.npy"]
