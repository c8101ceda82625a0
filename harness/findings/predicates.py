"""The closed vocabulary that triggers are written in. docs/findings.md lists it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from opconform.adapters.layouts import LAYOUTS
from opconform.cases.kit.case import parameter_of
from opconform.cases.kit.declaration import Op
from opconform.cases.kit.dtypes import ALL, FLOATS, FORMAT, HALVES, INTEGERS, NAME, Format
from opconform.cases.kit.literal import value_text
from opconform.errors import unknown
from opconform.judging.evaluation import rounded
from opconform.judging.trial import Trial
from opconform.reference.base import Array


@dataclass(frozen=True)
class Predicate:
    words: str
    test: Callable[[Trial], Any]
    """Gives a boolean, masks of inputs by label, or masks of the outputs in a list."""


def _repeats(x: Array, _: Any) -> Array:
    _, inverse, counts = np.unique(x, return_inverse=True, return_counts=True, equal_nan=False)
    return (counts[inverse] > 1).reshape(x.shape)


def _offset(x: Array, _: Any) -> Array:
    return np.full(
        x.shape, x.size > 1 and np.abs(x).min() > 8 * (x.max() - x.min()) and np.abs(x).min() >= 16
    )


def _at_limit(x: Array, _: Any) -> Array:
    limits = np.iinfo(x.dtype)
    return ((x <= limits.min + 1) & (x < 0)) | (x >= limits.max - 1)


_ElementTest = Callable[[Array, Format], Array]
# name: (words, dtype kinds, test). Of those that overlap, the narrower comes first.
ELEMENTS: dict[str, tuple[str, str, _ElementTest]] = {
    "nan": ("NaN", "f", lambda x, _: np.isnan(x)),
    "+inf": ("+inf", "f", lambda x, _: x == np.inf),
    "-inf": ("-inf", "f", lambda x, _: x == -np.inf),
    "subnormal": ("a subnormal value", "f", lambda x, f: (x != 0) & (np.abs(x) < f.tiny)),
    "tiny": ("a tiny value", "f", lambda x, f: (x != 0) & (np.abs(x) < 4 * f.tiny**0.5)),
    "small": ("a value below 2^-8 in size", "f", lambda x, _: (x != 0) & (np.abs(x) < 2**-8)),
    "huge": ("a huge value", "f", lambda x, f: np.isfinite(x) & (np.abs(x) > f.max**0.5 / 4)),
    "integer limit": ("an integer at its dtype's limit", "iu", _at_limit),
    "beyond 2^24": (
        "a value beyond 2^24",
        "fiu",
        lambda x, _: np.isfinite(x) & (np.abs(x * 1.0) > 2**24),
    ),
    "offset": ("a large mean with a small spread", "f", _offset),
    "large": ("a value beyond 16 in size", "fiu", lambda x, _: np.isfinite(x) & (np.abs(x * 1.0) > 16)),
    "-0": ("-0.0", "f", lambda x, _: (x == 0) & np.signbit(x)),
    "zero": ("a zero", "fiu", lambda x, _: x == 0),
    "half": ("an exact half", "f", lambda x, _: np.abs(x) % 1 == 0.5),
    "negative": ("a negative value", "fi", lambda x, _: x < 0),
    "repeated": ("equal values", "fiu", _repeats),
}
_DTYPE_GROUPS = {"half": HALVES, "float": FLOATS, "integer": INTEGERS} | {name: (name,) for name in ALL}


def operands(trial: Trial) -> dict[str, tuple[Array, Format]]:
    """Every array and Python-number operand, with the format that its magnitudes are measured in."""
    if "operands" not in trial.facts:
        own = FORMAT.get(trial.case.dtype, FORMAT["float32"])
        found = {label: (array, FORMAT.get(NAME[array.dtype], own)) for label, array in trial.arrays.items()}
        for name, value in trial.case.args.items():
            if name in trial.op.signature.array_like and type(value) in (int, float):
                in_dtype = type(value) is int and trial.case.dtype in INTEGERS and abs(value) < 2**63
                found[name] = np.asarray(value).astype(trial.case.dtype if in_dtype else float), own
        trial.facts["operands"] = {
            label: (x.astype(np.float64) if x.dtype.kind in "fV" else x, f) for label, (x, f) in found.items()
        }
    return trial.facts["operands"]


def _element_predicate(name: str, parameter: str) -> Predicate:
    words, kinds, test = ELEMENTS[name]

    def masks(trial: Trial) -> dict[str, Array]:
        return {
            label: test(array, format)
            for label, (array, format) in operands(trial).items()
            if array.dtype.kind in kinds
            and (parameter_of(label) == parameter if parameter else trial.op.signature.is_data(label))
        }

    return Predicate(f"{parameter or 'an input'} holds {words}", masks)


def _shapes(trial: Trial) -> list[tuple[int, ...]]:
    return [array.shape for array in trial.arrays.values()]


def _expecting(test: Callable[[Array], Array]) -> Callable[[Trial], Any]:
    def masks(trial: Trial) -> Any:
        if trial.case.invalid:
            return False
        return [test(rounded(*pair)) for pair in zip(trial.values.results, trial.values.dtypes, strict=True)]

    return masks


def _has_empty(trial: Trial) -> bool:
    results = [] if trial.case.invalid else trial.values.results
    return any(array.size == 0 for array in (*trial.arrays.values(), *results))


def _has_scalar(trial: Trial) -> bool:
    return any(type(trial.case.args[name]) in (int, float, bool) for name in trial.op.signature.array_like)


WHOLE_CASE = {
    "empty": Predicate("an input or the result is empty", _has_empty),
    "0-d": Predicate("an input is 0-d", lambda t: () in _shapes(t)),
    "0-d result": Predicate(
        "a result is 0-d", lambda t: not t.case.invalid and any(r.ndim == 0 for r in t.values.results)
    ),
    "size-1 axis": Predicate("an axis has length 1", lambda t: any(1 in shape for shape in _shapes(t))),
    "shapes differ": Predicate("the inputs differ in shape", lambda t: len(set(_shapes(t))) > 1),
    "python scalar": Predicate("an operand is a Python number", _has_scalar),
    "strided": Predicate("an array is not contiguous", lambda t: bool(t.case.layouts)),
    "recording": Predicate("gradients are recorded", lambda t: t.gradients is not None),
    "nan expected": Predicate("the result should be NaN", _expecting(np.isnan)),
    "inf expected": Predicate("the result should be infinite", _expecting(np.isinf)),
}
_AT_LEAST: dict[str, tuple[str, Callable[[tuple[int, ...]], int]]] = {
    "length": ("an axis has {} or more elements", lambda shape: max(shape, default=0)),
    "size": ("an input has {} or more elements", lambda shape: int(np.prod(shape))),
    "rank": ("an input has {} or more axes", len),
}


def _same(value: Any, other: Any) -> bool:
    return not isinstance(value, np.ndarray) and value_text(value) == value_text(other)


def _numbers(value: Any) -> list[Any]:
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if type(item) in (int, float)]


def _about_parameter(op: Op, name: str, claim: str) -> Predicate | None:
    default = op.signature.defaults.get(name)
    tests: dict[str, tuple[str, Callable[[Any], bool]]] = {
        " is set": ("is not the default", lambda value: not _same(value, default)),
        " is a sequence": ("is a sequence", lambda value: isinstance(value, list | tuple)),
        "<0": ("is negative", lambda value: any(number < 0 for number in _numbers(value))),
    }
    if claim.startswith("="):
        tests[claim] = (
            f"is {claim[1:]}",
            lambda v: not isinstance(v, np.ndarray) and claim[1:] in (str(v), repr(v)),
        )
    if claim not in tests:
        return None
    return Predicate(f"{name} {tests[claim][0]}", lambda trial: tests[claim][1](trial.case.args[name]))


def _own(words: str, test: Callable[..., Any]) -> Predicate:
    def evaluate(trial: Trial) -> Any:
        found = False if trial.case.invalid else test(**trial.values.args)
        if isinstance(found, Mapping) or np.ndim(found) == 0:
            return found if isinstance(found, Mapping) else bool(found)
        return [found] * len(trial.values.results)

    return Predicate(words, evaluate)


@cache
def predicate(op: Op, text: str) -> Predicate:
    """Raises UsageError for a text outside the vocabulary."""
    element, _, parameter = text.partition(" in ")
    key, _, value = text.partition("=")
    if text in op.triggers:
        return _own(text, op.triggers[text])
    if text in op.rejects:
        return Predicate(text, lambda trial: trial.case.invalid == text)
    if text in WHOLE_CASE:
        return WHOLE_CASE[text]
    if element in ELEMENTS and parameter in ("", *op.signature.names):
        return _element_predicate(element, parameter)
    if text.startswith("any ") and text.removeprefix("any ") in ELEMENTS:
        inner = _element_predicate(text.removeprefix("any "), "")
        return replace(
            inner, words=f"{inner.words} anywhere", test=lambda t: any(map(np.any, inner.test(t).values()))
        )
    if key == "case dtype" and value in _DTYPE_GROUPS:
        words = {"half": "float16 or bfloat16", "float": "floating-point", "integer": "an integer"}
        return Predicate(
            f"the dtype is {words.get(value, value)}", lambda t: t.case.dtype in _DTYPE_GROUPS[value]
        )
    if key == "layout" and value in LAYOUTS:
        return Predicate(f"an array is laid out {value}", lambda trial: value in trial.case.layouts.values())
    if key[:-1] in _AT_LEAST and key[-1] == ">" and value.isdigit():
        template, measure = _AT_LEAST[key[:-1]]
        return Predicate(template.format(value), lambda t: any(measure(s) >= int(value) for s in _shapes(t)))
    match = re.fullmatch(r"(\w+)(.+)", text)
    if match and match[1] in op.signature.names and (found := _about_parameter(op, match[1], match[2])):
        return found
    raise unknown(f"trigger of {op.name}", text, _examples(op))


def _examples(op: Op) -> Iterator[str]:
    yield from (*op.triggers, *op.rejects, *WHOLE_CASE, *ELEMENTS)
    yield from (f"case dtype={group}" for group in _DTYPE_GROUPS)
    yield from (f"layout={layout}" for layout in LAYOUTS)
    yield from (f"{name}>=16" for name in _AT_LEAST)
    for name in op.signature.names:
        yield from (f"{name} is set", f"{name}<0", *(f"{element} in {name}" for element in ELEMENTS))
