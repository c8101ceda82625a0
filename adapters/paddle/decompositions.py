import paddle

from .. import bind, unsupported

bind(
    cholesky=lambda x, upper: paddle.linalg.cholesky(x, upper),
    qr=lambda x, mode: paddle.linalg.qr(x, mode),
    lu=lambda x: paddle.linalg.lu_unpack(*paddle.linalg.lu(x)),
    svd=lambda x, full_matrices: paddle.linalg.svd(x, full_matrices),
    svdvals=lambda x: paddle.linalg.svdvals(x),
    eigh=lambda x, upper: paddle.linalg.eigh(x, "U" if upper else "L"),
    eigvalsh=lambda x, upper: paddle.linalg.eigvalsh(x, "U" if upper else "L"),
)
unsupported(
    "qr",
    aspect="gradient",
    when=lambda x, mode: mode == "complete" and x.shape[-2] > x.shape[-1],
    reason="paddle.linalg.qr does not differentiate the complete factors of a tall matrix",
)
if not hasattr(paddle.linalg, "svdvals"):
    unsupported("svdvals", reason="this version has no paddle.linalg.svdvals")
