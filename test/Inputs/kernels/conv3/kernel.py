"""A three-tap filter whose taps are eight elements apart."""

import asc

TILE = 2048
TILES = 24


@asc.jit
def conv3(x: asc.GlobalAddress, y: asc.GlobalAddress):
    x_gm = asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm = asc.GlobalTensor()
    y_gm.set_global_buffer(y)
    for i in range(TILES):
        off = (asc.get_block_idx() * TILES + i) * TILE
        window = asc.LocalTensorAuto(asc.float32, TILE + 16)
        acc = asc.LocalTensorAuto(asc.float32, TILE)
        out = asc.LocalTensorAuto(asc.float32, TILE)
        asc.data_copy(window, x_gm[off:], count=TILE + 16)
        asc.add(acc, window, window[16:], count=TILE)
        asc.muls(acc, acc, 0.5, count=TILE)
        asc.add(acc, acc, window[8:], count=TILE)
        asc.muls(out, acc, 0.5, count=TILE)
        asc.data_copy(y_gm[off:], out, count=TILE)
