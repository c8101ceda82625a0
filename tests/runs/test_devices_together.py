"""A CPU run and a GPU run, merged and compared on a machine that need not have a GPU."""

import json

import pytest
from running import opconform
from sample_results import cpu_and_gpu

from opconform.reports.folder import Folder


@pytest.fixture
def folder(tmp_path):
    for name, results in zip(("cpu", "gpu"), cpu_and_gpu(), strict=True):
        Folder(tmp_path / name).write(results)
    return tmp_path


def test_merge_keeps_each_device_and_mode(folder):
    run = opconform("merge", "cpu", "gpu", "--out", "both", cwd=folder)
    assert (run.status, run.results["complete"]) == (1, True), run.err
    ids = ["torch", "torch+compile", "torch+cuda", "torch+cuda+compile"]
    assert [target["id"] for target in run.results["targets"]] == ids
    assert len(list((run.folder / "repro").iterdir())) == len(run.results["findings"]) == 5
    assert "error  relu  torch 2.16.0 cuda compile  float32  not in eager  (new)" in run.out
    settings = "torch 2.16.0 cuda, torch 2.16.0 cuda compile ran with GPU: NVIDIA H100; TF32: off"
    assert settings in run.out
    assert settings in (run.folder / "summary.md").read_text()


def test_diff_pairs_each_mode_with_its_like(folder):
    run = opconform("diff", "cpu", "gpu", "--no-replay", "--out", "diff", cwd=folder)
    diff = json.loads((run.folder / "diff.json").read_text())
    assert (run.status, diff["fixes"], diff["not_compared"]) == (1, [], []), run.err
    assert diff["old"] == ["torch 2.16.0", "torch 2.16.0 compile"]
    assert diff["new"] == ["torch 2.16.0 cuda", "torch 2.16.0 cuda compile"]
    assert [change["id"] for change in diff["regressions"]] == ["abcdef0123"]
    assert "relu on torch 2.16.0 cuda compile  pass -> error  fused" in run.out


def test_diff_of_gpu_runs_needs_no_gpu(folder):
    _, fixed = cpu_and_gpu()
    fixed.findings.pop()
    Folder(folder / "fixed").write(fixed)
    run = opconform("diff", "gpu", "fixed", cwd=folder, CUDA_VISIBLE_DEVICES="")
    assert (run.status, "0 regressions, 1 fix" in run.out) == (0, True), run.out + run.err
    assert "needs an NVIDIA GPU" in run.err
