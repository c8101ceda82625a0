"""Candidates with simpler structure: fewer features, smaller shapes, plainer options."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.adapters.layouts import applies
from opconform.cases.kit.case import COTANGENT, COUNTING, ONES, Case, map_arrays
from opconform.cases.kit.dtypes import DTYPE, FORMAT, is_float
from opconform.cases.kit.generation import Origin, redrawn
from opconform.cases.kit.values import ORDINARY, kinds_for
from opconform.judging.trial import Trial

Place = tuple[str, int]
"""An array's label, and one of its axes."""


def with_fitting_layouts(case: Case) -> Case:
    arrays = case.arrays
    layouts = {
        label: layout
        for label, layout in case.layouts.items()
        if (
            case.cotangent is not None
            if label == COTANGENT
            else label in arrays and applies(layout, arrays[label])
        )
    }
    return replace(case, layouts=layouts)


def own_simpler(trial: Trial) -> Iterator[Case]:
    for changes in trial.op.simpler(**trial.case.args) if trial.op.simpler else ():
        yield trial.case.with_args(**changes)


def plainer_calls(trial: Trial) -> Iterator[Case]:
    case, op = trial.case, trial.op
    if case.cotangent is not None:
        yield from (
            replace(case, cotangent=c) for c in (None, ONES, COUNTING) if c is None or c < case.cotangent
        )
    if case.layouts:
        yield replace(case, layouts={})
    for dropped in case.layouts:
        yield replace(case, layouts={label: kind for label, kind in case.layouts.items() if label != dropped})
    for name in op.signature.array_like:
        if type(case.args[name]) in (int, float, bool):
            yield case.with_args(**{name: np.asarray(case.args[name]).astype(DTYPE[case.dtype])})
    for dtype in (op.dtypes[0], "int32"):
        if dtype == case.dtype:
            break
        if dtype in op.dtypes and (dtype == op.dtypes[0] or case.dtype not in FORMAT):
            yield _in_dtype(trial, dtype)


def _in_dtype(trial: Trial, dtype: str) -> Case:
    case, is_data = trial.case, trial.op.signature.is_data
    own = DTYPE[case.dtype]
    args = map_arrays(
        case.args,
        lambda label, a: a.astype(DTYPE[dtype]) if a.dtype == own and (is_data(label) or is_float(a)) else a,
    )
    for name, value in args.items():
        if name in trial.op.signature.array_like and type(value) in (int, float, bool):
            args[name] = np.asarray(value).astype(DTYPE[dtype]).item()
        elif isinstance(value, str) and value == case.dtype:
            args[name] = dtype
    return replace(case, args=args, dtype=dtype)


def redrawn_smaller(trial: Trial) -> Iterator[Case]:
    """The generator keeps tied lengths and options valid where slicing cannot."""
    case = trial.case
    origin: Origin = case.origin
    choices = list(origin.choices)
    values = origin.row.values if origin.row.values in kinds_for(case.dtype) else ORDINARY
    candidates = [(origin.row, [min(choice, cap) for choice in choices]) for cap in (0, 1, 3)]
    candidates += [(replace(origin.row, shape="ordinary"), [cap] * len(choices)) for cap in (0, 1)]
    for i, choice in enumerate(choices):
        candidates += [
            (origin.row, [*choices[:i], less, *choices[i + 1 :]]) for less in {0, choice // 2} if choice
        ]
    for row, smaller in candidates:
        for drawn in reversed(redrawn(trial.op, replace(row, dtype=case.dtype, values=values), smaller)):
            if drawn.size < case.size and (drawn.size > 0 or case.size == 0):
                yield replace(drawn, cotangent=case.cotangent, layouts=case.layouts)


def _groups(trial: Trial) -> Iterator[tuple[int, tuple[Place, ...]]]:
    """Sets of axes of one length, that may have to be cut together."""
    shapes = {label: array.shape for label, array in trial.arrays.items()}
    for length in sorted({n for shape in shapes.values() for n in shape if n > 1}, reverse=True):
        places = [
            (label, axis) for label, shape in shapes.items() for axis, n in enumerate(shape) if n == length
        ]
        from_right = {axis - len(shapes[label]) for label, axis in places}
        groups = [
            tuple(p for p in places if p[1] - len(shapes[p[0]]) == offset) for offset in sorted(from_right)
        ]
        groups += [tuple(p for p in places if p[1] == axis) for axis in sorted({axis for _, axis in places})]
        groups += [tuple(places), *((place,) for place in places)]
        for count in (2, 3) if len(places) <= 6 else ():
            groups += itertools.combinations(places, count)
        yield from ((length, group) for group in dict.fromkeys(groups))


def _parts(length: int) -> Iterator[list[int] | range]:
    half = length // 2
    yield from (range(1), range(half), range(half, length))
    if length > 64:
        yield from (
            range(1 << (length - 1).bit_length() - 1),
            range(length * 3 // 4),
            range(length // 4, length),
        )
    else:
        yield from (range(length - 1), range(1, length))
    if 2 < length <= 12:
        yield from ([i for i in range(length) if i != gap] for gap in range(1, length - 1))


def sliced(trial: Trial) -> Iterator[Case]:
    case, is_data = trial.case, trial.op.signature.is_data
    for length, group in _groups(trial):
        for part in _parts(length):
            arrays = dict(trial.arrays)
            for label, axis in group:
                arrays[label] = arrays[label].take(
                    np.arange(part.start, part.stop) if isinstance(part, range) else part, axis
                )
            cut = case.with_arrays(arrays)
            yield cut
            # Indices and options may refer to the length that is gone.
            last = len(part) - 1
            indices = {
                label: np.where(
                    (a >= -length) & (a < length), np.clip(a - part[0] * (a >= 0), -last - 1, last), a
                )
                for label, a in arrays.items()
                if not is_data(label) and a.dtype.kind == "i"
            }
            if indices:
                yield cut.with_arrays(indices)
            yield replace(cut, args={name: _swapped(v, length, last + 1) for name, v in cut.args.items()})


def _swapped(value: Any, old: int, new: int) -> Any:
    if type(value) in (list, tuple):
        return type(value)([_swapped(item, old, new) for item in value])
    return new if type(value) is int and value == old else value


def fewer_axes(trial: Trial) -> Iterator[Case]:
    case, arrays = trial.case, trial.arrays
    rank = max((array.ndim for array in arrays.values()), default=0)
    for axis in range(-rank, 0):
        fewer = {
            label: array.squeeze(axis)
            for label, array in arrays.items()
            if array.ndim > max(1, -axis - 1) and array.shape[axis] == 1
        }
        for changed in (fewer, *({label: array} for label, array in fewer.items())) if fewer else ():
            smaller = case.with_arrays(changed)
            if type(case.args.get("axis")) is int:
                own = case.args["axis"] % rank
                yield smaller.with_args(axis=max(0, own - (own > axis % rank)))
            yield smaller


def plainer_options(trial: Trial) -> Iterator[Case]:
    case, signature = trial.case, trial.op.signature
    for name, default in signature.defaults.items():
        # An option that names the case's dtype can only change along with it.
        if not (isinstance(case.args[name], str) and case.args[name] == case.dtype and default is not None):
            yield case.with_args(**{name: default})
    for name, value in case.args.items():
        if type(value) is list and len(value) > 1 and isinstance(value[0], np.ndarray):
            yield from (case.with_args(**{name: value[:i] + value[i + 1 :]}) for i in range(len(value)))
        elif not trial.op.simpler and not (
            name in signature.defaults and repr(value) == repr(signature.defaults[name])
        ):
            yield from (
                case.with_args(**{name: simpler}) for simpler in _simpler(value, name in signature.array_like)
            )


def _simpler(value: Any, is_operand: bool) -> Iterator[Any]:
    if type(value) is int and value not in (0, 1):
        yield from (
            n for n in dict.fromkeys((1, 2, -1, int(value / 2), value - 1)) if 0 < abs(n) < abs(value)
        )
    elif type(value) is float and is_operand:
        yield from (n for n in (2.0, -2.0, 0.5) if len(repr(n)) < len(repr(value)) and value == value)
    elif type(value) in (list, tuple):
        for i, item in enumerate(value):
            if len(value) > 1:
                yield value[:i] + value[i + 1 :]
            for simpler in _simpler(item, False):
                yield type(value)([*value[:i], simpler, *value[i + 1 :]])
