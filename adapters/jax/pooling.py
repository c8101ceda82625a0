from .. import bind
from ._windows import allows_no_window, max_pool, max_pool_gaps

bind(max_pool1d=max_pool, max_pool2d=max_pool, max_pool3d=max_pool)
max_pool_gaps("max_pool1d", "max_pool2d", "max_pool3d")
allows_no_window("max_pool1d", "max_pool2d", "max_pool3d")
