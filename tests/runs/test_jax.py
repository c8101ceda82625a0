"""A few ops on real JAX."""

from contextlib import closing

import pytest

from opconform.cases.kit.catalog import catalog
from opconform.checking.engine import Engine
from opconform.settings import Settings
from opconform.targets.compiled import compiled_folder
from opconform.targets.spec import parse_target


@pytest.fixture(scope="module")
def results():
    with closing(Engine(Settings(dtype=["float32", "int8"], cases=120))) as engine:
        return {op: engine.check(catalog()[op], ["jax"]) for op in ("divide", "cumulative_sum", "reshape")}


def test_nothing_new_fails(results):
    for result in results.values():
        assert result.problems == []
        assert [check.support for check in result.checks] == ["native"]
        assert all(result.checks[0].judged[aspect] for aspect in ("value", "gradient"))
        assert [finding.summary for finding in result.findings if not finding.known] == []


def test_known_fault_is_found(results):
    assert ("gradient", "wrong") in {(each.aspect, each.verdict) for each in results["divide"].findings}


def test_compiled_code_is_kept(results):
    assert list(compiled_folder(parse_target("jax")).glob("jit_true_divide-*"))
