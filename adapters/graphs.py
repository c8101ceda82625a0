"""Runs a call in a graph mode. Scripts include these functions, so they use nothing else of opconform."""

from collections.abc import Callable
from typing import Any

Graph = Callable[..., list[Any]]
Build = Callable[[Graph, list[Any]], Graph]
"""`build(call, examples)` captures `call` on the example tensors, and returns what runs in its place."""

NOT_CAPTURED = "the call ran outside its graph mode"


def with_gradients_inside(
    build: Build,
    gradients: Callable[..., Any],
    call: Graph,
    examples: list[Any],
    wrt: list[int],
    cotangents: list[Any],
) -> Callable[..., Any]:
    """The backward pass is part of the graph, and the cotangents are inputs of it."""
    given = [i for i, g in enumerate(cotangents) if g is not None]
    layout: dict[str, Any] = {}

    def step(*tensors: Any) -> list[Any]:
        weights = dict(zip(given, tensors[len(examples) :], strict=True))
        outputs, grads = of_some(
            gradients, call, tensors[: len(examples)], wrt, [weights.get(i) for i in range(len(cotangents))]
        )
        layout.update(outputs=len(outputs), absent=[g is None for g in grads])
        return [*outputs, *(g for g in grads if g is not None)]

    graph = build(step, [*examples, *(cotangents[i] for i in given)])

    def run(inputs: list[Any], cotangents: list[Any]) -> tuple[list[Any], list[Any]]:
        results = graph(*inputs, *(cotangents[i] for i in given))
        grads = iter(results[layout["outputs"] :])
        return results[: layout["outputs"]], [None if absent else next(grads) for absent in layout["absent"]]

    return run


def with_gradients_outside(
    build: Build,
    gradients: Callable[..., Any],
    call: Graph,
    examples: list[Any],
    wrt: list[int],
    cotangents: list[Any],
) -> Callable[..., Any]:
    """The framework differentiates through the graph, as in training."""
    graphs: list[Graph] = []

    def capture(*tensors: Any) -> list[Any]:  # on tensors that record gradients, as the later ones will
        graphs.append(build(call, list(tensors)))
        return graphs[0](*tensors)

    of_some(gradients, capture, examples, wrt, cotangents)
    return lambda inputs, cotangents: of_some(gradients, graphs[0], inputs, wrt, cotangents)


def of_some(
    gradients: Callable[..., Any], call: Graph, inputs: Any, wrt: list[int], cotangents: list[Any]
) -> Any:
    """The outputs, and the gradients of the inputs numbered in `wrt`."""

    def of_chosen(*chosen: Any) -> list[Any]:
        recording = dict(zip(wrt, chosen, strict=True))
        return call(*[recording.get(i, x) for i, x in enumerate(inputs)])

    return gradients(of_chosen, [inputs[i] for i in wrt], cotangents)


def decoy(array: Any, is_shape: bool) -> Any:
    """Other values to capture a graph with, as valid as these: halved numbers, and reversed indices."""
    if is_shape:
        return array
    return (
        array / array.dtype.type(2)
        if array.dtype.kind == "f"
        else array[(slice(None, None, -1),) * array.ndim]
    )
