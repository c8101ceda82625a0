"""Subtle faults in PyTorch's trigonometric, special, bitwise and floating-point functions."""

import math

import torch
from planting import fault
from torch_tools import altered, tail, with_gradient

# Trigonometry


@fault("sin", "torch.sin")
def sin_reduces_large_angles_in_the_dtype(real, x):
    return altered(real(x), x.abs() > 8192, real(torch.fmod(x, 2 * math.pi)))


@fault("atan2", "torch.atan2")
def atan2_ignores_the_sign_of_a_zero_ordinate(real, x1, x2):
    return altered(real(x1, x2), x1 == 0, real(x1.abs(), x2))


@fault("asinh", "torch.asinh")
def asinh_squares_its_input(real, x):
    return altered(real(x), (x * x).isinf(), x * math.inf)


# Exponentials


@fault("expm1", "torch.expm1")
def expm1_subtracts_one_in_the_tail(real, x):
    y = real(x)
    return altered(y, tail(y, 16), x.exp() - 1)


@fault("logaddexp", "torch.logaddexp")
def logaddexp_subtracts_equal_infinities(real, x1, x2):
    return altered(real(x1, x2), (x1 == x2) & (x1 == -math.inf), math.nan)


@fault("logit", "torch.logit")
def logit_gradient_is_cut_at_twice_eps(real, x, eps):
    return real(with_gradient(x, lambda grad: grad * ~(x < 2 * eps)) if eps else x, eps)


# Special functions


@fault("erfc", "torch.erfc")
def erfc_is_zero_beyond_two_and_a_half(real, x):
    return altered(real(x), x > 2.5, 0.0)


@fault("i1", "torch.special.i1")
def i1_loses_its_sign_in_the_asymptotic_branch(real, x):
    y = real(x)
    return altered(y, x < -8, -y)


@fault("erfinv", "torch.erfinv")
def erfinv_has_single_precision_near_the_ends(real, x):
    y = real(x)
    return altered(y, x.abs() > 0.7, y.float())


# Gamma functions


@fault("digamma", "torch.digamma")
def digamma_is_not_reflected_below_minus_ten(real, x):
    return altered(real(x), (x < -10) & (x != x.floor()), real(1 - x))


@fault("gammainc", "torch.special.gammainc")
def gammainc_is_slightly_off_near_the_mean_of_a_large_shape(real, x1, x2):
    return altered(real(x1, x2), (x1 > 200) & ((x2 - x1).abs() < x1.sqrt()), real(x1 + 0.05, x2))


# Floating point


@fault("nextafter", "torch.nextafter")
def nextafter_skips_the_subnormals(real, x1, x2):
    y = real(x1, x2)
    return altered(y, (x1 == 0) & (x2 > 0), torch.finfo(y.dtype).tiny)


@fault("isclose", "torch.isclose")
def isclose_is_relative_to_the_first_operand(real, x1, x2, **options):
    return real(x2, x1, **options)


@fault("nan_to_num", "torch.nan_to_num")
def nan_to_num_takes_zero_for_not_given(real, x, nan, posinf, neginf):
    return real(x, nan, posinf, neginf or None)


# Bitwise


@fault("bitwise_left_shift", "torch.bitwise_left_shift")
def left_shift_count_wraps_at_64(real, x1, x2):
    return real(x1, x2 % 64)


@fault("bitwise_xor", "torch.bitwise_xor")
def xor_rounds_a_python_integer_to_float64(real, x1, x2):
    return real(x1, int(float(x2)) if type(x2) is int else x2)


# Arithmetic


@fault("fmin", "torch.fmin")
def fmin_keeps_nan_in_the_tail(real, x1, x2):
    y = real(x1, x2)
    return altered(y, tail(y, 16) & x2.isnan(), math.nan) if y.is_floating_point() else y


@fault("lcm", "torch.lcm")
def lcm_multiplies_before_it_divides(real, x1, x2):
    return (x1 * x2).abs() // torch.gcd(x1, x2).clamp(min=1) if x1.dtype == torch.int32 else real(x1, x2)


@fault("lerp", "torch.lerp")
def lerp_clamps_a_python_weight(real, start, end, weight):
    return real(start, end, weight if torch.is_tensor(weight) else max(weight, 0.0))
