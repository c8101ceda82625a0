import inspect

import paddle.nn.functional as F

from .. import bind, follows, unsupported

bind(
    ctc_loss=lambda logits, labels, input_lengths, label_lengths, blank, reduction, zero_infinity: F.ctc_loss(
        logits,
        labels.astype("int32"),
        input_lengths,
        label_lengths,
        blank,
        reduction,
        **{"zero_infinity": True} if zero_infinity else {},
    )
)
follows(
    "ctc_loss",
    no_labels="zero",
    source="`reduction` in the docstring of F.ctc_loss: divided by the label_lengths",
)
if "zero_infinity" not in inspect.signature(F.ctc_loss).parameters:
    unsupported("ctc_loss", when=lambda zero_infinity, **_: zero_infinity, reason="it has no zero_infinity")
