import numpy as np


def reference(x, labels, **_):
    return {"loss": np.log(np.exp(x).sum(-1)) - x[np.arange(len(x)), labels]}
