import numpy as np


def reference(x, rows, **_):
    return {"y": x / np.abs(x).max(-1, keepdims=True)}
