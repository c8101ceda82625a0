"""PyTorch's other ways to call an op."""

from collections.abc import Callable
from typing import Any

import torch

from .. import mode, unsupported
from ..operators import OPERATORS

NO_SUCH_FORM = "PyTorch has no such form of this call"


def rerouted(call: Callable[[], Any], other_form: Callable[..., Any]) -> Any:
    """Makes the call, with what `other_form` gives in place of each function that has that form."""
    taken = []

    class Rerouting(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
        def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            result = function(*args, **kwargs or {})
            if (other := other_form(result, function, args, kwargs or {})) is None:
                return result
            taken.append(function)
            return other

    with Rerouting():
        result = call()
    if not taken:
        raise LookupError(NO_SUCH_FORM)
    return result


def room_for(result: Any, operands: Any) -> Any:
    """It holds ones, which must not show through. Beside a strided operand it is strided too."""
    strided = any(torch.is_tensor(x) and not x.is_contiguous() for x in operands)
    return result.new_ones((*result.shape, 2))[..., 0] if strided else result.new_ones(result.shape)


def into_out(result: Any, function: Any, args: Any, kwargs: Any) -> Any:
    several = isinstance(result, tuple)
    if function.__name__.startswith("_") or not all(map(torch.is_tensor, result if several else [result])):
        return None
    out = tuple(room_for(each, args) for each in result) if several else room_for(result, args)
    try:
        function(*args, **{**kwargs, "out": out})
    except TypeError:
        return None
    return type(result)(out) if several else out


def in_place(result: Any, function: Any, args: Any, kwargs: Any) -> Any:
    method = getattr(torch.Tensor, f"{function.__name__}_", None)
    if not (method or "inplace" in kwargs) or not (
        args and torch.is_tensor(args[0]) and torch.is_tensor(result)
    ):
        return None
    if (result.shape, result.dtype) != (args[0].shape, args[0].dtype):
        return None
    copy = room_for(result, args[:1]).copy_(args[0])
    if "inplace" in kwargs:
        function(copy, *args[1:], **{**kwargs, "inplace": True})
    elif method:
        method(copy, *args[1:], **kwargs)
    return copy


_REFUSALS = {NO_SUCH_FORM: NO_SUCH_FORM}

mode("operator", wrap=lambda op, operands, call: OPERATORS[op](*operands), ops=OPERATORS, gradients="outside")
mode(
    "inplace",
    wrap=lambda op, operands, call: rerouted(call, in_place),
    gradients="outside",
    refusals=_REFUSALS,
)
mode("out", wrap=lambda op, operands, call: rerouted(call, into_out), refusals=_REFUSALS)
unsupported("stop_gradient", modes=["inplace"], reason="detach_ refuses a view, by design")
