"""y = x / (1 + exp(-x)), written with no queues and no flags."""

import asc

TILE = 2048


@asc.jit
def swish(x: asc.GlobalAddress, y: asc.GlobalAddress, tiles: int):
    x_gm = asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm = asc.GlobalTensor()
    y_gm.set_global_buffer(y)
    for i in range(tiles):
        off = (asc.get_block_idx() * tiles + i) * TILE
        xt = asc.LocalTensorAuto(asc.float32, TILE)
        t = asc.LocalTensorAuto(asc.float32, TILE)
        yt = asc.LocalTensorAuto(asc.float32, TILE)
        asc.data_copy(xt, x_gm[off:], count=TILE)
        asc.muls(t, xt, -1.0, count=TILE)
        asc.exp(t, t, count=TILE)
        asc.adds(t, t, 1.0, count=TILE)
        asc.div(yt, xt, t, count=TILE)
        asc.data_copy(y_gm[off:], yt, count=TILE)
