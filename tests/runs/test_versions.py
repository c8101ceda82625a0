"""diff, bisect and replay across real releases."""

import json
import subprocess

import pytest
from running import opconform

from opconform.targets.environments import interpreter
from opconform.targets.spec import parse_target


@pytest.fixture(scope="module")
def upgrade(tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgrade")
    ops = "--op", "cross_entropy", "--op", "max", "--op", "round"
    run = opconform("diff", "paddle==2.6.2", "paddle==3.3.1", *ops, "--json", cwd=folder)
    return folder, run.status, json.loads(run.out)


@pytest.fixture(scope="module")
def regression(upgrade):
    return next(
        each for each in upgrade[2]["regressions"]
        if (each["op"], each["aspect"], each["new"]) == ("cross_entropy", "value", "wrong") and "mean" in each["detail"] and each["old"] == "pass"
    )  # fmt: skip


def test_paddle_upgrade(upgrade, regression):
    _, status, diff = upgrade
    assert status == 1
    assert "ignored" in regression["detail"]
    assert any(each["op"] == "max" and "NaN" in each["detail"] for each in diff["fixes"])
    assert "round" in {each["op"] for each in diff["conventions"]}


def test_script_of_the_regression_passes_on_the_old_version(upgrade, regression):
    pythons = (interpreter(parse_target(target)) for target in ("paddle==2.6.2", "paddle"))
    statuses = [
        subprocess.run([python, regression["repro"]], cwd=upgrade[0], capture_output=True).returncode
        for python in pythons
    ]
    assert statuses == [0, 1]


def test_bisect_names_the_release(upgrade, regression):
    run = opconform("bisect", regression["id"], cwd=upgrade[0])
    assert run.status == 0, run.err
    assert "Appeared in paddle 3.0.0; 2.6.2 does not have it." in run.out


def test_replay_on_other_targets(upgrade, regression):
    assert opconform("replay", regression["repro"], cwd=upgrade[0]).status == 1
    run = opconform("replay", regression["id"][:6], "--target", "torch", cwd=upgrade[0])
    assert (run.status, run.out.splitlines()[-1]) == (0, "pass  torch 2.16.0")


def test_target_does_not_differ_from_itself_across_seeds(tmp_path):
    for seed in (1, 2):
        opconform(
            "run",
            "--target",
            "megengine",
            "--op",
            "activations",
            "--no-known",
            "--cases",
            100,
            "--seed",
            seed,
            "--out",
            seed,
            cwd=tmp_path,
        )
    run = opconform("diff", "1", "2", "--json", cwd=tmp_path)
    diff = json.loads(run.out)
    assert run.status == 0
    assert [
        diff[key] for key in ("regressions", "fixes", "conventions", "accuracy", "support", "not_compared")
    ] == [[]] * 6


def test_folders_that_cannot_be_replayed(troubled, tmp_path):
    def run(out, seed, *faults):
        troubled.switch_on(*faults)
        opconform(
            "run",
            "--target",
            troubled.id,
            "--op",
            "tanh",
            "--aspect",
            "value",
            "--cases",
            60,
            "--seed",
            seed,
            "--out",
            out,
            cwd=tmp_path,
        )

    def diff(old, new):
        done = opconform("diff", old, new, "--json", cwd=tmp_path)
        changes = json.loads(done.out)
        return done.status, *(bool(changes[key]) for key in ("regressions", "fixes", "not_compared"))

    run("clean", 0)
    run("broken", 0, "wrong_above_two")
    run("elsewhere", 1)
    assert diff("clean", "broken") == (1, True, False, False)
    assert diff("broken", "clean") == (0, False, True, False)
    assert diff("broken", "elsewhere") == (0, False, False, True)


@pytest.mark.parametrize("target", ["torch==2.4.1", "paddle==2.6.2", "paddle==3.0.0"])
def test_adapters_work_on_older_versions(target, tmp_path):
    run = opconform("run", "--target", target, "--cases", 4, "--dtype", "float32", "-n", 1, cwd=tmp_path)
    assert run.status in (0, 1), run.err
    cells = run.results["cells"]
    bound = [check for check in run.results["checks"] if check["support"] != "unsupported"]
    assert len({cell["op"] for cell in cells if cell["cases"] > cell["failed"]}) > max(350, 0.9 * len(bound))
    assert [
        f["summary"]
        for f in run.failures
        if f["summary"].startswith(("AttributeError", "NameError")) or "unexpected keyword" in f["summary"]
    ] == []
