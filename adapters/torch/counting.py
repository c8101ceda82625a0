import torch

from .. import INTEGERS, bind, overflows, unsupported

bind(
    count_nonzero=lambda x, axis, keepdims: torch.count_nonzero(x, axis),
    histc=lambda x, bins, min, max: torch.histc(x, bins, min, max),
    bincount=lambda x, weights, minlength: torch.bincount(x, weights, minlength),
)
unsupported("count_nonzero", when=lambda keepdims, **_: keepdims, reason="torch.count_nonzero has no keepdim")
unsupported("histc", dtypes=INTEGERS, reason="PyTorch has no CPU kernel for this dtype")
overflows("histc", source="Numerical accuracy, Extremal values: intermediate results may overflow")
