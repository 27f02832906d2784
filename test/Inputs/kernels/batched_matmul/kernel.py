"""C[i] = A[i] @ B[i] on the cube core: several products for each core, each with a K loop."""

import asc

BATCH = 6
M = 64
N = 128
K = 256
BK = 64


@asc.jit(insert_sync=True)
def batched_matmul(a: asc.GlobalAddress, b: asc.GlobalAddress, c: asc.GlobalAddress):
    a_gm = asc.GlobalTensor()
    a_gm.set_global_buffer(a)
    b_gm = asc.GlobalTensor()
    b_gm.set_global_buffer(b)
    c_gm = asc.GlobalTensor()
    c_gm.set_global_buffer(c)
    a1 = asc.LocalTensor(asc.float16, asc.TPosition.A1, 0, M * BK)
    b1 = asc.LocalTensor(asc.float16, asc.TPosition.B1, M * BK * 2, BK * N)
    a2 = asc.LocalTensor(asc.float16, asc.TPosition.A2, 0, M * BK)
    b2 = asc.LocalTensor(asc.float16, asc.TPosition.B2, 0, BK * N)
    acc = asc.LocalTensor(asc.float32, asc.TPosition.CO1, 0, M * N)
    for i in range(BATCH):
        item = asc.get_block_idx() * BATCH + i
        for k in range(K // BK):
            asc.data_copy(
                a1, a_gm[item * M * K + k * BK :], asc.Nd2NzParams(1, M, BK, 0, K, M, 1, 0)
            )
            asc.data_copy(
                b1, b_gm[(item * K + k * BK) * N :], asc.Nd2NzParams(1, BK, N, 0, N, BK, 1, 0)
            )
            for j in range(M // 16):
                asc.load_data(
                    a2[j * 16 * BK :],
                    a1[j * 256 :],
                    asc.LoadData2DParams(0, BK // 16, M // 16, 0, 0, False, 0),
                )
            for j in range(BK // 16):
                asc.load_data(
                    b2[j * 16 * N :],
                    b1[j * 256 :],
                    asc.LoadData2DParams(0, N // 16, BK // 16, 0, 0, True, 0),
                )
            asc.mmad(
                acc,
                a2,
                b2,
                asc.MmadParams(
                    M, N, BK, unit_flag=0, cmatrix_source=False, cmatrix_init_val=k == 0
                ),
            )
        asc.fixpipe(c_gm[item * M * N :], acc, asc.FixpipeParamsV220(N, M, M, N))
