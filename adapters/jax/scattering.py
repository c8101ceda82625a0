from typing import Any

from .. import bind
from ._rules import defines_any_index


def index_put(x: Any, indices: Any, values: Any, accumulate: bool) -> Any:
    place = x.at[tuple(indices)]
    return place.add(values) if accumulate else place.set(values)


bind(index_put=index_put)
defines_any_index("index_put")
