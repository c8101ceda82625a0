"""Where an elementwise op has several right answers, or none."""

from typing import Any

import numpy as np

from opconform.reference.base import Array, sum_to_shape


def is_lowest_integer(x: Array) -> Any:
    x = np.asarray(x)
    return x.dtype.kind == "i" and x == np.iinfo(x.dtype).min


def _are_integers(x1: Array, x2: Array) -> bool:
    return np.result_type(x1, x2).kind in "iu"


def integer_division_by_zero(x1: Array, x2: Array) -> Any:
    return _are_integers(x1, x2) and np.equal(x2, 0)


def integer_quotient_overflows(x1: Array, x2: Array) -> Any:
    return is_lowest_integer(np.asarray(x1, np.result_type(x1, x2))) & np.equal(x2, -1)


def no_integer_quotient(x1: Array, x2: Array) -> Any:
    return integer_division_by_zero(x1, x2) | integer_quotient_overflows(x1, x2)


def negative_integer_power(x1: Array, x2: Array) -> Any:
    return _are_integers(x1, x2) and np.less(x2, 0)


def floor_of_rounded_quotient(actual: tuple[Array], eps: float, x1: Array, x2: Array) -> Any:
    """The floor may be taken after the quotient is rounded, as the array API standard prefers."""
    (result,) = actual
    if result.dtype.kind != "f":
        return False
    quotient = np.divide(x1, x2)
    smallest_normal = {2.0**-10: 2.0**-14, 2.0**-52: 2.0**-1022}.get(eps, 2.0**-126)
    rounded_up = np.abs(result - quotient) <= eps * np.abs(quotient) + smallest_normal
    # Where integers are only an ulp or two apart, rounding moves the floor itself.
    coarse = np.abs(result - np.floor(quotient)) <= 2 * eps * np.abs(quotient)
    near = np.isfinite(quotient) & (result == np.floor(result)) & (rounded_up | coarse)
    return near | (result == np.floor(quotient))


def divisor_at_a_jump(actual: tuple[Array, ...], grad: Array, eps: float, x1: Array, x2: Array) -> Any:
    """A remainder has no derivative in its divisor where the quotient is within rounding of an integer."""
    quotient = np.divide(x1, x2)
    jump = np.abs(quotient - np.rint(quotient)) < eps * np.abs(quotient)
    return [mask for x, mask in ((x1, False), (x2, jump)) if isinstance(x, np.ndarray)]


def _overflowing(
    actual: tuple[Array, ...], eps: float, operands: tuple[Any, ...], slopes: tuple[Any, ...]
) -> Any:
    """Where the dtype cannot hold the derivative itself, no cotangent brings it back into range."""
    largest = {2.0**-10: 65504.0, 2.0**-52: 1.79e308}.get(eps, 3.38e38)
    pairs = [(x, slope) for x, slope in zip(operands, slopes, strict=True) if isinstance(x, np.ndarray)]
    return [
        ~np.isfinite(gradient) & (sum_to_shape(np.asarray(np.abs(slope) > largest), x.shape) > 0)
        for gradient, (x, slope) in zip(actual, pairs, strict=True)
    ]


def slope_of_quotient_overflows(
    actual: tuple[Array, ...], grad: Array, eps: float, x1: Array, x2: Array
) -> Any:
    return _overflowing(actual, eps, (x1, x2), (np.ones_like(grad) / x2, np.divide(x1, x2) / x2))


def slope_of_power_overflows(actual: tuple[Array, ...], grad: Array, eps: float, x1: Array, x2: Array) -> Any:
    slopes = x2 * np.float_power(x1, x2 - 1), np.float_power(x1, x2) * np.log(x1)
    return _overflowing(actual, eps, (x1, x2), slopes)


def _rounding_of_sum(terms: Array, shape: tuple[int, ...], eps: float) -> Array:
    """Of a gradient that is summed over broadcast axes, in float32 at least."""
    count = sum_to_shape(terms != 0, shape)
    return (4 * eps + 2 * np.sqrt(count * 1.0) * min(eps, 2.0**-23)) * sum_to_shape(np.abs(terms), shape)


def _any_split(actual: tuple[Array, ...], grad: Array, eps: float, x1: Array, x2: Array, wins: Any) -> Any:
    """Tied operands may share the cotangent in any proportion, but the shares add up to it."""
    tied = np.equal(x1, x2)
    arrays = [(x, won) for x, won in ((x1, wins(x1, x2)), (x2, wins(x2, x1))) if isinstance(x, np.ndarray)]
    conserved = np.True_
    if len(arrays) == 2:
        shapes = [(1,) * (grad.ndim - x.ndim) + x.shape for x in (x1, x2)]
        common = tuple(map(min, *shapes))
        total = sum(sum_to_shape(g.reshape(shape), common) for g, shape in zip(actual, shapes, strict=True))
        unchecked = sum_to_shape(~(np.isfinite(x1) & np.isfinite(x2)), common) > 0
        error = np.abs(total - sum_to_shape(grad, common))
        conserved = unchecked | (error <= _rounding_of_sum(grad, common, eps))
    masks = []
    for gradient, (x, won) in zip(actual, arrays, strict=True):
        middle = sum_to_shape(grad * (won + tied / 2), x.shape)
        reach = sum_to_shape(np.abs(grad) * tied / 2, x.shape)
        rounding = _rounding_of_sum(grad * (won | tied), x.shape, eps)
        lost = sum_to_shape(tied & ~conserved, x.shape) > 0
        masks.append((reach > 0) & (np.abs(gradient - middle) <= reach + rounding) & ~lost)
    return masks


def split_between_maxima(actual: tuple[Array, ...], grad: Array, eps: float, x1: Array, x2: Array) -> Any:
    return _any_split(actual, grad, eps, x1, x2, np.greater)


def split_between_minima(actual: tuple[Array, ...], grad: Array, eps: float, x1: Array, x2: Array) -> Any:
    return _any_split(actual, grad, eps, x1, x2, np.less)
