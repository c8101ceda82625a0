"""The host's side of a worker: it starts the process, sends batches, and pins each death on one request."""

import contextlib
import json
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from opconform.adapters import wire
from opconform.errors import TargetError
from opconform.targets.frameworks import ADAPTERS

CRASH, TIMEOUT = "crash", "timeout"
Reply = tuple[tuple[str, Any], tuple[str, Any] | None]
"""A (status, payload) for the values, and one or None for the gradients."""

_START_SECONDS = 300
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "MKL", "OPENBLAS")}
# The adapters get their usual name, though opconform is not installed in the target's environment.
_BOOT = """
import sys
del sys.path[0]
import json, types
settings = json.loads(sys.argv.pop())
if sys.version_info < (3, 10):
    sys.exit("opconform needs Python 3.10 or later in a target, not " + sys.version.split()[0])
import importlib.util as util
sys.modules["opconform"] = parent = types.ModuleType("opconform")
parent.__path__ = []
spec = util.spec_from_file_location("opconform.adapters", settings["adapters"] + "/__init__.py")
sys.modules[spec.name] = parent.adapters = util.module_from_spec(spec)
spec.loader.exec_module(parent.adapters)
from opconform.adapters.worker import main
main(settings)
"""


class Worker:
    def __init__(
        self, python: Path, settings: Mapping[str, Any], variables: Mapping[str, str | None]
    ) -> None:
        """Returns at once, so that several frameworks import side by side. A None variable is unset."""
        self._files = contextlib.ExitStack()
        self._log, self._requests, self._replies = (self._scratch_file() for _ in range(3))
        (lifeline, self._lifeline), (commands, self._commands), (self._events, events) = (
            os.pipe() for _ in range(3)
        )
        for end in (self._lifeline, self._commands, self._events):
            self._files.callback(os.close, end)
        files = [lifeline, commands, events, self._requests, self._replies]
        environment = {
            name: value
            for name, value in {**os.environ, **_ONE_THREAD, **variables}.items()
            if value is not None
        }
        self._unread, self._child, self._used = b"", 0, False
        self._mode: str | None = None
        try:
            self._process = subprocess.Popen(
                [python, "-c", _BOOT, json.dumps({**settings, "adapters": str(ADAPTERS), "files": files})],
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=files,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            self._files.close()
            raise TargetError(f"cannot run {python}: {error.strerror}") from error
        finally:
            for end in (lifeline, commands, events):
                os.close(end)

    def _scratch_file(self) -> int:
        return self._files.enter_context(tempfile.TemporaryFile("a+b")).fileno()

    def greeting(self) -> dict[str, Any]:
        event = self._event(_START_SECONDS)
        if event is None:
            raise TargetError(f"no answer within {_START_SECONDS} s")
        return event

    def _event(self, seconds: float) -> dict[str, Any] | None:
        while b"\n" not in self._unread:
            if not select.select([self._events], [], [], seconds)[0]:
                return None
            if not (data := os.read(self._events, 1 << 16)):
                raise TargetError(self._last_words() or f"the worker ended ({_ending(self._process.wait())})")
            self._unread += data
        line, _, self._unread = self._unread.partition(b"\n")
        event: dict[str, Any] = json.loads(line)
        if "failed" in event:
            raise TargetError(event["failed"])
        return event

    def _last_words(self) -> str:
        size = os.fstat(self._log).st_size
        lines = os.pread(self._log, 2000, max(0, size - 2000)).decode(errors="replace").strip().splitlines()
        return lines[-1].strip() if lines else ""

    def _await(self, name: str) -> Any:
        while name not in (event := self.greeting()):
            if "died" in event:
                raise TargetError(f"the worker died while it set the framework up ({_ending(event['died'])})")
        return event[name]

    def renew(self) -> None:
        """Leaves behind whatever state earlier cases made."""
        if self._used:
            self._kill_child()

    def _kill_child(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self._child, signal.SIGKILL)
        self._await("died")
        self._child, self._used = 0, False

    def send(self, requests: Sequence[bytes], context: Mapping[str, Any]) -> None:
        if context.get("mode") != self._mode:
            self._mode = context.get("mode")
            self.renew()
        for file in (self._log, self._requests, self._replies):
            wire.clear(file)
        wire.append(self._requests, b"".join([wire.record(context), *requests]))
        self._sent, self._retried = len(requests), False
        self._call_child()

    def _call_child(self) -> None:
        self._child, self._used = self._child or self._await("ready"), True
        os.write(self._commands, wire.call_to(self._child))

    def receive(self, timeout: float) -> list[Reply]:
        """The replies to what was sent. If the child dies or hangs, that is the last reply.

        They also end early if a case has left the device unusable.
        """
        written, since = 0, time.monotonic()
        while (event := self._event(min(timeout, 0.25))) is None:
            if (size := os.fstat(self._replies).st_size) > written:
                written, since = size, time.monotonic()
            elif time.monotonic() - since > timeout:
                self._kill_child()
                return self._ending_in(TIMEOUT, f"no answer within {timeout:g} s")
        if "died" in event:
            self._child, self._used = 0, False
            if event["died"] == -signal.SIGKILL and not (self._retried or os.fstat(self._replies).st_size):
                self._retried = True  # it may have been idle when memory ran out elsewhere
                self._call_child()
                return self.receive(timeout)
            return self._ending_in(CRASH, f"the process died ({_ending(event['died'])})")
        if "spoilt" in event:  # the rest of the batch needs a new child
            self._kill_child()
        return list(wire.records(self._replies))

    def _ending_in(self, status: str, message: str) -> list[Reply]:
        return [*list(wire.records(self._replies))[: self._sent - 1], ((status, message), None)]

    def close(self) -> None:
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._files.close()


def _ending(status: int) -> str:
    return signal.Signals(-status).name if status < 0 else f"exit status {status}"


def is_fatal(reply: Reply) -> bool:
    return any(part is not None and part[0] in (CRASH, TIMEOUT) for part in reply)
