"""MegEngine's graph modes."""

import io
import pickle
from typing import Any

import megengine as mge
from megengine.traced_module import trace_module
from megengine.utils.comp_graph_tools import GraphInference

from .. import mode
from ..graphs import NOT_CAPTURED, Graph


def traced(call: Graph, examples: list[Any], symbolic: bool = False) -> Graph:
    graph = mge.jit.trace(call, symbolic=symbolic)
    graph(*examples)

    def run(*inputs: Any) -> list[Any]:
        outputs = graph(*inputs)
        assert graph._trace.compiled(), NOT_CAPTURED
        return outputs

    return run


def traced_symbolically(call: Graph, examples: list[Any]) -> Graph:
    return traced(call, examples, symbolic=True)


def dump(call: Graph, examples: list[Any]) -> io.BytesIO:
    graph, file = mge.jit.trace(call, symbolic=True, capture_as_const=True), io.BytesIO()
    count = len(graph(*examples))
    inputs, outputs = [f"x{i}" for i in range(len(examples))], [f"y{i}" for i in range(count)]
    graph.dump(file, arg_names=inputs, output_names=outputs)
    file.seek(0)
    return file


def loaded(file: io.BytesIO) -> Graph:
    graph = GraphInference(file)

    def run(*inputs: Any) -> list[Any]:
        # An input that the graph does not use is left out of the file.
        feed = {f"x{i}": x.numpy() for i, x in enumerate(inputs) if f"x{i}" in graph._inp_dict}
        return [mge.Tensor(array, no_cache=True) for array in graph.run(inp_dict=feed).values()]

    return run


def dumped_and_loaded(call: Graph, examples: list[Any]) -> Graph:
    return loaded(dump(call, examples))


def pickled_module(call: Graph, examples: list[Any]) -> Graph:
    class Model(mge.module.Module):  # type: ignore[misc]
        def forward(self, *inputs: Any) -> list[Any]:
            return call(*inputs)

    return pickle.loads(pickle.dumps(trace_module(Model(), *examples)))


mode("trace", build=traced, gradients="inside")
mode("symbolic", build=traced_symbolically, gradients="inside")
mode("saved", build=dumped_and_loaded)
mode("module", build=pickled_module, gradients="outside")
