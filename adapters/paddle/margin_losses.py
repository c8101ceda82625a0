import paddle.nn.functional as F

from .. import bind, permits, unsupported
from ._kernels import needs_kernels

bind(
    soft_margin_loss=F.soft_margin_loss,
    multilabel_soft_margin_loss=F.multi_label_soft_margin_loss,
    multi_margin_loss=F.multi_margin_loss,
    multilabel_margin_loss=lambda x, labels, reduction: F.multi_label_margin_loss(x, labels, reduction),
)
needs_kernels(
    soft_margin_loss="exp log multiply",
    multilabel_soft_margin_loss="logsigmoid",
    multi_margin_loss="index_sample clip",
    multilabel_margin_loss="maximum scatter_nd_add",
)
permits(
    "multi_margin_loss", inputs=["p is 3"], source="The docstring of F.multi_margin_loss sets no limit on p"
)
if not hasattr(F, "multi_label_margin_loss"):
    unsupported("multilabel_margin_loss", reason="this version has no F.multi_label_margin_loss")
