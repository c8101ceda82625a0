"""Spreads the pieces of a sweep over processes, each with its own targets."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing

from opconform.errors import OpconformError
from opconform.reports.model import OpResult
from opconform.settings import Settings
from opconform.sweeping.pieces import Piece
from opconform.sweeping.sweeper import Sweeper

_sweeper: Sweeper


def swept(pieces: Sequence[Piece], settings: Settings, processes: int) -> Generator[OpResult, None, None]:
    """In the order of `pieces`, so that the results do not depend on the number of processes."""
    if processes < 2:
        with closing(Sweeper(settings)) as sweeper:
            yield from map(sweeper.sweep, pieces)
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start, (settings,)) as pool:
        try:
            for future in [pool.submit(_sweep, piece) for piece in pieces]:
                yield future.result()
        except BrokenExecutor as error:
            raise OpconformError("one of the sweep's processes was killed") from error
        finally:
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()  # its targets end with it


def _start(settings: Settings) -> None:
    global _sweeper
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    _sweeper = Sweeper(settings)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _sweep(piece: Piece) -> OpResult:
    return _sweeper.sweep(piece)
