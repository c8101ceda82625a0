import torch.nn.functional as F

from .. import bind

# It takes log-probabilities, and its gradient is right only through a log_softmax.
bind(
    ctc_loss=lambda logits, labels, input_lengths, label_lengths, **options: F.ctc_loss(
        logits.log_softmax(2), labels, input_lengths, label_lengths, **options
    )
)
