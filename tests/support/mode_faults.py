"""Planted in Paddle, each in its graph modes alone."""

import paddle
from planting import fault


@fault("tanh", "paddle.jit.load")
def loaded_models_are_one_percent_high(real, path):
    model = real(path)
    return lambda *inputs: [*(outputs := model(*inputs))[:-1], outputs[-1] * 1.01]


@fault("chain", "paddle.nn.functional.relu")
def fused_add_and_relu_forgets_the_relu(real, x):
    fused = not paddle.in_dynamic_mode() and x.get_defining_op().name() == "pd_op.add"
    return x * 1 if fused else real(x)


@fault("tanh", "paddle.jit.to_static")
def to_static_is_switched_off(real, function, **options):
    return function
