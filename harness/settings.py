"""The settings of a run: `[tool.opconform]` in pyproject.toml, overridden by options."""

import fnmatch
import inspect
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.declaration import Op
from opconform.cases.kit.dtypes import ALL, FORMAT
from opconform.cases.kit.plan import PROFILES
from opconform.errors import UsageError, one_of, unknown
from opconform.options import RUN_OPTIONS
from opconform.reports.model import ASPECTS, Aspect
from opconform.targets.frameworks import DEFAULT_TARGETS, frameworks
from opconform.targets.spec import ALL_MODES, DEVICES, parse_target, variants
from opconform.targets.user_code import Location

MOST_CASES = 10_000_000


class Settings(Struct, rename="kebab"):
    """The keys are the options' names."""

    target: list[str] = []
    op: list[str] = []
    dtype: list[str] = []
    mode: list[str] = []
    aspect: list[str] = []
    device: str = "cpu"
    profile: str = "quick"
    cases: Annotated[int, Meta(ge=1, le=MOST_CASES)] | None = None
    seed: Annotated[int, Meta(ge=0, lt=2**53)] = 0
    strict: bool = False
    no_known: bool = False
    impl: list[str] = []
    baseline: str = ""
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 30.0
    workers: Annotated[int, Meta(ge=0)] | str | None = None
    shard: str = ""
    out: str = "opconform-results"
    default_targets: bool = False
    """Not a setting: it records that no target was named."""

    @property
    def known(self) -> bool:
        return not self.no_known

    @property
    def baseline_path(self) -> Path | None:
        return Path(self.baseline) if self.baseline else None

    @property
    def shard_numbers(self) -> tuple[int, int] | None:
        if not self.shard:
            return None
        match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", self.shard.strip())
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise UsageError(f"a shard is I/N with I from 1 to N, not {self.shard!r}")
        return int(match[1]), int(match[2])

    @property
    def impls(self) -> dict[str, Location]:
        found: dict[str, Location] = {}
        for text in self.impl:
            op, equals, location = text.partition("=")
            if not equals:
                raise UsageError(f"--impl takes OP=FILE:FUNCTION, not {text!r}")
            name, function = one_of("op", op.strip(), catalog()), Location.parse(location.strip(), Path.cwd())
            if found.setdefault(name, function) != function:
                raise UsageError(
                    f"--impl gives {name} two functions; check one in each run, or use `opconform diff`"
                )
        return found

    def user_code(self, op: Op, framework: str) -> Location | None:
        if framework in op.impl:
            return Location.parse(op.impl[framework], Path(inspect.getfile(op.reference)).parent)
        return self.impls.get(op.name)

    def ids_of(self, targets: Iterable[str], usual_modes: list[str]) -> list[str]:
        specs = list(map(parse_target, targets))
        found = variants(specs, self.device, self.mode or usual_modes, named=not self.default_targets)
        return [spec.id for spec in found]

    def targets_of(self, op: Op) -> list[str]:
        """An op of the user's own runs on the frameworks that it is written for."""
        if not op.impl:
            return self.target
        written_for = [one_of("framework", name, frameworks()) for name in op.impl]
        if self.default_targets:
            return self.ids_of(written_for, ["eager"])
        return [target for target in self.target if parse_target(target).name in written_for]

    def dtypes_of(self, op: Op) -> list[str]:
        wanted = [dtype for dtype in op.dtypes if not self.dtype or dtype in self.dtype]
        return [dtype for dtype in wanted if self.aspects_of(op, dtype)]

    def aspects_of(self, op: Op, dtype: str = "float32") -> list[Aspect]:
        possible = ASPECTS if op.differentiable and dtype in FORMAT else ASPECTS[:1]
        return [aspect for aspect in possible if not self.aspect or aspect in self.aspect]

    def selects(self, op: Op) -> bool:
        return (not self.op or any(_matches(op, pattern) for pattern in self.op)) and bool(self.dtypes_of(op))

    def names(self, op: Op) -> bool:
        """Whether the op or its family was asked for in full, on targets that were named too."""
        return not self.default_targets and any(name.lower() in (op.name, op.family) for name in self.op)

    def selected(self, ops: Iterable[Op]) -> list[Op]:
        ops = list(ops)
        for pattern in self.op:
            if not any(_matches(op, pattern) for op in ops):
                raise unknown("op", pattern, [name for op in ops for name in (op.name, op.family)])
        return sorted((op for op in ops if self.selects(op)), key=lambda op: op.name)

    def in_shard(self, names: Iterable[str]) -> list[str]:
        index, count = self.shard_numbers or (1, 1)
        return sorted(names)[index - 1 :: count]


def _matches(op: Op, pattern: str) -> bool:
    return fnmatch.fnmatchcase(op.name.lower(), pattern.lower()) or op.family == pattern.lower()


def _with_lists(values: Mapping[str, Any]) -> dict[str, Any]:
    """One text stands for a list of one."""
    repeatable = [name for name, details in RUN_OPTIONS.items() if details.get("action") == "append"]
    return {
        key: [value] if key in repeatable and isinstance(value, str) else value
        for key, value in values.items()
    }


def _project_settings(start: Path) -> dict[str, Any]:
    file = next((f for folder in (start, *start.parents) if (f := folder / "pyproject.toml").is_file()), None)
    if file is None:
        return {}
    try:
        tools = msgspec.toml.decode(file.read_text("utf-8-sig")).get("tool", {})
        table = {name.lower(): table for name, table in tools.items()}.get("opconform", {})
        keys = [*RUN_OPTIONS, "workers"]
        table = {
            one_of("key in [tool.opconform]", key.replace("_", "-"), keys): value
            for key, value in table.items()
        }
        table = _with_lists(table)
        msgspec.convert(table, Settings)
    except (OSError, UnicodeError, AttributeError, msgspec.MsgspecError, UsageError) as error:
        raise UsageError(f"{file}: {error}") from error
    # Paths in the file are relative to the file.
    table |= {key: str(file.parent / table[key]) for key in ("baseline", "out") if table.get(key)}
    if "impl" in table:
        table["impl"] = [
            re.sub("=(.*)", lambda match: f"={file.parent / match[1]}", impl, count=1)
            for impl in table["impl"]
        ]
    return table


def load_settings(options: Mapping[str, Any]) -> Settings:
    """`options` maps names to values, with None for those not given."""
    given = {name.replace("_", "-"): value for name, value in options.items() if value is not None}
    try:
        settings = msgspec.convert(_project_settings(Path.cwd()) | _with_lists(given), Settings)
    except msgspec.ValidationError as error:
        raise UsageError(re.sub(r"(.*) - at `\$\.(.*)`", r"--\2: \1", str(error))) from error
    if impls := settings.impls:
        imported = [name for location in impls.values() for name in location.frameworks()]
        settings.impl = [f"{op}={location.file}:{location.function}" for op, location in impls.items()]
        if imported and "impl" in given and "target" not in given:  # the project's may be other frameworks
            settings.target = [target for target in settings.target if parse_target(target).name in imported]
        settings.target = settings.target or imported
        unselected = [name for name in impls if not any(_matches(catalog()[name], p) for p in settings.op)]
        if "op" not in given:
            settings.op += unselected
        elif unselected and "impl" in given:
            raise UsageError(
                f"the selected ops leave out {unselected[0]}, so your function for it would never run"
            )
        if not settings.target:
            raise UsageError("name the framework that your function is written for, with --target")
    settings.default_targets = not settings.target
    settings.profile = one_of("profile", settings.profile, PROFILES)
    settings.device = one_of("device", settings.device, DEVICES)
    modes = dict.fromkeys(mode for framework in frameworks().values() for mode in framework.modes)
    settings.mode = [one_of("mode", mode, ["eager", *modes, ALL_MODES]) for mode in settings.mode]
    thorough = settings.profile != "quick" and not impls
    settings.target = settings.ids_of(
        settings.target or DEFAULT_TARGETS, [ALL_MODES if thorough else "eager"]
    )
    settings.dtype = sorted({one_of("dtype", dtype, ALL) for dtype in settings.dtype})
    settings.aspect = sorted({one_of("aspect", aspect, ASPECTS) for aspect in settings.aspect})
    _ = settings.shard_numbers
    return settings
