"""Known divergences and baselines: one form, read from TOML."""

import hashlib
import importlib
import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from packaging.specifiers import InvalidSpecifier, SpecifierSet

from opconform import divergences
from opconform.divergences import models
from opconform.errors import UsageError, unknown
from opconform.reports.model import Aspect, Verdict

FORMAT = 1
SHIPPED = Path(divergences.__file__).parent


class Entry(Struct, forbid_unknown_fields=True, omit_defaults=True):
    framework: str
    op: str
    aspect: Aspect
    verdict: Verdict
    when: list[str]
    symptoms: list[str]
    case: str = ""
    """A shrunk case that shows it. It is replayed in every run."""
    versions: str = ""
    modes: list[str] = []
    """The graph modes that have it. Without any it is eager's, and excused in every mode."""
    device: str = "cpu"
    """Likewise: an entry for the CPU is excused on a GPU too."""
    any_op: bool = False
    """The fault is a mode's own, and shows in other ops too. `op` is then the op of its case."""
    messages: list[str] = []
    """An exception's text must contain one of these."""
    model: str = ""
    """A function that behaves as the framework does. Only results that match it are excused."""
    max_error: float = 1.0
    """The largest |actual - expected| / (|actual| + |expected|) that it excuses in a wrong value."""
    yours: bool = False
    """It is about a user's function, and not the framework's op."""
    erratic: bool = False
    """It depends on stale memory, so passing once does not mean that it is fixed."""
    stateful: bool = False
    """Earlier calls change the op's results. It excuses only failures that do not repeat alone."""
    note: str = ""
    link: str = ""

    @property
    def id(self) -> str:
        return self.salted_id()

    def salted_id(self, *salts: str) -> str:
        salt = " ".join([*salts, *[self.device] * (self.device != "cpu"), *sorted(self.modes)])
        return finding_id(self.op, self.framework, self.aspect, self.verdict, self.when, salt)

    def applies_in(self, device: str, mode: str) -> bool:
        return self.device in ("cpu", device) and (not self.modes or mode in self.modes)

    def is_about(self, device: str, mode: str) -> bool:
        return self.device == device and mode in (self.modes or ["eager"])


class EntryFile(Struct, forbid_unknown_fields=True):
    format: int = FORMAT
    divergence: list[Entry] = []


def finding_id(op: str, framework: str, aspect: str, verdict: str, when: list[str], salt: str = "") -> str:
    conditions = sorted("|".join(sorted(text.strip() for text in condition.split("|"))) for condition in when)
    return hashlib.sha256(
        "\n".join([op, framework, aspect, verdict, *conditions, salt]).encode()
    ).hexdigest()[:10]


def read_entries(path: Path) -> list[Entry]:
    try:
        document = msgspec.toml.decode(path.read_text("utf-8-sig"))
        if isinstance(document.get("format"), int) and document["format"] > FORMAT:
            raise UsageError(f"{path} has format {document['format']}; upgrade opconform to read it")
        for table in document.get("divergence", ()):
            _fold_case(table)
        entries = msgspec.convert(document, EntryFile).divergence
        for entry in entries:
            SpecifierSet(entry.versions)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    except (msgspec.MsgspecError, UnicodeError, InvalidSpecifier, TypeError) as error:
        raise UsageError(f"{path} is not a baseline: {error}") from error
    return entries


def _fold_case(table: Any) -> None:
    for key in ("framework", "op", "aspect", "verdict", "device"):
        if isinstance(table, dict) and isinstance(table.get(key), str):
            table[key] = table[key].lower()
    if isinstance(table, dict) and isinstance(table.get("modes"), list):
        table["modes"] = [str(mode).lower() for mode in table["modes"]]


@cache
def shipped(framework: str, family: str) -> list[Entry]:
    path = SHIPPED / framework / f"{family}.toml"
    return read_entries(path) if path.exists() else []


def for_op(entries: Iterable[Entry], op: str) -> list[Entry]:
    return [
        entry if entry.op == op else replace(entry, op=op, case="")
        for entry in entries
        if entry.op == op or entry.any_op
    ]


def model_named(name: str, family: str) -> Callable[..., Any]:
    families = [module.name for module in pkgutil.iter_modules(models.__path__)]
    functions = vars(importlib.import_module(f"{models.__name__}.{family}")) if family in families else {}
    if name not in functions:
        raise unknown("model", name, functions)
    return functions[name]
