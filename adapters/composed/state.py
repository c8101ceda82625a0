"""What carries over from one training step to the next."""

from . import Primitives, Tensor, composed


@composed
def soft_update(xp: Primitives, target: Tensor, sources: Tensor, *, tau: float) -> Tensor:
    for step in range(sources.shape[0]):
        target = (1 - tau) * target + tau * sources[step]
    return target
