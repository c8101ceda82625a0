"""`opconform replay`"""

import argparse
from contextlib import closing

from opconform.checking.engine import Engine
from opconform.cli.common import announce, finding_named, settings_from
from opconform.errors import Exit, UsageError
from opconform.replaying import replay
from opconform.reports.model import fails
from opconform.reports.text import case_line, printable
from opconform.targets.environments import interpreter
from opconform.targets.spec import parse_target, recorded_target


def main(options: argparse.Namespace) -> int:
    finding, own, results = finding_named(options)
    used = [impl for impl in results.run.impls if impl.partition("=")[0] == finding.op]
    if used and not (options.impl or options.target):
        raise UsageError(f"this finding comes from --impl {used[0]}; give it again if it should be run")
    targets = options.target or [recorded_target(own)]
    settings = settings_from(options, target=targets, baseline="", mode=["eager"], device="cpu")
    if options.impl and finding.op not in settings.impls:
        raise UsageError(f"the finding is about {finding.op}, and --impl gives no function for that")
    for target_id in settings.target:
        interpreter(parse_target(target_id), announce)
    print(printable(f"{finding.op}, {finding.aspect}, {finding.words}"))
    print(printable(f"  {case_line(finding)}"))
    with closing(Engine(settings)) as engine:
        outcomes = [(t.record.label, replay(finding, t, settings)) for t in engine.targets(settings.target)]
    for label, outcome in outcomes:
        print(printable(f"{outcome.verdict}  {label}  {outcome.message.partition(chr(10))[0]}".rstrip()))
    if any(fails(outcome.verdict, strict=finding.verdict == "imprecise") for _, outcome in outcomes):
        return Exit.NEW_FAILURE
    return Exit.INCOMPLETE if all(outcome.verdict == "unsupported" for _, outcome in outcomes) else Exit.OK
