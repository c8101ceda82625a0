import torch

from .. import HALVES, bind, overflows, unsupported

bind(
    erf=torch.erf,
    erfc=torch.erfc,
    erfinv=torch.erfinv,
    i0=torch.i0,
    ndtr=torch.special.ndtr,
    log_ndtr=torch.special.log_ndtr,
    i0e=torch.special.i0e,
    i1=torch.special.i1,
    i1e=torch.special.i1e,
)
overflows("i0", "i1", source="Numerical accuracy, Extremal values: intermediate results may overflow")
unsupported("log_ndtr", dtypes=HALVES, reason="there is no half-precision kernel")
