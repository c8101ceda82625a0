from typing import Any

import jax

from .. import HALVES, bind, unsupported


def batch_norm(x: Any, *vectors: Any, training: bool, frozen: bool, eps: float) -> Any:
    mean, var, weight, bias = (
        v if v is None else v.reshape(x.shape[1], *[1] * (x.ndim - 2)) for v in vectors
    )
    statistics = (None, None) if training and not frozen else (mean, var)
    y = jax.nn.standardize(x, (0, *range(2, x.ndim)), *statistics, epsilon=eps, algorithm="stable")
    y = y if weight is None else y * weight
    return y if bias is None else y + bias


bind(batch_norm=batch_norm)
unsupported(
    "batch_norm",
    dtypes=HALVES,
    reason="jax.nn.standardize takes no weight or bias, and applying them afterwards would round again",
)
