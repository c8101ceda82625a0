"""What frameworks compute in place of a collective's gradient."""

from typing import Any

import numpy as np

from opconform.reference import collectives
from opconform.reference.base import Array, gradient_of


def all_reduce_both_ways(xs: list[Array], **options: Any) -> list[Array]:
    return collectives.all_reduce(xs, **options)


@gradient_of(all_reduce_both_ways)
def _(grads: list[Array], xs: list[Array], **options: Any) -> list[Array]:
    return collectives.all_reduce(grads, **options)


def reduce_with_gradient_of_sum(xs: list[Array], **options: Any) -> Array:
    return collectives.reduce(xs, **options)


@gradient_of(reduce_with_gradient_of_sum)
def _(grad: Array, xs: list[Array], **_: Any) -> list[Array]:
    return [grad] * 2


def scatter_with_gradient_of_sum(xs: list[Array], **options: Any) -> list[Array]:
    return collectives.reduce_scatter(xs, **options)


@gradient_of(scatter_with_gradient_of_sum)
def _(grads: list[Array], xs: list[Array], **_: Any) -> list[Array]:
    return [np.concatenate(grads)] * 2
