"""Ops that make arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases._fill_values import beyond, fill_value, is_number
from opconform.cases._shape_arguments import SHAPE_FORMS, SHAPE_TRIGGERS, in_form, sums_many_terms
from opconform.cases.kit import ALL, FLOATS, NON_FINITE, NUMBERS, Args, Draw, Exact, Op, bad_type, op
from opconform.cases.kit.accuracy import Accumulating, Accuracy, Bound, Evaluation
from opconform.cases.kit.values import kinds_for
from opconform.reference import creation as reference
from opconform.reference.base import Array

_NO_OPERANDS = tuple({kind for dtype in ALL for kind in kinds_for(dtype)})
_NEGATIVE_LENGTH = {"a length is negative": lambda **_: dict(shape=(2, -3))}
_INEXACT_FILL = beyond("float32", "fill_value") | beyond("float64", "fill_value")


def _named_dtype(_: str, /, dtype: str | None, **__: Any) -> str | None:
    return dtype


def _shape_and_dtype(d: Draw, shape_form: str) -> Args:
    return dict(shape=in_form(d.shape(), shape_form), dtype=d.dtype)


def _constant(function: Callable[..., Array]) -> Op:
    return op(
        function,
        Exact(),
        dtypes=ALL,
        options=dict(shape_form=SHAPE_FORMS),
        without=_NO_OPERANDS,
        rejects=_NEGATIVE_LENGTH,
        triggers=SHAPE_TRIGGERS,
    )(_shape_and_dtype)


zeros = _constant(reference.zeros)
ones = _constant(reference.ones)


@op(
    reference.full,
    Exact(),
    dtypes=ALL,
    options=dict(shape_form=SHAPE_FORMS, fill_form=["number", "number", "tensor"]),
    rejects=_NEGATIVE_LENGTH,
    triggers=_INEXACT_FILL | SHAPE_TRIGGERS,
)
def full(d: Draw, shape_form: str, fill_form: str) -> Args:
    return _shape_and_dtype(d, shape_form) | dict(
        fill_value=d.array(()) if fill_form == "tensor" else fill_value(d)
    )


def _template(d: Draw, converts: bool) -> Args:
    return dict(x=d.array(d.shape()), dtype=d.choice(ALL) if converts else None)


def _constant_like(function: Callable[..., Array]) -> Op:
    return op(
        function,
        Exact(),
        dtypes=ALL,
        options=dict(converts=[False, True]),
        # The values matter only to a kernel that computes x * 0.
        without=[kind for kind in _NO_OPERANDS if kind not in ("nan", "infinities", "negative")],
        result_dtype=_named_dtype,
        rejects=bad_type("x"),
    )(_template)


zeros_like = _constant_like(reference.zeros_like)
ones_like = _constant_like(reference.ones_like)


@op(
    reference.full_like,
    Exact(),
    dtypes=ALL,
    options=dict(converts=[False, False, True]),
    valid=lambda fill_value, dtype, **_: is_number(fill_value) and (dtype is None or fill_value in (0, 1)),
    domain="a Python number to fill with, which is 0 or 1 if a dtype is given",
    result_dtype=_named_dtype,
    rejects=bad_type("x"),
    triggers=_INEXACT_FILL,
)
def full_like(d: Draw, converts: bool) -> Args:
    args = _template(d, converts)
    return args | dict(fill_value=int(d.rng.integers(2)) if converts else fill_value(d))


class _Spaced(Accuracy):
    """A point is start + i * step: the bounds, the step, the product and the sum are each rounded once."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        (points,) = evaluation.results
        largest = np.abs(points).max(initial=0)
        return [Bound(4 * evaluation.eps * largest, scale=largest)]


def _bounds_are_numbers(**args: Any) -> bool:
    return all(map(is_number, args.values()))


def _fits(start: float, stop: float | None, step: float, dtype: str) -> bool:
    limits = (-np.inf, np.inf) if dtype in FLOATS else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return (
        (stop is not None or step == 1)
        and _bounds_are_numbers(start=start, stop=stop, step=step)
        and all(limits[0] <= bound <= limits[1] for bound in (start, stop or 0, step))
    )


def _far_start(d: Draw) -> int:
    """For integers, beyond what a float holds. For floats, far enough to round the points."""
    powers = {"int64": (24, 31, 53), "int32": (24, 30), "int16": (11,), "float64": (24, 31), "float32": (10,)}
    return 2 ** d.choice(powers.get(d.dtype, (5,))) + int(d.rng.integers(1, 8))


@op(
    reference.arange,
    _Spaced(),
    dtypes=NUMBERS,
    options=dict(
        origin=["omitted", "near", "far"],
        spacing=["one", "whole", "fraction"],
        end=["on a point", "between points"],
        descending=[False, True],
    ),
    without=_NO_OPERANDS,
    valid=_fits,
    domain="Python numbers that fit the dtype, and a stop if there is a step",
    rejects={"the step is zero": lambda **_: dict(start=0, stop=4, step=0)},
    triggers={
        "the end is not whole": lambda start, stop, **_: (start if stop is None else stop) % 1 != 0,
        "there are 4096 or more points": lambda **args: reference.arange(**args).size >= 4096,
        "the step points away from the end": lambda start, stop, step, **_: (
            stop is not None and (stop - start) * step < 0
        ),
    },
)
def arange(d: Draw, origin: str, spacing: str, end: str, descending: bool) -> Args:
    (count,) = d.dims(1, most={"int8": 20, "uint8": 50, "int16": 5000, "float16": 5000}.get(d.dtype))
    start: float = _far_start(d) if origin == "far" else int(d.rng.integers(-9 * (d.dtype != "uint8"), 10))
    step: float = 1 if spacing == "one" else int(d.rng.integers(2, 5))
    if spacing == "fraction" and d.floating:
        # With an end on a point, the length must not hang on a rounding error.
        step = float(d.rng.choice((0.25, 1.5, 0.375) if end == "on a point" else (0.1, 1 / 3, 2.7)))
        start += step
    if origin == "omitted":
        start, step = 0, 1
    elif descending and d.dtype != "uint8":
        step = -step
    span = count * step
    if end == "between points":
        fractional = d.floating or (spacing == "fraction" and abs(start) < 2**20)
        span -= step / 2 if fractional else int(step / 2)
    if origin == "omitted":
        return dict(start=max(span, 0), dtype=d.dtype)
    stop = max(start + span, 0) if d.dtype == "uint8" else start + span
    return dict(start=start, stop=stop, step=step, dtype=d.dtype)


def _truncated_nearby(
    actual: tuple[Array, ...], eps: float, start: float, stop: float, num: int, **_: Any
) -> Any:
    """An integer point may come from either side of a rounding error."""
    if actual[0].dtype.kind == "f":
        return False
    points, error = np.linspace(start, stop, num), 2.0**-21 * max(abs(start), abs(stop))
    return (np.trunc(points - error) <= actual[0]) & (actual[0] <= np.trunc(points + error))


@op(
    reference.linspace,
    _Spaced(),
    dtypes=NUMBERS,
    without=(*NON_FINITE, "limits", "big"),
    accepts=_truncated_nearby,
    valid=_bounds_are_numbers,
    domain="Python numbers",
    rejects={"num is negative": lambda **_: dict(num=-2)},
    triggers={
        "the span overflows": lambda start, stop, dtype, **_: (
            dtype in FLOATS and abs(stop - start) > float(np.finfo(dtype.replace("bfloat16", "float32")).max)
        )
    },
)
def linspace(d: Draw) -> Args:
    start, stop = (fill_value(d) if d.boolean() else d.array(()).item() for _ in range(2))
    return dict(start=start, stop=stop, num=d.dims(1)[0], dtype=d.dtype)


@op(
    reference.eye,
    Exact(),
    fewest_cases=300,  # most frameworks have no diagonal offset
    dtypes=ALL,
    options=dict(form=["square", "rectangle", "rectangle", "off the diagonal"]),
    without=_NO_OPERANDS,
    rejects={"a length is negative": lambda **_: dict(n_rows=-2, k=0)},
)
def eye(d: Draw, form: str) -> Args:
    rows, columns = d.dims(2, most=300 if form == "square" else None)
    k = d.integer(-rows, columns) if form == "off the diagonal" else 0
    return dict(n_rows=rows, n_cols=None if form == "square" else columns, k=k, dtype=d.dtype)


@op(
    reference.meshgrid,
    Exact(),
    gradient_accuracy=Accumulating(),
    dtypes=ALL,
    options=dict(indexing=["xy", "ij"], count=[1, 2, 3, 4]),
    rejects={"an input is a matrix": lambda arrays, **_: dict(arrays=[np.tile(arrays[0], (2, 2)), *arrays])},
    triggers={
        "there is one vector": lambda arrays, **_: len(arrays) == 1,
        "a gradient sums many terms": lambda arrays, **_: sums_many_terms(
            tuple(map(len, arrays)), min(map(len, arrays))
        ),
    },
)
def meshgrid(d: Draw, indexing: str, count: int) -> Args:
    return dict(arrays=[d.array((length,)) for length in d.dims(count, most=80_000)], indexing=indexing)


def _last_label(x: Array, label: int) -> Array:
    return np.append(x.ravel()[1:], label).astype(x.dtype).reshape(x.shape)


@op(
    reference.one_hot,
    Exact(),
    dtypes=("int32", "int64"),
    options=dict(classes=["few", "many", "inferred"]),
    without=_NO_OPERANDS,
    rejects={
        "a label is too high": lambda x, num_classes: (
            dict(x=_last_label(x, num_classes)) if num_classes > 0 else None
        ),
        "a label is negative": lambda x, num_classes: dict(x=_last_label(x, -2)) if num_classes > 0 else None,
    },
)
def one_hot(d: Draw, classes: str) -> Args:
    shape = d.shape(max_rank=5, least=int(classes == "inferred"), most=300 if classes == "many" else 80_000)
    count = d.integer(1, 300 if classes == "many" else 9)
    return dict(x=d.cast(d.indices(shape, count)), num_classes=-1 if classes == "inferred" else count)


def _no_such_integer(x: Array, dtype: str) -> Any:
    if x.dtype.kind != "f" or "int" not in dtype:
        return False
    limits = np.iinfo(dtype)
    return ~((np.trunc(x) >= limits.min) & (np.trunc(x) < float(limits.max + 1)))


def _float16_ties(x: Array, **_: Any) -> Array:
    wide = x.astype(np.float32).astype(np.float64)
    spacing = np.maximum(np.ldexp(1.0, np.frexp(wide)[1] - 11), 2.0**-24)
    return np.asarray(np.abs(wide) / spacing % 1 == 0.5)


def _through_float32(actual: tuple[Array, ...], eps: float, x: Array, dtype: str) -> Any:
    """Half precision may be reached through float32, as in every other op."""
    if dtype not in ("float16", "bfloat16"):
        return False
    mantissa, exponent = np.frexp(x.astype(np.float32))
    in_8_bits = np.ldexp(np.rint(mantissa * 256), exponent - 8)
    twice_rounded = in_8_bits if dtype == "bfloat16" else x.astype(np.float32).astype(np.float16)
    return (actual[0] != 0) & (actual[0] == twice_rounded)


@op(
    reference.astype,
    Exact(),
    dtypes=ALL,
    options=dict(dtype=ALL),
    undefined=_no_such_integer,
    accepts=_through_float32,
    triggers={
        "x is far below float16's range": lambda x, **_: (x != 0) & (np.abs(x * 1.0) < 2.0**-30),
        "x is halfway between two float16 numbers": _float16_ties,
    },
    result_dtype=_named_dtype,
)
def astype(d: Draw, dtype: str) -> Args:
    return dict(x=d.array(d.shape(), np.abs if d.floating and dtype == "uint8" else None), dtype=dtype)
