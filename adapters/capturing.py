"""Keeps the graph of the last structure, so that its other fills replay it instead of capturing again."""

from collections.abc import Callable
from typing import Any

from . import graphs
from .registry import Backend, Mode

Run = Callable[[list[Any], Any], tuple[list[Any], list[Any]]]

_latest: dict[bool, tuple[str, Run | Exception]] = {}
"""With gradients and without."""


def captured(mode: Mode, structure: str, with_gradients: bool, capture: Callable[[], Run]) -> Run:
    if _latest.get(with_gradients, ("",))[0] != structure:
        try:
            _latest[with_gradients] = structure, capture()
        except Exception as error:
            if not mode.refusal(error):  # other values may do better
                raise
            _latest[with_gradients] = structure, error
    run = _latest[with_gradients][1]
    if isinstance(run, Exception):
        raise run
    return run


def capture(
    backend: Backend, mode: Mode, call: graphs.Graph, examples: list[Any], wrt: list[int], cotangents: Any
) -> Run:
    assert mode.build
    if not wrt:
        graph = mode.build(call, examples)
        return lambda inputs, _: (graph(*inputs), [])
    how = graphs.with_gradients_inside if mode.gradients == "inside" else graphs.with_gradients_outside
    return how(mode.build, mode.differentiate or backend.gradients, call, examples, wrt, cotangents)
