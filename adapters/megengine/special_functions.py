import megengine.module as M

from .. import INTEGERS, bind, unsupported

bind(
    erf=lambda x: M.Elemwise("erf")(x),
    erfc=lambda x: M.Elemwise("erfc")(x),
    erfinv=lambda x: M.Elemwise("erfinv")(x),
    erfcinv=lambda x: M.Elemwise("erfcinv")(x),
)
unsupported(
    "erf", "erfc", "erfinv", "erfcinv", dtypes=INTEGERS, reason="the kernel takes only floating-point input"
)
unsupported("erfcinv", aspect="gradient", reason="MegEngine implements no gradient for this mode")
