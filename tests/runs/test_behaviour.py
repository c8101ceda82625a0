"""State, randomness and collectives on real frameworks."""

import subprocess
from dataclasses import replace

import psutil
import pytest
from planted_target import PLANTED, PlantedTarget
from run_scripts import run_scripts
from running import command, is_gone, wait_until

from opconform.cases.kit.catalog import catalog
from opconform.checking.target_check import TargetCheck
from opconform.judging.runner import Runner
from opconform.reports.folder import read_results
from opconform.reports.model import fails
from opconform.settings import load_settings
from opconform.targets.target import Target

ONLY_LOOPBACK = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
FEW = dict(dtype=["float32"], cases=30)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return PlantedTarget("torch", PLANTED / "torch_state_faults.py", tmp_path_factory.mktemp("planted"))


def new_failures(result):
    return [finding for finding in result.findings if fails(finding.verdict) and not finding.known]


def test_planted_faults_are_caught(check, planted, tmp_path):
    scripts = []
    for op, fault, aspect, label in (
        ("sgd", "sgd_momentum_a_thousandth_low", "value", "result"),
        ("dropout", "dropout_drops_one_in_a_hundred_too_many", "value", "shares"),
        ("all_reduce", "all_reduce_gradient_stays_on_its_rank", "gradient", "xs[0]"),
    ):
        planted.switch_on()
        assert new_failures(check(op, planted.id, **FEW)) == []
        planted.switch_on(fault)
        finding, *_ = new_failures(check(op, planted.id, dtype=["float32"], cases=100))
        assert (finding.verdict, finding.aspect, finding.expected.label) == ("wrong", aspect, label)
        scripts.append(tmp_path / f"{fault}.py")
        scripts[-1].write_text(finding.script)
    planted.switch_on()
    assert [outcome for outcome in run_scripts("torch", scripts) if outcome[0]] == []


def test_paddles_biased_running_variance_is_a_convention(check, planted):
    result = check("batch_norm_statistics", planted.id, "paddle", **FEW)
    assert new_failures(result) == []
    assert [each.conventions["variance"].variant for each in result.checks] == ["unbiased", "biased"]
    assert "variance" in [separation.keyword for separation in result.op.separations]


def test_torchs_ranks_stay_on_loopback_and_end_with_their_worker(check, planted, _engine):
    check("broadcast", planted.id, **FEW)
    ranks = [each for each in psutil.Process().children(recursive=True) if each.net_connections()]
    assert len(ranks) == 2
    assert {each.laddr.ip for rank in ranks for each in rank.net_connections()} <= {"127.0.0.1", "::1"}
    for rank in ranks:  # as deaf as one that waits for its peer
        rank.suspend()
    _engine.targets([planted.id])[0].worker.renew()
    wait_until(lambda: all(map(is_gone, ranks)), 10)


@pytest.mark.parametrize(
    ("options", "runs"),
    [
        ({}, False),
        (dict(profile="deep", target="paddle"), False),
        (dict(op="*", target="paddle"), False),
        (dict(op="collectives"), False),
        (dict(op="collectives", target="paddle"), True),
    ],
)
def test_paddles_collectives_run_only_by_name(_engine, options, runs):
    """Nothing is sent, so no port opens even if this fails."""
    [paddle], settings = _engine.targets(["paddle"]), load_settings(options)
    checks = [
        TargetCheck(op, paddle, settings, [], []) for op in catalog().values() if op.family == "collectives"
    ]
    assert any(each.dtypes for each in checks) == runs
    assert "listens on every network interface" in Runner(catalog()["all_reduce"], paddle, 1).gap("float32")


def test_a_gpu_runs_no_collectives(_engine, planted):
    [torch] = _engine.targets([planted.id])
    on_gpu = Target(replace(torch.spec, device="cuda"), torch.session)
    assert "one GPU cannot hold two ranks" in Runner(catalog()["all_reduce"], on_gpu, 1).gap("float32")


def test_paddles_collectives_where_there_is_only_loopback(_engine, tmp_path):
    try:
        subprocess.run([*ONLY_LOOPBACK, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("cannot make a network namespace")
    _engine.targets(["paddle"])  # its environment cannot be built without a network
    options = ["--op", "broadcast", "--op", "two_stage_model", "--target", "paddle", "--cases", 20, "-n", 1]
    done = subprocess.run(
        [*ONLY_LOOPBACK, *command("run", *options)], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    cells = read_results(tmp_path / "opconform-results").cells
    assert sum(cell.cases for cell in cells if cell.aspect == "value") == 40
