"""JAX, with 64-bit dtypes switched on."""

import contextlib
import importlib
import itertools
import os
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from .. import FLOATS, INTEGERS, backend, on_cuda

_MOST_EXECUTABLES = 300

# The first compilation imports these, which would cost each op's process a quarter of a second.
with contextlib.suppress(ImportError):
    importlib.import_module("jax.experimental.multihost_utils")
    importlib.import_module("jaxlib.mlir.dialects.mhlo")


def gradients(call: Callable[..., Any], inputs: list[Any], cotangents: list[Any]) -> tuple[Any, Any]:
    def differentiated(*inputs: Any) -> tuple[Any, Any]:
        outputs = call(*inputs)
        return [y for y, g in zip(outputs, cotangents, strict=True) if g is not None], outputs

    _, pull_back, outputs = jax.vjp(differentiated, *inputs, has_aux=True)
    return outputs, list(pull_back([g for g in cotangents if g is not None]))


def setup() -> None:
    jax.config.update("jax_enable_x64", True)


def tune() -> None:
    """JAX keeps an executable of about 1 MiB for each primitive and shape, so drop them now and then."""
    compilations = itertools.count(1)

    def count(event: str, *_: Any, **__: Any) -> None:
        if event.endswith("/backend_compile_duration") and next(compilations) % _MOST_EXECUTABLES == 0:
            jax.clear_caches()

    jax.monitoring.register_event_duration_secs_listener(count)
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    jax.config.update("jax_traceback_filtering", "off")
    if folder := os.environ.get("OPCONFORM_COMPILED"):
        jax.config.update("jax_compilation_cache_dir", folder)
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)


# JAX has no views, and would compile each of these steps for each shape, so NumPy takes them.
backend(
    version=jax.__version__,
    dtypes=(*FLOATS, *INTEGERS, "bool"),
    tensor=lambda array: jax.device_put(array),
    to_numpy=lambda tensor: np.asarray(tensor),
    dtype_name=lambda tensor: tensor.dtype.name,
    cast=lambda tensor, dtype: jax.device_put(np.asarray(tensor).astype(dtype)),
    permute=lambda tensor, axes: jax.device_put(np.transpose(np.asarray(tensor), axes)),
    expand=lambda tensor, shape: jax.device_put(np.broadcast_to(np.asarray(tensor), shape)),
    gradients=gradients,
    setup=setup,
    tune=tune,
    flushes_subnormals=True,
)


def use_the_gpu_in_full_precision() -> None:
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_device", jax.devices("cuda")[0])
    jax.config.update("jax_default_matmul_precision", "highest")


on_cuda(
    setup=use_the_gpu_in_full_precision,
    recover=lambda: (jax.device_put(np.ones(1)) + 1).block_until_ready(),
    pinned={"matmul precision": "highest"},
)
