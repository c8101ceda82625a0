import megengine.functional as F

from .. import bind, unsupported

# It takes probabilities.
bind(
    ctc_loss=lambda logits, labels, input_lengths, label_lengths, blank, reduction, zero_infinity: (
        F.nn.ctc_loss(F.softmax(logits, 2), input_lengths, labels, label_lengths, blank, reduction)
    )
)
unsupported("ctc_loss", when=lambda zero_infinity, **_: zero_infinity, reason="it has no zero_infinity")
unsupported(
    "ctc_loss",
    when=lambda label_lengths, **_: not label_lengths.numpy().all(),
    reason="it asserts that every sample has labels",
)
