"""How the rounding of attention's scores reaches its results."""

from typing import Any

import numpy as np

from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.cases.kit.dtypes import FORMAT
from opconform.reference.attention import _for_each_head, _from_scores, _log_weights, _scale
from opconform.reference.base import Array, sum_to_shape


def _size(array: Array) -> Array:
    return np.where(np.isfinite(array), np.abs(array), 0)


def _tiny(eps: float) -> float:
    return FORMAT["float64" if eps == FORMAT["float64"].eps else "float32"].tiny


def _sum_error(count: int, eps: float) -> float:
    return (4 + 2 * count**0.5) * eps


def score_sizes(query: Array, key: Array, attn_bias: Array | None, scale: float | None, **_: Any) -> Array:
    """The sum of the magnitudes of each score's terms."""
    sizes = _size(query) @ _for_each_head(_size(key), query).swapaxes(-1, -2) * abs(_scale(query, scale))
    return sizes if attn_bias is None else sizes + _size(attn_bias)


def _weights(eps: float, value: Array, enable_gqa: bool, **args: Any) -> tuple[Array, Array]:
    """The attention weights, and how far each moves if every score is off by its rounding error.

    With errors up to d, a weight p is at most p * exp(d) * sum(p * exp(d)), by Jensen's inequality.
    """
    logs, (keys, features) = _log_weights(**args), args["key"].shape[-2:]
    errors = np.sqrt(1 + features) * eps * score_sizes(**args) + eps * _size(logs)
    raised = logs + errors
    top = raised.max(-1, keepdims=True)
    highest = np.exp(np.minimum(raised + top + np.log(np.exp(raised - top).sum(-1, keepdims=True)), 1))
    weights = np.nan_to_num(np.exp(logs))
    tiny = _tiny(eps)
    return weights, np.nan_to_num(highest - weights) + _sum_error(keys, eps) * weights + 4 * tiny * (
        logs > -np.inf
    )


class Attended(Accuracy):
    """The weights sum to 1, so an error of an ulp of 1 in each is only imprecise."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        args, eps = evaluation.args, evaluation.eps
        weights, doubts = _weights(eps, **args)
        query, key, value = (_size(args[name]) for name in ("query", "key", "value"))
        values, count = _for_each_head(value, query), max(query.shape[-2], key.shape[-2])
        if not evaluation.is_gradient:
            terms = weights @ values
            return [
                Bound(
                    doubts @ values,
                    terms,
                    eps * (count * terms + values.sum(-2, keepdims=True)),
                    terms,
                    count,
                )
            ]
        grad = np.abs(evaluation.grad())
        of_weights = grad @ values.swapaxes(-1, -2)
        cancelling = of_weights + (weights * of_weights).sum(-1, keepdims=True)
        doubts = doubts + _sum_error(query.shape[-2] + value.shape[-1], eps) * weights
        errors = doubts * cancelling + (weights + doubts) * (doubts * of_weights).sum(-1, keepdims=True)
        tiny = _tiny(eps)
        operands = grad, query, key, value, abs(_scale(query, args["scale"]))
        each = zip(
            evaluation.results,
            _from_scores(errors + 4 * tiny, doubts, *operands),
            _from_scores(weights * cancelling, weights, *operands),
            _from_scores(of_weights + of_weights.sum(-1, keepdims=True), np.ones_like(weights), *operands),
            strict=False,
        )
        summed = ((sum_to_shape(size, result.shape) for size in sizes) for result, *sizes in each)
        return [
            Bound(tight, terms, eps * (count * terms + unweighted), terms, count)
            for tight, terms, unweighted in summed
        ]
