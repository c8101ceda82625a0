"""How many reported bugs does a profile find, and is any documented behaviour called wrong?

A bug counts when the run's generated cases give a finding whose aspect, symptom, trigger and model
explain the elements that go wrong in the report's own reproducer. The run never sees that reproducer.
"""

import argparse
import fnmatch
from contextlib import closing
from functools import cache

import msgspec
import numpy as np
from reported_bugs import BUGS, DOCUMENTED, Report

from opconform.cases.kit.catalog import catalog
from opconform.checking.engine import Engine
from opconform.checking.selection import explicit_case
from opconform.findings.cause import Cause, apportion
from opconform.findings.entries import Entry, shipped
from opconform.judging.judge import judge
from opconform.judging.runner import Observation, Runner, observations
from opconform.reports.model import Finding, fails
from opconform.settings import Settings
from opconform.targets.spec import parse_target

_POSITIVE_COTANGENT = 4


def observed(report: Report, runner: Runner) -> list[Observation]:
    case = explicit_case(runner.op, report.args)
    case.dtype, case.layouts = report.dtype or case.dtype, report.layouts
    case.cotangent = _POSITIVE_COTANGENT if report.aspect == "gradient" else None
    with np.errstate(all="ignore"):
        trial = runner.trial(case)
        reply = runner.reply_to(trial)
        return [
            seen
            for seen in observations(trial, reply, judge(trial, reply, runner.traits))
            if seen.fault.aspect == report.aspect
        ]


def explains(finding: Finding, seen: Observation, runner: Runner) -> bool:
    framework, op = runner.target.framework, runner.op
    inferred = Entry(
        framework,
        op.name,
        finding.aspect,
        finding.verdict,
        finding.trigger,
        finding.symptoms,
        messages=finding.messages,
    )
    known = *shipped(framework, op.family), *shipped(framework, "modes")
    entry = next((each for each in known if each.id == finding.id), inferred)
    if not (entry.when or entry.model):  # it would explain any bug in the op
        return False
    with np.errstate(all="ignore"):
        return bool(
            finding.numbers
            and apportion(seen, [Cause(op, msgspec.structs.replace(entry), known=True)], runner.traits)[0]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="?", default="*", help="a glob")
    parser.add_argument("--profile", default="full")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--older", action="store_true", help="the bugs that only older versions have")
    options = parser.parse_args()
    found = []
    with closing(Engine(Settings(profile=options.profile, seed=options.seed, mode=["eager"]))) as engine:

        def runner_for(report: Report, target: str) -> Runner:
            return Runner(catalog()[report.op], engine.targets([target])[0], engine.settings.timeout)

        @cache
        def findings(op: str, target: str, no_known: bool = False) -> list[Finding]:
            engine.settings.no_known = no_known
            result = engine.check(catalog()[op], [target])
            print(*result.problems, sep="\n", end="\n" * bool(result.problems))
            return result.findings

        for report in (report for report in BUGS if fnmatch.fnmatch(report.name, options.names)):
            # Each bug is looked for in the newest version that has it.
            target = min(report.targets[::-1], key=lambda each: parse_target(each).id.count("=="))
            if ("==" in target) != options.older:
                continue
            runner = runner_for(report, target)
            candidates = findings(report.op, target)
            faults = observed(report, runner)
            faults = [seen for seen in faults if fails(seen.fault.verdict)] or faults
            finding = next((f for seen in faults for f in candidates if explains(f, seen, runner)), None)
            if faults and not finding:  # a known entry keeps cases that damage memory from running
                candidates = findings(report.op, target, no_known=True)
                finding = next((f for seen in faults for f in candidates if explains(f, seen, runner)), None)
            found.append(bool(finding))
            why = "no finding explains it" if faults else "its reproducer passes"
            detail = f"{finding.verdict} {finding.words}" if finding else why
            print(f"{'found' if finding else 'MISSED':6} {report.name}  {target}  {detail}", flush=True)
        accused = checked = 0
        for report in (report for report in DOCUMENTED if fnmatch.fnmatch(report.name, options.names)):
            for target in (each for each in report.targets if ("==" in each) == options.older):
                checked += 1
                if any(fails(seen.fault.verdict) for seen in observed(report, runner_for(report, target))):
                    accused += 1
                    print(f"ACCUSED {report.name}  {target}")
    print()
    print(f"{sum(found)} of {len(found)} bugs found ({sum(found) / max(len(found), 1):.1%})")
    print(f"{accused} of {checked} documented behaviours fail")


if __name__ == "__main__":
    main()
