import torch.nn.functional as F

from .. import HALVES, bind, overflows, unsupported

bind(
    soft_margin_loss=F.soft_margin_loss,
    multilabel_soft_margin_loss=F.multilabel_soft_margin_loss,
    multi_margin_loss=F.multi_margin_loss,
    multilabel_margin_loss=F.multilabel_margin_loss,
)
overflows(
    "multilabel_soft_margin_loss",
    "multi_margin_loss",
    "multilabel_margin_loss",
    source="PyTorch's note on numerical accuracy, under Extremal values",
)
unsupported(
    "multi_margin_loss",
    "multilabel_margin_loss",
    dtypes=HALVES,
    reason="the CPU kernel takes only float32 and float64",
)
