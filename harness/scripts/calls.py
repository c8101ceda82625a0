"""The lines of a script that build a case's tensors and call the framework."""

import ast
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from opconform.adapters import graphs
from opconform.adapters.composing import CONSTANT
from opconform.adapters.layouts import stored
from opconform.adapters.user_code import import_path
from opconform.cases.kit.case import Args, map_arrays
from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.declaration import Op
from opconform.cases.kit.dtypes import NAME
from opconform.cases.kit.literal import nested_text, number_texts, packed, repeating_unit, value_text
from opconform.judging.evaluation import carried
from opconform.judging.runner import Runner
from opconform.judging.trial import Trial
from opconform.reference.base import Array
from opconform.scripts.source import Preamble, applied, calls_to, keywords_of
from opconform.targets.user_code import Impl

_LONGEST_LIST = 2000


class _Code(str):
    def __repr__(self) -> str:
        return self


def _with_numpy_constants(text: str) -> str:
    return re.sub(r"(?<![\w.'])(nan|inf)\b(?!')", r"np.\1", text)


def _texts(args: Args) -> dict[str, str]:
    return {
        k: repr(v) if isinstance(v, str) else _with_numpy_constants(value_text(v)) for k, v in args.items()
    }


def variable(label: str) -> str:
    return re.sub(r"\W+", "_", label).rstrip("_")


class Calls:
    def __init__(self, trial: Trial, runner: Runner, preamble: Preamble | None = None) -> None:
        self.trial, self.runner = trial, runner
        target = self.target = runner.target
        self.preamble = preamble or Preamble()
        self._backend_file = Path(target.declared["backend_file"])
        on_cuda = keywords_of("on_cuda", self._backend_file) if target.spec.device == "cuda" else {}
        self._backend = keywords_of("backend", self._backend_file) | on_cuda
        self._mode_file = Path(target.declared["modes"].get(target.mode, self._backend_file))
        declarations = (
            call
            for call in calls_to("mode", self._mode_file)
            if ast.literal_eval(call.args[0]) == target.mode
        )
        self._mode = {each.arg: each.value for call in declarations for each in call.keywords}

    def numpy(self, array: Array) -> str:
        array = carried(array)
        dtype = f"dtype={array.dtype.name!r}"
        if array.size == 0:
            return f"np.zeros({array.shape}, {dtype})"
        if array.size > 12 and (unit := repeating_unit(array)) is not None:
            if unit.size == 1:
                return _with_numpy_constants(f"np.full({array.shape}, {number_texts(unit)[0]}, {dtype})")
            return f"np.resize({self.numpy(unit)}, {array.shape})"
        if array.size > _LONGEST_LIST:
            self.preamble.imports |= {"import base64", "import zlib"}
            data = f"bytearray(zlib.decompress(base64.b64decode({packed(array)!r})))"
            return f"np.frombuffer({data}, {dtype}).reshape({array.shape})"
        return _with_numpy_constants(f"np.array({nested_text(number_texts(array), array.shape)}, {dtype})")

    def backend(self, function: str, *arguments: str) -> str:
        return self._applied(self._backend[function], self._backend_file, list(arguments), {})

    def _applied(
        self, function: ast.expr, file: Path, positional: list[str], keywords: Mapping[str, str]
    ) -> str:
        call = applied(function, positional, keywords)
        own = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
        own -= {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        for node in ast.walk(call):
            if isinstance(node, ast.Name) and node.id in own:
                self.preamble.provide_name(node.id, file)
        return ast.unparse(call)

    def tensor(self, array: Array, layout: str | None = None) -> str:
        dtype = NAME[array.dtype]
        array = carried(array).astype(self.target.declared["narrows"].get(dtype, carried(array).dtype))
        array, view, argument = stored(array, layout) if layout else (array, None, ())
        code = self.backend("tensor", self.numpy(array))
        if dtype == "bfloat16":
            code = self.backend("cast", code, repr(dtype))
        if view == "index":
            part = argument[1]
            return f"{code}[..., {part.start}:{part.stop or ''}{f':{part.step}' if part.step else ''}]"
        return self.backend(view, code, repr(argument)) if view else code

    def to_numpy(self, code: str, dtype: str) -> str:
        return self.backend(
            "to_numpy", self.backend("cast", code, "'float32'") if dtype == "bfloat16" else code
        )

    def setup(self) -> list[str]:
        return [self.backend("setup")] if "setup" in self._backend else []

    def inputs(self) -> list[str]:
        layouts, arrays = self.trial.case.layouts, self.trial.arrays.items()
        return [f"{variable(label)} = {self.tensor(array, layouts.get(label))}" for label, array in arrays]

    def argument_texts(self, arrays: Mapping[str, str]) -> dict[str, str]:
        return _texts(map_arrays(self.trial.case.args, lambda label, _: _Code(arrays[label])))

    def _native(self, op: Op, keywords: dict[str, str]) -> str:
        positional = [keywords.pop(name) for name in op.signature.positional]
        file = self.target.binding_file(op.name)
        return self._applied(keywords_of("bind", file)[op.name], file, positional, keywords)

    def _users(self, impl: Impl, texts: dict[str, str]) -> str:
        file, name = impl.location.file, impl.location.function
        folder, module = import_path(file)
        paths = list(dict.fromkeys([str(folder), str(file.parent), str(Path.cwd())]))
        in_package = "." in module
        self.preamble.imports |= {"import sys", "import importlib" if in_package else "import runpy"}
        names = (
            f"vars(importlib.import_module({module!r}))" if in_package else f"runpy.run_path({str(file)!r})"
        )
        self.preamble.add("yours", f"sys.path[:0] = {paths!r}\nyours = {names}[{name!r}]")
        arguments = [texts[each] for each in impl.positional] + [
            f"{s}={texts[p]}" for p, s in impl.spellings.items()
        ]
        return f"yours({', '.join(arguments)})"

    def _composed(self) -> str:
        """The calls that the composed form made on this case, one to a line."""
        trace, inputs = self.runner.trace(self.trial), list(map(variable, self.trial.arrays))
        names = [_Code(name) for name in (*inputs, *(f"t{n}" for n in range(len(inputs), len(trace.arrays))))]
        lines = []
        for step in trace.steps:
            if step.op == CONSTANT:
                code = self.tensor(trace.arrays[step.outputs[0]])
            else:
                code = self._native(catalog()[step.op], _texts(step.args(names)))
            outputs = ", ".join(names[n] for n in step.outputs) + "," * step.several
            lines.append(f"{outputs} = {code}" if outputs else code)
        results = ", ".join(names[n] for n in trace.results)
        lines.append(f"return [{results}]" if self.trial.values.container else f"return {results}")
        call = f"composed({', '.join(inputs)})"
        self.preamble.add("composed", "\n    ".join([f"def {call}:", *lines]))
        return call

    def call(self) -> str:
        texts = self.argument_texts({label: variable(label) for label in self.trial.arrays})
        if self.runner.impl:
            return self._users(self.runner.impl, texts)
        operands = ", ".join(texts[name] for name in self.trial.op.signature.positional)
        call = self._composed() if self.runner.support == "composed" else self._native(self.trial.op, texts)
        wrap = self._mode.get("wrap")
        arguments = [repr(self.trial.op.name), f"[{operands}]", f"lambda: {call}"]
        return self._applied(wrap, self._mode_file, arguments, {}) if wrap else call

    def _named(self, node: ast.expr, file: Path) -> str:
        self.preamble.provide(node, file)
        return ast.unparse(node)

    def _in_graph(self, outputs: str, cotangents: list[str] | None) -> list[str]:
        arrays, layouts = self.trial.arrays, self.trial.case.layouts
        names = ", ".join(map(variable, arrays))
        decoys = [
            self.tensor(
                np.asarray(graphs.decoy(carried(array), label == "shape")).astype(array.dtype),
                layouts.get(label),
            )
            for label, array in arrays.items()
        ]
        build, call = self._named(self._mode["build"], self._mode_file), f"lambda {names}: {outputs}"
        lines = [f"examples = [{', '.join(decoys)}]  # the graph is captured on other values"]
        if cotangents is None or self.trial.gradients is None:
            return [*lines, f"outputs = {build}({call}, examples)({names})"]
        how = self._named(
            ast.Name(f"with_gradients_{ast.literal_eval(self._mode['gradients'])}", ast.Load()),
            Path(graphs.__file__),
        )
        own = self._mode.get("differentiate")
        gradients = (
            self._named(own, self._mode_file)
            if own
            else self._named(self._backend["gradients"], self._backend_file)
        )
        wrt = [i for i, label in enumerate(arrays) if label in self.trial.gradients.labels]
        return [
            *lines,
            *cotangents,
            f"graph = {how}({build}, {gradients}, {call}, examples, {wrt}, cotangents)",
            f"outputs, grads = graph([{names}], cotangents)",
        ]

    def run(self) -> list[str]:
        """Leaves the list `outputs`, and `grads` if gradients are recorded."""
        if self.trial.case.invalid:  # no reference result says how many outputs there are
            return [
                f"result = {self.call()}",
                "outputs = result if isinstance(result, (list, tuple)) else [result]",
            ]
        outputs = f"list({self.call()})" if self.trial.values.container else f"[{self.call()}]"
        gradients = self.trial.gradients
        if gradients is None or (self._mode and "gradients" not in self._mode):
            return self._in_graph(outputs, None) if "build" in self._mode else [f"outputs = {outputs}"]
        names = ", ".join(map(variable, gradients.labels))
        tensors = [
            "None" if g is None else self.tensor(g, gradients.layout_of(g)) for g in gradients.cotangents
        ]
        cotangents = [f"cotangents = [{', '.join(tensors)}]"]
        if "build" in self._mode:
            return self._in_graph(outputs, cotangents)
        call = self.backend("gradients", f"lambda {names}: {outputs}", f"[{names}]", "cotangents")
        return [*cotangents, f"outputs, grads = {call}"]

    def wide(self, array: Array) -> str:
        return self.numpy(array.astype(np.float64) if array.dtype.kind in "fV" else array)
