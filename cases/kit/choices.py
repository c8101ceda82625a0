"""The source of Hypothesis's choices.

Its own source mixes in constants from whichever modules are imported, and changes between
releases. This one depends on the seed alone, and can replay choices, which is how structure shrinks.
"""

import math
from collections.abc import Sequence
from random import Random
from typing import Any, cast

from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.providers import PrimitiveProvider

_UNBOUNDED_REACH = 100


class Choices(PrimitiveProvider):
    def __init__(self, data: ConjectureData, /, *, random: Random) -> None:
        super().__init__(data)
        self._random = random

    def restart(self, replay: Sequence[int] | None) -> None:
        self._replay = None if replay is None else iter(replay)
        self.made: list[int] = []
        """Each choice as its distance from the least one possible."""

    def _below(self, count: int) -> int:
        if self._replay is None:
            return self._record(self._random.randrange(count))
        return self._record(min(next(self._replay, 0), count - 1))

    def _record(self, choice: int) -> int:
        self.made.append(choice)
        return choice

    def draw_boolean(self, p: float = 0.5) -> bool:
        return self._below(1 << 20) >= (1 - p) * (1 << 20)

    def draw_integer(self, min_value: int | None = None, max_value: int | None = None, **_: Any) -> int:
        low = min(max_value or 0, 0) - _UNBOUNDED_REACH if min_value is None else min_value
        high = max(low, 0) + _UNBOUNDED_REACH if max_value is None else max_value
        return low + self._below(high - low + 1)

    def draw_float(self, *, min_value: float = -math.inf, max_value: float = math.inf, **_: Any) -> float:
        low = min_value if math.isfinite(min_value) else min(max_value, 0) - _UNBOUNDED_REACH
        high = max_value if math.isfinite(max_value) else max(low, 0) + _UNBOUNDED_REACH
        share = self._below((1 << 53) + 1) / (1 << 53)
        return min(max(low * (1 - share) + high * share, low), high)

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 8) -> str:
        length = self.draw_integer(min_size, min(max_size, min_size + 8)) if len(intervals) else 0
        return "".join(chr(intervals[self._below(len(intervals))]) for _ in range(length))

    def draw_bytes(self, min_size: int = 0, max_size: int = 8) -> bytes:
        return bytes(
            self._below(256) for _ in range(self.draw_integer(min_size, min(max_size, min_size + 8)))
        )


class Source:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._data: ConjectureData | None = None

    def start(self, replay: Sequence[int] | None = None) -> tuple[ConjectureData, list[int]]:
        """The data for one structure, and the list that its choices go into."""
        # Making one costs as much as a whole case, so one that has recorded nothing serves again.
        if self._data is None or self._data.length or self._data.frozen:
            self._data = ConjectureData(random=None, provider=Choices, provider_kw=dict(random=self._random))
        choices = cast(Choices, self._data.provider)
        choices.restart(replay)
        return self._data, choices.made
