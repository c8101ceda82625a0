"""A crash or a hang is pinned on its case, and the run goes on."""

import subprocess
from contextlib import closing

import numpy as np
import psutil
from run_scripts import run_scripts

from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.literal import parse_case
from opconform.checking.engine import Engine
from opconform.judging.runner import Runner
from opconform.replaying import replay
from opconform.reports.model import fails
from opconform.settings import Settings


def failures(result):
    return [finding for finding in result.findings if fails(finding.verdict)]


def value_cases(result):
    return sum(cell.cases for cell in result.cells if cell.aspect == "value")


def test_crash_is_shrunk_and_the_other_cases_run(check, troubled, tmp_path):
    clean = check("tanh", troubled.id)
    troubled.switch_on("crash_on_negative_zero")
    result = check("tanh", troubled.id)
    [finding] = failures(result)
    assert (finding.verdict, finding.trigger, finding.aspect) == ("crash", ["-0"], "value")
    assert "SIGSEGV" in finding.summary
    assert np.signbit(parse_case(finding.case).args["x"]).ravel().tolist() == [True]
    assert value_cases(result) + result.checks[0].skipped == value_cases(clean)
    assert result.checks[0].skipped < 0.05 * value_cases(clean)
    (script := tmp_path / "script.py").write_text(finding.script)
    assert run_scripts("torch", [script])[0][0] == 0


def test_crash_in_backward_is_the_gradients(check, troubled):
    troubled.switch_on("crash_in_backward")
    [finding] = failures(check("tanh", troubled.id, dtype=["float32"]))
    assert (finding.verdict, finding.aspect, finding.trigger) == ("crash", "gradient", ["0-d"])


def test_hang_is_a_timeout(check, troubled):
    troubled.switch_on("hang_on_six_axes")
    result = check("tanh", troubled.id, dtype=["float32"], aspect=["value"], timeout=1.0)
    [finding] = failures(result)
    assert finding.verdict == "timeout"
    assert parse_case(finding.case).args["x"].ndim == 6
    assert value_cases(result) > 150


def test_late_crash_is_pinned_on_the_case_that_did_the_damage(check, troubled):
    troubled.switch_on("empty_input_damages_later_calls")
    [finding] = failures(check("tanh", troubled.id, dtype=["float32"]))
    assert (finding.verdict, finding.trigger) == ("crash", ["empty"])
    assert parse_case(finding.case).repeats > 1


def test_script_makes_the_earlier_call_that_a_fault_needs(check, troubled, tmp_path):
    troubled.switch_on("empty_input_leaves_a_wrong_scale")
    finding = failures(check("tanh", troubled.id, dtype=["float32"], aspect=["value"]))[0]
    assert "only after another call" in finding.remarks[0]
    (script := tmp_path / "script.py").write_text(finding.script)
    planted = subprocess.run([troubled.python, script], capture_output=True, text=True)
    assert (planted.returncode, planted.stdout[:8]) == (1, "expected")
    assert run_scripts("torch", [script])[0][0] == 0
    with closing(Engine(settings := Settings())) as engine:
        verdicts = [
            replay(finding, target, settings).verdict for target in engine.targets([troubled.id, "torch"])
        ]
    assert verdicts == ["wrong", "pass"]


def test_kill_from_outside_is_no_finding(check, troubled):
    clean = check("tanh", troubled.id)
    troubled.switch_on("killed_from_outside_once")
    result = check("tanh", troubled.id)
    assert (failures(result), value_cases(result)) == ([], value_cases(clean))
    assert list(troubled.python.parent.glob("*-killed"))


def test_child_that_is_killed_between_calls_costs_no_case():
    op, case = catalog()["negative"], parse_case("x=float32([1.0]), _dtype='float32'")
    with closing(Engine(Settings())) as engine:
        runner = Runner(op, *engine.targets(["paddle"]), timeout=30)
        before = runner.reply_to(runner.trial(case))
        child = psutil.Process(runner.target.worker._child)
        child.kill()
        child.wait()
        assert [runner.reply_to(runner.trial(case)) for _ in range(3)] == [before] * 3


def test_printing_does_not_disturb_the_protocol(check, troubled):
    troubled.switch_on("noisy_on_stdout")
    result = check("tanh", troubled.id, cases=50)
    assert (failures(result), value_cases(result)) == ([], 50)


def test_known_hang_is_skipped_whichever_dtype_is_selected(check):
    result = check("zeros", "megengine", dtype=["float16"], timeout=1)
    assert result.checks[0].skipped and value_cases(result)
    assert not [finding for finding in result.findings if finding.verdict == "timeout"]
