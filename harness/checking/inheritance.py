"""Charges a composed op's failure to the primitive that it comes from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from opconform.cases.kit.case import Case
from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.declaration import Op
from opconform.findings.cause import Cause
from opconform.findings.grouping import Grouping
from opconform.findings.shrinking import is_valid
from opconform.judging.faults import Judgement
from opconform.judging.judge import judge
from opconform.judging.runner import Observation, Runner, observations
from opconform.judging.trial import Trial
from opconform.reports.model import Aspect, fails


def _grade(judgement: Judgement | None) -> int:
    return max((1 + fails(fault.verdict) for fault in judgement.faults), default=0) if judgement else 0


class Inheritance:
    def __init__(self, composed: Runner, known_causes: Callable[[Op], Sequence[Cause]]) -> None:
        self._composed, self._known_causes = composed, known_causes
        self.groupings: dict[str, Grouping] = {}
        """Of the primitives that were asked."""
        self._blamed: Counter[str] = Counter()

    def own_part(self, trial: Trial, judged: dict[Aspect, Judgement]) -> dict[Aspect, Judgement]:
        """An aspect whose failure is inherited counts as not checked."""
        failing = [aspect for aspect, judgement in judged.items() if judgement.faults]
        own = dict(judged)
        if trial.case.layouts:
            # A composed form never sees strides, so what fails only with them is a primitive's doing.
            plain = trial.varied(replace(trial.case, layouts={}))
            again = judge(plain, self._composed.reply_to(plain), self._composed.traits)
            for aspect in [
                aspect for aspect in failing if _grade(again.get(aspect)) < _grade(judged[aspect])
            ]:
                own[aspect] = Judgement(vacuous=True)
                failing.remove(aspect)
        for name, steps in self._steps(trial, gradients="gradient" in failing) if failing else ():
            found = [seen.fault for seen in self._faults_of(name, steps)]
            for aspect in list(failing):
                serious = any(fails(fault.verdict) for fault in judged[aspect].faults)
                if any(
                    each.aspect in ("value", aspect) and fails(each.verdict, not serious) for each in found
                ):
                    own[aspect] = Judgement(vacuous=True)
                    failing.remove(aspect)
                    self._blamed[name] += 1
            if not failing:
                break
        return own

    def _grouping(self, name: str) -> Grouping:
        if name not in self.groupings:
            op = catalog()[name]
            runner = Runner(op, self._composed.target, self._composed.timeout)
            self.groupings[name] = Grouping(runner, self._known_causes(op))
        return self.groupings[name]

    def _steps(self, trial: Trial, *, gradients: bool) -> list[tuple[str, list[Case]]]:
        """The calls of each primitive, those that were to blame before coming first."""
        by_op: dict[str, list[Case]] = defaultdict(list)
        for name, case in self._composed.trace(trial).cases(gradients=gradients):
            by_op[name].append(case)
        return sorted(by_op.items(), key=lambda item: -self._blamed[item[0]])

    def _faults_of(self, name: str, cases: Sequence[Case]) -> list[Observation]:
        grouping, found = self._grouping(name), []
        runner = grouping.runner
        for step, reply in runner.run_all(list(filter(is_valid, map(runner.trial, cases)))):
            faults = observations(step, reply, judge(step, reply, runner.traits))
            # The primitive's own check has its harmless inaccuracies.
            grouping.take([seen for seen in faults if fails(seen.fault.verdict)])
            found += faults
        return found
