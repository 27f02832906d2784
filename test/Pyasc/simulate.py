# RUN: %python %s %t.json
"""Launches on NumPy arrays, with no toolkit and no stand-in for one."""

import json
import sys
from pathlib import Path

import asc
import numpy as np
from asc.language.core.struct import Field, Struct, StructField
from ascend_transform import pyasc
from kernels import TILE, scale

x = np.random.default_rng(0).standard_normal((32, TILE), np.float32)
x.flags.writeable = False

y = np.zeros_like(x)
theirs = pyasc.simulate(scale)[4](x, y, 3.0, 8)
assert (y == 3 * x).all()

y = np.zeros_like(x)
ours = pyasc.simulate(pyasc.schedule(scale), trace=sys.argv[1])[4](x, y, factor=3.0, tiles=8)
assert (y == 3 * x).all()
assert ours.bound <= ours.cycles < theirs.cycles
assert json.loads(Path(sys.argv[1]).read_text())["traceEvents"]

simulated = pyasc.simulate(scale)
y = x.copy()
simulated[4](y, y, np.float32(2), np.int32(8))
assert (y == 2 * x).all()

y = np.zeros(x.shape, np.float32, order="F")
simulated[4](x, y, float("inf"), 8)
assert (y == np.inf * x).all()


class Range(Struct):
    count = Field(dtype=asc.int32, default=0)


class Fill(Struct):
    value = Field(dtype=asc.float32)
    extent = StructField(Range)


@pyasc.simulate
@pyasc.schedule
@asc.jit
def fill(y: asc.GlobalAddress, how: Fill, enabled: bool, tile: asc.ConstExpr[int]):
    y_gm = asc.GlobalTensor()
    y_gm.set_global_buffer(y)
    values = asc.LocalTensorAuto(y.dtype, tile)
    if enabled:
        asc.duplicate(values, how.value, count=tile)
        asc.data_copy(y_gm, values, count=how.extent.count)


y = np.zeros(64, np.float32)
fill[1](y, Fill(value=1.5, extent=Range(count=16)), False, 32)
assert not y.any()
fill[1](y, Fill(value=1.5, extent=Range(count=16)), True, 32)
assert y.tolist() == [1.5] * 16 + [0] * 48
