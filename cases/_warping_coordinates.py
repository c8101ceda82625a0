"""Operands that say where to sample."""

import numpy as np

from opconform.cases.kit import Draw
from opconform.cases.kit.values import ORDINARY
from opconform.reference.base import Array


def with_planned_kind(d: Draw, usual: Array) -> Array:
    """Those coordinates, with a fifth of them replaced by the planned kind of value."""
    planned = d.array(usual.shape)
    # A broadcast layout needs the repeats that `Draw.array` makes.
    repeated = [
        axis for axis, n in enumerate(usual.shape) if n > 1 and (planned == planned.take([0], axis)).all()
    ]
    mixed = np.where((d.rng.random(usual.shape) < 0.2) & (d.kind != ORDINARY), planned, usual)
    for axis in repeated[:1]:
        mixed = mixed.take([0] * usual.shape[axis], axis)
    return d.cast(mixed)
