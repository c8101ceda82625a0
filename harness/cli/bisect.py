"""`opconform bisect`"""

import argparse
from contextlib import closing
from functools import cache

from msgspec.structs import replace
from packaging.version import Version

from opconform.bisection import boundary
from opconform.checking.engine import Engine
from opconform.cli.common import announce, finding_named
from opconform.errors import Exit, OpconformError, TargetError, UsageError, one_of
from opconform.replaying import replay
from opconform.reports.model import fails
from opconform.reports.text import printable
from opconform.settings import Settings
from opconform.targets.environments import interpreter
from opconform.targets.frameworks import frameworks
from opconform.targets.spec import parse_target, recorded_target


def main(options: argparse.Namespace) -> int:
    finding, target, _ = finding_named(options)
    name = one_of("framework", target.framework, frameworks())

    def release(text: str) -> str:
        return str(parse_target(f"{name}=={text.rpartition('=')[2]}").version)

    own, known = release(target.version), parse_target(name).framework.releases
    first, last = release(options.first or known[0]), release(options.last or known[-1])
    first, last = (
        first if options.first else min(first, own, key=Version),
        last if options.last else max(last, own, key=Version),
    )
    if not Version(first) <= Version(own) <= Version(last):
        raise UsageError(f"the finding is from {name} {own}, which is not between {first} and {last}")
    releases = sorted(
        {r for r in (*known, own, first, last) if Version(first) <= Version(r) <= Version(last)}, key=Version
    )
    print(printable(f"{finding.op}, {finding.aspect}, {finding.words}"))

    @cache
    def shows(version: str) -> bool | None:
        spec = parse_target(recorded_target(replace(target, id=name, version=version)))
        try:
            interpreter(spec, announce)
            with closing(Engine(Settings())) as engine:
                outcome = replay(finding, engine.targets([spec.id])[0], engine.settings)
        except TargetError as error:
            print(printable(f"  {name} {version}: skipped, {error}"), flush=True)
            return None
        print(
            printable(f"  {name} {version}: {outcome.verdict}  {outcome.message[:100]}".rstrip()), flush=True
        )
        if outcome.verdict == finding.verdict:
            return True
        # Failing in some other way says nothing about this fault.
        return None if outcome.verdict == "unsupported" or fails(outcome.verdict) else False

    if not shows(own):
        raise OpconformError(f"the finding does not reproduce on a clean {name} {own}")
    place = releases.index(own)
    oldest, before = boundary(releases[place::-1], shows)
    newest, after = boundary(releases[place:], shows)
    print(
        f"Appeared in {name} {oldest}; {before} does not have it."
        if before
        else f"Present since {name} {oldest} or earlier."
    )
    print(
        f"Went away in {name} {after}; {newest} still has it."
        if after
        else f"Still present in {name} {newest}."
    )
    return Exit.OK
