"""MegEngine."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import megengine as mge
import megengine.functional as F
import numpy as np
from megengine.autodiff import GradManager
from megengine.core._imperative_rt import bfloat16

from .. import HALVES, backend, on_cuda
from ..registry import REGISTRY
from ._backtraces import skip_native_backtraces

if sys.platform == "linux":
    skip_native_backtraces()


def use_the_cpu_and_raise_at_once() -> None:
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # dumping a graph fails if the default device is changed instead
    # By default an error surfaces in a later call, which would pin it on the wrong case.
    mge.config.async_level = 0


def hand_over_between_threads_less() -> None:
    """The same kernels, in half the time."""
    if REGISTRY.mode == "eager":  # a loaded graph cannot use this device
        mge.core._imperative_rt.CompNode._set_default_device("cpu:default")
    with contextlib.suppress(OSError):
        current_core = int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[36])
        for thread in (int(task.name) for task in Path("/proc/self/task").iterdir()):
            # They take turns, and waking a thread on another core costs more than most kernels.
            os.sched_setaffinity(thread, [current_core])
            os.sched_setscheduler(thread, os.SCHED_BATCH, os.sched_param(0))  # it lets its waker finish


@contextlib.contextmanager
def queueing() -> Iterator[None]:
    """MegEngine's default. Waiting for each small kernel takes longer than the kernel."""
    mge.config.async_level = 2
    try:
        yield
        mge._full_sync()
    finally:
        drop_pending_errors()
        mge.config.async_level = 0


def drop_pending_errors() -> None:
    """A kernel that fails on the compute thread leaves errors for later calls even so."""
    for _ in range(100):
        with contextlib.suppress(Exception):
            return mge._full_sync()
    return None


def gradients(call: Callable[..., Any], inputs: list[Any], cotangents: list[Any]) -> tuple[Any, Any]:
    with GradManager().attach(inputs) as manager:
        # backward() passes over an output that is one of the inputs itself.
        outputs = [y.reshape(y.shape) if any(y is x for x in inputs) else y for y in call(*inputs)]
        pairs = [(y, g) for y, g in zip(outputs, cotangents, strict=True) if g is not None]
        manager.backward([y for y, _ in pairs], [g for _, g in pairs])
    return outputs, [x.grad for x in inputs]


backend(
    version=mge.__version__,
    dtypes=(*HALVES, "float32", "int8", "int16", "int32", "uint8", "bool"),
    tensor=lambda array: mge.Tensor(array, no_cache=True),
    to_numpy=lambda tensor: tensor.numpy(),
    dtype_name=lambda tensor: np.dtype(tensor.dtype).type.__name__.removeprefix("py").rstrip("_"),
    cast=lambda tensor, dtype: tensor.astype(bfloat16 if dtype == "bfloat16" else dtype),
    permute=lambda tensor, axes: F.transpose(tensor, axes),
    expand=lambda tensor, shape: F.broadcast_to(tensor, shape),
    gradients=gradients,
    setup=use_the_cpu_and_raise_at_once,
    tune=hand_over_between_threads_less,
    queueing=queueing,
    recover=drop_pending_errors,
    narrows={"int64": "int32", "float64": "float32"},
    flushes_subnormals=True,
)


def use_the_gpu_and_raise_at_once() -> None:
    if not mge.is_cuda_available():
        raise RuntimeError("MegEngine finds no GPU that it can use")
    mge.config.async_level = 0
    mge.config.benchmark_kernel = False


def check_the_gpu() -> None:
    drop_pending_errors()
    (mge.Tensor([1.0]) + 1).numpy()


on_cuda(
    setup=use_the_gpu_and_raise_at_once,
    tune=None,
    queueing=None,
    recover=check_the_gpu,
    pinned={"TF32": "off", "kernel benchmarking": "off"},
)
