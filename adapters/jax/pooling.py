from .. import bind, overflows
from ._windows import allows_no_window, avg_pool, avg_pool_gaps, max_pool, max_pool_gaps

bind(
    avg_pool1d=avg_pool,
    avg_pool2d=avg_pool,
    avg_pool3d=avg_pool,
    max_pool1d=max_pool,
    max_pool2d=max_pool,
    max_pool3d=max_pool,
)
avg_pool_gaps("avg_pool1d", "avg_pool2d", "avg_pool3d")
max_pool_gaps("max_pool1d", "max_pool2d", "max_pool3d")
allows_no_window("avg_pool1d", "avg_pool2d", "avg_pool3d", "max_pool1d", "max_pool2d", "max_pool3d")
overflows(
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    source="lax.reduce_window gives the sums, which may overflow before they are divided",
)
