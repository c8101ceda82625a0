"""What a sweep covers, cut into pieces that processes can share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.declaration import Op
from opconform.cases.kit.dtypes import DTYPE, HALVES
from opconform.errors import UsageError
from opconform.reference.base import Array
from opconform.settings import Settings

SWEPT = (*HALVES, "float32")
_PIECE = 1 << 24
_CHUNK = 1 << 16
"""Large enough to hide a call's cost, and small enough for its intermediates to stay in the cache."""


def number_of_values(dtype: str) -> int:
    return 1 << 8 * DTYPE[dtype].itemsize


@dataclass(frozen=True)
class Piece:
    op: str
    dtype: str
    patterns: range
    """The bits of its inputs."""

    def chunks(self) -> Iterator[Array]:
        """Each has one sign, and rises in magnitude."""
        dtype, step = DTYPE[self.dtype], min(_CHUNK, number_of_values(self.dtype) // 2)
        offsets = np.arange(step, dtype=f"u{dtype.itemsize}")
        for start in self.patterns[::step]:
            yield (offsets + start).view(dtype)


def is_unary(op: Op) -> bool:
    """Elementwise, with one array, and with a default for every other parameter."""
    first, *others = op.signature.names or [""]
    return op.elementwise and op.signature.array_like == {first} and set(others) <= set(op.signature.defaults)


def unary_ops(settings: Settings) -> list[Op]:
    """Those that the settings select. A pattern that selects none is a mistake."""
    if others := [dtype for dtype in settings.dtype if dtype not in SWEPT]:
        raise UsageError(f"a sweep takes {', '.join(SWEPT)}, not {others[0]}")
    ops = [op for op in settings.selected(catalog().values()) if is_unary(op)]
    for pattern in settings.op:
        if not any(map(replace(settings, op=[pattern]).selects, ops)):
            raise UsageError(f"{pattern!r} is no elementwise op of one {' or '.join(settings.dtype)} array")
    return ops


def pieces_of(op: Op, dtypes: Sequence[str]) -> list[Piece]:
    return [
        Piece(op.name, dtype, range(number_of_values(dtype))[start : start + _PIECE])
        for dtype in SWEPT
        if dtype in dtypes and dtype in op.dtypes
        for start in range(0, number_of_values(dtype), _PIECE)
    ]
