"""The sign, exponent and fraction of a number, its neighbours, and tests of what kind of number it is."""

from dataclasses import replace
from typing import Any

import numpy as np

from opconform.cases._elementwise_operands import REPEATED, with_corners
from opconform.cases._real_functions import of_two, size_above, size_below, unary
from opconform.cases.kit import FLOATS, NUMBERS, Args, Draw, Exact, bad_broadcast, bad_type, op
from opconform.cases.kit.dtypes import FORMAT, NAME
from opconform.reference import floating_point as reference
from opconform.reference.base import Array


def _pair_of_shapes(d: Draw, form: str) -> tuple[tuple[int, ...], ...]:
    shape = d.shape()
    return d.permutation([shape, d.broadcastable(shape)]) if form == "broadcast" else (shape, shape)


def _either_sign_for_nan(actual: tuple[Array], eps: float, x1: Array, x2: Array) -> Any:
    """A cast need not keep the sign bit of a NaN."""
    return np.isnan(x2) & (np.abs(actual[0]) == np.abs(x1))


def _either_answer_for_nan(actual: tuple[Array], eps: float, x: Array) -> Any:
    return np.isnan(x)


sign = unary(reference.sign, Exact(signed_zero=False))
trunc = unary(reference.trunc, Exact())
frac = unary(reference.frac, Exact(signed_zero=False))
isinf = unary(reference.isinf, Exact())
isfinite = unary(reference.isfinite, Exact())
signbit = unary(reference.signbit, Exact(), accepts=_either_answer_for_nan)
copysign = of_two(reference.copysign, Exact(), scalars=True, kinks=True, accepts=_either_sign_for_nan)
frexp = unary(
    reference.frexp,
    Exact(),
    dtypes=FLOATS,
    undefined=lambda x: (False, ~np.isfinite(x)),
    undefined_gradient=lambda x: x == 0,
    triggers={
        "x is just below a power of two in size": lambda x: np.abs(np.frexp(x)[0]) > 0.9999,
        **size_above(1e38),
        **size_below(1e-38),
    },
)


@op(
    reference.nextafter,
    Exact(),
    options=dict(form=["same", "broadcast", "some equal"]),
    elementwise=True,
    triggers={"the operands are equal": lambda x1, x2, dtype: x1 == x2},
    rejects=bad_type("x1") | bad_broadcast("x2"),
)
def nextafter(d: Draw, form: str) -> Args:
    x1, x2 = map(d.array, _pair_of_shapes(d, form))
    return dict(x1=x1, x2=np.where(d.mask(x1.shape), x1, x2) if form == "some equal" else x2, dtype=d.dtype)


nextafter = replace(
    nextafter,
    examples=[{**args, "dtype": NAME[args["x1"].dtype]} for args in with_corners(nextafter).examples],
)


@op(
    reference.ldexp,
    Exact(),
    dtypes=NUMBERS,
    options=dict(form=["same", "broadcast"], reach=["near", "the range", "near", "beyond the range"]),
    elementwise=True,
    triggers=REPEATED
    | {
        "x2 exceeds 126 in size": lambda x1, x2: np.abs(x2) > 126,
        "x2 exceeds 1022 in size": lambda x1, x2: np.abs(x2) > 1022,
    },
    rejects=bad_type("x1") | bad_broadcast("x2"),
)
def ldexp(d: Draw, form: str, reach: str) -> Args:
    first, second = _pair_of_shapes(d, form)
    normal = int(-np.log2(FORMAT.get(d.dtype, FORMAT["float32"]).tiny))
    most = {"near": 8, "the range": normal, "beyond the range": 2 * normal}[reach]
    return dict(x1=d.array(first), x2=np.asarray(d.rng.integers(-most, most + 1, second)))


@op(
    reference.nan_to_num,
    Exact(),
    dtypes=NUMBERS,
    options=dict(given=["", "nan", "posinf", "neginf", "nan posinf neginf"], spoilt=[False, True]),
    elementwise=True,
    rejects=bad_type("x"),
)
def nan_to_num(d: Draw, given: str, spoilt: bool) -> Args:
    x = d.array(d.shape())
    if spoilt and d.floating:
        x = np.where(d.rng.random(x.shape) < 0.4, d.cast(d.rng.choice([np.nan, np.inf, -np.inf], x.shape)), x)
    # Zero is easily taken for "not given", and an infinity for one that is still to be replaced.
    replacements = {name: d.choice((0.1, 0.0, -7.0, 1000.0, np.inf, -np.inf)) for name in given.split()}
    return dict(x=x, **replacements, dtype=d.dtype)


def _within_rounding_of_the_tolerance(
    actual: tuple[Array], eps: float, x1: Array, x2: Array, rtol: float, atol: float, equal_nan: bool
) -> Any:
    """Both sides of the comparison are rounded, in float32 for integers. An exact tie is still close."""
    subnormal = {2.0**-10: 2.0**-24, 2.0**-7: 2.0**-133, 2.0**-23: 2.0**-149}.get(eps, 2.0**-1074)
    eps = 2.0**-23 if x1.dtype.kind in "iu" else eps
    tolerance = atol + rtol * np.abs(x2.astype(np.longdouble))
    margin = np.abs(np.abs(x1.astype(np.longdouble) - x2) - tolerance)
    return (tolerance > 0) & (margin > 0) & np.isfinite(margin) & (margin <= 2 * eps * tolerance + subnormal)


def _barely_apart(x1: Array, x2: Array, rtol: float, atol: float, equal_nan: bool) -> Any:
    return reference.isclose(x1, x2, rtol=rtol, atol=atol + 1.001e-15) != reference.isclose(
        x1, x2, rtol=rtol, atol=atol
    )


@op(
    reference.isclose,
    Exact(),
    dtypes=NUMBERS,
    options=dict(
        form=["near", "broadcast", "near"],
        tolerances=[(1e-5, 1e-8), (0.5, 0.0), (0.0, 0.5), (0.125, 1.0), (0.0, 0.0)],
        equal_nan=[False, True],
    ),
    elementwise=True,
    accepts=_within_rounding_of_the_tolerance,
    triggers={"the tolerance is exceeded by 1e-15 or less": _barely_apart},
    rejects=bad_type("x1") | bad_broadcast("x2"),
)
def isclose(d: Draw, form: str, tolerances: tuple[float, float], equal_nan: bool) -> Args:
    rtol, atol = tolerances
    x1, x2 = map(d.array, _pair_of_shapes(d, form))
    if form == "near":
        exact = x2.astype(float)
        moved = exact + (atol + rtol * np.abs(exact)) * d.rng.uniform(-2, 2, x2.shape)
        moved = np.where(np.isnan(moved), exact, moved)
        source = d.rng.integers(5, size=x2.shape)
        x1 = np.where(source == 0, x1, np.where(source == 1, x2, d.cast(moved)))
    return dict(x1=x1, x2=x2, rtol=rtol, atol=atol, equal_nan=equal_nan)


isclose = replace(
    isclose,
    examples=[
        {**args, "equal_nan": equal} for args in with_corners(isclose).examples for equal in (False, True)
    ],
)
