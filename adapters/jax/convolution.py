from .. import bind
from ._windows import adds_bias_apart, allows_no_window, conv, conv_transpose, transposes_one_group

bind(
    conv2d=conv,
    conv_transpose1d=conv_transpose,
    conv_transpose2d=conv_transpose,
)
adds_bias_apart("conv2d", "conv_transpose1d", "conv_transpose2d")
transposes_one_group("conv_transpose1d", "conv_transpose2d")
allows_no_window("conv2d")
