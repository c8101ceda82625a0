"""Puts the measures of a random op's samples in their place, so that they are judged as any outputs are."""

from opconform.adapters import wire
from opconform.adapters.execution import unpack
from opconform.judging.trial import Trial
from opconform.targets.process import Reply


def measured(trial: Trial, reply: Reply) -> Reply:
    (status, payload), measure = reply[0], trial.op.measure
    if measure is None or status != wire.OK or trial.case.invalid:
        return reply
    (samples, overwritten), due = payload, trial.values
    if misshapen := [sample for sample in samples if sample[1] != due.results[0].shape]:
        return (status, ([misshapen[0], *due.packed[1:]], overwritten)), None
    _, *measures = measure([unpack(*sample) for sample in samples], **due.args)
    packed = [
        (dtype, each.shape, each.astype(dtype).tobytes())
        for each, dtype in zip(measures, due.dtypes[1:], strict=True)
    ]
    return (status, ([samples[0], *packed], overwritten)), None
