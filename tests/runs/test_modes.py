"""Graph modes, call forms, chains and devices, on real frameworks."""

import subprocess

import pytest
from planted_target import PlantedTarget
from run_scripts import run_scripts
from running import ROOT, new_failures, opconform

from opconform.targets.frameworks import frameworks

FEW = dict(dtype=["float32"], cases=60)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return PlantedTarget("paddle", ROOT / "tests/support/mode_faults.py", tmp_path_factory.mktemp("modes"))


def in_modes(planted, *modes):
    return [planted.id.replace("@", f"+{mode}@", 1) for mode in modes]


@pytest.mark.parametrize("framework", ["torch", "paddle", "megengine", "jax"])
def test_every_mode_gets_a_column_of_checked_cases(framework, tmp_path):
    run = opconform(
        "run",
        "--target",
        framework,
        "--mode",
        "all",
        "--op",
        "add",
        "--dtype",
        "float32",
        "--cases",
        20,
        cwd=tmp_path,
    )
    assert run.status == 0, run.out + run.err
    modes = ["eager", *frameworks()[framework].modes]
    assert [target.get("mode", "eager") for target in run.results["targets"]] == modes
    assert {
        cell["mode"] for cell in run.results["cells"] if cell["aspect"] == "value" and cell["cases"]
    } == set(modes)


def test_fault_in_one_mode_is_pinned_on_it(check, planted, tmp_path):
    planted.switch_on("loaded_models_are_one_percent_high")
    found = new_failures(check("tanh", planted.id, *in_modes(planted, "static", "to_static", "saved"), **FEW))
    assert {(finding.mode, finding.only_in_mode) for finding in found} == {("saved", True)}
    assert [outcome.verdict for outcome in found[0].outcomes] == ["wrong", "pass"]
    (script := tmp_path / "script.py").write_text(found[0].script)
    faulty = subprocess.run([planted.python, script], capture_output=True, text=True)
    assert (faulty.returncode, "Traceback" in faulty.stderr) == (1, False)
    assert run_scripts("paddle", [script])[0][0] == 0


def test_fusion_fault_shows_in_a_chain_alone_and_shrinks_to_its_two_ops(check, planted):
    planted.switch_on("fused_add_and_relu_forgets_the_relu")
    [static] = in_modes(planted, "static")
    assert new_failures(check("relu", static, **FEW)) == []
    found = new_failures(check("chain", static, aspect=["value"]))
    assert {"a step is add", "a step is relu"} <= set(found[0].trigger)
    assert found[0].options["steps"].count("(") == 2


def test_mode_that_falls_back_to_eager_leaves_the_run_incomplete(planted, tmp_path):
    planted.switch_on("to_static_is_switched_off")
    run = opconform("run", "--target", planted.id, "--mode", "to_static", "--op", "tanh", cwd=tmp_path)
    assert run.status == 3
    assert "outside its graph mode" in run.out + run.err


def test_cuda_without_a_gpu_stops_and_says_why(tmp_path):
    run = opconform("run", "--device", "cuda", "--op", "exp", cwd=tmp_path, CUDA_VISIBLE_DEVICES="")
    assert run.status == 3
    assert "needs an NVIDIA GPU, and " in run.err
