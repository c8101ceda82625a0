from .. import bind, overflows
from ._windows import avg_pool, avg_pool_gaps, max_pool, max_pool_gaps

bind(avg_pool2d=avg_pool, max_pool2d=max_pool)
avg_pool_gaps("avg_pool2d")
max_pool_gaps("max_pool2d")
overflows("avg_pool2d", source="lax.reduce_window gives the sums, which may overflow before they are divided")
