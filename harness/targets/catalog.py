"""What an adapter binds, read from its source, so that no environment is needed to ask."""

import ast
from functools import cache
from pathlib import Path

from opconform.cases.kit.declaration import Op
from opconform.reports.model import Convention, Support
from opconform.scripts.source import applied, calls_to, keywords_of, parsed
from opconform.targets.frameworks import ADAPTERS, Framework
from opconform.targets.target import in_versions


def _files(framework: Framework) -> list[Path]:
    return sorted(framework.adapter.glob("*.py"))


def binding_file(framework: Framework, op: str) -> Path | None:
    return _binding_files(tuple(_files(framework))).get(op)


@cache
def _binding_files(files: tuple[Path, ...]) -> dict[str, Path]:
    return {op: file for file in files for op in keywords_of("bind", file)}


@cache
def composed_forms() -> dict[str, ast.FunctionDef]:
    return {
        statement.name: statement
        for file in sorted((ADAPTERS / "composed").glob("*.py"))
        for statement in parsed(file).body
        if isinstance(statement, ast.FunctionDef) and "composed" in map(ast.unparse, statement.decorator_list)
    }


def support(framework: Framework, op: str) -> Support:
    if binding_file(framework, op):
        return "native"
    composes = framework.composes or (op == "chain" and framework.modes)
    return "composed" if composes and op in composed_forms() else "unsupported"


def conventions(framework: Framework, op: str) -> dict[str, Convention]:
    """Those of the default version."""
    found: dict[str, Convention] = {}
    for call in (call for file in _files(framework) for call in calls_to("follows", file)):
        variants = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
        source, versions = variants.pop("source"), variants.pop("versions", "")
        if op in map(ast.literal_eval, call.args) and in_versions(framework.releases[-1], versions):
            found |= {keyword: Convention(variant, source) for keyword, variant in variants.items()}
    return found


def _body(function: ast.FunctionDef) -> str:
    lines = [ast.unparse(line) for line in function.body[bool(ast.get_docstring(function)) :]]
    return "\n".join(lines).removeprefix("return ")


def quoted_call(op: Op, file: Path | None) -> str:
    """The binding in that file, or without one, the composed form."""
    if file is None:
        return _body(composed_forms()[op.name])
    binding = keywords_of("bind", file)[op.name]
    if isinstance(binding, ast.Name):
        for statement in parsed(file).body:
            if isinstance(statement, ast.FunctionDef) and statement.name == binding.id:
                return _body(statement)
    keywords = {name: name for name in op.signature.names if name not in op.signature.positional}
    if isinstance(binding, ast.Lambda) and not binding.args.kwarg:
        return ast.unparse(binding.body)
    return ast.unparse(applied(binding, list(op.signature.positional), keywords))
