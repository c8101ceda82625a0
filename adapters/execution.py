"""Runs one request on the framework."""

import math
import re
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from . import wire
from .capturing import Run, capture, captured
from .composing import Primitives, Tensor
from .graphs import NOT_CAPTURED, Graph, decoy, of_some
from .layouts import stored
from .registry import REGISTRY, Backend, Unsupported
from .user_code import parameters, user_function, user_traceback

Packed = tuple[str, tuple[int, ...], bytes]
"""An array: dtype, shape and bytes. bfloat16 is held in float32 bytes."""
Context = dict[str, Any]
"""What a batch's requests share: the `impl` to call, or the `signatures` to compose with."""

_LONGEST_MESSAGE = 2000
_NOISE = re.compile(r"\x1b\[[\d;]*m|\s*backtrace:(\s+\S*\(\S*\) ?\[0x[0-9a-f]+\])*")
"""Colours, and native stack frames, whose addresses differ from run to run."""
_COMPOSING = (str(Path(__file__).with_name("composing.py")), str(Path(__file__).with_name("composed")))


def unpack(dtype: str, shape: tuple[int, ...], data: bytes) -> Any:
    return np.frombuffer(data, "float32" if dtype == "bfloat16" else dtype).reshape(shape)


class Call:
    """One request, with its arrays turned into the framework's tensors."""

    spoilt = False
    """An error has left this process unable to go on, as any in a CUDA kernel does."""

    def __init__(self, backend: Backend, request: Any, context: Context) -> None:
        self.backend, self.context = backend, context
        self.op, self.dtype, self.positional, self.args, self.arrays, self.wrt, self.cotangents = request
        self.tensors = [self.tensor(*array) for array in self.arrays]
        self.primitives: Primitives | None = None
        self.results: list[Tensor] = []
        self.mode = REGISTRY.modes.get(REGISTRY.mode)

    def tensor(self, dtype: str, shape: tuple[int, ...], data: bytes, layout: str | None) -> Any:
        return self._laid_out(unpack(dtype, shape, data), dtype, layout)

    def _laid_out(self, array: Any, dtype: str, layout: str | None) -> Any:
        if layout is None:
            return self.backend.from_array(array, dtype)
        array, view, argument = stored(array, layout)
        tensor = self.backend.from_array(array, dtype)
        return tensor[argument] if view == "index" else getattr(self.backend, view)(tensor, argument)

    def pack(self, tensor: Any) -> Packed:
        dtype = self.backend.dtype_name(tensor)
        array = self.backend.array(tensor, dtype)
        return dtype, array.shape, array.tobytes()

    def arguments(self, tensors: list[Any]) -> dict[str, Any]:
        return {name: wire.decoded(value, tensors) for name, value in self.args.items()}

    def outputs(self, tensors: list[Any]) -> list[Any]:
        if "signatures" in self.context:
            limit = self.context.get("steps", math.inf if self.mode else None)
            xp = self.primitives = Primitives(self.backend, self.context["signatures"], limit)
            keywords = self.arguments([Tensor(xp, tensor) for tensor in tensors])
            result = REGISTRY.composed[self.op](
                xp, *[keywords.pop(name) for name in self.positional], **keywords
            )
            self.results = _listed(result)
            return [tensor.raw for tensor in self.results]
        if self.mode and self.mode.wrap:
            operands = [wire.decoded(self.args[name], tensors) for name in self.positional]
            return _listed(self.mode.wrap(self.op, operands, lambda: self._direct(tensors)))
        return _listed(self._direct(tensors))

    def _direct(self, tensors: Any) -> Any:
        given = self.arguments(tensors)
        if "impl" in self.context:
            file, name, positional, spellings = self.context["impl"]
            keywords = {spelling: given[parameter] for parameter, spelling in spellings.items()}
            return user_function(file, name)(*[given[each] for each in positional], **keywords)
        return REGISTRY.bindings[self.op](*[given.pop(name) for name in self.positional], **given)

    def _program(self, with_gradients: bool) -> tuple[Any, Graph]:
        """What a graph captures: a plain function of the tensors, and what tells it from others."""
        if "signatures" in self.context:
            self.outputs(self.tensors)
            assert self.primitives
            if with_gradients and self.primitives.gradient_gap:
                raise Unsupported(self.primitives.gradient_gap)
            return self.primitives.steps, self.primitives.program([tensor.slot for tensor in self.results])
        if "impl" in self.context:
            file, name, positional, spellings = self.context["impl"]
            function = user_function(file, name)
        else:
            function, positional = REGISTRY.bindings[self.op], self.positional
            spellings = {name: name for name in self.args if name not in positional}
        operands = [self.args[name] for name in positional]
        keywords = [(spelling, self.args[name]) for name, spelling in spellings.items()]
        return self.context.get("impl"), lambda *tensors: _listed(
            function(*wire.decoded(operands, tensors), **dict(wire.decoded(keywords, tensors)))
        )

    def _in_graph(self, wrt: list[int], cotangents: list[Any]) -> tuple[list[Any], list[Any]]:
        mode, (steps, call) = self.mode, self._program(bool(wrt))
        assert mode
        forms = [a and (*a[:2], a[3]) for a in (*self.arrays, *(self.cotangents if wrt else ()))]
        shape = wire.decoded(self.args.get("shape"), self.arrays)

        def on_decoys() -> Run:
            decoys = [self._laid_out(decoy(unpack(*a[:3]), a is shape), a[0], a[3]) for a in self.arrays]
            return capture(self.backend, mode, call, decoys, wrt, cotangents)

        structure = repr((REGISTRY.mode, self.op, self.args, shape, forms, wrt, steps))
        return captured(mode, structure, bool(wrt), on_decoys)(self.tensors, cotangents)

    def values(self) -> list[Packed]:
        in_graph = self.mode and self.mode.build
        return list(map(self.pack, self._in_graph([], [])[0] if in_graph else self.outputs(self.tensors)))

    def with_gradients(self) -> tuple[list[Packed], list[Packed | None]]:
        def call(*tensors: Any) -> list[Any]:
            outputs = self.outputs(list(tensors))
            if self.primitives and self.primitives.gradient_gap:
                raise Unsupported(self.primitives.gradient_gap)
            return outputs

        cotangents = [array and self.tensor(*array) for array in self.cotangents]
        if self.mode and self.mode.build:
            outputs, gradients = self._in_graph(self.wrt, cotangents)
        else:
            outputs, gradients = of_some(self.backend.gradients, call, self.tensors, self.wrt, cotangents)
        return list(map(self.pack, outputs)), [None if g is None else self.pack(g) for g in gradients]

    def overwritten(self) -> list[int]:
        changed = []
        for slot, (tensor, array) in enumerate(zip(self.tensors, self.arrays, strict=True)):
            now = self.pack(tensor)
            # The second test allows for what the way in does by itself: narrowing, or quieting a NaN.
            if now != array[:3] and now != self.pack(self.tensor(*array)):
                changed.append(slot)
        return changed

    def gap(self, aspect: str) -> str | None:
        if aspect == "gradient" and self.mode and not self.mode.gradients:
            return f"the {REGISTRY.mode} mode has no gradients"
        if self.mode and self.mode.wrap and not self.tensors:
            return f"the {REGISTRY.mode} form needs a tensor"
        if "impl" in self.context:  # only a dtype's missing kernels say anything about a user's function
            return REGISTRY.gap(self.op, self.dtype, aspect, None) if aspect == "gradient" else None
        return REGISTRY.gap(self.op, self.dtype, aspect, lambda: self.arguments(self.tensors))

    def failure(self, error: Exception) -> tuple[str, str]:
        try:
            if self.backend.recover:
                self.backend.recover()
        except Exception:
            Call.spoilt = True
        if isinstance(error, Unsupported):
            return wire.UNSUPPORTED, str(error)
        if self.mode:
            if isinstance(error, AssertionError) and NOT_CAPTURED in str(error):
                return (
                    wire.OUR_FAULT,
                    f"{NOT_CAPTURED}, {REGISTRY.mode}: is it switched off in this environment?",
                )
            if reason := self.mode.refusal(error):
                return wire.UNSUPPORTED, reason
        if "impl" in self.context:
            return wire.RAISED, f"{describe(error)}\n{user_traceback(error)[-_LONGEST_MESSAGE:]}"
        file = traceback.extract_tb(error.__traceback__)[-1].filename
        # A binding that does not fit the reference's signature fails before any frame of the framework.
        misfit = isinstance(error, TypeError) and file == __file__ and "<lambda>()" in str(error)
        unknown_name = isinstance(error, NameError) and file in REGISTRY.files.values()
        inside_binding = self.mode or (self.primitives and self.primitives.in_binding)
        if misfit or unknown_name or (file.startswith(_COMPOSING) and not inside_binding):
            return wire.OUR_FAULT, "".join(traceback.format_exception(error))
        return wire.RAISED, describe(error)

    def trace(self) -> tuple[Any, ...]:
        """A composed op's steps, every tensor that they made, and the numbers of its results."""
        try:
            self.outputs(self.tensors)
        except Exception as error:  # the step that failed is the last one
            self.failure(error)
        assert self.primitives
        steps = [
            (op, {k: wire.encoded(v) for k, v in args.items()}, *rest)
            for op, args, *rest in self.primitives.steps
        ]
        return steps, list(map(self.pack, self.primitives.tensors)), [tensor.slot for tensor in self.results]


def _listed(result: Any) -> list[Any]:
    return list(result) if isinstance(result, list | tuple) else [result]


def describe(error: BaseException) -> str:
    """The exception's type, with the text of the one that it only passes on."""
    root = error
    while root.__cause__:
        root = root.__cause__
    text = _NOISE.sub("", f"{type(error).__name__}: {root}".strip())
    if len(text) > _LONGEST_MESSAGE:  # some put the cause after a traceback of their own
        text = f"{text[: _LONGEST_MESSAGE // 2]}\n...\n{text[-_LONGEST_MESSAGE // 2 :]}"
    return text.encode(errors="replace").decode()


def _inspect_impl(file: str, name: str) -> tuple[str, Any]:
    try:
        return wire.OK, parameters(user_function(file, name))
    except (Exception, SystemExit) as error:
        return wire.RAISED, user_traceback(error)


def execute(request: Any, context: Context) -> tuple[Any, Any]:
    """Returns a (status, payload) for the values, and one or None for the gradients."""
    assert REGISTRY.backend
    if "inspect" in context:
        return _inspect_impl(*request), None
    composed = "signatures" in context and "steps" not in context and REGISTRY.mode == "eager"
    if composed and REGISTRY.backend.queueing:
        with suppress(Exception), REGISTRY.backend.queueing():
            reply = _reply(REGISTRY.backend, request, context)
            if all(part is None or part[0] in (wire.OK, wire.UNSUPPORTED) for part in reply):
                return reply
    return _reply(REGISTRY.backend, request, context)


def _reply(backend: Backend, request: Any, context: Context) -> tuple[Any, Any]:
    try:
        call = Call(backend, request, context)
    except Exception as error:
        return (wire.RAISED, describe(error)), None
    try:
        if "steps" in context:
            return (wire.OK, call.trace()), None
        if reason := call.gap("value"):
            return (wire.UNSUPPORTED, reason), None
        no_gradient = call.wrt and call.gap("gradient")
    except Exception:
        return (wire.OUR_FAULT, traceback.format_exc()), None
    gradient: Any = (wire.UNSUPPORTED, no_gradient) if no_gradient else None
    if call.wrt and not no_gradient:
        try:
            outputs, gradients = call.with_gradients()
            return (wire.OK, (outputs, call.overwritten())), (wire.OK, gradients)
        except Exception as error:
            gradient = call.failure(error)
            if Call.spoilt:
                return gradient, None
    try:
        if gradient and not no_gradient:  # the failed attempt may have left its mark on the tensors
            call = Call(backend, request, context)
        return (wire.OK, (call.values(), call.overwritten())), gradient
    except Exception as error:
        return call.failure(error), None
