import megengine as mge
import megengine.functional as F

from .. import bind, unsupported

bind(
    roll=lambda x, shift, axis: F.roll(x, shift, axis),
    repeat=lambda x, repeats, axis: F.repeat(x, repeats, axis),
    swapaxes=lambda x, axis1, axis2: F.swapaxes(x, axis1, axis2),
)
unsupported(
    "repeat",
    when=lambda repeats, axis, **_: isinstance(repeats, mge.Tensor) or repeats == 0 or (axis or 0) < 0,
    reason="F.repeat asserts one positive count, and an axis that is not negative",
)
