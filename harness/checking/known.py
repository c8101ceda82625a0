"""The entries of the baseline, and the shipped ones, that hold for an op on a target."""

from collections.abc import Sequence

from opconform.cases.kit.declaration import Op
from opconform.findings.cause import Cause
from opconform.findings.entries import Entry, for_op, shipped
from opconform.judging.runner import Runner
from opconform.targets.target import in_versions


def known_causes(runner: Runner, baseline: Sequence[Entry], op: Op, *, with_shipped: bool) -> list[Cause]:
    """`op` is the runner's own, or a primitive of its composed form."""
    target, yours = runner.target, bool(runner.impl)
    files = [op.family, *["cuda"] * (target.spec.device == "cuda"), *["modes"] * (target.mode != "eager")]
    ours = [entry for file in files for entry in shipped(target.framework, file) if with_shipped]
    # Cases that damage the framework's memory may be harmless to a user's function.
    ours = [entry for entry in ours if not (yours and (entry.erratic or entry.stateful))]
    baseline = [entry for entry in baseline if entry.yours == yours]
    return [
        Cause(op, entry, known=True, in_baseline=entries is baseline)
        for entries in (baseline, ours)
        for entry in for_op(entries, op.name)
        if entry.framework == target.framework
        and in_versions(target.version, entry.versions)
        and entry.applies_in(target.spec.device, target.mode)
    ]
