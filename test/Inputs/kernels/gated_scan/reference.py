import numpy as np


def reference(a, x, **_):
    y, h = np.empty_like(x), 0
    for t in range(x.shape[1]):
        y[:, t] = h = a[:, t] * h + x[:, t]
    return {"y": y}
