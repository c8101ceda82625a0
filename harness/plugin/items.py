"""Op declarations as pytest items: one for each op and target."""

from collections.abc import Iterator
from typing import Any

import pytest

from opconform.cases.kit.catalog import catalog, declared_in, family_module
from opconform.cases.kit.declaration import Op
from opconform.plugin.hooks import checking
from opconform.plugin.scheduling import ITEM_PREFIX
from opconform.reports.model import EVERY_TARGET, OpResult, fails
from opconform.reports.text import finding_lines
from opconform.targets.environments import pythons_of


class FamilyFile(pytest.File):
    def collect(self) -> Iterator["OpCollector"]:
        settings = checking(self.config).settings
        in_shard = settings.in_shard(op.name for op in catalog().values() if settings.selects(op))
        for op in declared_in(family_module(self.path.stem)):
            if op.name in in_shard:
                yield OpCollector.from_parent(self, name=op.name, op=op)


class OpCollector(pytest.Collector):
    def __init__(self, *, op: Op, **node: Any) -> None:
        super().__init__(**node)
        self.op = op
        self.targets: list[str] = []
        """Those whose items were selected."""
        self.result: OpResult | None = None

    def collect(self) -> Iterator[pytest.Item]:
        settings = checking(self.config).settings
        targets = settings.targets_of(self.op) if settings.selects(self.op) else []
        for target in targets:
            yield OpItem.from_parent(self, name=ITEM_PREFIX + target, target=target)
        if not (targets or isinstance(self.parent, FamilyFile)):
            yield LeftOut.from_parent(self, name="left-out")

    def teardown(self) -> None:
        self.result = None


class LeftOut(pytest.Item):
    """A test in a user's own file must not vanish."""

    def runtest(self) -> None:
        pytest.skip("the op, dtype, aspect or target in opconform's options or pyproject.toml leaves it out")

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.nodeid


class OpItem(pytest.Item):
    parent: OpCollector

    def __init__(self, *, target: str, **node: Any) -> None:
        super().__init__(**node)
        self.target = target
        self.new_result: OpResult | None = None
        """Set on the item that did the work for all of the op's targets."""

    def runtest(self) -> None:
        collector, session = self.parent, checking(self.config)
        if collector.result is None:
            collector.result = self.new_result = session.engine.check(collector.op, collector.targets)
        result = collector.result
        labels = {target.id: target.label for target in result.targets}
        new = [
            finding
            for finding in result.findings
            if finding.target == self.target
            and not finding.known
            and fails(finding.verdict, session.settings.strict)
        ]
        python = pythons_of(result.targets if new else ()).get(self.target, "python")
        failures = [
            "\n".join(finding_lines(finding, labels, session.settings.out, python)) for finding in new
        ]
        cells = [cell for cell in result.cells if cell.target == self.target]
        if failures or (result.problems and not cells):
            pytest.fail("\n\n".join(failures or result.problems), pytrace=False)
        if not any(cell.cases for cell in cells):
            notes = [*result.notes.get(EVERY_TARGET, ()), *result.notes.get(self.target, ())]
            pytest.skip("; ".join(notes) or next((cell.reason for cell in cells), "no case applies"))

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, f"{self.parent.op.name} on {self.target}"
