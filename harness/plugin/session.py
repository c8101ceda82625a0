"""A pytest session with ops in it: the engine runs where items do, and results gather where reports do."""

from collections.abc import Generator
from functools import cached_property
from typing import Any

import msgspec
import pytest

from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.declaration import Op
from opconform.checking.engine import Engine
from opconform.errors import Exit, OpconformError
from opconform.plugin.hooks import options_given
from opconform.plugin.items import OpItem
from opconform.recording import Recording, prepare
from opconform.reports.model import OpResult
from opconform.reports.text import printable
from opconform.settings import Settings, load_settings

RECORDING = pytest.StashKey[Recording]()
"""The command line brings its own."""


class Checking:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._collected: list[Op] = []
        self._recording = config.stash.get(RECORDING, None)
        self._from_command_line = bool(config.getoption("opconform_settings"))
        try:
            if self._from_command_line:
                self.settings = msgspec.json.decode(config.getoption("opconform_settings"), type=Settings)
            else:
                self.settings = load_settings(options_given(config))
        except OpconformError as error:
            pytest.exit(str(error), error.status)

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.settings, self._collected)

    def expect(self, ops: int) -> None:
        """Called in the controlling process, before any op runs."""
        if self._recording is None:
            terminal = self._config.pluginmanager.get_plugin("terminalreporter")
            try:
                prepare(self.settings, terminal.write_line if terminal else print)
                self._recording = Recording(self.settings, [], expected=ops)
            except OpconformError as error:
                pytest.exit(str(error), error.status)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        items = [item for item in session.items if isinstance(item, OpItem)]
        for item in items:
            item.parent.targets.append(item.target)
        self._collected = list(dict.fromkeys(item.parent.op for item in items))
        if not items and self.settings.op and not self._from_command_line:
            try:
                self.settings.selected(catalog().values())
            except OpconformError as error:
                pytest.exit(str(error), error.status)
        if items and not hasattr(self._config, "workerinput") and not self._config.getoption("collectonly"):
            self.expect(len({item.parent for item in items}))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, OpItem) and item.new_result:
            # xdist carries a report's extra attributes to the controller.
            report.opconform, item.new_result = msgspec.json.encode(item.new_result).decode(), None
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self._recording and hasattr(report, "opconform"):
            self._recording.add(msgspec.json.decode(report.opconform, type=OpResult))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if "engine" in vars(self):
            self.engine.close()
        if self._recording and not self._from_command_line:
            status = Exit.INCOMPLETE
            try:
                self._recording.finish(interrupted=session.exitstatus == pytest.ExitCode.INTERRUPTED)
            except OpconformError as error:
                status, problems = error.status, self._recording.results.problems
                problems += [] if str(error) == "\n".join(problems) else [str(error)]
            if self._recording.results.problems and not (session.shouldstop or session.shouldfail):
                session.exitstatus = status

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._recording and not self._from_command_line:
            for line in (*self._recording.notes, *self._recording.results.problems):
                terminalreporter.write_line(printable(f"opconform: {line}"))
            terminalreporter.write_line(f"opconform report: {self._recording.folder.path / 'index.html'}")
