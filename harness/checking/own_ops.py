"""Finds the mistakes in a user's own declaration that would otherwise pass, or be blamed on a framework."""

import inspect
import itertools
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from opconform.cases.kit.case import Case, map_arrays
from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.declaration import Op
from opconform.cases.kit.dtypes import is_float
from opconform.cases.kit.generation import rounds
from opconform.cases.kit.literal import case_text
from opconform.cases.kit.plan import PROFILES
from opconform.cases.kit.values import kinds_for
from opconform.errors import UsageError
from opconform.judging.trial import Trial
from opconform.reference.base import GRADIENTS

_SAMPLE = 120
_LONGEST_CASE_SHOWN = 300


def require_sound(op: Op) -> None:
    if (
        not op.impl
        and (namesake := catalog().get(op.name))
        and namesake.signature.names != op.signature.names
    ):
        raise UsageError("it has the name of a catalog op but other parameters, so it needs impl")
    with _as_users_mistake(op, "cannot draw a case"):
        drawn = list(itertools.islice(next(rounds(op, op.dtypes[:1], 0, PROFILES["quick"])), _SAMPLE))
    cases = sorted((case for case in drawn if not case.invalid), key=lambda case: (not case.size, case.size))
    trials = [evaluated(op, case) for case in cases]
    ordinary = [trial for trial in trials if trial.gradients and _is_ordinary(trial)]
    lost = [trial for trial in ordinary if any(np.isnan(g).any() for g in trial.side("gradient").results)]
    # A NaN excuses any gradient. A few are the op's singular points.
    if 4 * len(lost) > len(ordinary) and not op.undefined_gradient:
        raise UsageError(
            f"your gradient formula gives NaN where the result is finite, as on {_shown(lost[0].case)}; "
            "mend it, or declare undefined_gradient"
        )


def evaluated(op: Op, case: Case) -> Trial:
    trial = Trial(op, case, op.signature.default_conventions)
    with _as_users_mistake(op, "fails", case):
        if op.reference(**map_arrays(case.args, lambda _, a: a.astype(float) if is_float(a) else a)) is None:
            raise UsageError("your reference returns nothing")
        if trial.values.results and (side := trial.gradients):
            found, wrt = GRADIENTS[op.reference].formula(side.grad(), **side.args), op.signature.wrt
            if found is None or (len(wrt) > 1 and isinstance(found, np.ndarray | np.generic)):
                raise UsageError(f"your gradient formula must return a gradient for each of {', '.join(wrt)}")
            _ = side.results
    return trial


def _is_ordinary(trial: Trial) -> bool:
    special = set(trial.case.kinds) & set(kinds_for(trial.case.dtype))
    return bool(trial.case.size) and not special and all(np.isfinite(r).all() for r in trial.values.results)


def _shown(case: Case) -> str:
    text = case_text(case)
    return text if len(text) <= _LONGEST_CASE_SHOWN else f"{text[:_LONGEST_CASE_SHOWN]}..."


@contextmanager
def _as_users_mistake(op: Op, what: str, case: Case | None = None) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename == inspect.getfile(op.reference)]
        lines = [*traceback.format_list(own), *traceback.format_exception_only(error)]
        on = f" on {_shown(case)}" if case else ""
        raise UsageError(f"your declaration {what}{on}\n{''.join(lines).rstrip()}") from error
