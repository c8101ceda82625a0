import chainer.functions as F

from .. import bind
from ._checks import floats_only, is_variable

bind(
    repeat=lambda x, repeats, axis: F.repeat(
        x, tuple(repeats.array.tolist()) if is_variable(repeats) else repeats, axis
    ),
    moveaxis=F.moveaxis,
    swapaxes=F.swapaxes,
    unstack=F.separate,
)
floats_only("moveaxis")
