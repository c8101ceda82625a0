"""What host and worker exchange: length-prefixed records of plain data, never pickles."""

import marshal
import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

OK, RAISED, UNSUPPORTED, OUR_FAULT = "ok", "raised", "unsupported", "our fault"
_HEADER = 8


def encoded(value: Any, slots: Iterator[int] | None = None) -> Any:
    """An argument as plain data. Arrays give way to their numbers, taken from `slots`."""
    kind = type(value)
    if slots and kind is np.ndarray:
        return {"array": next(slots)}
    if kind is slice:
        return {"slice": tuple(None if n is None else int(n) for n in (value.start, value.stop, value.step))}
    return kind([encoded(item, slots) for item in value]) if kind in (list, tuple) else value


def decoded(value: Any, arrays: Sequence[Any]) -> Any:
    kind = type(value)
    if kind is dict:
        return arrays[value["array"]] if "array" in value else slice(*value["slice"])
    return kind([decoded(item, arrays) for item in value]) if kind in (list, tuple) else value


def record(message: Any) -> bytes:
    # Version 2 has no back-references, so equal messages are equal bytes; every Python reads it.
    body = marshal.dumps(message, 2)
    return len(body).to_bytes(_HEADER, "little") + body


def call_to(child: int) -> bytes:
    """It names the child, so that one which dies first leaves no work to its successor."""
    return child.to_bytes(_HEADER, "little")


def records(file: int) -> Iterator[Any]:
    """The whole records in a file. A worker that is killed may leave half of one at the end."""
    with open(file, "rb", closefd=False) as stream:
        stream.seek(0)
        data = memoryview(stream.read())
    start = _HEADER
    while start <= len(data):
        end = start + int.from_bytes(data[start - _HEADER : start], "little")
        if end > len(data):
            return
        yield marshal.loads(data[start:end])
        start = end + _HEADER


def append(file: int, data: bytes) -> None:
    view = memoryview(data)
    while view:
        view = view[os.write(file, view) :]


def clear(file: int) -> None:
    os.ftruncate(file, 0)
    os.lseek(file, 0, os.SEEK_SET)
