"""A case as one line of text, as in `x=float32([nan, 2.0]), axis=0`. Reading one never runs code."""

import ast
import base64
import math
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases.kit.case import Args, Case
from opconform.cases.kit.dtypes import DTYPE, NAME, is_float
from opconform.reference.base import Array

MOST_ELEMENTS = 100_000_000
_MOST_REPEATS = 10_000
_LONGEST_LIST = 400
_PERIODS = (1, 2, 7, 61)
_NAMED = {"nan": math.nan, "inf": math.inf}


def number_texts(array: Array) -> list[str]:
    """The shortest texts that read back as the same elements."""
    flat = array.ravel()
    if not is_float(flat) or flat.dtype == np.float64:
        return [repr(value) for value in flat.tolist()]
    return [
        repr(float(str(value))) for value in (flat.astype(np.float32) if flat.dtype.kind == "V" else flat)
    ]


def nested_text(texts: list[str], shape: tuple[int, ...]) -> str:
    for length in reversed(shape):
        texts = [f"[{', '.join(texts[i : i + length])}]" for i in range(0, len(texts), length)]
    return texts[0]


def repeating_unit(array: Array) -> Array | None:
    """The few elements that a long array repeats, if it does."""
    flat = array.ravel()
    for period in _PERIODS:
        if flat.size > 2 * period and flat[period:].tobytes() == flat[:-period].tobytes():
            return flat[:period]
    return None


def packed(array: Array) -> str:
    return base64.b64encode(zlib.compress(array.tobytes(), 1)).decode()


def array_text(array: Array) -> str:
    name = NAME[array.dtype]
    unit = repeating_unit(array) if array.size > 12 else None if array.size else array.ravel()
    if unit is not None:
        return f"{name}([{', '.join(number_texts(unit))}], shape={array.shape})"
    if array.size > _LONGEST_LIST:
        return f"{name}({packed(array)!r}, shape={array.shape})"
    return f"{name}({nested_text(number_texts(array), array.shape)})"


def value_text(value: Any, array_writer: Any = array_text) -> str:
    if isinstance(value, np.ndarray):
        return array_writer(value)
    if isinstance(value, list | tuple):
        items = ", ".join(value_text(item, array_writer) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    return "..." if value is Ellipsis else repr(value)


def case_text(case: Case) -> str:
    extras = dict(
        _dtype=case.dtype,
        _layouts=list(case.layouts.items()) or None,
        _cotangent=case.cotangent,
        _invalid=case.invalid,
        _repeats=case.repeats if case.repeats > 1 else None,
        _after=case.after and case_text(case.after),
    )
    fields = case.args | {name: value for name, value in extras.items() if value is not None}
    return ", ".join(f"{name}={value_text(value)}" for name, value in fields.items())


def parse_case(text: str, completed: Callable[[Args], Args] = dict) -> Case:
    """Raises ValueError on anything that `case_text` does not write. `completed` adds an op's defaults."""
    try:
        call = ast.parse(f"case({text})", mode="eval").body
        if not isinstance(call, ast.Call) or call.args or not isinstance(call.func, ast.Name):
            raise ValueError("expected NAME=VALUE pairs")
        args = {str(keyword.arg): _value(keyword.value) for keyword in call.keywords}
        dtype = NAME[DTYPE[args.pop("_dtype")]]
        layouts = dict(args.pop("_layouts", ()))
        cotangent, invalid = args.pop("_cotangent", None), args.pop("_invalid", None)
        repeats, after = min(args.pop("_repeats", 1), _MOST_REPEATS), args.pop("_after", None)
        earlier = parse_case(after, completed) if after else None
        return Case(completed(args), dtype, layouts, cotangent, invalid, repeats, earlier)
    except (SyntaxError, KeyError, TypeError, OverflowError, RecursionError, zlib.error) as error:
        raise ValueError(f"{type(error).__name__}: {error}") from error


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name) if name in _NAMED:
            return _NAMED[name]
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.List(items):
            return [_value(item) for item in items]
        case ast.Tuple(items):
            return tuple(_value(item) for item in items)
        case ast.Call(ast.Name("slice"), parts):
            return slice(*map(_value, parts))
        case ast.Call(ast.Name(name), [values], keywords) if name in DTYPE:
            return _array(name, _value(values), *(_value(keyword.value) for keyword in keywords))
    raise ValueError(f"{ast.unparse(node)[:40]!r} is not a literal")


def _array(name: str, values: Any, shape: tuple[int, ...] | None = None) -> Array:
    if shape is None:
        return np.array(values, DTYPE[name])
    if math.prod(shape) > MOST_ELEMENTS:
        raise ValueError(f"an array may have at most {MOST_ELEMENTS} elements")
    if isinstance(values, str):
        data = zlib.decompressobj().decompress(base64.b64decode(values), 8 * math.prod(shape) + 1)
        return np.frombuffer(data, DTYPE[name]).reshape(shape)
    return repeated(np.array(values, DTYPE[name]), shape)


def repeated(unit: Array, shape: tuple[int, ...]) -> Array:
    """`np.resize`, without its Python-level loop over the repeats."""
    size = math.prod(shape)
    return np.tile(unit.ravel(), -(-size // max(unit.size, 1)))[:size].reshape(shape)
