"""The target's process. It imports the framework once, then forks a child that runs the cases.

A child that dies is replaced in milliseconds, where a new import would take seconds. Replies go to
a file one by one, so the first request without a reply is the one that killed the child.
"""

import contextlib
import ctypes
import dataclasses
import gc
import importlib
import importlib.util
import itertools
import json
import os
import pkgutil
import resource
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import Any

from . import wire
from .execution import Call, describe, execute
from .registry import REGISTRY

_MANY_FORKS = 30
_MADV_COLLAPSE = 25


def _load_package(folder: Path, without: Collection[str] = ()) -> None:
    name = f"{__package__}.{folder.name}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, folder / "__init__.py")
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    for module in pkgutil.iter_modules([str(folder)]):
        if module.name not in without:
            importlib.import_module(f"{name}.{module.name}")


def _load_adapter(settings: dict[str, Any]) -> None:
    if settings["ops"]:  # other families may import much that these never call, such as torchvision
        _load_package(Path(settings["adapter"]), without=settings["other_families"])
        if REGISTRY.bindings.keys() >= set(settings["ops"]):
            return
    _load_package(Path(settings["adapter"]))
    if settings["composes"]:
        _load_package(Path(__file__).with_name("composed"))
    elif REGISTRY.modes:
        importlib.import_module(".composed.chains", __package__)


def _prepare(device: str, modes: list[str]) -> None:
    if REGISTRY.backend is None:
        raise RuntimeError("the adapter never calls backend(...)")
    if device == "cuda":
        if REGISTRY.cuda is None:
            raise RuntimeError("the adapter does not support CUDA")
        REGISTRY.backend = dataclasses.replace(REGISTRY.backend, **REGISTRY.cuda)
    for name in modes:
        if name != "eager" and (preload := REGISTRY.modes[name].preload):
            preload()


def _greeting() -> dict[str, Any]:
    backend = REGISTRY.backend
    assert backend
    return dict(
        version=backend.version,
        python=sys.version.split()[0],
        dtypes=list(backend.dtypes),
        narrows=dict(backend.narrows),
        flushes_subnormals=backend.flushes_subnormals,
        backend_file=REGISTRY.backend_file,
        pinned=dict(backend.pinned),
        modes=REGISTRY.mode_files,
        forms={name: mode.ops and list(mode.ops) for name, mode in REGISTRY.modes.items() if mode.wrap},
        files=REGISTRY.files,
        composed=list(REGISTRY.composed),
        gaps={
            op: [
                (gap.reason, gap.dtypes and list(gap.dtypes))
                for gap in gaps
                if not gap.when and not gap.modes and gap.aspect == "value"
            ]
            for op, gaps in REGISTRY.gaps.items()
        },
        conventions=REGISTRY.conventions,
        returns=REGISTRY.returns,
        permits=REGISTRY.permits,
        only_by_name=REGISTRY.only_by_name,
        overflows=REGISTRY.overflows,
        overwrites=REGISTRY.overwrites,
    )


def _say(events: int, **message: Any) -> None:
    wire.append(events, json.dumps(message).encode() + b"\n")


def _serve(commands: int, events: int, requests: int, replies: int) -> None:
    # If memory runs out, the kernel should pick this process, so that the case gets the blame.
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    assert REGISTRY.backend
    if REGISTRY.backend.setup:
        REGISTRY.backend.setup()
    tune, own_call = REGISTRY.backend.tune, wire.call_to(os.getpid())
    _say(events, ready=os.getpid())
    try:
        while call := os.read(commands, len(own_call)):
            if call != own_call:
                continue
            batch = wire.records(requests)
            context = next(batch)
            REGISTRY.mode = context.get("mode", "eager")  # a child serves one mode
            if tune:
                tune()
                tune = None
            for request in batch:
                wire.append(replies, wire.record(execute(request, context)))
                if Call.spoilt:
                    break
            _say(events, **{"spoilt" if Call.spoilt else "done": True})
    except OSError:
        raise
    except BaseException:  # the loop itself fails only when a case damaged memory or called exit()
        os._exit(1)


def _die_with_host(lifeline: int) -> None:
    os.read(lifeline, 1)  # returns when the host's end closes, however the host ended
    os.killpg(0, signal.SIGKILL)


def _use_huge_pages() -> None:
    """It halves the cost of a child, which copies and frees the page tables. Old kernels ignore it."""
    for line in Path("/proc/self/maps").read_text().splitlines():
        addresses, permissions, _, _, inode, *_ = line.split()
        if permissions == "rw-p" and inode == "0":
            start, stop = (int(address, 16) for address in addresses.split("-"))
            ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(stop - start), _MADV_COLLAPSE)


def main(settings: dict[str, Any]) -> None:
    lifeline, commands, events, requests, replies = settings["files"]
    threading.Thread(target=_die_with_host, args=(lifeline,), daemon=True).start()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warnings.simplefilter("ignore")
    gc.disable()  # an import makes little garbage, and much to walk through
    try:
        _load_adapter(settings)
        _prepare(settings["device"], settings["modes"])
        _say(events, hello=_greeting())
    except BaseException as error:
        _say(events, failed=describe(error))
        raise
    warnings.simplefilter("ignore")  # again, since frameworks install their own filters
    gc.freeze()  # a collection in a child would copy every page of the framework's objects
    gc.enable()
    for forks in itertools.count():
        if forks == _MANY_FORKS and sys.platform == "linux":
            _use_huge_pages()
        if (child := os.fork()) == 0:
            try:
                _serve(commands, events, requests, replies)
            except BaseException:
                _say(events, failed=traceback.format_exc())
            os._exit(0)
        _say(events, died=os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
