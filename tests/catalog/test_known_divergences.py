"""The shipped known divergences are whole, explained, and as narrow as the form allows."""

from collections import Counter

import pytest

from opconform.cases.kit.catalog import catalog
from opconform.findings.cause import Cause
from opconform.findings.entries import SHIPPED, read_entries
from opconform.findings.shrinking import is_valid
from opconform.judging.trial import Trial

FILES = sorted(SHIPPED.glob("*/*.toml"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.stem}-{file.parent.name}")
def test_entries(file):
    entries = read_entries(file)
    assert [id for id, count in Counter(entry.id for entry in entries).items() if count > 1] == []
    for entry in entries:
        op = catalog()[entry.op]
        home = "cuda" if entry.device == "cuda" else "modes" if entry.modes else op.family
        assert (entry.framework, home) == (file.parent.name, file.stem)
        assert entry.note.endswith("."), entry
        assert len(entry.case) < 20_000, entry.op  # it goes into every report
        assert entry.link == "" or entry.link.startswith("https://"), entry
        cause = Cause(op, entry, known=True)
        assert entry.stateful == bool(cause.case.after), entry
        trial = Trial(op, cause.case, op.signature.default_conventions)
        assert cause.case.invalid or is_valid(trial), entry
        assert cause.trigger.matches(trial), entry
        if entry.verdict != "imprecise":
            narrowed = entry.when or entry.model or entry.messages or entry.stateful
            assert narrowed or entry.symptoms == ["dtype"], entry
        if "raised" in entry.symptoms:
            assert entry.messages, entry
