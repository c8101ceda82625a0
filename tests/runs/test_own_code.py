"""--impl, and the other examples."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from running import ROOT, opconform
from uv import find_uv_bin

from opconform import check_examples
from opconform.reports.model import fails

EXAMPLES = ROOT / "examples"
MISTAKES = [
    ("torch", "softplus", "softplus_with_a_kink", "softplus", "gradient of x: expected 0.5, got 0.0"),
    ("paddle", "softplus", "softplus_with_a_kink", "softplus", "gradient of x: expected 0.5, got 0.0"),
    ("torch", "smooth_l1_loss", "smooth_l1_by_masks", "smooth_l1", "got nan"),
    ("paddle", "min_max_normalize", "min_max_with_index", "min_max", "expected"),
    ("paddle", "pad_to_multiple", "pad_into_unpadded", "pad_to_multiple", "expected shape"),
]


@pytest.mark.parametrize(("framework", "op", "mistaken", "corrected", "words"), MISTAKES)
def test_porting_mistake_is_caught_and_its_correction_passes(
    check, framework, op, mistaken, corrected, words
):
    def failures(function):
        result = check(op, framework, impl=[f"{op}={EXAMPLES}/own_function/{framework}_ops.py:{function}"])
        assert result.checks[0].support == "user"
        assert sum(cell.cases for cell in result.cells) > 200
        return [
            finding.summary for finding in result.findings if fails(finding.verdict) and not finding.known
        ]

    assert any(words in summary for summary in failures(mistaken))
    assert failures(corrected) == []


def test_function_has_its_own_imports_and_keeps_defaults(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/__init__.py").touch()
    (tmp_path / "mine/scale.py").write_text("TWO = 2")
    (tmp_path / "mine/ops.py").write_text(
        "\ufeffimport torch\r\nfrom .scale import TWO\r\n"
        "def good(input, dim=-1): return torch.softmax(input, dim)\r\n"
        "def bad(input): return TWO * torch.softmax(input, -1)\r\n"
    )
    good = opconform("run", "--impl", "SoftMax=mine/ops.py:good", "--cases", 80, cwd=tmp_path)
    assert (good.status, [target["id"] for target in good.results["targets"]]) == (0, ["torch"])
    diff = opconform(
        "diff", "softmax=mine/ops.py:good", "softmax=mine/ops.py:bad", "--cases", 80, "--json", cwd=tmp_path
    )
    assert diff.status == 1
    assert {(each["op"], each["new"]) for each in json.loads(diff.out)["regressions"]} >= {
        ("softmax", "wrong")
    }


@pytest.mark.parametrize(
    ("source", "status", "words"),
    [
        ("import torch\ndef f(x:\n", 2, "SyntaxError"),
        ("import torch\nimport no_such_module\n", 2, 'ops.py", line 2'),
        ("import torch\ndef g(x): return x\n", 2, "has no function 'f'; it has g"),
        ("import torch\ndef f(x, betta): return x\n", 2, "did you mean 'beta'?"),
        ("import torch\ndef f(x):\n    return x.nope()\n", 1, 'ops.py", line 3, in f'),
    ],
)
def test_mistake_in_the_file_is_the_users(tmp_path, source, status, words):
    (tmp_path / "ops.py").write_text(source)
    run = opconform("run", "--impl", "softplus=ops.py:f", "--cases", 10, cwd=tmp_path)
    assert run.status == status
    assert words in run.out + run.err
    assert "adapters" not in run.out + run.err


def test_function_is_run_or_refused_but_never_ignored(tmp_path):
    (tmp_path / "ops.py").write_text("import paddle\ndef f(x): return x * 0 + 7")
    (tmp_path / "pyproject.toml").write_text(
        "[tool.OpConform]\nop = 'abs'\ncases = 10\ntarget = ['torch', 'paddle']"
    )
    run = opconform("run", "--impl", "softplus=ops.py:f", cwd=tmp_path)
    assert (run.status, run.results["run"]["ops"]) == (1, ["abs", "softplus"])
    assert "your softplus does not name beta" in run.err
    refused = opconform("run", "--op", "abs", "--impl", "softplus=ops.py:f", cwd=tmp_path)
    assert (refused.status, "leave out softplus" in refused.err) == (2, True)
    twice = opconform("run", "--impl", "abs=ops.py:f", "--impl", "abs=ops.py:g", cwd=tmp_path)
    assert (twice.status, "gives abs two functions" in twice.err) == (2, True)
    replayed = opconform("replay", run.failures[0]["id"], "--impl", "abs=ops.py:f", cwd=tmp_path)
    assert (replayed.status, "the finding is about softplus" in replayed.err) == (2, True)


def test_lerp_as_it_is_defined_passes(check, tmp_path):
    (tmp_path / "ops.py").write_text("def lerp(a, b, w): return a + w * (b - a)")
    near_one = dict(
        start=np.float32([1, 2]), end=np.float32([2, 5]), weight=np.float32([1.0000106, 0.9999893])
    )
    result = check(check_examples("lerp", near_one), "torch", impl=[f"lerp={tmp_path}/ops.py:lerp"])
    assert [(cell.verdict, cell.cases) for cell in result.cells] == [("pass", 1)] * 2


def test_own_op_with_plain_pytest(tmp_path):
    folder = shutil.copytree(EXAMPLES / "own_op", tmp_path / "project")
    # A project's own options keep their names.
    (folder / "conftest.py").write_text(
        "def pytest_addoption(parser): parser.addoption('--seed', default='mine')"
    )
    run = opconform("--seed", "text", module="pytest", cwd=folder)
    assert (run.status, "1 passed" in run.out) == (0, True), run.out + run.err
    assert {cell["aspect"] for cell in run.results["cells"] if cell["cases"] > 50} == {"value", "gradient"}
    (folder / "my_mish.py").write_text("import torch\ndef mish(x): return x * torch.sigmoid(x)")
    run = opconform(module="pytest", cwd=folder)
    assert (run.status, "wrong  mish  torch" in run.out) == (1, True)


def test_own_framework(tmp_path):
    source, site = shutil.copytree(EXAMPLES / "own_framework", tmp_path / "source"), tmp_path / "site"
    subprocess.run(
        [find_uv_bin(), "pip", "install", "-q", "--python", sys.executable, "--target", site, source],
        check=True,
    )
    run = opconform(
        "run", "--target", "autograd", "--op", "tanh", "--op", "prod", cwd=tmp_path, PYTHONPATH=str(site)
    )
    assert run.status == 1, run.err
    assert {finding["op"] for finding in run.failures} == {"prod"}
    assert any(finding["aspect"] == "gradient" and "zero" in finding["trigger"] for finding in run.failures)


def test_library(tmp_path):
    program = "import opconform; r = opconform.run(op='relu', target='megengine', no_known=True); print(r.failures[0].words)"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "when an input holds NaN\n", done.stderr
