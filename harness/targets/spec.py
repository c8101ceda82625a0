"""A target as the user names it: `paddle`, `paddle==3.0.0`, `torch@PATH` or `torch+cuda+compile`."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.version import InvalidVersion, Version

from opconform.errors import UsageError, one_of, unknown
from opconform.reports.model import Target
from opconform.targets.frameworks import Framework, frameworks

DEVICES = ("cpu", "cuda")
ALL_MODES = "all"


@dataclass(frozen=True)
class TargetSpec:
    name: str
    version: str | None = None
    """Set when opconform builds the environment."""
    python: Path | None = None
    """Set when the user brings the interpreter."""
    device: str = "cpu"
    mode: str = "eager"
    spelt_out: tuple[str, ...] = field(default=(), compare=False)
    """The device and the mode that its text names, which no option overrides."""

    @property
    def framework(self) -> Framework:
        return frameworks()[self.name]

    @property
    def id(self) -> str:
        """The shortest text that names this target on the command line."""
        name = "+".join(
            [self.name, *(part for part in (self.device, self.mode) if part not in ("cpu", "eager"))]
        )
        if self.python:
            return f"{name}@{self.python}"
        return name if self.version == self.framework.releases[-1] else f"{name}=={self.version}"

    @property
    def eager(self) -> "TargetSpec":
        return replace(self, mode="eager")

    @property
    def structures(self) -> int | None:
        return self.framework.modes.get(self.mode, self.framework.structures)

    def record(self, version: str = "", error: str = "") -> Target:
        return Target(self.id, self.name, version or self.version or "", self.device, error, self.mode)


def parse_target(text: str) -> TargetSpec:
    names, *rest = re.split(r"(==|=|@)", text.strip(), maxsplit=1)
    name, *parts = (part.strip() for part in names.split("+"))
    framework = frameworks()[one_of("target", name, frameworks())]
    spec = TargetSpec(framework.name, framework.releases[-1])
    for part in parts:
        part = one_of(f"device or mode of {framework.name}", part, [*DEVICES, "eager", *framework.modes])
        spec = replace(spec, device=part) if part in DEVICES else replace(spec, mode=part)
        spec = replace(spec, spelt_out=(*spec.spelt_out, part))
    if not rest:
        return spec
    separator, detail = rest
    if separator == "@":
        return replace(spec, version=None, python=_interpreter(detail))
    try:
        version = Version(detail)
    except InvalidVersion:
        raise unknown(f"{framework.name} version", detail, framework.releases) from None
    # 3.0 and 3.0.0 are one release, and must share one environment.
    spelling = next((known for known in framework.releases if Version(known) == version), str(version))
    return replace(spec, version=spelling)


def variants(
    specs: Sequence[TargetSpec], device: str, modes: Sequence[str], *, named: bool
) -> list[TargetSpec]:
    """Each target on that device and in each of those modes that it has, unless it names its own."""
    found = []
    for spec in specs:
        has = ["eager", *spec.framework.modes]
        own = (
            [spec.mode]
            if spec.mode in spec.spelt_out
            else [m for m in has if m in modes or ALL_MODES in modes]
        )
        if named and not own:
            raise UsageError(f"{spec.name} has no mode {' or '.join(modes)}; it has {', '.join(has)}")
        found += [
            replace(spec, mode=mode, device=spec.device if spec.device in spec.spelt_out else device)
            for mode in own
        ]
    if missing := [
        mode for mode in modes if mode not in (ALL_MODES, "eager", *(spec.mode for spec in found))
    ]:
        having = [name for name, framework in frameworks().items() if missing[0] in framework.modes]
        raise UsageError(f"no target has the mode {missing[0]}; add --target {' or '.join(having)}")
    return list(dict.fromkeys(found))


def recorded_target(target: Target) -> str:
    """Names the target of a results file. Reading one must not run a program that it points to."""
    if "@" in target.id:
        raise UsageError(f"these results come from {target.id}; name it as a target if it should be run")
    try:
        name = one_of("framework", target.framework, frameworks())
        mode = one_of("mode", target.mode, ["eager", *frameworks()[name].modes])
        return f"{name}+{one_of('device', target.device, DEVICES)}+{mode}=={Version(target.version)}"
    except InvalidVersion:
        raise UsageError(f"{target.version!r} in these results is not a version") from None


def _interpreter(text: str) -> Path:
    path = Path(text).expanduser()
    found = shutil.which(path / "bin" / "python" if text and path.is_dir() else path)
    if found is None:
        raise UsageError(f"no Python interpreter at {text!r}")
    # Not resolved: a virtual environment's python is a link, and its place selects the packages.
    return Path(found).absolute()
