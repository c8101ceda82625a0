import torch

from .. import INTEGERS, bind, overflows, unsupported

bind(
    einsum=lambda equation, operands: torch.einsum(equation, *operands),
    tensordot=lambda x1, x2, axes: torch.tensordot(x1, x2, axes),
    inner=torch.inner,
    outer=torch.outer,
    vecdot=lambda x1, x2, axis: torch.linalg.vecdot(x1, x2, dim=axis),
    cross=lambda x1, x2, axis: torch.linalg.cross(x1, x2, dim=axis),
    kron=torch.kron,
    trace=lambda x, offset, axis1, axis2: (
        torch.trace(x)
        if (x.ndim, offset, axis1, axis2) == (2, 0, -2, -1)
        else torch.diagonal(x, offset, axis1, axis2).sum(-1)
    ),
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
