"""Works out a new finding's trigger from its shrunk case, and from which other cases failed."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from opconform.cases.kit.case import parameter_of
from opconform.cases.kit.dtypes import HALVES, INTEGERS
from opconform.findings.predicates import ELEMENTS, operands
from opconform.findings.trigger import Trigger, holds
from opconform.judging.faults import Fault
from opconform.judging.trial import Trial

Evidence = Sequence[tuple[Trial, bool]]
"""Cases of the same run, and whether each failed in the same way."""

_IMPLIED = {
    "subnormal": ("tiny", "small"),
    "tiny": ("small",),
    "huge": ("beyond 2^24", "large", "offset"),
    "integer limit": ("beyond 2^24", "large", "negative"),
    "beyond 2^24": ("large",),
    "-0": ("zero",),
    "-inf": ("negative",),
}
_NEEDS_EVIDENCE = ("half", "repeated", "offset", "negative", "small")
_NEVER_ORDINARY = ("nan", "+inf", "-inf")
_SIGNIFICANT_Z = 3.5


def infer_trigger(original: Trial, shrunk: Trial, fault: Fault, evidence: Evidence) -> Trigger:
    """What shrinking could not remove is needed. What it cannot remove needs evidence."""
    op = shrunk.op
    if shrunk.case.invalid:
        return Trigger(op, [shrunk.case.invalid])

    def fits(text: str) -> bool:
        explained = Trigger(op, [text]).explains(shrunk, fault)
        return fault.only(explained) is not None and Trigger(op, [text]).matches(original)

    present = [text for text in _element_texts(shrunk) if holds(shrunk, text)]
    present = [text for text in present if not any(text in _IMPLIED.get(other, ()) for other in present)]
    # A large case is not made ordinary element by element, so what is left in it proves little.
    doubtful = [text for text in present if text in _NEEDS_EVIDENCE or shrunk.case.size > 64]
    conditions = [
        _needed(text, original, fits(text), shrunk, fault) for text in present if text not in doubtful
    ]
    conditions = [text for text in (*conditions, *filter(fits, _survivors(shrunk, fault))) if text]
    doubtful = list(filter(fits, doubtful))
    pool = [(trial, failed) for trial, failed in evidence if Trigger(op, conditions).matches(trial)]
    candidates = [
        *doubtful,
        *(text for text in _circumstances(shrunk) if fits(text) and text not in conditions),
    ]
    while candidates:
        best = max(candidates, key=lambda text: _significance(pool, text))
        if _significance(pool, best) < _SIGNIFICANT_Z:
            break
        conditions.append(best)
        pool = [(trial, failed) for trial, failed in pool if holds(trial, best)]
        candidates = [text for text in candidates if text.partition(">=")[0] != best.partition(">=")[0]]
    return Trigger(op, list({_widest(text, evidence) for text in conditions}))


def _needed(text: str, original: Trial, fits: bool, shrunk: Trial, fault: Fault) -> str:
    """The condition for a kind of value that shrinking could not remove, or "" if it is an accident."""
    if fits:
        return text
    if holds(original, text):  # it is needed, though the results that fail do not depend on it
        return f"any {text}" if text in _NEVER_ORDINARY else ""
    # Shrinking flips signs and lowers infinities, so the original may have had a wilder form of it.
    wilder = [
        each for each in ("+inf", "-inf") if holds(original, each) and text in ("+inf", "huge", "large")
    ]
    reaches = fault.only(Trigger(shrunk.op, [text]).explains(shrunk, fault))
    return " | ".join([text, *wilder]) if wilder and reaches else ""


def _element_texts(trial: Trial) -> Iterator[str]:
    yield from ELEMENTS
    for name in {parameter_of(label) for label in operands(trial)} & trial.op.signature.structural:
        yield f"negative in {name}"


def _widest(text: str, evidence: Evidence) -> str:
    """Both infinities count as one cause when either makes cases fail."""
    other = {"+inf": "-inf", "-inf": "+inf"}.get(text)
    if other and any(failed and holds(trial, other) and not holds(trial, text) for trial, failed in evidence):
        return "+inf | -inf"
    return text


def _survivors(trial: Trial, fault: Fault) -> Iterator[str]:
    """What shrinking tried to remove, and could not."""
    case, signature = trial.case, trial.op.signature
    if case.dtype != trial.op.dtypes[0]:
        group = "half" if case.dtype in HALVES else "integer" if case.dtype in INTEGERS else case.dtype
        yield f"case dtype={group}"
    if case.layouts:
        yield "strided"
    if fault.aspect == "value" and trial.gradients:
        yield "recording"
    yield from ("empty", "python scalar")
    if trial.op.simpler:
        yield from trial.op.triggers
    for name in signature.defaults:
        value = case.args[name]
        if holds(trial, f"{name} is set") and name != "axis":
            yield f"{name}={value}" if isinstance(value, str | bool) else f"{name} is set"


def _circumstances(trial: Trial) -> Iterator[str]:
    yield from trial.op.triggers
    yield from ("0-d", "shapes differ", "size-1 axis", "nan expected", "inf expected")
    shapes = [array.shape for array in trial.arrays.values()] or [()]
    for name, measure in (
        ("length", max(max(s, default=0) for s in shapes)),
        ("size", max(map(math.prod, shapes))),
    ):
        if measure >= 4:
            yield f"{name}>={2 ** int(np.log2(measure))}"
    if (rank := max(map(len, shapes))) > 1:
        yield f"rank>={rank}"
    for name, value in trial.case.args.items():
        if value is None or isinstance(value, str | bool):
            yield f"{name}={value}"
        elif name not in trial.op.signature.array_like:
            yield from (f"{name} is a sequence", f"{name}<0")
            if name in trial.op.signature.defaults:
                yield f"{name} is set"


def _significance(pool: Evidence, text: str) -> float:
    """A z-score for failing more often with the predicate than without; 0 if failures without are common."""
    inside = [failed for trial, failed in pool if holds(trial, text)]
    outside = [failed for trial, failed in pool if not holds(trial, text)]
    if not inside or not outside or not any(inside):
        return 0.0
    with_it, without, overall = np.mean(inside), np.mean(outside), np.mean(inside + outside)
    if without > with_it / 4:
        return 0.0
    return float(
        (with_it - without) / math.sqrt(overall * (1 - overall) * (1 / len(inside) + 1 / len(outside)))
    )
