"""Checks and updates a baseline file, keeping whatever its owner wrote in it."""

import os
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import tomlkit

from opconform.cases.kit.catalog import catalog
from opconform.errors import OpconformError, UsageError, one_of
from opconform.findings.cause import Cause
from opconform.findings.entries import FORMAT, Entry, read_entries
from opconform.findings.shrinking import is_valid
from opconform.judging.trial import Trial
from opconform.reports.model import Finding, Results, Target, fails
from opconform.targets.frameworks import frameworks
from opconform.targets.spec import DEVICES
from opconform.targets.target import in_versions

_ROOM_FOR_ERROR = 3


@np.errstate(all="ignore")
def validate_baseline(path: Path) -> None:
    for entry in read_entries(path):
        try:
            modes = frameworks()[one_of("framework", entry.framework, frameworks())].modes
            one_of("device", entry.device, DEVICES)
            for mode in entry.modes:
                one_of(f"mode of {entry.framework}", mode, modes)
            if entry.op in catalog():  # any other may be an op of the user's own
                op = catalog()[entry.op]
                case = Cause(op, entry, known=True).case
                if (
                    case
                    and not case.invalid
                    and not is_valid(Trial(op, case, op.signature.default_conventions))
                ):
                    raise UsageError(f"the case of a {op.name} entry is not valid input: {entry.case[:80]}")
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from error


def _entry(finding: Finding, target: Target, yours: bool) -> Entry:
    identity = target.framework, finding.op, finding.aspect, finding.verdict, finding.trigger
    entry = Entry(*identity, finding.symptoms, finding.case, messages=finding.messages)
    entry.erratic, entry.yours = finding.erratic, yours
    entry.device, entry.modes = target.device, [finding.mode] * finding.only_in_mode
    if finding.verdict == "wrong" and finding.error and not finding.erratic:
        entry.max_error = min(1.0, float(f"{_ROOM_FOR_ERROR * finding.error:.2g}"))
    return entry


def _covers(entry: Entry, other: Entry) -> bool:
    alike = (entry.id, entry.yours) == (other.id, other.yours) and not (entry.versions or entry.model)
    wide = {*other.symptoms} <= {*entry.symptoms} and {*other.messages} <= {*entry.messages}
    return alike and wide and other.max_error <= entry.max_error


def _blocks(text: str) -> tuple[str, list[str]]:
    """The text before the first entry, and each entry's, with the comments just above it."""
    lines = text.split("\n")
    starts = [
        i for i, line in enumerate(lines) if "".join(line.partition("#")[0].split()) == "[[divergence]]"
    ]
    for n, start in enumerate(starts):
        while start and lines[start - 1].lstrip().startswith("#"):
            start -= 1
        starts[n] = start
    pieces = ["\n".join(lines[a:b]).strip() for a, b in zip([0, *starts], [*starts, len(lines)], strict=True)]
    return pieces[0], pieces[1:]


def _block(entry: Entry) -> str:
    fields: dict[str, Any] = msgspec.to_builtins(entry)
    return tomlkit.dumps({"divergence": [fields | {"note": entry.note}]}).strip()


def accept(results: Results, path: Path, *, prune: bool, imprecise: bool) -> tuple[list[Entry], list[Entry]]:
    """Returns the entries that were added, and those that were removed."""
    old = read_entries(path) if path.exists() else []
    header, blocks = _blocks(path.read_text("utf-8-sig") if path.exists() else "")
    if len(old) != len(blocks):
        raise UsageError(f"{path}: write each entry as its own [[divergence]] table")
    targets = {target.id: target for target in results.targets}
    yours = {check.op for check in results.checks if check.support == "user"}
    present = {finding.id for finding in results.findings}
    fixed_on: dict[str, list[Target]] = defaultdict(list)
    for fixed in results.fixed:
        fixed_on[fixed.id] += [targets[fixed.target]] * fixed.in_baseline

    def is_gone(entry: Entry) -> bool:
        applies = entry.yours == (entry.op in yours) and any(
            in_versions(t.version, entry.versions) for t in fixed_on[entry.id]
        )
        return prune and applies and entry.id not in present

    kept = [(entry, block) for entry, block in zip(old, blocks, strict=True) if not is_gone(entry)]
    added, gone = [], list(filter(is_gone, old))
    by_op: dict[str, list[Entry]] = defaultdict(list)
    for entry, _ in kept:
        by_op[entry.op].append(entry)
    for finding in results.findings:
        entry = _entry(finding, targets[finding.target], finding.op in yours)
        wanted = not finding.known and fails(finding.verdict, imprecise or results.run.strict)
        if wanted and not any(_covers(each, entry) for each in by_op[entry.op]):
            added.append(entry)
            by_op[entry.op].append(entry)
            kept.append((entry, _block(entry)))
    kept.sort(
        key=lambda pair: (
            pair[0].framework,
            pair[0].op,
            pair[0].aspect != "value",
            pair[0].verdict,
            pair[0].when,
        )
    )
    if added or gone or not path.exists():
        _replace(path, "\n\n".join([header or f"format = {FORMAT}", *(block for _, block in kept)]) + "\n")
    return added, gone


def _replace(path: Path, text: str) -> None:
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        crlf = path.exists() and b"\r\n" in path.read_bytes()
        draft.write_text(text, "utf-8", newline="\r\n" if crlf else "\n")
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise OpconformError(f"cannot write {path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)
