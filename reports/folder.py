"""The results folder. Files appear whole or not at all, and only those that opconform wrote are replaced."""

import codecs
import contextlib
import gc
import itertools
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from opconform.errors import OpconformError, UsageError
from opconform.reports import html, junit, markdown
from opconform.reports.model import FORMAT, Results

RESULTS = "results.json"
PREVIOUS = "previous"
"""Holds the last complete results for as long as newer ones are incomplete."""
_STAGING = ".opconform-staging-"
_SIGNATURES = {
    "index.html": re.escape(html.SIGNATURE),
    "junit.xml": re.escape(junit.SIGNATURE),
    "summary.md": re.escape(markdown.SIGNATURE),
    "diff.json": r'\A\{\s*"regressions":',
    RESULTS: rf'\A\W*format": ?{FORMAT},\s*"complete": ?\w+,\s*"seed":',
}
_SCRIPT_PATH = re.compile(r"repro/\w[\w.+-]*\.py")


class _Header(msgspec.Struct):
    format: int


@contextlib.contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """The collector would walk the growing results again and again, and find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def read_results(path: str | Path) -> Results:
    """From a results folder, or the results.json in it."""
    file = Path(path, RESULTS) if Path(path).is_dir() else Path(path)
    try:
        text = file.read_bytes().removeprefix(codecs.BOM_UTF8)
        if (found := msgspec.json.decode(text, type=_Header).format) != FORMAT:
            raise UsageError(
                f"{file} has format {found}, and this opconform reads format {FORMAT}; upgrade opconform"
            )
        with _no_garbage_collection():
            results = msgspec.json.decode(text, type=Results)
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from error
    except msgspec.ValidationError as error:
        raise UsageError(f"{file} does not hold opconform results: {error}") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UsageError(f"{file} is truncated or is not JSON: {error}") from error
    rows: tuple[Any, ...] = (
        *results.cells,
        *results.findings,
        *results.checks,
        *results.fixed,
        *results.sweeps,
    )
    if stray := {row.target for row in rows} - results.labels.keys():
        raise UsageError(f"{file} is damaged: it does not list the target {min(stray)!r}")
    if odd := [finding.repro for finding in results.findings if not _SCRIPT_PATH.fullmatch(finding.repro)]:
        raise UsageError(f"{file} is damaged: {odd[0]!r} is not the path of a script")
    return results


def write_whole(files: Mapping[str, str], folder: Path) -> None:
    """Nothing is replaced until all of them are on disk."""
    with _staged(files, folder) as staging:
        _move(files, staging, folder)


@contextlib.contextmanager
def _staged(files: Mapping[str, str], folder: Path) -> Iterator[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f"{_STAGING}{os.getpid()}-", dir=folder) as staging:
            _make_folders(files, Path(staging))
            for name, text in files.items():
                Path(staging, name).write_text(text, "utf-8")
            yield Path(staging)
    except OSError as error:
        raise OpconformError(f"cannot write to {folder}: {error.strerror}") from error


def _make_folders(names: Iterable[str], root: Path) -> None:
    for folder in {name.rpartition("/")[0] for name in names}:
        (root / folder).mkdir(parents=True, exist_ok=True)


def _move(names: Iterable[str], source: Path, destination: Path) -> None:
    _make_folders(names, destination)
    for name in names:
        (source / name).replace(destination / name)


def _scripts(results: Results) -> dict[str, str]:
    return {finding.repro: finding.script for finding in results.findings}


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def _is_ours(self, name: str) -> bool:
        file = self.path / name
        if not file.is_file():
            return False
        with file.open(errors="replace") as stream:
            return bool(re.search(_SIGNATURES[name], stream.read(1000)))

    def claim(self) -> None:
        """Raises UsageError unless results can be written here without harm."""
        try:
            for name in _SIGNATURES:
                if (self.path / name).exists() and not self._is_ours(name):
                    raise UsageError(f"{self.path / name} was not written by opconform; choose another --out")
            nearest = next(folder for folder in (self.path, *self.path.absolute().parents) if folder.exists())
        except OSError as error:
            raise UsageError(f"cannot write to {self.path}: {error.strerror}") from error
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise UsageError(f"cannot write to {self.path}: {nearest} is not a writable folder")

    def _stored(self) -> Results | None:
        with contextlib.suppress(UsageError):
            return read_results(self.path / RESULTS)
        return None

    def _own_files(self, stored: Results | None) -> list[str]:
        """A script that someone has edited is theirs."""
        scripts = _scripts(stored) if stored else {}
        unchanged = [
            n
            for n, text in scripts.items()
            if (self.path / n).is_file() and (self.path / n).read_bytes() == text.encode()
        ]
        return [*unchanged, *filter(self._is_ours, _SIGNATURES)]

    def _empty(self) -> None:
        for name in self._own_files(self._stored()):
            (self.path / name).unlink()
        for folder in (self.path / "repro", self.path):
            with contextlib.suppress(OSError):
                folder.rmdir()

    def write(self, results: Results, page: str | None = None) -> None:
        self.claim()
        stored, scripts = self._stored(), _scripts(results)
        old, previous = self._own_files(stored), Folder(self.path / PREVIOUS)
        before = _scripts(stored) if stored else {}
        in_place = {name for name in old if name in scripts and scripts[name] == before[name]}
        files = {name: text for name, text in scripts.items() if name not in in_place} | {
            "index.html": page or html.page(results),
            "junit.xml": junit.junit(results),
            "summary.md": markdown.summary(results),
            RESULTS: msgspec.json.encode(results).decode(),
        }
        with _staged(files, self.path) as staging:
            if stored and stored.complete and not results.complete:
                previous.claim()
                previous._empty()
                _make_folders(old, previous.path)
                for name in old:
                    shutil.copy2(self.path / name, previous.path / name)
            for name in scripts.keys() - old:
                self._set_aside(self.path / name, files[name])
            _move(files, staging, self.path)
            for name in set(old) - files.keys() - in_place:
                (self.path / name).unlink()
            if (
                results.complete
                and (kept := previous._stored())
                and kept.complete
                and stored
                and not stored.complete
            ):
                previous._empty()
            (self.path / "repro").mkdir(exist_ok=True)
        self._sweep_staging()

    def _set_aside(self, script: Path, replacement: str) -> None:
        """An edited script keeps its text under another name."""
        if script.is_file() and script.read_bytes() != replacement.encode():
            names = (script.with_suffix(f".edited{n or ''}.py") for n in itertools.count())
            script.rename(next(name for name in names if not name.exists()))

    def _sweep_staging(self) -> None:
        """Removes what a killed run left half-written."""
        for folder in self.path.glob(f"{_STAGING}[0-9]*-*"):
            try:
                os.kill(int(folder.name.removeprefix(_STAGING).partition("-")[0]), 0)
            except ProcessLookupError:
                shutil.rmtree(folder, ignore_errors=True)
            except (PermissionError, ValueError):
                continue
