"""PyTorch's graph modes."""

import importlib
import io
from typing import Any

import torch

from .. import mode
from ..graphs import NOT_CAPTURED, Graph


def compiled(call: Graph, examples: list[Any]) -> Graph:
    def checked(*inputs: Any) -> list[Any]:
        assert torch.compiler.is_compiling(), NOT_CAPTURED
        return call(*inputs)

    torch.compiler.reset()  # or the ninth shape would not be compiled
    graph = torch.compile(checked, fullgraph=True, dynamic=False)
    graph(*examples)
    return graph


def exported_and_loaded(call: Graph, examples: list[Any]) -> Graph:
    class Model(torch.nn.Module):  # type: ignore[misc]
        def forward(self, *inputs: Any) -> list[Any]:
            return call(*inputs)

    file = io.BytesIO()
    torch.export.save(torch.export.export(Model(), tuple(examples)), file)
    file.seek(0)
    return torch.export.load(file).module()


_REFUSALS = {
    "GuardOnDataDependentSymNode|data-dependent|DynamicOutputShapeException": (
        "the call depends on a tensor's values in a way that a whole graph cannot hold"
    ),
    # Dynamo gives this type to an exception of the traced code too.
    "Unsupported: (?!Observed exception)": "Dynamo cannot hold the call in one graph",
}

mode(
    "compile",
    build=compiled,
    gradients="outside",
    refusals=_REFUSALS,
    preload=lambda: importlib.import_module("torch._inductor.compile_fx"),
)
mode(
    "saved",
    build=exported_and_loaded,
    gradients="outside",
    refusals=_REFUSALS,
    preload=lambda: [
        importlib.import_module(f"torch.{name}") for name in ("export._trace", "_export.serde.serialize")
    ],
)
