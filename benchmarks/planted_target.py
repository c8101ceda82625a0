"""A real framework's interpreter with faults planted in it."""

import ast
import shlex
from pathlib import Path

from opconform.targets.environments import interpreter
from opconform.targets.spec import parse_target

PLANTED = Path(__file__).resolve().parent / "planted"


def faults_in(file: Path) -> dict[str, str]:
    """The op of each fault, read without importing the framework."""
    functions = (node for node in ast.parse(file.read_text()).body if isinstance(node, ast.FunctionDef))
    return {
        node.name: ast.literal_eval(node.decorator_list[0].args[0])
        for node in functions
        if node.decorator_list
    }


class PlantedTarget:
    def __init__(self, framework: str, faults: Path, folder: Path) -> None:
        self.python, self._switch = folder / f"{faults.stem}-python", folder / faults.stem
        self.id = f"{framework}@{self.python}"
        variables = dict(
            PYTHONPATH=f"{PLANTED}:{faults.parent}", PLANTED_MODULE=faults.stem, PLANTED_SWITCH=self._switch
        )
        settings = " ".join(f"{name}={shlex.quote(str(value))}" for name, value in variables.items())
        real = shlex.quote(str(interpreter(parse_target(framework))))
        self.python.write_text(f'#!/bin/sh\nunset PYTHONDONTWRITEBYTECODE\n{settings} exec {real} "$@"\n')
        self.python.chmod(0o755)
        self.switch_on()

    def switch_on(self, *faults: str) -> None:
        self._switch.write_text(" ".join(faults))
