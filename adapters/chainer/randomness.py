from typing import Any

import chainer
import chainer.functions as F
import numpy as np

from .. import bind, unsupported
from ..sampling import dropout_samples
from . import gradients


def dropout(x: Any, p: float, training: bool, **plan: int) -> Any:
    with chainer.using_config("train", training):
        return dropout_samples(np.random.seed, lambda input: F.dropout(input, p), gradients, x, **plan)


bind(dropout=dropout)
unsupported("dropout", when=lambda p, **_: p == 1, reason="ratio must be below 1")
