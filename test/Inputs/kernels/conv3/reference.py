import numpy as np


def reference(x, **_):
    return {"y": np.convolve(x, [0.25] + [0] * 7 + [0.5] + [0] * 7 + [0.25], "valid")}
