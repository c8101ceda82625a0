"""How each framework spells each op. This package runs in the target's process, on Python 3.10."""

from .registry import (
    FLOATS,
    HALVES,
    INTEGERS,
    backend,
    bind,
    follows,
    mode,
    on_cuda,
    only_by_name,
    overflows,
    overwrites,
    permits,
    returns,
    unsupported,
)

__all__ = [
    "FLOATS",
    "HALVES",
    "INTEGERS",
    "backend",
    "bind",
    "follows",
    "mode",
    "on_cuda",
    "only_by_name",
    "overflows",
    "overwrites",
    "permits",
    "returns",
    "unsupported",
]
