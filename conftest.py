"""`pytest cases` checks the catalog on real frameworks; `pytest` alone runs opconform's own tests."""

import importlib.util
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent


def _is_the_checkouts_own(path: Path) -> bool:
    return path == ROOT or any(path.is_relative_to(ROOT / folder) for folder in ("tests", "cases"))


def pytest_configure(config: pytest.Config) -> None:
    # An installed copy would be tested in place of this checkout, without a word.
    spec = importlib.util.find_spec("opconform")
    editable = spec and spec.origin and Path(spec.origin).resolve().parent == ROOT / "harness"
    paths = (Path(config.invocation_params.dir, arg.partition("::")[0]).resolve() for arg in config.args)
    if not editable and any(map(_is_the_checkouts_own, paths)):
        raise pytest.UsageError("install this checkout first: pip install -e '.[test]'")
