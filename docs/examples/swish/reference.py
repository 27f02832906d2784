import numpy as np


def reference(x, tiles, **_):
    return {"y": x / (1 + np.exp(-x))}
