import paddle
import paddle.nn.functional as F

from .. import bind
from ..sampling import dropout_samples, samples
from . import gradients
from ._kernels import needs_kernels

bind(
    dropout=lambda x, p, training, **plan: dropout_samples(
        paddle.seed, lambda input: F.dropout(input, p, training=training), gradients, x, **plan
    ),
    normal=lambda shape, mean, std, dtype, **plan: samples(
        paddle.seed, lambda: paddle.tensor.random.gaussian(shape, mean, std, dtype=dtype), **plan
    ),
    uniform=lambda shape, low, high, dtype, **plan: samples(
        paddle.seed, lambda: paddle.uniform(shape, dtype, low, high), **plan
    ),
    randperm=lambda n, dtype, **plan: samples(paddle.seed, lambda: paddle.randperm(n, dtype), **plan),
    bernoulli=lambda probs, **plan: samples(paddle.seed, lambda: paddle.bernoulli(probs), **plan),
    categorical=lambda weights, count, **plan: samples(
        paddle.seed, lambda: paddle.multinomial(weights, count, replacement=True), **plan
    ),
)
needs_kernels(
    dropout="dropout",
    normal="gaussian",
    uniform="uniform",
    randperm="randperm",
    bernoulli="bernoulli",
    categorical="multinomial",
)
