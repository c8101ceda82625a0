import megengine.functional as F

from .. import bind, unsupported

# Except in warp_affine, coordinates are float32 whatever the image's dtype.
bind(
    remap=lambda x, points, mode, border, fill: F.vision.remap(
        x, points.astype("float32"), border, fill, mode.replace("bilinear", "linear")
    ),
    warp_affine=lambda x, matrix, size, border, fill: F.vision.warp_affine(
        x, matrix, size, border, fill, "NCHW"
    ),
    warp_perspective=lambda x, matrix, size, border, fill: F.vision.warp_perspective(
        x, matrix.astype("float32"), size, border_mode=border, border_val=fill
    ),
)
unsupported("warp_affine", aspect="gradient", reason="its docstring says that it has no backward pass")
unsupported(
    "warp_affine", "warp_perspective", dtypes=["bfloat16"], reason="the warps have no bfloat16 kernel"
)
