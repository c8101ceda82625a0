import torch
import torch.nn.functional as F

from .. import bind
from ..sampling import dropout_samples, samples
from . import gradients


def reseed(seed: int) -> None:
    """What torch.manual_seed does for the device in use. It would also record a traceback for every other."""
    device = torch.get_default_device()
    (torch.cuda.manual_seed if device.type == "cuda" else torch.default_generator.manual_seed)(seed)


bind(
    dropout=lambda x, p, training, **plan: dropout_samples(
        reseed, lambda input: F.dropout(input, p, training), gradients, x, **plan
    ),
    normal=lambda shape, mean, std, dtype, **plan: samples(
        reseed, lambda: torch.normal(mean, std, shape, dtype=getattr(torch, dtype)), **plan
    ),
    uniform=lambda shape, low, high, dtype, **plan: samples(
        reseed, lambda: torch.empty(shape, dtype=getattr(torch, dtype)).uniform_(low, high), **plan
    ),
    randperm=lambda n, dtype, **plan: samples(
        reseed, lambda: torch.randperm(n, dtype=getattr(torch, dtype)), **plan
    ),
    bernoulli=lambda probs, **plan: samples(reseed, lambda: torch.bernoulli(probs), **plan),
    categorical=lambda weights, count, **plan: samples(
        reseed, lambda: torch.multinomial(weights, count, replacement=True), **plan
    ),
)
