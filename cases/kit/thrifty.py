"""The plan for targets that compile each new structure: few structures, each with every kind of value."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any

from opconform.adapters.layouts import LAYOUTS
from opconform.cases.kit.plan import Row, covering
from opconform.cases.kit.values import ORDINARY

# From the fourth on, every other place goes to another dtype, which may get no second one.
# So the shapes that hold next to nothing stand in the main dtype's places.
_SHAPES = (
    *("vector edge", "ordinary", "ordinary", "size-1", "vector edge", "ordinary", "long", "ordinary"),
    *("empty", "vector edge", "0-d", "ordinary", "high rank", "vector edge", "ordinary", "ordinary"),
)


def _option_rows(options: Mapping[str, Sequence[Any]]) -> Iterator[list[Any]]:
    """Every pair of options, with the rows that bring the most new pairs first."""
    left = covering(Random(0), *(range(len(levels)) for levels in options.values()))
    met: set[Any] = set()

    def parts(row: list[int]) -> set[Any]:
        return set(itertools.combinations_with_replacement(enumerate(row), 2))

    def gain(row: list[int]) -> tuple[int, int]:
        new = parts(row) - met
        return sum(first == second for first, second in new), len(new)

    while left:
        left.remove(row := max(left, key=gain))
        met |= parts(row)
        yield [levels[i] for levels, i in zip(options.values(), row, strict=True)]


def thrifty_rows(dtypes: Sequence[str], options: Mapping[str, Sequence[Any]]) -> Iterator[Row]:
    """Endless, and ordered so that any first few are as varied as they can be."""
    main, *others = dtypes
    other_dtypes = itertools.cycle(others or [main])
    layouts = itertools.cycle(["contiguous", "contiguous", "channels_last", "contiguous", *LAYOUTS])
    endings = itertools.cycle(_option_rows(options))
    for i, shape in enumerate(itertools.cycle(_SHAPES)):
        dtype = main if i < 3 or i % 2 == 0 else next(other_dtypes)
        layout = next(layouts) if shape == "ordinary" else "contiguous"
        yield Row(dtype, ORDINARY, shape, layout, dict(zip(options, next(endings), strict=True)))
