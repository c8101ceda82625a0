import torch

from .. import HALVES, INTEGERS, bind, overflows, unsupported

_BOTH_AXES = ({0, 1}, {0, -1}, {-2, 1}, {-2, -1})

bind(
    einsum=lambda equation, operands: torch.einsum(equation, *operands),
    tensordot=lambda x1, x2, axes: torch.tensordot(x1, x2, axes),
    inner=torch.inner,
    outer=torch.outer,
    vecdot=lambda x1, x2, axis: torch.linalg.vecdot(x1, x2, dim=axis),
    cross=lambda x1, x2, axis: torch.linalg.cross(x1, x2, dim=axis),
    kron=torch.kron,
    trace=lambda x, offset, axis1, axis2: torch.trace(x),
    mv=torch.mv,
    bmm=torch.bmm,
    baddbmm=torch.baddbmm,
    multi_dot=torch.linalg.multi_dot,
    vander=lambda x, n, increasing: (
        torch.linalg.vander(x, N=n) if increasing and (n or 0) > 1 else torch.vander(x, n, increasing)
    ),
)
unsupported("vecdot", dtypes=INTEGERS, reason="torch.linalg.vecdot takes floating-point and complex tensors")
overflows("baddbmm", source="Numerical accuracy, Extremal values: intermediate results may overflow")
unsupported(
    "trace",
    when=lambda x, offset, axis1, axis2: (x.ndim, offset) != (2, 0) or {axis1, axis2} not in _BOTH_AXES,
    reason="torch.trace sums the main diagonal of one matrix",
)
unsupported(
    "vander",
    dtypes=HALVES,
    when=lambda n, increasing, **_: increasing and (n or 0) > 1,
    reason="torch.linalg.vander refuses low-precision dtypes",
)
