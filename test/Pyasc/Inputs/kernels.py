"""Small pyasc kernels. A comment names each line at which a test expects a fault."""

import traceback
from pathlib import Path

import asc

TILE = 1024


def line_of(name, file=__file__):
    lines = Path(file).read_text().splitlines()
    return next(i for i, line in enumerate(lines, 1) if line.endswith(f"# {name}"))


def get_last_frame(error):
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return frame.filename, frame.lineno


@asc.jit
def scale(x: asc.GlobalAddress, y: asc.GlobalAddress, factor: float, tiles: int):
    x_gm = asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm = asc.GlobalTensor()
    y_gm.set_global_buffer(y)
    for i in range(tiles):
        offset = (asc.get_block_idx() * tiles + i) * TILE
        source = asc.LocalTensorAuto(x.dtype, TILE)
        result = asc.LocalTensorAuto(x.dtype, TILE)
        asc.data_copy(source, x_gm[offset:], count=TILE)  # load
        asc.muls(result, source, factor, count=TILE)
        asc.data_copy(y_gm[offset:], result, count=TILE)


@asc.jit
def racy(x: asc.GlobalAddress):
    x_gm = asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    tile = asc.LocalTensor(x.dtype, asc.TPosition.VECIN, 0, TILE)
    asc.data_copy(tile, x_gm, count=TILE)
    asc.data_copy(x_gm[TILE:], tile, count=TILE)  # race


@asc.jit
def no_barrier():
    first = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 0, TILE)
    second = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 4 * TILE, TILE)
    asc.duplicate(first, 1.0, count=TILE)
    asc.exp(second, first, count=TILE)  # covered


@asc.jit
def prints(n: int):
    asc.printf("n is %d", n)
