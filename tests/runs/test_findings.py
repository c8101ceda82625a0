"""Findings on real frameworks: known against new, conventions, composed ops."""

import subprocess

import numpy as np
import pytest
from planted_target import PLANTED, PlantedTarget
from running import new_failures

from opconform import check_examples
from opconform.cases.kit.dtypes import DTYPE
from opconform.reports.model import fails
from opconform.targets.environments import interpreter
from opconform.targets.spec import parse_target


@pytest.fixture(scope="module")
def planted_paddle(tmp_path_factory):
    return PlantedTarget("paddle", PLANTED / "paddle_faults.py", tmp_path_factory.mktemp("planted"))


@pytest.mark.parametrize(
    ("op", "fault"),
    [
        ("relu", "relu_beside_a_nan_is_halved"),
        ("cross_entropy", "mean_with_ignored_labels_is_also_two_percent_high"),
        ("log_softmax", "log_softmax_clips_at_60_instead"),
    ],
)
def test_second_fault_inside_a_known_trigger_is_new(check, planted_paddle, op, fault):
    planted_paddle.switch_on()
    clean = check(op, planted_paddle.id)
    assert new_failures(clean) == []
    assert any(finding.known and fails(finding.verdict) for finding in clean.findings)
    planted_paddle.switch_on(fault)
    found = new_failures(check(op, planted_paddle.id))
    assert found
    assert {finding.id for finding in found}.isdisjoint(finding.id for finding in clean.findings)


def test_script_exits_1_with_the_fault_and_0_without(check, troubled, tmp_path):
    troubled.switch_on("wrong_above_two")
    result = check("tanh", troubled.id, "megengine", aspect=["value"])
    finding = next(finding for finding in new_failures(result) if finding.target == troubled.id)
    assert finding.elements == 1
    assert [outcome.verdict for outcome in finding.outcomes] == ["wrong", "pass"]
    assert "opconform" not in finding.script
    (script := tmp_path / "script.py").write_text(finding.script)
    pythons = troubled.python, interpreter(parse_target("torch"))
    runs = [subprocess.run([python, script], capture_output=True, text=True) for python in pythons]
    assert [(run.returncode, "Traceback" in run.stderr) for run in runs] == [(1, False), (0, False)]


def test_without_known_divergences_the_same_bug_is_found_and_shrunk(check):
    [finding] = new_failures(check("relu", "paddle", no_known=True))
    assert (finding.trigger, finding.elements, finding.summary) == (["nan"], 1, "expected nan, got 0.0")


def test_fault_that_a_passing_call_hides_is_shrunk_in_fresh_processes(check):
    arrays = [np.ones(length, DTYPE["bfloat16"]) for length in (1, 40, 3, 7)]
    result = check(check_examples("concat", dict(arrays=arrays, axis=-1)), "megengine", no_known=True)
    assert [(finding.verdict, finding.elements) for finding in result.findings] == [("error", 2)]


def test_conventions_differ_without_failing(check):
    result = check("smooth_l1_loss", "torch", "paddle")
    assert [each.conventions["form"].variant for each in result.checks] == ["beta", "huber"]
    assert new_failures(result) == []
    [separation] = result.op.separations
    assert separation.results["beta"] != separation.results["huber"]


def test_composed_op_charges_its_primitive(check, troubled):
    troubled.switch_on("subtract_is_wrong_on_matrices")
    result = check("charbonnier_loss", troubled.id, dtype=["float32"], cases=60)
    assert result.checks[0].support == "composed"
    assert {finding.op for finding in new_failures(result)} == {"subtract"}
    assert not any(fails(cell.verdict) for cell in result.cells)


def test_chainer_reads_outside_a_box_and_otherwise_follows_its_conventions(check):
    for op in ("roi_pool", "roi_max_pool"):
        result = check(op, "chainer")
        assert new_failures(result) == []
        assert any(f.verdict == "wrong" and f.numbers and "bin" in f.words for f in result.findings)
        assert result.checks[0].conventions["halves"].variant == "even"
