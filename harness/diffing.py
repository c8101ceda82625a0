"""Runs or reads the two sides of a diff, and replays each side's failing cases on the other."""

import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from opconform.checking.engine import Engine
from opconform.errors import OpconformError, UsageError, unknown
from opconform.replaying import replay
from opconform.reports.diff import Change, Diff, Replay, Side, compare, paired
from opconform.reports.folder import read_results
from opconform.reports.model import Finding, Outcome, Results, Target
from opconform.settings import Settings, load_settings
from opconform.targets.environments import Announce, interpreter
from opconform.targets.frameworks import frameworks
from opconform.targets.spec import parse_target, recorded_target


@dataclass
class Source:
    """One side, as the user named it."""

    role: str
    folder: Path
    settings: Settings | None = None
    """Set for a side that is to be run."""
    results: Results | None = None


def _results_folders() -> list[Path]:
    return [file.parent for file in Path().glob("*/results.json")]


def _source(role: str, text: str, options: Mapping[str, Any], out: Path) -> Source:
    path = Path(text)
    is_impl = "=" in text.partition(":")[0] and ":" in text and "@" not in text.partition("=")[0]
    if (
        not is_impl
        and "@" not in text.partition("/")[0]
        and ("/" in text or path.is_file() or (path / "results.json").exists())
    ):
        return Source(role, path.parent if path.is_file() else path, results=read_results(path))
    if not is_impl and re.split("[=@+]", text)[0].strip().lower() not in frameworks():
        raise unknown("target or results folder", text, [*frameworks(), *map(str, _results_folders())])
    named = dict(impl=[text]) if is_impl else dict(target=[text])
    settings = load_settings({**options, **named, "out": str(out / role), "baseline": "", "shard": ""})
    return Source(role, out / role, settings)


def sources(old: str, new: str, options: Mapping[str, Any], out: Path) -> list[Source]:
    both = [_source("old", old, options, out), _source("new", new, options, out)]
    stored = next((source.results for source in both if source.results), None)
    if stored is None:
        return both
    if len({source.folder.resolve() for source in both}) == 1 and not all(source.results for source in both):
        raise UsageError(f"the run would replace the other side, {both[0].folder}; choose another --out")
    # A side that is run against stored results gets the same cases.
    run = stored.run
    same = dict(
        seed=stored.seed,
        profile=run.profile,
        cases=run.cases,
        op=run.ops,
        dtype=run.dtypes,
        aspect=run.aspects,
    )
    if all(target.mode == "eager" for target in stored.targets):
        same["mode"] = ["eager"]
    options = same | {name: value for name, value in options.items() if value is not None}
    return [
        source if source.results else _source(source.role, text, options, out)
        for source, text in zip(both, (old, new), strict=True)
    ]


def _replayer(source: Source, target: Target, engines: ExitStack, announce: Announce) -> Replay:
    assert source.results
    settings, target_id = source.settings, target.id
    if settings is None and not source.results.run.impls:
        with suppress(UsageError):  # results never get to name a program to run
            settings = Settings(target=[parse_target(recorded_target(target)).id])
            target_id = settings.target[0]
    if settings is None or target.error:
        return lambda finding: None
    engine = engines.enter_context(closing(Engine(settings)))
    broken = False

    def run(finding: Finding) -> Outcome | None:
        nonlocal broken
        try:
            if not broken:
                interpreter(parse_target(target_id), announce)
                outcome = replay(finding, engine.targets([target_id])[0], engine.settings)
                return msgspec.structs.replace(outcome, target=f"{source.role}:{target.id}")
        except OpconformError as error:
            broken = not isinstance(error, UsageError)
            announce(f"cannot replay {finding.op} on {target.label}: {error}")
        return None

    return run


def _label(target: Target, results: Results) -> str:
    functions = ", ".join(Path(impl.partition("=")[2]).name for impl in results.run.impls)
    return f"{functions} on {target.label}" if functions else target.label


def diff_of(
    both: list[Source], run: Callable[[Settings], Results], announce: Announce, *, replays: bool = True
) -> tuple[Diff, Results]:
    """Also returns both sides as one set of results, with `old:` and `new:` before the targets' ids."""
    for source in both:
        source.results = source.results or run(source.settings)  # type: ignore[arg-type]
        if any("interrupted" in problem for problem in source.results.problems) and source.settings:
            raise KeyboardInterrupt
    old, new = (source.results for source in both)
    assert old and new
    pairs = paired(old, new)
    if not pairs:
        raise UsageError("the two runs have no target in common")
    problems = [
        f"{source.role}: {problem}"
        for source in both
        if source.results
        for problem in source.results.problems
    ]
    labels = ([_label(pair[i], results) for pair in pairs] for i, results in enumerate((old, new)))
    diff = Diff([], [], [], [], [], [], next(labels), next(labels), old.complete and new.complete, problems)
    for role, results, column in (("old", old, 0), ("new", new, 1)):
        for target in (each for each in results.targets if each not in [pair[column] for pair in pairs]):
            was, now = ("checked", "not checked") if role == "old" else ("not checked", "checked")
            detail = f"only the {role} side has {target.label}"
            diff.not_compared.append(Change("every op", was, now, detail, target.framework))
    joined = msgspec.structs.replace(
        new, targets=[], cells=[], findings=[], checks=[], fixed=[], problems=problems
    )
    joined.ops, joined.complete = list({op.name: op for op in (*old.ops, *new.ops)}.values()), diff.complete
    for pair in pairs:
        with ExitStack() as engines:
            sides = []
            for source, results, target in zip(both, (old, new), pair, strict=True):
                replayer = _replayer(source, target, engines, announce) if replays else lambda finding: None
                sides.append(Side(source.role, results, target, source.folder, replayer))
                for finding in sides[-1].findings:
                    finding.outcomes = finding.outcomes[:1]
            compare(sides[0], sides[1], diff)
        for side in sides:
            _join(joined, side)
    if not {cell.op for cell in old.cells if cell.cases} & {cell.op for cell in new.cells if cell.cases}:
        diff.complete = joined.complete = False
        problems.append("no op was checked on both sides")
    return diff, joined


def _join(joined: Results, side: Side) -> None:
    id = f"{side.role}:{side.target.id}"
    joined.targets.append(msgspec.structs.replace(side.target, id=id))
    joined.cells += [msgspec.structs.replace(cell, target=id) for cell in side.cells.values()]
    joined.checks += [msgspec.structs.replace(check, target=id) for check in side.checks.values()]
    for finding in side.findings:
        outcomes = [
            msgspec.structs.replace(outcome, target=id) for outcome in finding.outcomes[:1]
        ] + finding.outcomes[1:]
        joined.findings.append(msgspec.structs.replace(finding, target=id, outcomes=outcomes))
