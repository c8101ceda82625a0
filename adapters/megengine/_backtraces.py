"""MegEngine names the native frames of every exception, which takes milliseconds and has no switch."""

import ctypes
from pathlib import Path

import numpy as np


def skip_native_backtraces() -> None:
    """Points the library's import of `backtrace` at a function that returns 0, so that it finds no frames.

    Messages lose only what the worker would cut from them.
    """
    libc = ctypes.CDLL(None)
    slow, empty = (ctypes.cast(each, ctypes.c_void_p).value for each in (libc.backtrace, libc.sched_yield))
    assert slow and empty
    for line in Path("/proc/self/maps").read_text().splitlines():
        if line.endswith("/libmegengine_shared.so") and " rw" in line:
            start, stop = (int(address, 16) for address in line.split()[0].split("-"))
            pointers = np.frombuffer(
                memoryview((ctypes.c_char * (stop - start)).from_address(start)), np.uintp
            )
            pointers[pointers == slow] = empty
            return  # the first writable segment has the imports
