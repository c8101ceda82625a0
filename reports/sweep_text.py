"""A sweep's results as text, for the terminal and summary.md."""

from opconform.reports.model import Results, Sample, Sweep
from opconform.reports.text import plural

COLUMNS = ("op", "dtype", "ulps", "at", "expected", "got", "misrounded", "wrong specials", "no result")


def conclusion(results: Results) -> str:
    ops = plural(len({sweep.op for sweep in results.sweeps if not sweep.reason}), "op")
    swept = f"{plural(sum(sweep.measured for sweep in results.sweeps), 'result')} of {ops}"
    return f"Measured {swept}" if results.complete else f"Incomplete, with {swept} measured so far"


def worst_first(results: Results, target: str | None = None) -> list[Sweep]:
    """Without the unsupported ones."""
    sweeps = [each for each in results.sweeps if not each.reason and target in (None, each.target)]
    return sorted(sweeps, key=lambda sweep: (not remarks(sweep), -sweep.ulps))


def row(sweep: Sweep) -> tuple[str, ...]:
    worst = sweep.worst or Sample("", "", "")
    ulps = "-" if not sweep.measured else format(sweep.ulps, ".3f" if sweep.ulps < 1000 else ".3g")
    counts = (f"{count:,}" for count in (sweep.misrounded, sweep.specials, sweep.unanswered))
    return (sweep.op, sweep.dtype, ulps, worst.input, worst.expected, worst.actual, *counts)


def remarks(sweep: Sweep) -> list[str]:
    """An example of each kind of trouble that the largest error leaves out."""
    found = []
    if special := sweep.special:
        found.append(f"at {special.input}, expected {special.expected}, got {special.actual}")
    if failure := sweep.failure:
        where = f"at {failure.input}" if failure.input else "on several inputs together"
        where = where if sweep.measured else "in every call"
        found.append(f"{where}, {next(iter(failure.actual.splitlines()), '')}")
    return found
