"""The loss of each row: its log-sum-exp less the logit of its label."""

import asc

COLS = 4096
ROWS = 16


@asc.jit
def cross_entropy(x: asc.GlobalAddress, labels: asc.GlobalAddress, loss: asc.GlobalAddress):
    x_gm = asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    labels_gm = asc.GlobalTensor()
    labels_gm.set_global_buffer(labels)
    loss_gm = asc.GlobalTensor()
    loss_gm.set_global_buffer(loss)
    first = asc.get_block_idx() * ROWS
    wanted = asc.LocalTensorAuto(asc.int32, ROWS)
    losses = asc.LocalTensorAuto(asc.float32, ROWS)
    asc.data_copy(wanted, labels_gm[first:], count=ROWS)
    for r in range(ROWS):
        row = asc.LocalTensorAuto(asc.float32, COLS)
        e = asc.LocalTensorAuto(asc.float32, COLS)
        work = asc.LocalTensorAuto(asc.float32, COLS)
        stat = asc.LocalTensorAuto(asc.float32, 8)
        asc.data_copy(row, x_gm[(first + r) * COLS :], count=COLS)
        asc.reduce_max(stat, row, work, count=COLS)
        top = stat.get_value(0)
        asc.adds(e, row, 0.0 - top, count=COLS)
        asc.exp(e, e, count=COLS)
        asc.reduce_sum(stat, e, work, count=COLS)
        asc.ln(stat, stat, count=1)
        losses.set_value(r, stat.get_value(0) + top - row.get_value(wanted.get_value(r)))
    asc.data_copy(loss_gm[first:], losses, count=ROWS)
