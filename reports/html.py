"""index.html: one file that holds its data, style and code, and asks the network for nothing."""

import base64
import hashlib
import re
from collections.abc import Sequence
from importlib.resources import files

import msgspec

from opconform.reports.diff import Diff
from opconform.reports.model import Results
from opconform.reports.page_data import page_data

SIGNATURE = '<meta name="generator" content="opconform">'
_SCRIPTS = (
    "dom",
    "data",
    "state",
    "parts",
    "figures",
    "overview",
    "matrix",
    "finding",
    "op",
    "porting",
    "gaps",
    "changes",
    "sweep",
    "main",
)


def _part(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")


def page(results: Results, *, diff: Diff | None = None, history: Sequence[Results] = ()) -> str:
    script = "\n".join(['"use strict";', *(_part(f"{name}.js") for name in _SCRIPTS)])
    parts = dict(
        # With no `<` left in it, no text can end the element or open a comment.
        data=msgspec.json.encode(page_data(results, diff, history)).decode().replace("<", "\\u003c"),
        style=_part("style.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], _part("page.html"))
