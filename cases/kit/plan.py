"""The covering plan: which dtypes, kinds of input and options meet, whatever the seed."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from opconform.adapters.layouts import LAYOUTS
from opconform.cases.kit.values import ORDINARY

SHAPES = ("ordinary", "0-d", "empty", "size-1", "vector edge", "long", "high rank")


@dataclass(frozen=True)
class Profile:
    rounds: int
    vast_lengths: tuple[int, ...] = ()
    structures: int = 1
    """Times the number that a target which compiles each structure can afford in `quick`."""


PROFILES = {
    "quick": Profile(1),
    "full": Profile(5, (70_000, 70_000, 70_000, 70_000, 70_000, 1_000_000), 3),
    "deep": Profile(25, (*[70_000] * 12, 1_000_000, 1_000_000, 1_000_000, 10_000_000), 15),
}


@dataclass(frozen=True, slots=True)
class Row:
    dtype: str
    values: str
    shape: str
    layout: str
    options: Mapping[str, Any]
    turn: int = 0
    """Which operands get the kind of value; see `Draw.refill`."""
    vast_length: int = 0


@cache
def pairwise(sizes: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Rows of levels, one per factor, in which every two levels of different factors meet."""
    if len(sizes) < 2:
        return list(itertools.product(*map(range, sizes)))
    levels = [(factor, level) for factor, size in enumerate(sizes) for level in range(size)]
    unmet = dict.fromkeys(pair for pair in itertools.combinations(levels, 2) if pair[0][0] != pair[1][0])
    rows: list[tuple[int, ...]] = []
    while unmet:
        row = dict(next(iter(unmet)))
        for factor in [factor for factor in range(len(sizes)) if factor not in row]:
            # Starting elsewhere in each row spreads the levels evenly once nothing is left to gain.
            order = [(len(rows) + len(rows) // 7 + step) % sizes[factor] for step in range(sizes[factor])]
            gains = [
                sum(tuple(sorted([(factor, level), other])) in unmet for other in row.items())
                for level in order
            ]
            row[factor] = order[gains.index(max(gains))]
        for pair in itertools.combinations(sorted(row.items()), 2):
            unmet.pop(pair, None)
        rows.append(tuple(row[factor] for factor in range(len(sizes))))
    return rows


def covering(random: Random, *factors: Sequence[Any]) -> list[list[Any]]:
    # Shuffled levels keep every pair, and give each op and round other triples.
    shuffled = [random.sample(list(levels), len(levels)) for levels in factors]
    rows = pairwise(tuple(map(len, factors)))
    return [[levels[level] for levels, level in zip(shuffled, row, strict=True)] for row in rows]


def plan_round(
    random: Random, dtype: str, kinds: Sequence[str], options: Mapping[str, Sequence[Any]], *, main: bool
) -> list[Row]:
    """Every kind of value and shape, layout and pair of options, in one dtype.

    In the main dtype, which every framework has, the kinds also meet every option.
    """
    kinds = kinds or [ORDINARY]
    usual_shapes = ("ordinary", "vector edge", "ordinary")
    layouts = ("contiguous", *LAYOUTS)
    if main:
        by_value = covering(random, kinds, usual_shapes, *options.values())
        mostly_contiguous = itertools.cycle([*["contiguous"] * 8, *LAYOUTS])
        picks = [[kind, shape, next(mostly_contiguous), *rest] for kind, shape, *rest in by_value]
        picks += [[ORDINARY, *rest] for rest in covering(random, SHAPES, layouts, *options.values())]
    else:
        starts = [(kind, shape, "contiguous") for kind in kinds for shape in usual_shapes[:2]]
        starts += [(ORDINARY, shape, "contiguous") for shape in SHAPES]
        starts += [(random.choice([ORDINARY, *kinds]), "ordinary", layout) for layout in LAYOUTS]
        if "positive" in kinds:  # long sums of one sign show a narrow accumulator
            starts += [("positive", "long", "contiguous")] * 2
        random.shuffle(starts)
        endings = covering(random, *options.values())
        count = max(len(starts), len(endings))
        picks = [[*starts[i % len(starts)], *endings[i % len(endings)]] for i in range(count)]
    turns = {kind: itertools.count() for kind in (ORDINARY, *kinds)}
    rows = [
        Row(dtype, kind, shape, layout, dict(zip(options, rest, strict=True)), next(turns[kind]))
        for kind, shape, layout, *rest in picks
    ]
    random.shuffle(rows)
    return rows


def vast_rows(
    random: Random, dtype: str, kinds: Sequence[str], options: Mapping[str, Sequence[Any]], profile: Profile
) -> Iterator[Row]:
    endings = itertools.cycle(covering(random, *options.values()))
    layouts = itertools.cycle(["contiguous", "contiguous", "channels_last", "transposed", "contiguous"])
    for i, length in enumerate(profile.vast_lengths):
        kind = "positive" if i % 3 != 1 and "positive" in kinds else ORDINARY
        yield Row(
            dtype, kind, "vast", next(layouts), dict(zip(options, next(endings), strict=True)), 0, length
        )
