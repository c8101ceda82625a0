"""A running target, and what its adapter declares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from packaging.specifiers import SpecifierSet

from opconform.cases.kit.catalog import families
from opconform.cases.kit.declaration import Op
from opconform.errors import TargetError
from opconform.reports import model
from opconform.targets.compiled import compiled_folder
from opconform.targets.environments import interpreter
from opconform.targets.frameworks import ADAPTERS
from opconform.targets.gpu import require_gpu
from opconform.targets.process import Worker
from opconform.targets.spec import TargetSpec

_DEVICE_VARIABLES = {
    # A CUDA build may otherwise pick a GPU by itself, and the results would still say cpu.
    "cpu": {"CUDA_VISIBLE_DEVICES": "", "JAX_PLATFORMS": "cpu"},
    "cuda": {"NVIDIA_TF32_OVERRIDE": "0"},
}


def in_versions(version: str, versions: str) -> bool:
    return not versions or SpecifierSet(versions).contains(version, prereleases=True)


@dataclass(frozen=True)
class Traits:
    """What a framework's declarations change about judging one op."""

    narrows: tuple[tuple[str, str], ...] = ()
    flushes_subnormals: bool = False
    may_overflow: bool = False
    may_overwrite: bool = False
    returns: Sequence[tuple[Sequence[str] | None, Mapping[str, str]]] = ()
    permits: Mapping[str, str] = field(default_factory=dict)

    def result_dtypes(self, due: str, case_dtype: str) -> list[str]:
        """Those that are right. The first is the usual one."""
        others = [
            instead[due]
            for dtypes, instead in self.returns
            if due in instead and case_dtype in (dtypes or [case_dtype])
        ]
        return [dict(self.narrows).get(due, due), *others]


class Session:
    """One framework's worker on one device. Its modes take turns in it."""

    def __init__(self, spec: TargetSpec, modes: Sequence[str], only: Sequence[Op] = ()) -> None:
        """Starts the import. `connect` waits for it. With `only`, no other op may be asked for."""
        self.id, self.error = spec.eager.id, ""
        self.declared: dict[str, Any] = {}
        self.worker: Worker | None = None
        # An environment of our own keeps its bytecode: without it an import takes three times as long.
        own = {} if spec.python else {"PYTHONDONTWRITEBYTECODE": None}
        framework = spec.framework
        settings = dict(
            adapter=str(framework.adapter),
            composes=framework.composes,
            device=spec.device,
            modes=modes,
            # Only in our own adapters is each file sure to speak of its own family alone.
            ops=[op.name for op in only if framework.adapter.parent == ADAPTERS],
            other_families=sorted({*families()} - {op.family for op in only}),
        )
        try:
            variables = {**framework.variables, **own, **_DEVICE_VARIABLES[spec.device]}
            compiled = compiled_folder(spec)
            variables["OPCONFORM_COMPILED"] = str(compiled) if compiled else None
            self.worker = Worker(interpreter(spec), settings, variables)
        except TargetError as error:
            self.fail(error)

    def connect(self) -> None:
        if self.worker and not self.declared:
            try:
                self.declared = self.worker.greeting()["hello"]
            except TargetError as error:
                self.fail(error)

    def fail(self, error: TargetError) -> None:
        self.error = f"{self.id} {'stopped' if self.declared else 'did not start'}: {error}"
        self.close()

    def close(self) -> None:
        if self.worker:
            self.worker.close()
            self.worker = None


class Target:
    def __init__(self, spec: TargetSpec, session: Session | None = None) -> None:
        self.spec, self.id, self.framework, self.mode = spec, spec.id, spec.name, spec.mode
        self.session = session or Session(spec, [spec.mode])
        self.fail, self.close = self.session.fail, self.session.close

    @property
    def worker(self) -> Worker:
        assert self.session.worker
        return self.session.worker

    @property
    def error(self) -> str:
        return self.session.error

    @property
    def declared(self) -> dict[str, Any]:
        return self.session.declared

    @property
    def eager(self) -> "Target":
        return Target(self.spec.eager, self.session)

    def renew(self) -> None:
        self.worker.renew()

    def guarded(self, step: Callable[..., Any], *arguments: Any) -> None:
        """If the target stops, its error is recorded, and later steps are passed over."""
        try:
            if not self.error:
                step(*arguments)
        except TargetError as error:
            self.fail(error)

    def connect(self) -> bool:
        self.session.connect()
        return not self.error

    @property
    def version(self) -> str:
        return self.declared.get("version") or self.spec.version or ""

    @property
    def record(self) -> model.Target:
        record = self.spec.record(self.version, self.error)
        if self.spec.device == "cuda" and self.declared:
            record.settings = {"GPU": require_gpu(), **self.declared["pinned"]}
        return record

    def support(self, op: str) -> model.Support:
        if op in self.declared["files"]:
            return "native"
        return "composed" if op in self.declared["composed"] else "unsupported"

    def binding_file(self, op: str) -> Path:
        return Path(self.declared["files"][op])

    def gap(self, op: str, dtype: str) -> str | None:
        """Why no case of this op and dtype can run."""
        whole = next((reason for reason, dtypes in self.declared["gaps"].get(op, ()) if dtypes is None), None)
        if whole or self.support(op) == "unsupported":
            return whole or f"the {self.framework} adapter has no binding for it"
        return self.dtype_gap(op, dtype)

    def dtype_gap(self, op: str, dtype: str) -> str | None:
        if dtype in self.declared["narrows"]:
            return f"{self.framework} works in {self.declared['narrows'][dtype]} in place of {dtype}"
        if dtype not in self.declared["dtypes"]:
            return f"{self.framework} has no {dtype}"
        return next(
            (reason for reason, dtypes in self.declared["gaps"].get(op, ()) if dtype in (dtypes or ())), None
        )

    def conventions(self, op: str) -> dict[str, model.Convention]:
        return {
            keyword: model.Convention(variant, source)
            for name, versions, source, variants in self.declared["conventions"]
            if name == op and in_versions(self.version, versions)
            for keyword, variant in variants.items()
        }

    def traits(self, op: str) -> Traits:
        declared = self.declared
        return Traits(
            tuple(declared["narrows"].items()),
            declared["flushes_subnormals"],
            op in declared["overflows"],
            op in declared["overwrites"],
            declared["returns"].get(op, ()),
            declared["permits"].get(op, {}),
        )
