"""A run of a few ops loads only their families' files, so no file may speak of another family."""

import ast

import pytest

from opconform.cases.kit.catalog import catalog, families
from opconform.scripts.source import calls_to, keywords_of
from opconform.targets.frameworks import ADAPTERS

FILES = [f for f in sorted(ADAPTERS.glob("*/*.py")) if f.stem in families() and f.parent.name != "composed"]
DECLARATIONS = ("unsupported", "only_by_name", "follows", "returns", "permits", "overflows", "overwrites")


@pytest.mark.parametrize("framework", sorted({file.parent.name for file in FILES}))
def test_each_file_declares_only_its_own_family(framework):
    for file in (file for file in FILES if file.parent.name == framework):
        calls = [call for name in DECLARATIONS for call in calls_to(name, file)]
        named = {each.value for call in calls for each in call.args if isinstance(each, ast.Constant)}
        named |= {*keywords_of("bind", file), *keywords_of("needs_kernels", file)}
        assert {catalog()[op].family for op in named} <= {file.stem}, file
