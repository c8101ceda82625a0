"""Runs a finding's literal case on a target."""

from pathlib import Path

import numpy as np

from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.literal import parse_case
from opconform.checking.presentation import outcome, summary
from opconform.errors import TargetError, UsageError, unknown
from opconform.judging.judge import judge
from opconform.judging.runner import Runner, observations
from opconform.reports.model import VERDICTS, Finding, Outcome, Results
from opconform.settings import Settings
from opconform.targets.target import Target

_HANG_SECONDS = 5.0
"""A hang's case is small, so a target that can answer it does so at once."""


def findings_named(results: Results, text: str) -> list[Finding]:
    """By id, the start of an id, the path of a script, or an op's name."""
    text = text.strip().lower()
    by_script = [
        finding for finding in results.findings if Path(text).name == Path(finding.repro).name.lower()
    ]
    by_op = [finding for finding in results.findings if finding.op.lower() == text]
    return (
        by_script
        or by_op
        or [finding for finding in results.findings if text and finding.id.startswith(text)]
    )


def replay(finding: Finding, target: Target, settings: Settings) -> Outcome:
    """The outcome's message says what is wrong, if anything is."""
    if target.error:
        raise TargetError(target.error)
    if finding.op not in catalog():
        raise unknown("op", finding.op, catalog())
    op = catalog()[finding.op]
    try:
        case = parse_case(finding.case, op.signature.completed)
    except ValueError as error:
        raise UsageError(f"cannot read the case of finding {finding.id}: {error}") from error
    target.renew()
    runner = Runner(op, target, settings.timeout, settings.user_code(op, target.framework))
    with np.errstate(all="ignore"):
        trial = runner.trial(case)
        reply = runner.reply_to(trial, _HANG_SECONDS if finding.verdict == "timeout" else None)
        label, start = (finding.expected.label, finding.expected.start) if finding.expected else ("", 0)
        result = outcome(runner, trial, reply, finding.aspect, label, start)
        judged = judge(trial, reply, runner.traits)
        faults = observations(trial, reply, {finding.aspect: judged.get(finding.aspect) or judged["value"]})
        if faults:
            result.message = summary(max(faults, key=lambda seen: VERDICTS.index(seen.fault.verdict)))
    return result
