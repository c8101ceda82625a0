"""Runs trials of one op on one target, and makes sure that each death is pinned on the right one."""

import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from opconform.adapters import wire
from opconform.cases.kit.case import Case
from opconform.cases.kit.declaration import Op
from opconform.errors import OpconformError
from opconform.judging.faults import Fault, Judgement
from opconform.judging.measuring import measured
from opconform.judging.steps import Trace, signatures
from opconform.judging.trial import Trial
from opconform.reports.model import Aspect, Convention, Support
from opconform.targets.catalog import quoted_call
from opconform.targets.process import CRASH, Reply, is_fatal
from opconform.targets.target import Target
from opconform.targets.user_code import Location, load_impl

_REPEATS = 300
_MOST_STEPS = 1 << 16
_SECONDS_FOR_COMPILING = 900
"""Divided among the structures that a target can afford, and added to each timeout."""
_EAGER_ONLY = dict.fromkeys(("state", "randomness", "collectives"), "it is no pure function of its inputs")
_EAGER_ONLY["splice_graphs"] = "it builds its own graphs"


@dataclass(frozen=True)
class Observation:
    trial: Trial
    reply: Reply
    fault: Fault


def observations(trial: Trial, reply: Reply, judged: dict[Aspect, Judgement]) -> list[Observation]:
    return [Observation(trial, reply, fault) for judgement in judged.values() for fault in judgement.faults]


class Runner:
    def __init__(
        self,
        op: Op,
        target: Target,
        timeout: float,
        user_code: Location | None = None,
        *,
        named: bool = False,
    ) -> None:
        """`named` says that the user asked for this op and this target by name."""
        self._named = named
        self.op, self.target, self.timeout, self._user_code = op, target, timeout, user_code
        self.traits = target.traits(op.name)
        self.impl = user_code and load_impl(op, user_code, target.worker)
        if self.impl:
            self.traits = replace(self.traits, may_overwrite=False)
        self.support: Support = "user" if self.impl else target.support(op.name)
        declared = {} if self.impl else target.conventions(op.name)
        for keyword, each in declared.items():
            if each.variant not in op.signature.conventions.get(keyword, ()):
                raise OpconformError(
                    f"{target.id} declares {keyword}={each.variant!r}, which {op.name} lacks"
                )
        self.followed = {
            k: Convention(variant) for k, variant in op.signature.default_conventions.items()
        } | declared
        self.conventions = {keyword: each.variant for keyword, each in self.followed.items()}
        self._context: dict[str, Any] = {"signatures": signatures()} if self.support == "composed" else {}
        if impl := self.impl:
            self._context["impl"] = (
                str(impl.location.file),
                impl.location.function,
                impl.positional,
                impl.spellings,
            )
        if target.mode != "eager":
            self._context["mode"] = target.mode
        self._sent: Sequence[Trial] = ()

    @cached_property
    def eager(self) -> "Runner":
        return Runner(self.op, self.target.eager, self.timeout, self._user_code, named=self._named)

    def gap(self, dtype: str) -> str | None:
        if self.op.family == "collectives" and self.target.spec.device == "cuda":
            return "collectives run on the CPU only: one GPU cannot hold two ranks"
        if (risk := self.target.declared["only_by_name"].get(self.op.name)) and not self._named:
            return f"{risk}, so it runs only when --op and --target both name it"
        if self.target.mode != "eager":
            if reason := _EAGER_ONLY.get(self.op.family) or _EAGER_ONLY.get(self.op.name):
                return reason
            if self.target.mode in (forms := self.target.declared["forms"]) and (
                self.support in ("composed", "user")
                or self.op.name not in (forms[self.target.mode] or [self.op.name])
            ):
                return f"it has no {self.target.mode} form"
            if self.support == "composed" and self.op.name != "chain":
                return "a composed form runs eagerly only: chains check how graphs join ops"
        return (self.target.dtype_gap if self.impl else self.target.gap)(self.op.name, dtype)

    @property
    def call(self) -> str:
        if self.impl:
            return f"{self.impl.location.file.name}:{self.impl.location.function}"
        return quoted_call(
            self.op, self.target.binding_file(self.op.name) if self.support == "native" else None
        )

    def trial(self, case: Case) -> Trial:
        return Trial(self.op, case, self.conventions)

    def send(self, trials: Sequence[Trial]) -> None:
        self._sent = trials
        self.target.worker.send([trial.request for trial in trials], self._context)

    def _receive(self, timeout: float) -> list[Reply]:
        structures = self.target.spec.structures
        # The short wait for a small case that is expected to hang gets a like share of the time to compile.
        compiling = _SECONDS_FOR_COMPILING / structures * timeout / self.timeout if structures else 0
        return self.target.worker.receive(timeout + compiling)

    def receive(self) -> tuple[list[tuple[Trial, Reply]], Sequence[Trial]]:
        """The trials that were answered, and those that a death kept from running."""
        trials, replies = self._sent, self._receive(self.timeout)
        answered = [(trial, measured(trial, reply)) for trial, reply in zip(trials, replies, strict=False)]
        rest = trials[len(replies) :]
        if replies and is_fatal(replies[-1]):
            victim, death = answered.pop()
            again = death if death[0][0] != CRASH or not answered else self._call(victim, self.timeout)
            if is_fatal(again):
                return [*answered, (victim, self._by_aspect(victim, again, self.timeout))], rest
            # The victim is innocent. What ran after the culprit ran in a damaged process, so it runs again.
            culprit = self._corrupting([trial for trial, _ in answered] + [victim])
            if culprit is None:
                # No case sends SIGKILL: one that does not repeat came from outside.
                return [*answered, (victim, again if "SIGKILL" in death[0][1] else death)], rest
            place = trials.index(culprit)
            repeated = culprit.varied(replace(culprit.case, repeats=_REPEATS))
            return [*answered[:place], (repeated, self._by_aspect(repeated, death, self.timeout))], trials[
                place + 1 :
            ]
        return answered, rest

    def run_all(self, trials: Sequence[Trial]) -> list[tuple[Trial, Reply]]:
        replies = []
        while trials:
            self.send(trials)
            answered, trials = self.receive()
            replies += answered
        return replies

    def trace(self, trial: Trial) -> Trace:
        """A composed op's steps, up to and including one that kills the process."""

        def up_to(steps: int) -> Reply:
            self.target.worker.send([trial.request], self._context | {"steps": steps})
            return self._receive(self.timeout)[0]

        reply = up_to(_MOST_STEPS)
        if is_fatal(reply):
            reply = up_to(bisect.bisect_left(range(_MOST_STEPS), True, key=lambda n: is_fatal(up_to(n))) - 1)
        return Trace.of(reply[0][1]) if reply[0][0] == wire.OK else Trace([], [], [])

    def _corrupting(self, suspects: list[Trial]) -> Trial | None:
        """The trial that kills a fresh process once it is repeated often enough."""
        worker = self.target.worker

        def kills(trials: list[Trial]) -> bool:
            worker.renew()
            worker.send([trial.request for trial in trials] * max(2, _REPEATS // len(trials)), self._context)
            return is_fatal(self._receive(self.timeout)[-1])

        return self._guilty(suspects, kills)

    def disturbing(
        self, suspects: list[Trial], victim: Trial, fails: Callable[[Reply], bool]
    ) -> Trial | None:
        """The trial after which the victim fails in a fresh process."""

        def disturb(trials: list[Trial]) -> bool:
            self.target.renew()
            self.send([*trials, victim])
            replies = self._receive(self.timeout)
            return len(replies) > len(trials) and fails(measured(victim, replies[-1]))

        return self._guilty(suspects, disturb) if suspects else None

    def _guilty(self, suspects: list[Trial], do_harm: Callable[[list[Trial]], bool]) -> Trial | None:
        while len(suspects) > 1:
            half = len(suspects) // 2
            suspects = suspects[:half] if do_harm(suspects[:half]) else suspects[half:]
        guilty = do_harm(suspects)
        self.target.renew()
        return suspects[0] if guilty else None

    def _call(self, trial: Trial, timeout: float) -> Reply:
        worker, case = self.target.worker, trial.case
        earlier = [self.trial(case.after).request] if case.after else []
        damaging = earlier or case.repeats > 1
        if damaging:
            worker.renew()
        worker.send(earlier + [trial.request] * case.repeats, self._context)
        reply = measured(trial, self._receive(timeout)[-1])
        if damaging:
            worker.renew()
        return reply

    def _by_aspect(self, trial: Trial, reply: Reply, timeout: float) -> Reply:
        """A death is the gradient's if the call alone survives."""
        if is_fatal(reply) and trial.gradients:
            forward = self._call(trial.values_only(), min(timeout, 5))
            if forward[0][0] == wire.OK:
                return forward[0], reply[0]
        return reply

    def reply_to(self, trial: Trial, timeout: float | None = None) -> Reply:
        nothing_to_reject = trial.case.invalid and (self.support != "native" or self.target.mode != "eager")
        if reason := self.gap(trial.case.dtype) or (
            nothing_to_reject and "only native ops in eager mode must reject input"
        ):
            return (wire.UNSUPPORTED, reason), None
        seconds = min(timeout or self.timeout, self.timeout)
        return self._by_aspect(trial, self._call(trial, seconds), seconds)
