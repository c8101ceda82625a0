"""The distinct cases of an op that the settings ask for."""

import hashlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from opconform.cases.kit.case import COTANGENT, Case, map_arrays
from opconform.cases.kit.declaration import Op
from opconform.cases.kit.dtypes import DTYPE, FORMAT, NAME
from opconform.cases.kit.generation import rounds, structures, vast_cases
from opconform.cases.kit.plan import PROFILES, pairwise
from opconform.checking.own_ops import evaluated
from opconform.errors import UsageError
from opconform.findings.shrinking import is_valid
from opconform.findings.simpler_structure import with_fitting_layouts
from opconform.judging.trial import Trial
from opconform.settings import Settings
from opconform.targets.user_code import Impl

_ANY_COTANGENT = 2


class Plan(NamedTuple):
    """Which cases a target can afford."""

    structures: int | None = None
    """How many structures `quick` gets of the thrifty plan, or None for the whole covering plan."""
    vast: bool = True


def _fingerprint(case: Case) -> bytes:
    digest = hashlib.blake2b(digest_size=8)

    def note(_: str, array: Any) -> Any:
        digest.update(array.tobytes())
        return array.shape

    structure = map_arrays(case.args, note), case.dtype, case.layouts, case.cotangent is None
    digest.update(repr(structure).encode())
    return digest.digest()


def explicit_case(op: Op, args: dict[str, Any]) -> Case:
    try:
        case = Case(op.signature.completed(args), op.dtypes[0], kinds=("explicit",))
    except TypeError as error:
        raise UsageError(f"the arguments do not fit: {error}") from error
    for label, array in case.arrays.items():
        if array.dtype not in NAME:
            raise UsageError(f"{label} is {array.dtype}; use one of {', '.join(DTYPE)}")
    data = [array for label, array in case.arrays.items() if op.signature.is_data(label)]
    others = [case.args.get("dtype"), *(NAME[array.dtype] for array in case.arrays.values())]
    fitting = (dtype for dtype in others if isinstance(dtype, str) and dtype in op.dtypes)
    case.dtype = NAME[data[0].dtype] if data else next(fitting, case.dtype)
    case.cotangent = _ANY_COTANGENT if case.dtype in FORMAT and op.differentiable else None
    return case.with_arrays({label: np.array(array, order="C") for label, array in case.arrays.items()})


def distinct_cases(
    op: Op, examples: Sequence[Case], settings: Settings, digest: Any, impls: Sequence[Impl], plan: Plan
) -> Iterator[Case]:
    """Feeds `digest` with each case's fingerprint."""
    dtypes, aspects = settings.dtypes_of(op), settings.aspects_of(op)
    seen: set[bytes] = set()
    explicit = [case for case in examples if case.dtype in dtypes]
    unnamed = {
        k: default for k, default in op.signature.defaults.items() if not all(i.takes(k) for i in impls)
    }
    generated = _rounds(op, settings, plan, lambda: len(seen)) if op.generated else ()
    for number, cases in enumerate(itertools.chain([explicit], generated)):
        before = len(seen)
        for drawn in cases:
            case = _for_aspects(drawn, aspects)
            case = _for_user_code(op, case, unnamed) if case and impls else case
            if case and (fingerprint := _fingerprint(case)) not in seen:
                case.number = len(seen)
                seen.add(fingerprint)
                digest.update(fingerprint)
                yield case
                if len(seen) == settings.cases:
                    return
        if number and len(seen) == before:
            return


def _rounds(op: Op, settings: Settings, plan: Plan, so_far: Callable[[], int]) -> Iterator[Iterable[Case]]:
    """Those of the profile, or endless ones if a number of cases is asked for."""
    dtypes, profile, endless = settings.dtypes_of(op), PROFILES[settings.profile], settings.cases is not None
    if plan.structures is None:
        every = rounds(op, dtypes, settings.seed, profile)
        yield from itertools.islice(every, None if endless else profile.rounds)
        # A narrowed run must not get cases that the whole one lacks.
        while so_far() < op.fewest_cases and not (settings.dtype or settings.aspect):
            yield itertools.takewhile(lambda _: so_far() < op.fewest_cases, next(every))
        return
    each, count = structures(op, dtypes, settings.seed), _structures(op, plan) * profile.structures
    yield itertools.chain.from_iterable(itertools.islice(each, count))
    if plan.vast and profile.vast_lengths:
        yield vast_cases(op, dtypes, settings.seed, profile)
    while endless:
        yield itertools.chain.from_iterable(itertools.islice(each, count))


def _structures(op: Op, plan: Plan) -> int:
    """An op with many options gets up to three times as many, so that more of their pairs meet."""
    assert plan.structures
    pairs = len(pairwise(tuple(map(len, op.options.values()))))
    return max(plan.structures * op.structures, min(pairs, 3 * plan.structures))


def _for_user_code(op: Op, case: Case, unnamed: dict[str, Any]) -> Case | None:
    """Parameters that the function does not name stay at their defaults, and it need reject nothing."""
    if case.invalid:
        return None
    changed = with_fitting_layouts(case.with_args(**unnamed))
    if is_valid(Trial(op, changed, op.signature.default_conventions)):
        return changed
    if op.is_users:
        evaluated(op, case)  # only the defaults may be why a case is dropped, and never a failing reference
    return None


def _for_aspects(case: Case, aspects: list[Any]) -> Case | None:
    if "gradient" not in aspects and case.cotangent is not None:
        case.cotangent, case.layouts = None, {k: v for k, v in case.layouts.items() if k != COTANGENT}
    return case if "value" in aspects or case.cotangent is not None else None
