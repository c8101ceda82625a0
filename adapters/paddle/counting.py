import paddle

from .. import bind, follows, unsupported
from ._kernels import needs_kernels

bind(
    count_nonzero=lambda x, axis, keepdims: paddle.count_nonzero(x, axis, keepdims),
    histc=lambda x, bins, min, max: paddle.histogram(x, bins, min, max),
    bincount=lambda x, weights, minlength: paddle.bincount(x, weights, minlength),
)
needs_kernels(count_nonzero="cast", histc="histogram")
unsupported("bincount", dtypes=["int8", "int16", "uint8"], reason="paddle.bincount checks for int32 or int64")
follows("histc", counts="int64", source="paddle.histogram: its example returns int64 counts")
