"""Each row over its largest magnitude, in half precision; the row count is an argument."""

import asc

COLS = 3072


@asc.jit
def absmax_scale(x: asc.GlobalAddress, y: asc.GlobalAddress, rows: int):
    x_gm = asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm = asc.GlobalTensor()
    y_gm.set_global_buffer(y)
    for r in range(asc.get_block_idx(), rows, asc.get_block_num()):
        row = asc.LocalTensorAuto(asc.float32, COLS)
        size = asc.LocalTensorAuto(asc.float32, COLS)
        work = asc.LocalTensorAuto(asc.float32, COLS)
        stat = asc.LocalTensorAuto(asc.float32, 8)
        out = asc.LocalTensorAuto(asc.float16, COLS)
        asc.data_copy(row, x_gm[r * COLS :], count=COLS)
        asc.abs(size, row, count=COLS)
        asc.reduce_max(stat, size, work, count=COLS)
        asc.muls(size, row, 1.0 / stat.get_value(0), count=COLS)
        asc.cast(out, size, asc.RoundMode.CAST_RINT, count=COLS)
        asc.data_copy(y_gm[r * COLS :], out, count=COLS)
