"""h = a * h + x along time, with every state stored."""

import asc

WIDTH = 1024
STEPS = 64


@asc.jit
def gated_scan(a: asc.GlobalAddress, x: asc.GlobalAddress, y: asc.GlobalAddress):
    a_gm = asc.GlobalTensor()
    a_gm.set_global_buffer(a)
    x_gm = asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm = asc.GlobalTensor()
    y_gm.set_global_buffer(y)
    h = asc.LocalTensorAuto(asc.float32, WIDTH)
    asc.duplicate(h, 0.0, count=WIDTH)
    for t in range(STEPS):
        off = (asc.get_block_idx() * STEPS + t) * WIDTH
        gate = asc.LocalTensorAuto(asc.float32, WIDTH)
        step = asc.LocalTensorAuto(asc.float32, WIDTH)
        asc.data_copy(gate, a_gm[off:], count=WIDTH)
        asc.data_copy(step, x_gm[off:], count=WIDTH)
        asc.mul(h, h, gate, count=WIDTH)
        asc.add(h, h, step, count=WIDTH)
        asc.data_copy(y_gm[off:], h, count=WIDTH)
