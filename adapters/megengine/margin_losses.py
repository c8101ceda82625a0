import megengine.functional as F

from .. import bind

bind(hinge_loss=lambda x, target, p, reduction: F.nn.hinge_loss(x, target, f"L{p}", reduction=reduction))
