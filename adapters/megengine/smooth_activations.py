import megengine.functional as F

from .. import bind, unsupported

bind(gelu=lambda x, approximate: F.gelu(x), silu=F.silu, log_sigmoid=F.logsigmoid)
unsupported("gelu", when=lambda approximate, **_: approximate != "none", reason="F.gelu has no approximation")
