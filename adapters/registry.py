"""The declarations that an adapter is made of."""

import re
import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from .graphs import Build

HALVES = ("float16", "bfloat16")
FLOATS = (*HALVES, "float32", "float64")
INTEGERS = ("int8", "int16", "int32", "int64", "uint8")

Function = TypeVar("Function", bound=Callable[..., Any])


class Unsupported(Exception):
    """A composed op met a primitive that is declared missing."""


@dataclass(frozen=True)
class Backend:
    """How to get arrays into and out of a framework. Scripts inline the functions, so keep them lambdas."""

    version: str
    dtypes: Collection[str]
    tensor: Callable[[Any], Any]
    """From a contiguous NumPy array."""
    to_numpy: Callable[[Any], Any]
    dtype_name: Callable[[Any], str]
    cast: Callable[[Any, str], Any]
    """bfloat16 travels as float32, and is cast by the framework."""
    permute: Callable[[Any, Any], Any]
    expand: Callable[[Any, Any], Any]
    gradients: Callable[..., Any]
    """`gradients(call, inputs, cotangents)` returns the list of outputs and the list of gradients.

    `call(*inputs)` returns a list of outputs. `cotangents` has None for an output without one.
    An input that the outputs do not depend on may get None.
    """
    setup: Callable[[], None] | None = None
    """Runs once before any case. Importing the adapter must start nothing that a fork would break."""
    tune: Callable[[], None] | None = None
    """Runs after `setup`, but not in scripts: it may change the speed and nothing else."""
    queueing: Callable[[], AbstractContextManager[None]] | None = None
    """In it, calls need not wait for their kernels. A composed op that raises there is run again outside."""
    recover: Callable[[], None] | None = None
    """Runs after any exception, so that the next case starts clean. If it raises, the process is replaced."""
    narrows: Mapping[str, str] = field(default_factory=dict)
    """What the framework has in place of a dtype that it lacks, as for indices."""
    flushes_subnormals: bool = False
    pinned: Mapping[str, str] = field(default_factory=dict)
    """Settings that `setup` fixes because they change results, in words, for the record."""

    def from_array(self, array: Any, dtype: str) -> Any:
        """Always from a copy, which the framework is free to keep and to write into."""
        if dtype == "bfloat16":
            return self.cast(self.tensor(np.array(array, "float32", order="C")), dtype)
        return self.tensor(np.array(array, self.narrows.get(dtype, dtype), order="C"))

    def array(self, tensor: Any, dtype: str | None = None) -> Any:
        in_bfloat16 = (dtype or self.dtype_name(tensor)) == "bfloat16"
        return self.to_numpy(self.cast(tensor, "float32") if in_bfloat16 else tensor)


@dataclass(frozen=True)
class Mode:
    build: Build | None = None
    """For a graph mode. The examples are never the values that are judged."""
    wrap: Callable[[str, list[Any], Callable[[], Any]], Any] | None = None
    """For another way of calling: `wrap(op, operands, call)` gives the result. `call()` runs the binding."""
    ops: Collection[str] | None = None
    """Those that have this mode, if not all."""
    gradients: str | None = None
    """"inside" if the graph holds the backward pass, "outside" if the framework differentiates through it."""
    differentiate: Callable[..., Any] | None = None
    """Takes the place of `Backend.gradients`."""
    refusals: Mapping[str, str] = field(default_factory=dict)
    """Patterns by which the framework says that the mode cannot take a call, each with its reason."""
    preload: Callable[[], Any] | None = None
    """Imports what the mode needs, once for all ops."""

    def refusal(self, error: Exception) -> str | None:
        text = f"{type(error).__name__}: {error}"
        return next((reason for sign, reason in self.refusals.items() if re.search(sign, text)), None)


@dataclass(frozen=True)
class Gap:
    reason: str
    dtypes: Collection[str] | None
    when: Callable[..., Any] | None
    aspect: str
    modes: Collection[str] = ()


@dataclass
class Registry:
    backend: Backend | None = None
    backend_file: str = ""
    cuda: dict[str, Any] | None = None
    modes: dict[str, Mode] = field(default_factory=dict)
    mode_files: dict[str, str] = field(default_factory=dict)
    mode: str = "eager"
    """That of the batch being run."""
    bindings: dict[str, Callable[..., Any]] = field(default_factory=dict)
    composed: dict[str, Callable[..., Any]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    gaps: dict[str, list[Gap]] = field(default_factory=dict)
    conventions: list[tuple[str, str, str, dict[str, str]]] = field(default_factory=list)
    returns: dict[str, list[tuple[list[str] | None, dict[str, str]]]] = field(default_factory=dict)
    permits: dict[str, dict[str, str]] = field(default_factory=dict)
    only_by_name: dict[str, str] = field(default_factory=dict)
    overflows: dict[str, str] = field(default_factory=dict)
    overwrites: dict[str, str] = field(default_factory=dict)

    def gap(self, op: str, dtype: str, aspect: str, args: Callable[[], dict[str, Any]] | None) -> str | None:
        """Why a call is unsupported. Without `args`, only gaps in whole dtypes count."""
        for gap in self.gaps.get(op, ()):
            if gap.modes and self.mode not in gap.modes:
                continue
            in_dtype = args is not None if gap.dtypes is None else dtype in gap.dtypes
            if gap.aspect == aspect and in_dtype and (gap.when is None or (args and gap.when(**args()))):
                return gap.reason
        return None


REGISTRY = Registry()


def _caller_file() -> str:
    return sys._getframe(2).f_code.co_filename


def backend(**fields: Any) -> None:
    REGISTRY.backend, REGISTRY.backend_file = Backend(**fields), _caller_file()


def on_cuda(**fields: Any) -> None:
    """The fields of `backend` that differ on a GPU. Call it in the same file."""
    REGISTRY.cuda = fields


def mode(name: str, **fields: Any) -> None:
    """Declares a way to run the bindings other than eagerly. `Mode` has the fields."""
    REGISTRY.modes[name], REGISTRY.mode_files[name] = Mode(**fields), _caller_file()


def bind(**bindings: Callable[..., Any]) -> None:
    """Says what a user of the framework would call for each op. It translates, and never repairs.

    A binding gets the reference's positional parameters by position and all the others by keyword,
    with tensors for arrays. Scripts and `opconform ops` quote its source, so name each op literally.
    """
    REGISTRY.bindings |= bindings
    REGISTRY.files |= dict.fromkeys(bindings, _caller_file())


def composed(function: Function) -> Function:
    """Registers `function(xp, <the reference's parameters>)` for frameworks that do not bind the op."""
    REGISTRY.composed[function.__name__] = function
    return function


def unsupported(
    *ops: str,
    reason: str,
    dtypes: Collection[str] | None = None,
    when: Callable[..., Any] | None = None,
    aspect: str = "value",
    modes: Collection[str] = (),
) -> None:
    """Declares what the framework does not offer: whole ops, some dtypes, or the cases that
    `when(**args)` picks, given tensors for arrays. With `aspect="gradient"`, values are still checked.
    With `modes`, it holds in those alone.
    """
    for op in ops:
        REGISTRY.gaps.setdefault(op, []).append(Gap(reason, dtypes, when, aspect, modes))


def only_by_name(*ops: str, reason: str) -> None:
    """These ops do what no run should do unasked: they run only if it names them and the target."""
    REGISTRY.only_by_name |= dict.fromkeys(ops, reason)


def follows(*ops: str, source: str, versions: str = "", **variants: str) -> None:
    """Declares which of the reference's named conventions the framework follows. Arguments are literals."""
    REGISTRY.conventions += [(op, versions, source, variants) for op in ops]


def returns(*ops: str, source: str, dtypes: Collection[str] | None = None, **instead: str) -> None:
    """By the framework's documented rules, a result that is due in one dtype may come in another.

    `returns("topk", int64="int32", ...)`. With `dtypes`, it holds for cases of those alone.
    """
    for op in ops:
        REGISTRY.returns.setdefault(op, []).append((None if dtypes is None else list(dtypes), instead))


def permits(*ops: str, inputs: Collection[str], source: str) -> None:
    """The framework documents a result for these kinds of invalid input, which are keys of `Op.rejects`."""
    for op in ops:
        REGISTRY.permits.setdefault(op, {}).update(dict.fromkeys(inputs, source))


def overflows(*ops: str, source: str) -> None:
    """The framework documents that these ops' intermediates may leave the range on extreme input."""
    REGISTRY.overflows |= dict.fromkeys(ops, source)


def overwrites(*ops: str, source: str) -> None:
    """The framework documents that these ops write into an input."""
    REGISTRY.overwrites |= dict.fromkeys(ops, source)
