"""Asks NVIDIA's driver for a GPU, before gigabytes of packages are installed for it."""

import ctypes
from functools import cache

from opconform.errors import TargetError


class NoGpu(TargetError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"--device cuda needs an NVIDIA GPU, and {cause}")


@cache
def require_gpu() -> str:
    """Returns the name of the one that the frameworks will use."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        raise NoGpu("this machine has no CUDA driver (libcuda.so.1)") from None
    name, reason = ctypes.create_string_buffer(256), ctypes.c_char_p()
    if status := driver.cuInit(0) or driver.cuDeviceGetName(name, len(name), 0):
        driver.cuGetErrorString(status, ctypes.byref(reason))
        raise NoGpu(f"the CUDA driver says: {(reason.value or b'error').decode()}")
    return name.value.decode()
