import paddle.nn.functional as F

from .. import bind

bind(dice_loss=lambda probabilities, labels, eps: F.dice_loss(probabilities, labels.unsqueeze(-1), eps))
