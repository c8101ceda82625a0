"""What frameworks compute in place of an optimiser's step or a clipped gradient."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases._running_error import in_float32
from opconform.reference import state
from opconform.reference.base import Array


def _with_float32_coefficients(reference: Callable[..., Any]) -> Callable[..., Any]:
    return lambda **args: reference(**{name: in_float32(value) for name, value in args.items()})


float32_sgd = _with_float32_coefficients(state.sgd)
float32_adamw = _with_float32_coefficients(state.adamw)
float32_adamax = _with_float32_coefficients(state.adamax)
float32_nadam = _with_float32_coefficients(state.nadam)
float32_radam = _with_float32_coefficients(state.radam)
float32_adagrad = _with_float32_coefficients(state.adagrad)
float32_adadelta = _with_float32_coefficients(state.adadelta)
float32_rmsprop = _with_float32_coefficients(state.rmsprop)
float32_statistics = _with_float32_coefficients(state.batch_norm_statistics)


def nan_norm_scales_nothing(grads: list[Array], **options: Any) -> list[Array]:
    norm, *clipped = state.clip_grad_norm(grads, **options)
    return [norm, *(grads if np.isnan(norm) else clipped)]
