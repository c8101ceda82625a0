"""Turns an op's plan into cases. Each op and dtype has its own stream, so no selection changes another."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np
from hypothesis.errors import StopTest, UnsatisfiedAssumption

from opconform.adapters.layouts import applies
from opconform.cases.kit.case import COTANGENT, Case, arrays_in, map_arrays
from opconform.cases.kit.choices import Source
from opconform.cases.kit.declaration import Op
from opconform.cases.kit.draw import Draw
from opconform.cases.kit.dtypes import FORMAT
from opconform.cases.kit.plan import Profile, Row, plan_round, vast_rows
from opconform.cases.kit.thrifty import thrifty_rows
from opconform.cases.kit.values import ORDINARY, kinds_for

_REJECTIONS_OF_EACH_KIND = 4
_TURNS_OF_FIRST_DTYPE = 3


@dataclass(frozen=True, slots=True)
class Origin:
    row: Row
    choices: Sequence[int]


class _Stream:
    def __init__(self, op: Op, dtype: str, seed: Any) -> None:
        self.op, self.dtype = op, dtype
        self.random = Random(f"{seed} {op.name} {dtype}")
        self.source = Source(self.random)
        # The plan takes no seed: which kinds and options meet must not be left to chance.
        self.planning = Random(f"{op.name} {dtype}")
        self.rng = np.random.default_rng(self.random.getrandbits(64))
        self.kinds = [kind for kind in kinds_for(dtype) if kind not in op.without]

    def round(self) -> Iterator[Case]:
        main = self.dtype == self.op.dtypes[0]
        rows = plan_round(self.planning, self.dtype, self.kinds, self.op.options, main=main)
        for row in rows:
            yield from self.fills(row)
        if main:
            yield from self.rejections(
                [row for row in rows if row.shape == "ordinary"], _REJECTIONS_OF_EACH_KIND
            )

    def vast(self, profile: Profile) -> Iterator[Case]:
        if self.dtype in ("float32", "float16", self.op.dtypes[0]):
            for row in vast_rows(self.planning, self.dtype, self.kinds, self.op.options, profile):
                yield from self.fills(row)[-1:]

    def every_fill(self, row: Row, *, gradients: bool) -> list[Case]:
        """One structure with each kind of value. A fill that would change the structure is left out."""
        data, choices = self.source.start()
        draw = Draw(row, data, self.rng)
        draw.scalars_are_structure = True
        origin = Origin(row, choices)
        kinds = [
            ORDINARY,
            *(kind for pair in itertools.zip_longest(self.kinds, [ORDINARY] * 5) for kind in pair if kind),
        ]
        try:
            with np.errstate(all="ignore"):
                first, *others = cases = [self._case(draw, origin, gradients=gradients)]
                for kind in kinds:
                    draw.refill(kind, self.random.getrandbits(8))
                    others.append(self._case(draw, origin, gradients=gradients))
        except (UnsatisfiedAssumption, StopTest):
            return []
        wanted = _structure(first)
        for case in others:
            # Values are laid out to suit a broadcast layout, so each fill must keep its own.
            case.layouts = case.layouts if row.layout == "broadcast" else first.layouts
        return cases + [case for case in others if _structure(case) == wanted]

    def fills(self, row: Row, replay: Sequence[int] | None = None) -> list[Case]:
        """One structure, filled once with ordinary values and once with the planned kind."""
        data, choices = self.source.start(replay)
        draw = Draw(row, data, self.rng)
        origin = Origin(row, choices)
        try:
            with np.errstate(all="ignore"):
                # Frameworks may pick other kernels when no gradient is recorded.
                first = self._case(draw, origin, gradients=self.random.random() < 0.6)
                draw.refill(row.values, row.turn)
                return [first, self._case(draw, origin, gradients=True)]
        except (UnsatisfiedAssumption, StopTest):
            return []

    def _case(self, draw: Draw, origin: Origin, *, gradients: bool) -> Case:
        args = self.op.signature.completed(self.op.generate(draw, **origin.row.options))
        case = Case(args, self.dtype, origin=origin)
        if gradients and self.dtype in FORMAT and self.op.differentiable:
            case.cotangent = 2 + self.random.getrandbits(12)
        layout = origin.row.layout
        if layout != "contiguous":
            labels = [label for label, array in arrays_in(args).items() if applies(layout, array)]
            if labels:
                draw.kinds.add(layout)
                sure = self.random.choice(labels)
                labels += [COTANGENT] * (case.cotangent is not None)
                case.layouts = {
                    label: layout for label in labels if label == sure or self.random.random() < 0.6
                }
        case.kinds = tuple(sorted(draw.kinds)) or (ORDINARY,)
        return case

    def rejections(self, rows: list[Row], of_each_kind: int) -> Iterator[Case]:
        for reason, spoil in self.op.rejects.items():
            valid = (case for row in rows for case in self.fills(replace(row, layout="contiguous"))[:1])
            spoilt = ((case, spoil(**case.args)) for case in valid)
            invalid = (
                Case(case.args | change, self.dtype, invalid=reason, kinds=("invalid",))
                for case, change in spoilt
                if change is not None
            )
            yield from itertools.islice(invalid, of_each_kind)


def _structure(case: Case) -> str:
    return repr((map_arrays(case.args, lambda _, array: (array.shape, array.dtype)), case.layouts))


def structures(op: Op, dtypes: Sequence[str], seed: int) -> Iterator[list[Case]]:
    """Endless structures of the thrifty plan, each with all its fills."""
    streams = {dtype: _Stream(op, dtype, f"thrifty {seed}") for dtype in op.dtypes if dtype in dtypes}
    for number, row in enumerate(thrifty_rows(list(streams), op.options)):
        stream = streams[row.dtype]
        # A graph without a backward pass is optimised differently.
        cases = stream.every_fill(row, gradients=number % 5 != 4)
        yield cases + (list(stream.rejections([row] * 3, 1)) if number == 1 else [])


def vast_cases(op: Op, dtypes: Sequence[str], seed: int, profile: Profile) -> Iterator[Case]:
    for dtype in (dtype for dtype in op.dtypes if dtype in dtypes):
        yield from _Stream(op, dtype, f"thrifty {seed}").vast(profile)


def rounds(op: Op, dtypes: Sequence[str], seed: int, profile: Profile) -> Iterator[Iterator[Case]]:
    """Endless rounds of the plan. Dtypes take turns, so that the start of a round is a fair sample."""
    streams = [_Stream(op, dtype, seed) for dtype in op.dtypes if dtype in dtypes]
    for number in itertools.count(1):
        each = [stream.round() for stream in streams]
        turns = itertools.zip_longest(*each[:1] * (_TURNS_OF_FIRST_DTYPE - 1), *each)
        cases = (case for turn in turns for case in turn if case is not None)
        vast = (case for stream in streams for case in stream.vast(profile))
        yield itertools.chain(cases, vast if number == profile.rounds else ())


def quick_cases(op: Op, seed: int = 0) -> list[Case]:
    return list(next(rounds(op, op.dtypes, seed, Profile(1))))


def redrawn(op: Op, row: Row, choices: Sequence[int]) -> list[Case]:
    """The cases that these choices give."""
    return _Stream(op, row.dtype, tuple(choices)).fills(row, choices)
