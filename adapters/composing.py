"""What a composed op is written with: `xp.<op>(...)` calls a binding, and so does each operator."""

from collections.abc import Callable, Iterator, Mapping
from operator import attrgetter
from typing import Any

import numpy as np

from . import wire
from .graphs import Graph
from .registry import REGISTRY, Backend, Unsupported

Signatures = Mapping[str, tuple[tuple[str, ...], tuple[str, ...], Mapping[str, Any]]]
"""For each op: all of its parameters, the positional ones, and the defaults."""
CONSTANT = "constant"


def _operator(op: str) -> Callable[..., "Tensor"]:
    return lambda self, *others: getattr(self.xp, op)(self, *others)


class Tensor:
    """A framework's tensor. A Python number may be either operand of an arithmetic operator."""

    __add__ = __radd__ = _operator("add")
    __mul__ = __rmul__ = _operator("multiply")
    __sub__, __truediv__, __pow__ = _operator("subtract"), _operator("divide"), _operator("pow")
    __neg__, __abs__, __matmul__ = _operator("negative"), _operator("abs"), _operator("matmul")
    __lt__, __le__ = _operator("less"), _operator("less_equal")
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")
    __eq__, __ne__ = _operator("equal"), _operator("not_equal")  # type: ignore[assignment]
    __and__, __or__, __invert__ = _operator("logical_and"), _operator("logical_or"), _operator("logical_not")

    def __init__(self, xp: "Primitives", raw: Any) -> None:
        self.xp, self.raw, self.slot = xp, raw, len(xp.tensors)
        self._dtype = ""
        xp.tensors.append(raw)

    def __rsub__(self, number: float) -> "Tensor":
        return -self + number

    def __rtruediv__(self, number: float) -> "Tensor":
        return self.xp.constant(number, self.dtype) / self

    def __getitem__(self, key: Any) -> "Tensor":
        return self.xp.getitem(self, key if isinstance(key, tuple) else (key,))

    def __iter__(self) -> Iterator["Tensor"]:
        return (self[i] for i in range(self.shape[0]))

    def __bool__(self) -> bool:
        raise TypeError("read a tensor with tolist() to branch on it")

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(int, self.raw.shape))

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def dtype(self) -> str:
        self._dtype = self._dtype or self.xp.backend.dtype_name(self.raw)
        return self._dtype

    def tolist(self) -> Any:
        """For control flow only: results must come from the framework."""
        return self.xp.backend.array(self.raw).tolist()


_HOLDERS = (Tensor, list, tuple)
_RAW = attrgetter("raw")


def _mapped(args: dict[str, Any], change: Callable[[Tensor], Any]) -> dict[str, Any]:
    return {name: _changed(each, change) if type(each) in _HOLDERS else each for name, each in args.items()}


def _changed(value: Any, change: Callable[[Tensor], Any]) -> Any:
    if type(value) is Tensor:
        return change(value)
    return type(value)([_changed(item, change) if type(item) in _HOLDERS else item for item in value])


class Primitives:
    """Every catalog op, with its reference's parameters and defaults."""

    def __init__(self, backend: Backend, signatures: Signatures, step_limit: float | None = None) -> None:
        """Calls are recorded only if there is a `step_limit`."""
        self.backend, self._signatures, self._step_limit = backend, signatures, step_limit
        self.tensors: list[Any] = []
        self.steps: list[tuple[str, dict[str, Any], list[int], bool]] = []
        """The op, its arguments, the numbers of its outputs, and whether they came as a sequence."""
        self.gradient_gap: str | None = None
        self.in_binding = False

    @property
    def index_dtype(self) -> str:
        return self.backend.narrows.get("int64", "int64")

    def constant(self, values: Any, dtype: str) -> Tensor:
        """For what depends on shapes and options alone, such as a grid or a window."""
        tensor = Tensor(self, self.backend.from_array(np.asarray(values), dtype))
        self.steps.append((CONSTANT, {}, [tensor.slot], False))
        return tensor

    def program(self, results: list[int]) -> Graph:
        """The steps that were taken, as a plain function of the inputs, for a graph mode to capture."""
        constants = {slots[0]: self.tensors[slots[0]] for op, _, slots, _ in self.steps if op == CONSTANT}
        calls = []
        for op, args, slots, several in self.steps:
            if op != CONSTANT:
                keywords = {name: wire.encoded(value) for name, value in args.items()}
                operands = [keywords.pop(name) for name in self._signatures[op][1]]
                calls.append((REGISTRY.bindings[op], operands, list(keywords.items()), slots, several))

        def run(*inputs: Any) -> list[Any]:
            tensors: Any = {**constants, **dict(enumerate(inputs))}
            for binding, operands, keywords, slots, several in calls:
                result = binding(*wire.decoded(operands, tensors), **dict(wire.decoded(keywords, tensors)))
                for i, slot in enumerate(slots):
                    tensors[slot] = result[i] if several else result
            return [tensors[slot] for slot in results]

        return run

    def __getattr__(self, op: str) -> Callable[..., Any]:
        names, positional, defaults = self._signatures[op]

        def call(*operands: Any, **keywords: Any) -> Any:
            given = {**defaults, **dict(zip(positional[: len(operands)], operands, strict=True)), **keywords}
            if given.keys() != set(names):
                raise TypeError(f"{op} takes {names}, not {tuple(given)}")
            if op in REGISTRY.bindings:
                return self._native(op, positional, {name: given[name] for name in names})
            if op in REGISTRY.composed:
                return REGISTRY.composed[op](self, *[given.pop(name) for name in positional], **given)
            raise Unsupported(f"it is composed with {op}, which the framework lacks")

        return call

    def _native(self, op: str, positional: tuple[str, ...], args: dict[str, Any]) -> Any:
        raw = _mapped(args, _RAW)
        if op in REGISTRY.gaps:
            self._look_for_gaps(op, args, raw)
        if self._step_limit is not None:
            self.steps.append((op, _mapped(args, lambda tensor: {"array": tensor.slot}), [], False))
            if len(self.steps) > self._step_limit:
                raise InterruptedError("the trace ends here")
        self.in_binding = True
        result = REGISTRY.bindings[op](*[raw.pop(name) for name in positional], **raw)
        self.in_binding = False
        several = isinstance(result, (list, tuple))
        outputs = [Tensor(self, each) for each in result] if several else [Tensor(self, result)]
        if self._step_limit is not None:
            self.steps[-1] = (*self.steps[-1][:2], [tensor.slot for tensor in outputs], several)
        return outputs if several else outputs[0]

    def _look_for_gaps(self, op: str, args: dict[str, Any], raw: dict[str, Any]) -> None:
        dtypes: list[str] = []
        _mapped(args, lambda tensor: dtypes.append(tensor.dtype))
        # A mask or an index may come first, but data decides which kernel runs.
        dtype = min(dtypes, key=_as_data) if dtypes else args.get("dtype") or "float32"
        if reason := REGISTRY.gap(op, dtype, "value", lambda: raw):
            raise Unsupported(f"it is composed with {op}: {reason}")
        if "float" in dtype and (reason := REGISTRY.gap(op, dtype, "gradient", lambda: raw)):
            self.gradient_gap = f"it is composed with {op}: {reason}"


def _as_data(dtype: str) -> int:
    return 0 if "float" in dtype else 2 if dtype == "bool" else 1
