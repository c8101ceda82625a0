"""Lifts expressions out of source files, with the imports and helpers that they need. Nothing is run."""

import ast
import copy
import importlib.util
from collections.abc import Mapping
from functools import cache
from pathlib import Path


@cache
def parsed(file: Path) -> ast.Module:
    return ast.parse(file.read_bytes())


@cache
def calls_to(name: str, file: Path) -> list[ast.Call]:
    calls = (node for node in ast.walk(parsed(file)) if isinstance(node, ast.Call))
    return [call for call in calls if isinstance(call.func, ast.Name) and call.func.id == name]


@cache
def keywords_of(name: str, file: Path) -> dict[str, ast.expr]:
    """The keyword arguments of every call to that function in the file."""
    return {each.arg: each.value for call in calls_to(name, file) for each in call.keywords if each.arg}


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _free_names(node: ast.AST) -> list[str]:
    nodes = list(ast.walk(node))
    local = {n.arg for n in nodes if isinstance(n, ast.arg)}
    local |= {n.id for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}
    return [n.id for n in nodes if isinstance(n, ast.Name) and n.id not in local]


class _Bare(ast.NodeTransformer):
    """Drops annotations and docstrings, which would need more imports and add nothing to a script."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns, node.decorator_list = None, []
        if ast.get_docstring(node) and len(node.body) > 1:
            del node.body[0]
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return node.value and ast.Assign([node.target], node.value, lineno=0)


@cache
def _bare(statement: ast.stmt) -> tuple[str, list[str]]:
    """A definition's text, and the names that it needs."""
    bare = _Bare().visit(copy.deepcopy(statement))
    return ast.unparse(bare), list(dict.fromkeys(_free_names(bare)))


class Preamble:
    """The imports and definitions at the top of a script."""

    def __init__(self) -> None:
        self.imports: set[str] = {"import numpy as np"}
        self._definitions: dict[tuple[Path, str], str] = {}

    @property
    def definitions(self) -> list[str]:
        return list(dict.fromkeys(text for text in self._definitions.values() if text))

    def add(self, name: str, code: str) -> None:
        self._definitions[Path(), name] = code

    def provide(self, node: ast.AST, file: Path) -> None:
        for name in _free_names(node):
            self.provide_name(name, file)

    def provide_name(self, name: str, file: Path) -> None:
        if (file, name) in self._definitions:
            return
        for statement in parsed(file).body:
            match statement:
                case (
                    ast.FunctionDef(defined)
                    | ast.ClassDef(defined)
                    | ast.Assign([ast.Name(defined)])
                    | ast.AnnAssign(ast.Name(defined))
                ):
                    if defined == name:
                        self.define(name, statement, file)
                case ast.Import(aliases) | ast.ImportFrom(names=aliases):
                    for alias in aliases:
                        if (alias.asname or alias.name.partition(".")[0]) == name:
                            self._import(statement, alias, file)

    def define(self, name: str, statement: ast.stmt, file: Path) -> None:
        text, needs = _bare(statement)
        self._definitions[file, name] = ""  # stops recursion
        for each in needs:
            self.provide_name(each, file)
        del self._definitions[file, name]  # so that it comes after what it needs
        self._definitions[file, name] = text

    def _import(self, statement: ast.stmt, alias: ast.alias, file: Path) -> None:
        if isinstance(statement, ast.ImportFrom) and (source := _own_module(statement, file)):
            self.provide_name(alias.name, source)
            if alias.asname:
                self._definitions[file, alias.asname] = f"{alias.asname} = {alias.name}"
        else:
            single = copy.copy(statement)
            single.names = [alias]  # type: ignore[attr-defined]
            self.imports.add(ast.unparse(single))


def _own_module(statement: ast.ImportFrom, file: Path) -> Path | None:
    """The file behind an import that the target's environment could not satisfy."""
    if statement.level:
        path = file.parents[statement.level - 1].joinpath(*(statement.module or "").split("."))
        return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    if (statement.module or "").startswith("opconform."):
        spec = importlib.util.find_spec(statement.module or "")
        return Path(spec.origin) if spec and spec.origin else None
    return None


class _Inliner(ast.NodeTransformer):
    def __init__(self, values: Mapping[str, ast.expr], rest_name: str, rest: Mapping[str, ast.expr]) -> None:
        self._values, self._rest_name, self._rest = values, rest_name, rest

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id == self._rest_name:
            return ast.Dict([ast.Constant(key) for key in self._rest], list(self._rest.values()))
        return self._values.get(node.id, node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        spread = [k for k in node.keywords if isinstance(k.value, ast.Name) and k.value.id == self._rest_name]
        node.keywords = [keyword for keyword in node.keywords if keyword not in spread or keyword.arg]
        self.generic_visit(node)
        if any(keyword.arg is None for keyword in spread):
            node.keywords += [ast.keyword(name, value) for name, value in self._rest.items()]
        match node:
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name))]):
                return ast.Attribute(owner, name)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        match node.test:
            case ast.Constant(value):
                return node.body if value else node.orelse
            case ast.Compare(
                left, [ast.Is() | ast.Eq() | ast.IsNot() | ast.NotEq() as op], [ast.Constant(right)]
            ):
                if isinstance(left, ast.Constant) or (
                    right is None and isinstance(left, ast.Tuple | ast.UnaryOp)
                ):
                    equal = isinstance(left, ast.Constant) and left.value == right
                    return node.body if equal == isinstance(op, ast.Is | ast.Eq) else node.orelse
        return node


def applied(function: ast.expr, positional: list[str], keywords: Mapping[str, str]) -> ast.expr:
    """A call of the function. A lambda's body takes its place, with the arguments written in."""
    given = {name: expression(text) for name, text in keywords.items()}
    args = [expression(text) for text in positional]
    call = ast.Call(function, args, [ast.keyword(name, value) for name, value in given.items()])
    if not isinstance(function, ast.Lambda) or function.args.vararg:
        return call
    names = [arg.arg for arg in (*function.args.args, *function.args.kwonlyargs)]
    values = dict(zip(names, args, strict=False)) | {name: given.pop(name) for name in names if name in given}
    rebound = {
        n.id for n in ast.walk(function.body) if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)
    }
    rebound |= {n.arg for n in ast.walk(function.body) if isinstance(n, ast.arg)}
    if values.keys() != set(names) or rebound & values.keys():
        return call
    rest_name = function.args.kwarg.arg if function.args.kwarg else ""
    return _Inliner(values, rest_name, given).visit(copy.deepcopy(function.body))
