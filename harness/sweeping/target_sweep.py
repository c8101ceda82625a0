"""One op in one dtype on one target. A chunk that fails is halved until the failure is pinned on an input."""

from opconform.adapters import wire
from opconform.adapters.execution import Packed
from opconform.errors import OpconformError
from opconform.judging.runner import Runner
from opconform.judging.trial import Trial
from opconform.reports.model import Sample, Sweep
from opconform.sweeping.measuring import element_text, measure
from opconform.targets.process import CRASH, TIMEOUT, Reply

_PATIENCE = 256
_COSTS = {CRASH: 4, TIMEOUT: 16}
"""What a failed call takes from the patience. An exception takes 1."""
_HANG_WHILE_HALVING = 5.0


class TargetSweep:
    def __init__(self, runner: Runner, dtype: str) -> None:
        self.runner, self._dtype = runner, dtype
        self._spent, self._pinned, self._unsupported = 0, False, runner.gap(dtype) or ""
        self.restart()

    def restart(self) -> None:
        """Empties `total`. The patience that was spent stays spent."""
        runner = self.runner
        self.total = Sweep(
            runner.op.name, runner.target.id, self._dtype, self._unsupported, runner.conventions
        )

    @property
    def given_up(self) -> bool:
        return bool(self._unsupported) or self._spent >= 2 * _PATIENCE

    def collect(self, trial: Trial) -> None:
        """Takes the reply to `trial`, which was sent."""
        [(_, reply)], _ = self.runner.receive()
        failed = [] if self._take(trial, reply) else [trial]
        name = trial.op.signature.names[0]
        while failed and self._spent < _PATIENCE:
            # First find an input that fails, and then save as many others as possible.
            failed.sort(key=lambda each: each.case.size, reverse=not self._pinned)
            whole = failed.pop().case
            if whole.size == 1:
                self.total.unanswered += 1
                continue
            for half in (whole.args[name][: whole.size // 2], whole.args[name][whole.size // 2 :]):
                part = self.runner.trial(whole.with_args(**{name: half}))
                if not self._take(part, self.runner.reply_to(part, _HANG_WHILE_HALVING)):
                    failed.append(part)
        self.total.unanswered += sum(each.case.size for each in failed)

    def _take(self, trial: Trial, reply: Reply) -> bool:
        """False if the call failed."""
        status, payload = reply[0]
        if status == wire.OUR_FAULT:
            raise OpconformError(f"the adapter failed: {payload}")
        if status == wire.UNSUPPORTED:
            self.total.reason = self._unsupported = payload
            return True
        if status == wire.OK:
            if not (mismatch := self._mismatch(trial, payload[0])):
                measure(self.total, trial.values, payload[0], flushes=self.runner.traits.flushes_subnormals)
                return True
            payload = mismatch
        # Without patience nothing is halved, and then only deaths cost enough to stop for.
        self._spent += _COSTS.get(status, self._spent < _PATIENCE)
        if trial.case.size == 1 and not self._pinned:
            [x] = trial.arrays.values()
            self.total.failure, self._pinned = Sample(element_text(x, 0), "", payload), True
        self.total.failure = self.total.failure or Sample("", "", payload)
        return False

    def _mismatch(self, trial: Trial, results: list[Packed]) -> str:
        if len(results) != len(trial.values.dtypes):
            return f"expected {len(trial.values.dtypes)} outputs, got {len(results)}"
        for (dtype, shape, _), due in zip(results, trial.values.dtypes, strict=True):
            if dtype not in (right := self.runner.traits.result_dtypes(due, self._dtype)):
                return f"expected {right[0]}, got {dtype}"
            if shape != (trial.case.size,):
                return f"expected shape {(trial.case.size,)}, got {shape}"
        return ""
