"""Joins the shards of one run, or runs of the same cases on different targets."""

from collections.abc import Mapping
from typing import Any

import msgspec

from opconform.errors import UsageError
from opconform.reports.model import FORMAT, Results, Target


def _settings(results: Results) -> dict[str, Any]:
    run = results.run
    shared = {
        "seed": results.seed,
        "opconform version": run.opconform,
        "profile": run.profile,
        "cases": run.cases,
        "dtypes": run.dtypes,
        "aspects": run.aspects,
        "strictness": run.strict,
        "known divergences": run.known,
        "implementations": run.impls,
        "number of shards": run.shard[1] if run.shard else "no shards",
        "ops": run.ops,
    }
    return shared | {"targets": sorted(target.id for target in results.targets)} if run.shard else shared


def _check_alike(runs: Mapping[str, Results]) -> None:
    (first_name, first), *others = runs.items()
    for name, other in others:
        theirs = _settings(other)
        for setting, value in _settings(first).items():
            if theirs[setting] != value:
                values = "" if setting == "ops" else f" ({value} and {theirs[setting]})"
                raise UsageError(f"cannot merge: {first_name} and {name} differ in their {setting}{values}")
    owners: dict[Any, str] = {}
    builds: dict[str, Target] = {}
    for name, results in runs.items():
        shard = results.run.shard
        for target in results.targets:
            if (owner := owners.setdefault((target.id, shard), name)) != name:
                part = f"shard {shard[0]}" if shard else target.id
                raise UsageError(f"cannot merge: {owner} and {name} both hold {part}")
            if target.version:
                _check_same_build(builds.setdefault(target.id, target), target, name)


def _check_same_build(first: Target, other: Target, name: str) -> None:
    if first.version != other.version:
        raise UsageError(f"cannot merge: {other.id} is {first.version} once, and {other.version} in {name}")
    if first.settings and other.settings and first.settings != other.settings:
        raise UsageError(
            f"cannot merge: {other.id} ran with {first.settings} once, and with {other.settings} in {name}"
        )


def _with_own_digests(part: Results, digests: Mapping[str, str]) -> Results:
    """Another machine's NumPy may have drawn other cases, which a diff must not take for the same."""
    own = {op.name: op.digest for op in part.ops if op.digest != digests[op.name]}
    checks = [
        msgspec.structs.replace(check, digest=check.digest or own[check.op]) if check.op in own else check
        for check in part.checks
    ]
    return msgspec.structs.replace(part, checks=checks, ops=[])


def merge(runs: Mapping[str, Results]) -> Results:
    _check_alike(runs)
    parts = sorted(runs.values(), key=lambda results: results.run.shard or ())
    run = msgspec.structs.replace(
        parts[0].run,
        shard=None,
        started=min(part.run.started for part in parts),
        seconds=round(sum(part.run.seconds for part in parts), 1),
    )
    every_op = sorted((op for part in parts for op in part.ops), key=lambda op: bool(op.digest))
    ops = {op.name: op for op in every_op}
    merged = Results(FORMAT, False, parts[0].seed, [], [], [], run, list(ops.values()))
    for part in parts:
        merged.add(_with_own_digests(part, {name: op.digest for name, op in ops.items()}))
    merged.problems += [
        f"{name} did not finish" for name, part in runs.items() if not part.complete and not part.problems
    ]
    if shard := parts[0].run.shard:
        present = {part.run.shard for part in parts}
        merged.problems += [
            f"shard {i}/{shard[1]} is missing" for i in range(1, shard[1] + 1) if (i, shard[1]) not in present
        ]
    merged.require_a_checked_case()
    merged.complete = not merged.problems
    merged.sort()
    return merged
