"""A user's own declaration: its mistakes are named, and never pass or fall on the framework."""

import shutil

import numpy as np
import pytest
from running import ROOT, opconform

from opconform import Array, Ulps, elementwise, gradient_of
from opconform.checking.own_ops import require_sound
from opconform.errors import UsageError


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(ROOT / "examples/own_op", tmp_path / "project")


def declared(value, gradient=None, **fields):
    def product(x: Array, y: Array) -> Array:
        return value(x, y)

    if gradient:
        gradient_of(product)(gradient)
    return elementwise(product, fields.pop("accuracy", Ulps()), **fields)


@pytest.mark.parametrize(
    ("value", "gradient", "words"),
    [
        (lambda x, y: x * y if x > 0 else x, None, "truth value of an array"),
        (lambda x, y: None, None, "returns nothing"),
        (np.multiply, lambda grad, x, y: grad * y, "a gradient for each of x, y"),
        (np.multiply, lambda grad, x, y: (grad * np.sqrt(y) ** 2, grad * x), "gives NaN"),
    ],
)
def test_mistake_in_a_reference_is_named(value, gradient, words):
    with np.errstate(all="ignore"), pytest.raises(UsageError, match=words):
        require_sound(declared(value, gradient))


@pytest.mark.parametrize(
    "fields",
    [dict(dtypes=[np.float32]), dict(without=["NaN"]), dict(accuracy=Ulps), dict(impl={"torch": abs})],
)
def test_mistake_in_a_field_is_refused_at_once(fields):
    with pytest.raises((ValueError, TypeError), match=next(iter(fields))):
        declared(np.multiply, **fields)


def test_reference_that_fails_in_one_dtype_is_a_usage_error(project):
    file = project / "test_mish.py"
    check = "    assert x.dtype == np.float64\n    return x * np.tanh"  # float64 cases come in longdouble
    file.write_text(file.read_text().replace("    return x * np.tanh", check))
    run = opconform(module="pytest", cwd=project)
    assert (run.status, 'test_mish.py", line' in run.out, "harness" in run.out) == (2, True, False), run.out


def test_op_that_the_settings_leave_out_is_skipped(project):
    (project / "pyproject.toml").write_text("[tool.opconform]\nop = ['conv*']")
    assert "1 skipped" in opconform(module="pytest", cwd=project).out
