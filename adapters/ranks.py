"""Two ranks, as forks of this process that serve call after call. Scripts include these functions."""

import ctypes
import gc
import os
import pickle
import signal
import tempfile
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any

Join = Callable[[int, str], None]
"""`join(rank, file)` enters the process group. The file is empty, and both ranks can open it."""

_PR_SET_PDEATHSIG = 1
_ranks: dict[Connection, int] = {}


def _serve_as_rank(join: Join, rank: int, file: str, pipe: Connection, parent: int) -> None:
    # A rank that waits for its peer would never notice that the parent is gone.
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    gc.freeze()  # a collection would copy every page of the framework's objects
    joined = False
    while os.getppid() == parent:
        function, arguments = pickle.loads(pipe.recv_bytes())
        try:
            if not joined:
                join(rank, file)
                joined = True
            pipe.send_bytes(pickle.dumps((function(*arguments), None)))
        except Exception as error:
            pipe.send_bytes(pickle.dumps((None, f"{type(error).__name__}: {error}")))


def _start_ranks(join: Join) -> None:
    parent = os.getpid()
    with tempfile.TemporaryFile() as file:  # it has no name, so a killed run leaves nothing behind
        for rank in range(2):
            here, there = Pipe()
            if (child := os.fork()) == 0:
                try:
                    _serve_as_rank(join, rank, f"/proc/self/fd/{file.fileno()}", there, parent)
                finally:
                    os._exit(1)
            there.close()
            _ranks[here] = child


def _end_ranks() -> None:
    """If a signal had killed a rank, this process dies of it too, so that the call counts as a crash."""
    for child in _ranks.values():
        os.kill(child, signal.SIGKILL)
    statuses = [os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) for child in _ranks.values()]
    _ranks.clear()
    for status in statuses:
        if status < 0 and status != -signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
            os.kill(os.getpid(), -status)


def on_ranks(join: Join, function: Callable[..., Any], arguments: Sequence[Sequence[Any]]) -> list[Any]:
    """What a module-level function returns on each rank, given that rank's arguments."""
    if not _ranks:
        _start_ranks(join)
    # Plain pickles, since multiprocessing's own would move a tensor into shared memory.
    for pipe, own in zip(_ranks, arguments, strict=True):
        pipe.send_bytes(pickle.dumps((function, own)))
    results: dict[Any, Any] = {}
    while waiting := [pipe for pipe in _ranks if pipe not in results]:
        ready: Any = wait(waiting)[0]
        try:
            results[ready], error = pickle.loads(ready.recv_bytes())
        except (EOFError, ConnectionError):
            error = "a rank ended"
        if error:  # its peer may be waiting for it, so the next call gets new ranks
            _end_ranks()
            raise RuntimeError(error)
    return [results[pipe] for pipe in _ranks]
