from .. import bind, unsupported
from .indexing import setitem

bind(index_put=lambda x, indices, values, accumulate: setitem(x, indices, values))
unsupported(
    "index_put", when=lambda accumulate, **_: accumulate, reason="assigning to an index does not accumulate"
)
