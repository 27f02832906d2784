import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]


def reference(x: Array, weight: Array, bias: Array) -> dict[str, Array]:
    return {"y": np.maximum(x.astype(np.float32) @ weight.astype(np.float32) + bias, 0)}
