"""Builds each target's environment on first use, and keeps it in the user's cache folder."""

import asyncio
import contextlib
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock, Timeout
from packaging.version import Version
from platformdirs import user_cache_path
from uv import find_uv_bin

from opconform.errors import OpconformError, TargetError, unknown
from opconform.reports.model import Target
from opconform.targets.frameworks import Recipe
from opconform.targets.gpu import require_gpu
from opconform.targets.spec import TargetSpec, parse_target, recorded_target

Announce = Callable[[str], None]


def cache_folder() -> Path:
    return Path(os.environ.get("OPCONFORM_CACHE") or user_cache_path("opconform")).absolute()


def interpreter(spec: TargetSpec, announce: Announce = lambda message: None) -> Path:
    """The target's Python, after building its environment if need be."""
    if spec.device == "cuda":
        require_gpu()
    if spec.python:
        return spec.python
    recipe, folder = _environment(spec)
    try:
        return _built_once(folder, lambda: _install(spec, recipe, folder, announce), announce)
    except OSError as error:
        raise TargetError(f"cannot build the environment of {spec.id}: {error}") from error


def pythons_of(targets: Iterable[Target]) -> dict[str, str]:
    """What runs each target's scripts on this machine, where there is such a thing. Nothing is built."""
    found = {}
    for target in targets:
        with contextlib.suppress(OpconformError):
            own = target.id.partition("@")[2]
            python = (
                Path(own) if own else _environment(parse_target(recorded_target(target)))[1] / "bin/python"
            )
            if python.exists():
                found[target.id] = str(python)
    return found


def _environment(spec: TargetSpec) -> tuple[Recipe, Path]:
    assert spec.version
    recipes = spec.framework.recipe if spec.device == "cpu" else spec.framework.cuda_recipe
    if recipes is None:
        raise TargetError(f"{spec.name} has no CUDA build")
    recipe = recipes(Version(spec.version))
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]
    return recipe, cache_folder() / "envs" / f"{spec.name}-{spec.version}-{digest}"


def _built_once(folder: Path, build: Callable[[], None], announce: Announce) -> Path:
    # Environments cannot be moved into place, so a mark written last tells whole from half-built.
    mark, python = folder / ".complete", folder / "bin" / "python"
    if mark.exists() and python.exists():
        return python
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{folder}.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        announce(f"waiting for another run to build {folder.name}")
        lock.acquire()
    try:
        if not (mark.exists() and python.exists()):
            shutil.rmtree(folder, ignore_errors=True)
            build()
            mark.touch()
    finally:
        if not mark.exists():
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()
    return python


def _install(spec: TargetSpec, recipe: Recipe, folder: Path, announce: Announce) -> None:
    announce(f"building the environment of {spec.name} {spec.version} in {folder}")
    _uv(spec, announce, "venv", "--no-project", "--python", _base_python(recipe.python, announce), folder)
    options: list[str | Path] = []
    for flag, lines in (("overrides", recipe.overrides), ("build-constraints", recipe.build_constraints)):
        if lines:
            (folder / f"{flag}.txt").write_text("\n".join(lines))
            options += [f"--{flag}", f"{flag}.txt"]
    _uv(
        spec,
        announce,
        "pip",
        "install",
        "--directory",
        folder,
        "--python",
        folder,
        *options,
        *recipe.requirements,
    )


def _uv(spec: TargetSpec, announce: Announce, *arguments: str | Path) -> None:
    lines = []
    command = [find_uv_bin(), "--color", "never", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout
        for line in process.stdout:
            lines.append(line.strip())
            if line.startswith(("Resolved", "Downloading", "Prepared", "Installed")):
                announce(f"  {lines[-1]}")
    if process.returncode == 0:
        return
    output = " ".join(lines)
    if "there is no version of" in output and spec.version not in spec.framework.releases:
        raise unknown(f"{spec.name} version", str(spec.version), spec.framework.releases)
    raise TargetError(f"cannot build the environment of {spec.id}: {output[-600:]}")


def _base_python(version: str, announce: Announce) -> Path:
    if version == f"{sys.version_info.major}.{sys.version_info.minor}":
        # The real file, so that the environment outlives the one that opconform is installed in.
        return Path(sys.executable).resolve()
    folder = cache_folder() / "pythons" / version
    return _built_once(folder, lambda: _install_python(version, folder, announce), announce)


def _install_python(version: str, folder: Path, announce: Announce) -> None:
    import rattler

    async def install() -> None:
        platform = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], [f"python {version}.*"], virtual_packages=platform)
        await rattler.install(records, folder, show_progress=False)

    announce(f"  installing Python {version} from conda-forge")
    try:
        asyncio.run(install())
    except Exception as error:  # rattler's errors share no base class
        raise TargetError(f"cannot install Python {version} from conda-forge: {error}") from error
