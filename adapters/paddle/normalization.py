import paddle.nn.functional as F

from .. import bind, unsupported
from ._kernels import needs_kernels

bind(
    batch_norm=lambda x, mean, var, weight, bias, training, frozen, eps: F.batch_norm(
        x, mean.clone(), var.clone(), weight, bias, training, epsilon=eps, use_global_stats=frozen or None
    )
)
needs_kernels(batch_norm="batch_norm")
unsupported(
    "batch_norm",
    when=lambda running_mean, running_var, **_: running_mean is None or running_var is None,
    reason="F.batch_norm always takes running statistics",
)
unsupported(
    "batch_norm",
    modes=["saved"],
    when=lambda training, frozen, **_: training and not frozen,
    reason="a model is saved for inference, which uses the running statistics",
)
