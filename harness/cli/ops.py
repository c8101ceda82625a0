"""`opconform ops`"""

import argparse
import json
import textwrap
from collections import Counter
from typing import Any

import msgspec
from rich.console import Console
from rich.table import Table

from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.declaration import Op
from opconform.checking.engine import describe
from opconform.checking.separation import separations
from opconform.errors import Exit
from opconform.settings import Settings
from opconform.targets import catalog as bindings
from opconform.targets.frameworks import frameworks


def main(options: argparse.Namespace) -> int:
    ops = Settings(op=[options.op] if options.op else []).selected(catalog().values())
    named = [op for op in ops if op.name == (options.op or "").lower()]
    ops = named or ops
    if options.json:
        print(json.dumps([_record(op) | (_details(op) if named else {}) for op in ops], indent=1))
    elif named:
        print("\n".join(_porting_answer(ops[0])))
    else:
        _print_table(ops)
    return Exit.OK


def _record(op: Op) -> dict[str, Any]:
    support = {name: bindings.support(framework, op.name) for name, framework in frameworks().items()}
    return dict(name=op.name, family=op.family, differentiable=op.differentiable, frameworks=support)


def _details(op: Op) -> dict[str, Any]:
    info, calls, followed = describe(op), {}, {}
    for name, framework in frameworks().items():
        if bindings.support(framework, op.name) != "unsupported":
            calls[name] = bindings.quoted_call(op, bindings.binding_file(framework, op.name))
            declared = bindings.conventions(framework, op.name)
            followed[name] = {
                keyword: msgspec.to_builtins(declared.get(keyword)) or dict(variant=default, source="")
                for keyword, default in op.signature.default_conventions.items()
            }
    in_use: Any = {
        keyword: [v for v in variants if any(each[keyword]["variant"] == v for each in followed.values())]
        for keyword, variants in info.conventions.items()
    }
    return dict(
        signature=info.signature,
        definition=info.definition,
        dtypes=list(op.dtypes),
        conventions=info.conventions,
        calls=calls,
        follows=followed,
        separations=msgspec.to_builtins(list(separations(op, in_use))),
    )


def _porting_answer(op: Op) -> list[str]:
    details, support = _details(op), _record(op)["frameworks"]
    lines = [details["signature"], "", textwrap.indent(details["definition"], "  "), ""]
    lines += [
        f"  family: {op.family}; dtypes: {', '.join(op.dtypes)}{'; differentiable' * op.differentiable}"
    ]
    for name, framework in frameworks().items():
        lines += ["", f"{name} {framework.releases[-1]} ({support[name]})"]
        lines += [textwrap.indent(details["calls"][name], "    ")] if name in details["calls"] else []
        for keyword, each in details["follows"].get(name, {}).items():
            lines += [f"  {keyword}={each['variant']!r}: {details['conventions'][keyword][each['variant']]}"]
            lines += [f"    source: {each['source']}"] * bool(each["source"])
    for separation in details["separations"]:
        keyword = separation["keyword"]
        lines += ["", f"They disagree on {separation['input']}"]
        for variant, result in separation["results"].items():
            users = [name for name, each in details["follows"].items() if each[keyword]["variant"] == variant]
            lines += [f"  {', '.join(users)} ({keyword}={variant!r}): {result}"]
    return lines


def _print_table(ops: list[Op]) -> None:
    table = Table("op", "family", "gradient", *frameworks(), box=None, pad_edge=False)
    counts: Counter[tuple[str, str]] = Counter()
    for op in sorted(ops, key=lambda op: (op.family, op.name)):
        support = _record(op)["frameworks"]
        counts.update(support.items())
        cells = [each.replace("unsupported", "-") for each in support.values()]
        table.add_row(op.name, op.family, "yes" if op.differentiable else "", *cells)
    table.add_row()
    for kind in ("native", "composed"):
        table.add_row(kind, "", "", *(str(counts[name, kind]) for name in frameworks()))
    console = Console(markup=False, highlight=False, width=160)
    console.print(table)
    console.print(f"{len(ops)} ops")
