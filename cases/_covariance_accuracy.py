"""Error bounds for covariances and correlations: those of the two-pass algorithm."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.cases._reductions_accuracy import _random_walk
from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.reference import moments as reference
from opconform.reference.base import Array


@dataclass(frozen=True)
class Covariance(Accuracy):
    """The means, the deviations and their sums of products are each stored in the case's dtype."""

    normalised: bool

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        count, stored = evaluation.args["x"].shape[-1], 2 * evaluation.storage_eps
        tight, scale = self._error(evaluation, _random_walk(count) * evaluation.eps + stored)
        loose, _ = self._error(evaluation, count * evaluation.eps + stored)
        tight, scale, loose = (
            np.reshape(each, evaluation.results[0].shape) for each in (tight, scale, loose)
        )
        return [Bound(tight, scale, loose, scale, count + 1)]

    def _error(self, evaluation: Evaluation, relative: float) -> tuple[Array, Array]:
        """And the size of the terms, given the relative error of one sum."""
        sample = reference._sample(**evaluation.args)
        sizes, weights = np.abs(sample.deviations), sample.weights
        total = weights.sum()
        level = np.abs(np.atleast_2d(evaluation.args["x"]) * 1.0) @ weights / total
        drift = relative * level
        inflation = np.fmax(total / sample.freedom, 1)  # the degrees of freedom are a difference
        terms = sample._replace(deviations=sizes).covariance()
        by_inputs = 2 * evaluation.storage_eps * np.outer(level, sizes @ weights / total)
        error = (relative * terms + by_inputs + by_inputs.T + np.outer(drift, drift)) * inflation
        ratio: Any = relative * inflation
        if self.normalised:
            correlation, scales = reference._correlation(sample)
            of_variance = error.diagonal() / scales.diagonal()
            ratio = error / scales + (of_variance + of_variance[:, None]) / 2
            error, terms = ratio, np.ones_like(ratio)
        if not evaluation.is_gradient:
            return error, terms
        grad = np.abs(np.atleast_2d(evaluation.grad()))
        shaken = grad * ratio
        if self.normalised:
            shaken = (shaken + np.diag((shaken + shaken.T).sum(1))) / scales
            grad = (grad + np.diag(((grad + grad.T) * np.abs(correlation)).sum(1) / 2)) / scales
        spread = sample._replace(deviations=sizes + (sizes @ weights / total)[:, None])
        by_means = sample._replace(deviations=drift[:, None] * np.ones_like(sizes)).adjoint(grad)
        return spread.adjoint(shaken) + by_means, spread.adjoint(grad)
