"""One literal input to an op."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from opconform.reference.base import Array

Args = dict[str, Any]

ONES, COUNTING = 0, 1
"""Cotangents that read well. Every other number picks a fixed pseudo-random one."""
COTANGENT = "cotangent"
"""The cotangents' label in `Case.layouts`."""
_HOLDERS = (np.ndarray, list, tuple)


@dataclass(slots=True)
class Case:
    args: Args
    """Every parameter of the reference but its conventions. Arrays may sit in lists and tuples."""
    dtype: str
    layouts: Mapping[str, str] = field(default_factory=dict)
    """The memory layout of each array that is not contiguous, by label."""
    cotangent: int | None = None
    """None when gradients are not checked."""
    invalid: str | None = None
    """Why a framework must reject this input."""
    repeats: int = 1
    """How often to make the call, for a fault that corrupts memory and kills the process later."""
    after: "Case | None" = None
    """A call to make first, for a fault that depends on what the process did before."""
    kinds: tuple[str, ...] = ()
    """The kinds of input that the generator put in."""
    number: int | None = None
    """Its place among the op's generated cases."""
    example: int | None = None
    """Its place among a user's own examples, counting from 1."""
    origin: Any = None
    """What the generator needs to draw a smaller relative."""

    @property
    def arrays(self) -> dict[str, Array]:
        return arrays_in(self.args)

    @property
    def size(self) -> int:
        return sum(array.size for array in self.arrays.values())

    def with_arrays(self, changed: Mapping[str, Array]) -> "Case":
        return replace(self, args=map_arrays(self.args, lambda label, array: changed.get(label, array)))

    def with_args(self, **changed: Any) -> "Case":
        return replace(self, args={**self.args, **changed})


def map_arrays(args: Args, change: Callable[[str, Array], Any]) -> Args:
    """Applies `change(label, array)` throughout. Labels read `x`, or `arrays[1]` inside a sequence."""
    return {
        name: _mapped(name, value, change) if type(value) in _HOLDERS else value
        for name, value in args.items()
    }


def _mapped(label: str, value: Any, change: Callable[[str, Array], Any]) -> Any:
    if type(value) is np.ndarray:
        return change(label, value)
    if type(value) in (list, tuple):
        return type(value)(
            [
                _mapped(f"{label}[{i}]", item, change) if type(item) in _HOLDERS else item
                for i, item in enumerate(value)
            ]
        )
    return value


def arrays_in(args: Args) -> dict[str, Array]:
    found: dict[str, Array] = {}
    for name, value in args.items():
        if type(value) is np.ndarray:
            found[name] = value
        elif type(value) in _HOLDERS:
            _mapped(name, value, found.__setitem__)
    return found


def parameter_of(label: str) -> str:
    return label.partition("[")[0]
