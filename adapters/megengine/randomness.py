import megengine.functional as F
from megengine import random

from .. import HALVES, bind, unsupported
from ..sampling import dropout_samples, samples
from . import gradients

bind(
    dropout=lambda x, p, training, **plan: dropout_samples(
        random.seed, lambda input: F.dropout(input, p, training), gradients, x, **plan
    ),
    normal=lambda shape, mean, std, dtype, **plan: samples(
        random.seed, lambda: random.normal(mean, std, shape), **plan
    ),
    uniform=lambda shape, low, high, dtype, **plan: samples(
        random.seed, lambda: random.uniform(low, high, shape), **plan
    ),
    randperm=lambda n, dtype, **plan: samples(
        random.seed, lambda: random.permutation(n, dtype=dtype), **plan
    ),
)
unsupported("normal", "uniform", dtypes=HALVES, reason="megengine.random draws float32 only")
unsupported("bernoulli", "categorical", reason="megengine.random has no such distribution")
unsupported("dropout", when=lambda p, **_: p == 1, reason="drop_prob must be below 1")
