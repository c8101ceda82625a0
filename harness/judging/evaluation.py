"""Runs the reference on a case, in more precision than the case has."""

import copy
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from opconform.adapters.execution import Packed
from opconform.adapters.layouts import applies
from opconform.cases.kit.accuracy import Accuracy, Change, Exact
from opconform.cases.kit.case import COTANGENT, Args, Case, arrays_in, map_arrays, parameter_of
from opconform.cases.kit.declaration import Op
from opconform.cases.kit.dtypes import DTYPE, FORMAT, NAME, arithmetic_format, is_float
from opconform.judging.cotangents import cotangent
from opconform.reference.base import GRADIENTS, Array, sum_to_shape


def carried(array: Array) -> Array:
    """As it travels: bfloat16 in float32."""
    return array.astype(np.float32) if array.dtype.kind == "V" else array


def rounded(array: Array, dtype: str) -> Array:
    if dtype in ("bfloat16", "float16") and array.dtype == np.longdouble:
        array = array.astype(np.float64)
    return carried(array.astype(DTYPE[dtype], copy=False))


def fitted(mask: Any, shape: tuple[int, ...]) -> Array:
    """A mask for an array of that shape: broadcast, or if it was made for a larger one, reduced."""
    mask = np.asarray(mask, bool)
    if mask.shape in (shape, ()):
        return np.full(shape, mask)
    try:
        return np.broadcast_to(sum_to_shape(mask, shape).astype(bool), shape)
    except ValueError:
        return np.full(shape, mask.any())


@lru_cache
def _precision(*dtypes: str) -> tuple[float, float, float]:
    dtype = next((dtype for dtype in dtypes if dtype in FORMAT), "float64")
    return arithmetic_format(dtype).eps, arithmetic_format(dtype).tiny, FORMAT[dtype].eps


class Side:
    """One aspect of a case, as the reference has it. It is the `Evaluation` of the accuracy classes."""

    is_gradient: bool
    op: Op
    case: Case
    conventions: Mapping[str, str]
    args: Args
    labels: list[str]
    dtypes: list[str]
    """What the framework's results should have."""
    accuracy: Accuracy
    results: list[Array]
    cotangent_scale: float = 1.0
    cache: dict[str, Any]
    passed: list[list[Packed | None]]
    """Results that were judged right. Targets often agree to the bit."""

    def terms(self, inputs: Change | None = None, cotangents: Change | None = None) -> list[Array]:
        raise NotImplementedError

    def returned(self, changed: Args | None = None) -> Any:
        return self.op.reference(**self.args | (changed or {}), **self.conventions)

    def again(self, inputs: Change | None = None, cotangents: Change | None = None) -> list[Array]:
        return self.summed(self.terms(inputs, cotangents))

    def magnitudes(self, inputs: Change | None = None, cotangents: Change | None = None) -> list[Array]:
        return self.summed([np.abs(_as_float(term)) for term in self.terms(inputs, cotangents)])

    def summed(self, terms: list[Array]) -> list[Array]:
        return terms

    def grad(self) -> Any:
        raise NotImplementedError

    @property
    def fan_in(self) -> list[int]:
        return [1] * len(self.results)

    def on(self, changed: Args) -> Self:
        """The same evaluation with other wide arguments."""
        other = copy.copy(self)
        other.__dict__.pop("_own_terms", None)
        other.args = self.args | changed
        other.results = other.again()
        return other

    def changed_args(self, change: Change | None) -> Args:
        if change is None:
            return self.args
        is_data = self.op.signature.is_data
        return map_arrays(
            self.args, lambda label, a: np.asarray(change(_as_float(a))) if is_data(label) else a
        )

    def _expect(self, dtypes: list[str]) -> None:
        self.dtypes, self.cache, self.passed = dtypes, {}, []
        self.eps, self.tiny, self.storage_eps = _precision(*dtypes, self.case.dtype)

    @cached_property
    def packed(self) -> list[Packed]:
        """The correctly rounded results, as a worker would send them."""
        pairs = zip(self.dtypes, self.results, strict=True)
        return [(dtype, result.shape, rounded(result, dtype).tobytes()) for dtype, result in pairs]

    def undefined(self) -> list[Array]:
        """For each result, the elements that may be anything."""
        raise NotImplementedError

    def accepted(self, actual: tuple[Array, ...]) -> Any:
        """What the op's own test of other right answers says, or None if it has none."""
        raise NotImplementedError


def _as_float(array: Array) -> Array:
    return array if array.dtype.kind == "f" else array.astype(np.float64)


def _listed(result: Any) -> list[Any]:
    return list(result) if isinstance(result, list | tuple) else [result]


def for_each(masks: Any, results: list[Array]) -> list[Array]:
    each = masks if isinstance(masks, list | tuple) else [masks] * len(results)
    return [fitted(mask, result.shape) for mask, result in zip(each, results, strict=True)]


class Values(Side):
    is_gradient = False

    def __init__(self, op: Op, case: Case, conventions: Mapping[str, str]) -> None:
        self.op, self.case, self.conventions, self.accuracy = op, case, conventions, op.accuracy
        self.wide = np.longdouble if case.dtype == "float64" and op.longdouble else np.float64
        self.args = map_arrays(case.args, lambda _, a: a.astype(self.wide) if is_float(a) else a)
        result = op.reference(**self.args, **conventions)
        self.container = next((kind for kind in (list, tuple) if isinstance(result, kind)), None)
        self.results = [np.asarray(output) for output in _listed(result)]
        self.labels = [f"result[{i}]" for i in range(len(result))] if self.container else ["result"]
        self.labels = list(getattr(result, "_fields", self.labels))  # a named tuple names its outputs
        floating: str | tuple[str, ...] = case.dtype if case.dtype in FORMAT else "float32"
        if op.result_dtype:
            floating = op.result_dtype(case.dtype, **self.args, **conventions) or floating
        each = floating if isinstance(floating, tuple) else [floating] * len(self.results)
        pairs = zip(self.results, each, strict=True)
        self._expect([dtype if r.dtype.kind == "f" else NAME[r.dtype] for r, dtype in pairs])

    def terms(self, inputs: Change | None = None, cotangents: Change | None = None) -> list[Array]:
        outputs = self.op.reference(**self.changed_args(inputs), **self.conventions)
        return [np.asarray(output) for output in _listed(outputs)]

    def undefined(self) -> list[Array]:
        masks = for_each(self.op.undefined(**self.args) if self.op.undefined else False, self.results)
        if isinstance(self.accuracy, Exact) or all(result.dtype.kind not in "iu" for result in self.results):
            return masks
        unbounded = self.again(lambda array: array)
        return [mask | _overflows(*pair) for mask, *pair in zip(masks, self.results, unbounded, strict=True)]

    def accepted(self, actual: tuple[Array, ...]) -> Any:
        return self.op.accepts and self.op.accepts(actual, self.storage_eps, **self.args)


def _overflows(result: Array, unbounded: Array) -> Any:
    if result.dtype.kind not in "iu" or unbounded.dtype.kind != "f" or unbounded.shape != result.shape:
        return False
    limits = np.iinfo(result.dtype)
    return (unbounded < float(limits.min)) | (unbounded > float(limits.max))


class Gradients(Side):
    is_gradient = True

    def __init__(self, values: Values, labels: list[str]) -> None:
        self.values, self.labels = values, labels
        self.op, self.case, self.conventions, self.args = (
            values.op,
            values.case,
            values.conventions,
            values.args,
        )
        self.accuracy = self.op.gradient_accuracy or self.op.accuracy.for_gradient()
        inputs = self.case.arrays
        self.shapes = [inputs[label].shape for label in labels]
        self._expect([NAME[inputs[label].dtype] for label in labels])
        assert self.case.cotangent is not None
        broadcast = self.case.layouts.get(COTANGENT) == "broadcast"
        self.cotangents = [
            cotangent(self.case.cotangent, i, result.shape, dtype, broadcast=broadcast)
            if dtype in FORMAT
            else None
            for i, (result, dtype) in enumerate(zip(values.results, values.dtypes, strict=True))
        ]

    def layout_of(self, cotangent: Array) -> str | None:
        layout = self.case.layouts.get(COTANGENT)
        return layout if layout and applies(layout, cotangent) else None

    def grad(self, change: Change | None = None) -> Any:
        """The cotangents in the form that a gradient formula takes."""
        wide = [None if g is None else g.astype(self.values.wide) for g in self.cotangents]
        wide = [g if g is None or change is None else np.asarray(change(g)) for g in wide]
        return self.values.container(wide) if self.values.container else wide[0]

    @cached_property
    def results(self) -> list[Array]:  # type: ignore[override]
        return self.again()

    @cached_property
    def _own_terms(self) -> list[Array]:
        return self._terms(self.grad(), self.args)

    def terms(self, inputs: Change | None = None, cotangents: Change | None = None) -> list[Array]:
        if inputs is None and cotangents is None:
            return self._own_terms
        return self._terms(self.grad(cotangents), self.changed_args(inputs))

    def _terms(self, grad: Any, args: Args) -> list[Array]:
        wrt = self.op.signature.wrt
        found = GRADIENTS[self.op.reference].formula(grad, **args, **self.conventions)
        by_name = dict(zip(wrt, found if len(wrt) > 1 else [found], strict=True))
        return [np.asarray(_item(by_name[parameter_of(label)], label)) for label in self.labels]

    def summed(self, terms: list[Array]) -> list[Array]:
        return [sum_to_shape(term, shape) for term, shape in zip(terms, self.shapes, strict=True)]

    @property
    def fan_in(self) -> list[int]:
        return [
            term.size // max(result.size, 1) for term, result in zip(self.terms(), self.results, strict=True)
        ]

    @cached_property
    def cotangent_scale(self) -> float:  # type: ignore[override]
        return max(float(np.abs(carried(g)).max(initial=0)) for g in self.cotangents if g is not None)

    def fed_by(self, outputs: list[Array]) -> list[Array]:
        """The elements of each gradient that the masked outputs contribute to."""
        masks = iter([mask for mask, g in zip(outputs, self.cotangents, strict=True) if g is not None])
        poisoned = self.again(cotangents=lambda g: np.where(next(masks), np.nan, g))
        return [np.isnan(gradient) for gradient in poisoned]

    def undefined(self) -> list[Array]:
        values, inputs = self.values, arrays_in(self.args)
        singular = [
            mask | ~np.isfinite(rounded(result, dtype))
            for mask, result, dtype in zip(values.undefined(), values.results, values.dtypes, strict=True)
        ]
        if self.op.elementwise:
            for operand in (self.args[name] for name in self.op.signature.positional):
                if isinstance(operand, np.ndarray | float):
                    singular = [mask | ~np.isfinite(operand) for mask in singular]
        own = self.op.undefined_gradient(**self.args) if self.op.undefined_gradient else False
        return [
            fed
            | ~np.isfinite(result)
            | ~np.isfinite(inputs[label])
            | fitted(own.get(label, False) if isinstance(own, Mapping) else own, result.shape)
            for label, result, fed in zip(self.labels, self.results, self.fed_by(singular), strict=True)
        ]

    def accepted(self, actual: tuple[Array, ...]) -> Any:
        test = self.op.accepts_gradient
        return test and test(actual, self.grad(), self.storage_eps, **self.args)


def _item(gradient: Any, label: str) -> Any:
    _, bracket, position = label.partition("[")
    return gradient[int(position[:-1])] if bracket else gradient
