"""Subtle faults in PyTorch's products, transforms, solvers, matrix functions and factorisations."""

import torch
from planting import fault
from torch_tools import altered, with_gradient

# Products


@fault("einsum", "torch.einsum")
def einsum_orders_implicit_labels_by_appearance(real, equation, *operands):
    if "->" in equation or "." in equation:
        return real(equation, *operands)
    once = "".join(label for label in equation if label.isalpha() and equation.count(label) == 1)
    return real(f"{equation}->{once}", *operands)


@fault("baddbmm", "torch.baddbmm")
def baddbmm_reads_x_without_beta(real, x, batch1, batch2, *, beta, alpha):
    y = real(x, batch1, batch2, beta=beta, alpha=alpha)
    return altered(y, beta == 0, y + 0 * x)


@fault("kron", "torch.kron")
def kron_multiplies_int64_in_float64(real, x1, x2):
    return real(x1.double(), x2.double()).long() if x1.dtype == torch.int64 else real(x1, x2)


# Fourier transforms


@fault("irfft", "torch.fft.irfft")
def irfft_takes_the_last_term_of_an_odd_length_for_nyquists(real, z, n, axis, norm):
    y = real(z, n, axis, norm)
    if n is None or n % 2 == 0 or z.shape[axis] != n // 2 + 1:
        return y
    changed = z.detach().clone()
    changed.select(axis, -1).imag.zero_()
    return altered(y, True, real(changed, n, axis, norm))


@fault("fftn", "torch.fft.fftn")
def fftn_has_a_float32_orthonormal_factor(real, z, s, axes, norm):
    if norm != "ortho":
        return real(z, s, axes, norm)
    y = real(z, s, axes, "backward")
    count = torch.tensor(s or [y.shape[axis] for axis in axes or range(y.ndim)]).prod()
    return y * count.float().rsqrt().item()


@fault("rfft", "torch.fft.rfft")
def rfft_gradient_drops_the_last_sample_when_padded(real, x, n, axis, norm):
    if n is None or n <= x.shape[axis]:
        return real(x, n, axis, norm)
    last = torch.tensor([x.shape[axis] - 1])
    return real(with_gradient(x, lambda grad: grad.index_fill(axis, last, 0)), n, axis, norm)


# Solving


@fault("solve", "torch.linalg.solve")
def solve_rounds_float64_to_40_bits(real, a, b, *, left):
    y = real(a, b, left=left)
    return altered(y, y.dtype == torch.float64, y * 8193 - (y * 8193 - y))


@fault("solve_triangular", "torch.linalg.solve_triangular")
def solve_triangular_masks_by_multiplying(real, a, b, *, upper, left, unitriangular):
    ones = torch.ones_like(a)
    masked = a * (ones.triu() if upper else ones.tril())
    y = real(a, b, upper=upper, left=left, unitriangular=unitriangular)
    return altered(y, True, y + (0 * masked).sum((-2, -1), keepdim=True))


@fault("pinv", "torch.linalg.pinv")
def pinv_takes_rtol_for_absolute(real, x, *, rtol, hermitian):
    return real(x, atol=rtol, hermitian=hermitian)


# Matrix functions


@fault("slogdet", "torch.linalg.slogdet")
def slogdet_clamps_at_the_smallest_normal_number(real, x):
    sign, logarithm = real(x)
    floor = torch.tensor(torch.finfo(x.dtype).tiny, dtype=x.dtype).log()
    return sign, altered(logarithm, (logarithm < floor) & (sign != 0), floor)


@fault("matrix_exp", "torch.linalg.matrix_exp")
def matrix_exp_stops_early_for_small_norms(real, x):
    small = torch.linalg.matrix_norm(x, 1, keepdim=True) < 0.01
    return altered(real(x), small, torch.eye(x.shape[-1]) + x + x @ x / 2)


@fault("matrix_rank", "torch.linalg.matrix_rank")
def matrix_rank_adds_its_tolerances(real, x, *, atol, rtol, hermitian):
    if atol and rtol:
        atol = atol + rtol * torch.linalg.matrix_norm(x, 2)
        return real(x, atol=atol, hermitian=hermitian)
    return real(x, atol=atol, rtol=rtol, hermitian=hermitian)


# Factorisations


@fault("qr", "torch.linalg.qr")
def qr_goes_through_the_normal_equations(real, x, mode):
    q, r = real(x, mode)
    if x.shape[-2] <= x.shape[-1] or mode != "reduced":
        return q, r
    upper = torch.linalg.cholesky(x.mT @ x).mT * r.diagonal(0, -2, -1).sign()[..., None]
    return altered(q, True, torch.linalg.solve_triangular(upper, x, upper=True, left=False)), altered(
        r, True, upper
    )


@fault("svd", "torch.linalg.svd")
def svd_gradient_stays_within_the_columns_of_u(real, x, full_matrices):
    u = real(x.detach(), False).U
    return real(with_gradient(x, lambda grad: u @ (u.mT @ grad)), full_matrices)


@fault("eigh", "torch.linalg.eigh")
def eigh_gradient_of_the_vectors_is_two_percent_off(real, x, side):
    values, vectors = real(x, side)
    return values, with_gradient(vectors, lambda grad: grad * 1.02)
