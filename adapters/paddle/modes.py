"""Paddle's graph modes."""

import tempfile
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle

from .. import mode
from ..graphs import NOT_CAPTURED, Graph
from . import pulled_back


def static_program(call: Graph, examples: list[Any]) -> Graph:
    program, executor = paddle.static.Program(), paddle.static.Executor()
    specs = [(f"x{i}", x.shape, x.dtype) for i, x in enumerate(examples)]
    paddle.enable_static()
    try:
        with paddle.static.program_guard(program, paddle.static.Program()):
            inputs = [paddle.static.data(*spec) for spec in specs]
            for x in inputs:
                x.stop_gradient = "FLOAT" not in x.dtype.name.upper() and "FP" not in x.dtype.name
            outputs = call(*inputs)
    finally:
        paddle.disable_static()

    def run(*tensors: Any) -> list[Any]:
        feed = {name: x.numpy() for (name, *_), x in zip(specs, tensors, strict=True)}
        paddle.enable_static()
        try:
            arrays = executor.run(program, feed=feed, fetch_list=outputs)
        finally:
            paddle.disable_static()
        return [paddle.to_tensor(np.asarray(array)) for array in arrays]

    run(*examples)
    return run


def static_gradients(call: Callable[..., Any], inputs: list[Any], cotangents: list[Any]) -> tuple[Any, Any]:
    return pulled_back(paddle.static.gradients, call(*inputs), inputs, cotangents)


def converted(call: Graph, examples: list[Any]) -> Graph:
    call = paddle.jit.not_to_static(call)  # a lambda's source cannot always be found

    def model(inputs: list[Any]) -> list[Any]:
        assert not paddle.in_dynamic_mode(), NOT_CAPTURED
        return call(*inputs)

    graph = paddle.jit.to_static(model, full_graph=True)
    graph(examples)
    return lambda *inputs: graph(list(inputs))


def saved_and_loaded(call: Graph, examples: list[Any]) -> Graph:
    call = paddle.jit.not_to_static(call)

    class Model(paddle.nn.Layer):  # type: ignore[misc]
        def forward(self, inputs: Any = ()) -> list[Any]:
            return [*(x.astype("bool") for x in inputs), *call(*inputs)]  # an unused input cannot be saved

    specs = [
        paddle.static.InputSpec(x.shape, x.dtype, f"x{i}", x.stop_gradient) for i, x in enumerate(examples)
    ]
    with tempfile.TemporaryDirectory() as folder:
        paddle.jit.save(Model(), f"{folder}/model", [specs] if specs else [])
        loaded = paddle.jit.load(f"{folder}/model")
    return lambda *inputs: paddle.utils.flatten(loaded(*inputs))[len(inputs) :]


mode("static", build=static_program, gradients="inside", differentiate=static_gradients)
mode("to_static", build=converted, gradients="outside")
mode("saved", build=saved_and_loaded)
