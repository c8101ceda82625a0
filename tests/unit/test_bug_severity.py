import html

import pytest
import write_bug_list as bugs
from msgspec.structs import replace
from sample_results import MARKUP

from opconform.findings.entries import Entry

ENTRY = Entry("torch", "log", "value", "wrong", [], ["value"], "x=float32([2.0]), _dtype='float32'")


@pytest.mark.parametrize(
    ("changes", "severity"),
    [
        ({}, bugs.VALUES),
        (dict(aspect="gradient"), bugs.GRADIENTS),
        (dict(case="x=float32([inf]), _dtype='float32'"), bugs.SPECIAL),
        (dict(case="x=float32([-2.0]), _dtype='float32'"), bugs.SPECIAL),
        (dict(symptoms=["dtype"]), bugs.FORMS),
        (dict(verdict="timeout", symptoms=["timeout"]), bugs.DEATHS),
        (dict(verdict="error", symptoms=["raised"]), bugs.RAISED),
        (dict(verdict="error", symptoms=["accepted"]), bugs.ACCEPTED),
    ],
)
def test_severity(changes, severity):
    assert bugs.severity_of(replace(ENTRY, **changes)) == severity


def test_notes_stay_text_and_imprecise_ones_are_only_counted():
    page = bugs.bug_list(
        [
            replace(ENTRY, note=MARKUP, modes=["compile"]),
            replace(ENTRY, verdict="imprecise", note="Slightly off."),
        ]
    )
    assert "<img" not in page
    assert "- `log` (compile): </script><img" in html.unescape(page)
    assert "| Imprecise results | 1 |" in page
    assert "Slightly off" not in page
