import io
from typing import Any

import megengine.functional as F
from megengine.utils.network import Network

from .. import bind
from .modes import dump, loaded


def spliced(x: Any, y: Any, *, first: str, second: str) -> Any:
    functions = dict(add=F.add, multiply=F.mul, sigmoid=F.sigmoid, negative=F.neg)
    front = Network.load(dump(lambda x, y: [functions[first](x, y)], [x, y]))
    back = Network.load(dump(lambda x: [functions[second](x)], [x]))
    back.add_dep_oprs(*front.output_vars)
    back.replace_vars({back.input_vars[0]: front.output_vars[0]})
    file = io.BytesIO()
    back.dump(file, keep_var_name=2, optimize_for_inference=False)
    file.seek(0)
    return loaded(file)(x, y)[0]


bind(splice_graphs=spliced)
