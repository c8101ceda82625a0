"""What a declaration draws a case with. Hypothesis picks the structure and NumPy the values."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from hypothesis.control import BuildContext
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.strategies import SearchStrategy
from numpy.random import Generator

from opconform.cases.kit.dtypes import DTYPE, FORMAT
from opconform.cases.kit.plan import Row
from opconform.cases.kit.values import ORDINARY, Shape, fill
from opconform.reference.base import Array

T = TypeVar("T")

_USUAL_LENGTH = {1: 64, 2: 10, 3: 5, 4: 4}
_VECTOR_WIDTHS = (8, 16, 32, 64, 128, 256)
# These kinds exist to probe where an op's domain ends, so `domain=` must not pull them back in.
_LEAVE_DOMAIN = frozenset({"negative", "boundaries", "zeros", "infinities", "-inf rows", "limits"})


class Draw:
    """One structure is filled with values several times, so structural draws (`integer`, `choice`,
    `shape`, ...) must not depend on values. Draw anything that does from `rng`.
    """

    def __init__(self, row: Row, data: ConjectureData, rng: Generator) -> None:
        self.dtype = row.dtype
        self.rng = rng
        self.kind = ORDINARY
        """The kind of value that this fill is meant to have."""
        self.kinds: set[str] = set()
        """The kinds that this fill really got."""
        self._row, self._data = row, data
        self._drawn: list[Any] = []
        self._again: Iterator[Any] | None = None
        self._operands = 0
        self._only: int | None = None
        self.scalars_are_structure = False
        """A compiler takes a Python number for a constant, so another would cost another compilation."""

    def refill(self, kind: str, turn: int) -> None:
        """Starts on the same structure again. By turns the kind goes to every operand, then to each alone."""
        self._only = turn % (self._operands + 1) - 1 if turn % (self._operands + 1) else None
        self.kind, self.kinds, self._operands, self._again = kind, set(), 0, iter(self._drawn)

    @property
    def floating(self) -> bool:
        return self.dtype in FORMAT

    def __call__(self, strategy: SearchStrategy[T]) -> T:
        if self._again is not None:
            return next(self._again)
        with BuildContext(self._data, wrapped_test=self.refill):
            self._drawn.append(self._data.draw(strategy))
        return self._drawn[-1]

    def integer(self, low: int, high: int) -> int:
        """Both ends included. It shrinks towards `low`."""
        if self._again is not None:
            return next(self._again)
        self._drawn.append(self._data.draw_integer(low, high, observe=False))
        return self._drawn[-1]

    def choice(self, items: Sequence[T]) -> T:
        """It shrinks towards the first item."""
        return items[self.integer(0, len(items) - 1)]

    def boolean(self) -> bool:
        return bool(self.integer(0, 1))

    def permutation(self, items: Sequence[T]) -> tuple[T, ...]:
        left = list(items)
        return tuple(left.pop(self.integer(0, len(left) - 1)) for _ in items)

    def shape(
        self, min_rank: int = 0, max_rank: int = 6, *, least: int = 0, most: int | None = None
    ) -> Shape:
        """A shape of the planned kind, with every length between `least` and `most`."""
        if self._row.shape == "0-d" and min_rank == 0:
            self.kinds.add("0-d")
            return ()
        if self._row.shape == "high rank" and max_rank >= 5:
            self.kinds.add("high rank")
            return self.dims(self.integer(max(5, min_rank), max_rank), least=least, most=most)
        lowest = min(max(min_rank, 1), max_rank)
        rank = self.integer(lowest, max(lowest, min(max_rank, 4 if self._row.shape != "vast" else 2)))
        if self._row.layout != "contiguous":
            rank = min(max(rank, 4 if self._row.layout == "channels_last" else 2), max_rank)
        return self.dims(rank, least=least, most=most)

    def dims(
        self, count: int, *, least: int | Sequence[int] = 0, most: int | Sequence[int | None] | None = None
    ) -> Shape:
        """That many lengths, one of them of the planned kind: 0, 1, around a vector width, or long.

        Draw all of a case's free lengths in one call, or several will be long at once.
        """
        lows = [least] * count if isinstance(least, int) else least
        highs = most if isinstance(most, Sequence) else [most] * count
        kind = self._row.shape
        special = self._special_length(kind)
        usual = _USUAL_LENGTH.get(count, 3) if special is None or special < 2 else 3 if special < 1000 else 2
        # 1 is the least choice, so that structure can shrink to it, but ordinary lengths are rarely 1.
        lengths = [min(usual, (self.integer(0, 4 * usual - 4) + 7) // 4) for _ in range(count)]
        if special is not None and special > 1:
            lengths = [length if self.boolean() else 1 for length in lengths]
        if special is not None and count:
            fitting = [i for i in range(count) if lows[i] <= special <= (highs[i] or special)]
            roomiest = [i for i in range(count) if special > 1 and highs[i] == max(h or 0 for h in highs)]
            if axes := fitting or roomiest:
                lengths[self.choice([axes[-1], *axes])] = special
            if fitting:
                self.kinds.add(kind)
        return tuple(max(low, min(n, high or n)) for n, low, high in zip(lengths, lows, highs, strict=True))

    def _special_length(self, kind: str) -> int | None:
        match kind:
            case "empty":
                return 0
            case "size-1":
                return 1
            case "vector edge":
                return self.choice(_VECTOR_WIDTHS) + self.choice((1, -1, 0, 3, 5))
            case "long":
                return self.choice((1024, 2048, 4096)) + self.integer(1, 70)
            case "vast":
                return self._row.vast_length + self.integer(1, 70)
        return None

    def axis(self, shape: Shape) -> int:
        """Any axis, in either sign; more often than not the long or empty one."""
        rank = len(shape)
        axis = self.integer(0, rank - 1)
        if self.integer(0, 2):
            axis = shape.index(0) if 0 in shape else shape.index(max(shape)) if max(shape) > 6 else axis
        return axis - rank if self.boolean() else axis

    def axes(self, shape: Shape) -> tuple[int, ...]:
        """One or more distinct axes, in any order and sign."""
        rank, first = len(shape), self.axis(shape)
        others = self.permutation([axis for axis in range(rank) if axis != first % rank])
        return (first, *(axis - rank * self.integer(0, 1) for axis in others[: self.integer(0, rank - 1)]))

    def broadcastable(self, shape: Shape) -> Shape:
        """A shape that broadcasts to `shape`."""
        return tuple(n if self.integer(0, 2) else 1 for n in shape[self.integer(0, len(shape)) :])

    def array(self, shape: Shape, domain: Callable[[Array], Array] | None = None) -> Array:
        """An operand with the planned kind of value. `domain` maps most values into the op's domain."""
        kind = self.kind if self._only in (None, self._operands) else ORDINARY
        self._operands += 1
        values = fill(self.rng, shape, self.dtype, kind)
        if domain and kind not in _LEAVE_DOMAIN:
            values = domain(values)
        array = self.cast(values)
        if kind != ORDINARY and array.size:
            self.kinds.add(kind)
        if self._row.layout == "broadcast" and array.size > 1:
            axis = int(self.rng.integers(array.ndim))
            array = array.take([0] * shape[axis], axis)
        return array

    def ordinary(self, shape: Shape) -> Array:
        """An array that stays ordinary whatever the plan says."""
        return self.cast(fill(self.rng, shape, self.dtype, ORDINARY))

    def cast(self, values: Any) -> Array:
        return np.asarray(values).astype(DTYPE[self.dtype])

    def scalar(self, domain: Callable[[Array], Array] | None = None) -> Any:
        """A Python number that the dtype holds exactly; for 64-bit dtypes, often one that float32 cannot."""
        self.kinds.add("python scalar")
        if not self.scalars_are_structure:
            return self.array((), domain).item()
        if self._again is not None:
            return next(self._again)
        self._drawn.append(self.array((), domain).item())
        self._operands -= 1
        return self._drawn[-1]

    def mask(self, shape: Shape) -> Array:
        """Booleans of any density, from none to all."""
        return np.asarray(self.rng.random(shape) < (0.5, 0.5, 0.5, 0.2, 0.8, 0, 1)[self.rng.integers(7)])

    def indices(self, shape: Shape, length: int, *, negative: bool = False) -> Array:
        """Positions along an axis of that length, with repeats."""
        return np.asarray(self.rng.integers(-length * negative, max(length, 1), shape))
