"""A user's own arguments for an op: which of them can be judged, and what became of each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from opconform.cases.kit.case import Args, Case, arrays_in, map_arrays, parameter_of
from opconform.cases.kit.declaration import Op
from opconform.cases.kit.dtypes import DTYPE, FORMAT, NAME, arithmetic_format, is_float
from opconform.cases.kit.generation import rounds
from opconform.cases.kit.plan import PROFILES
from opconform.checking.selection import explicit_case
from opconform.errors import UsageError
from opconform.findings.cause import Cause
from opconform.judging.faults import Judgement
from opconform.judging.trial import Trial
from opconform.reports.model import Aspect, fails

_NUMBER = "a Python number"
_SPECIAL = {"nan": ("NaN", np.isnan), "infinities": ("infinity", np.isinf)}


class Vetted(NamedTuple):
    cases: list[Case]
    notes: list[str]
    """Why the others are not judged."""


def vetted(op: Op) -> Vetted:
    """A framework is to blame only for a call of the sort that the op's own cases make."""
    if not (op.examples or op.generated):
        raise UsageError("it was given no example")
    kept, mistakes = Vetted([], []), []
    for number, args in enumerate(op.examples, 1):
        try:
            case = _well_formed(op, args)
            trial = _evaluated(op, case)
        except UsageError as error:
            mistakes.append(f"example {number}: {error}")
            continue
        case.example = number
        if reason := next(_beyond_domain(trial), None):
            kept.notes.append(f"example {number} of {op.name} is not judged: {reason}")
        else:
            kept.cases.append(case)
    if mistakes:
        raise UsageError("; ".join(mistakes))
    return kept


def _forms(op: Op, case: Case) -> Iterator[tuple[str, str]]:
    """Each array's dtype, and the type of any other argument."""
    for name, value in case.args.items():
        if arrays := arrays_in({name: value}):
            yield from ((name, NAME[array.dtype]) for array in arrays.values())
        elif value is not None:
            yield name, _NUMBER if isinstance(value, int | float) else f"a {type(value).__name__}"


def _specials(op: Op, case: Case) -> Iterator[tuple[str, str]]:
    """Where it holds NaN or infinity, if the op is not checked on those."""
    for kind, (word, test) in _SPECIAL.items():
        for label, array in case.arrays.items() if kind in op.without else ():
            if is_float(array) and test(array).any():
                yield parameter_of(label), word


@lru_cache(maxsize=4)
def _usual(op: Op, dtype: str) -> tuple[dict[str, set[str]], set[tuple[str, str]]]:
    """The forms and the special values that generated cases give each parameter."""
    forms, specials = defaultdict[str, set[str]](set), set[tuple[str, str]]()
    for case in next(rounds(op, [op.dtypes[0], dtype], 0, PROFILES["quick"])):
        if not case.invalid:
            specials.update(_specials(op, case))
            for name, form in _forms(op, case):
                # Only the main dtype is sure to meet every option, so its cases speak for the others.
                follows = form == case.dtype and (form in FORMAT or op.signature.is_data(name))
                forms[name].add(dtype if follows else form)
    return forms, specials


def _respelt(value: Any, usual: set[str]) -> Any:
    """A sequence or a NumPy float, as the adapters expect it."""
    if isinstance(value, np.float64):
        return np.asarray(value) if "float64" in usual else float(value)
    items = [item.item() if isinstance(item, np.generic) else item for item in value]
    other = tuple if isinstance(value, list) else list
    foreign = f"a {type(value).__name__}" not in usual and f"a {other.__name__}" in usual
    return other(items) if foreign else type(value)(items)


def _well_formed(op: Op, args: Args) -> Case:
    case = explicit_case(op, args)
    if case.dtype not in op.dtypes:
        raise UsageError(f"its dtype is {case.dtype}; use one of {', '.join(op.dtypes)}")
    forms = _usual(op, case.dtype)[0]
    for name, value in args.items():
        if type(value) in (list, tuple, np.float64) and not arrays_in({name: value}):
            case.args[name] = _respelt(value, forms[name])
    for name, form in _forms(op, case):
        if isinstance(op.signature.defaults.get(name), bool) and not isinstance(case.args[name], bool):
            raise UsageError(f"{name} should be True or False")
        # The author of an op may know of dtypes that its generator does not mix.
        checked = not op.is_users if form in DTYPE else name in op.signature.array_like
        if checked and form not in (usual := forms[name]):
            arrays = " or ".join(sorted(usual & set(NAME.values())))
            wanted = [f"a NumPy array of {arrays}"] * bool(arrays) + sorted(usual - set(NAME.values()))
            raise UsageError(f"{name} is {form}, and should be {', or '.join(wanted) or 'no array'}")
    return case


def _evaluated(op: Op, case: Case) -> Trial:
    trial = Trial(op, case, op.signature.default_conventions)
    try:
        _ = trial.values
    except Exception as error:  # a reference may refuse invalid input in any way
        raise UsageError(f"the reference refuses it ({type(error).__name__}: {error})") from error
    return trial


def _beyond_domain(trial: Trial) -> Iterator[str]:
    op, case = trial.op, trial.case
    for name, word in () if op.is_users else _specials(op, case):
        if (name, word) not in _usual(op, case.dtype)[1]:
            yield f"no result is agreed on for {word} in {name}"
    if op.valid and not (op.valid(**trial.values.args) or op.valid(**_with_every_bit_used(trial))):
        yield f"the op is checked only on {op.domain or 'what its `valid` accepts'}"


def _with_every_bit_used(trial: Trial) -> Args:
    """`valid` is not told the dtype, and takes round numbers to have less precision than they do."""
    grown = 1 + arithmetic_format(trial.case.dtype).eps
    return map_arrays(
        trial.values.args,
        lambda label, a: (a * grown).astype(trial.arrays[label].dtype).astype(a.dtype) if is_float(a) else a,
    )


class ExampleLog:
    """What a pass on one target would hide."""

    def __init__(self, op: str, target: str) -> None:
        self._op, self._target = op, target
        self._by_number: dict[int | None, int] = {}
        self._unjudged: dict[int, str] = {}

    def left_out(self, cases: Sequence[Case], reason: str, aspect: Aspect = "value") -> None:
        what = "is not judged" if aspect == "value" else "gets no check of its gradient"
        for case in cases:
            if case.example:
                self._unjudged.setdefault(case.example, f"{what} on {self._target}: {reason}")

    def take(self, case: Case, judged: dict[Aspect, Judgement]) -> None:
        if not case.example:
            return
        self._by_number[case.number] = case.example
        for aspect, judgement in judged.items():
            if judgement.unsupported or judgement.vacuous:
                self.left_out([case], judgement.unsupported or "any result would be right", aspect)

    def notes(self, causes: Sequence[Cause]) -> list[str]:
        known = [
            (
                example,
                f"meets a known divergence of {self._target}: {cause.entry.note or cause.trigger.words}",
            )
            for cause in causes
            if cause.known and fails(cause.entry.verdict)
            for number, example in self._by_number.items()
            if number in cause.numbers
        ]
        events = sorted({*self._unjudged.items(), *known})
        return [f"example {example} of {self._op} {event}" for example, event in events]
