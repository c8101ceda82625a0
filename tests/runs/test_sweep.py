"""`opconform sweep` on real frameworks, with faults planted at single inputs."""

import os
import signal
import subprocess
import tracemalloc
from contextlib import closing

import numpy as np
import psutil
import pytest
from running import command, is_gone, opconform, wait_until

from opconform.cases.kit.accuracy import Exact, Ulps
from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.dtypes import DTYPE
from opconform.reports.sweep_text import remarks
from opconform.settings import Settings
from opconform.sweeping.pieces import Piece, is_unary, number_of_values, pieces_of
from opconform.sweeping.sweeper import Sweeper
from opconform.sweeping.ulps import errors_of

PLANTED = """
import os, signal, time, torch

def nudged(x):
    y = x.double().tanh().to(x.dtype)
    y[x == 20] = 1 + 7 * torch.finfo(x.dtype).eps
    y[x == -0.25] = float("nan")
    return y

def crashing(x):
    if (x == 3).any():
        os.kill(os.getpid(), signal.SIGSEGV)
    return x.abs()

def hanging(x):
    if ((x == 0) & ~x.signbit()).any():
        time.sleep(1000)
    return x.abs()

def raising(x):
    raise ValueError("never")

def widening(x):
    return x.double().abs()

def flushing(x):
    return torch.where(x.abs() < 2.0**-126, x * 0, x).abs()
"""
EVERY_HALF = range(1 << 16)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    file = tmp_path_factory.mktemp("planted") / "planted.py"
    file.write_text(PLANTED)
    return file


@pytest.fixture(scope="module")
def sweep(planted):
    """Sweeps one piece in this process. The frameworks stay imported from test to test."""
    settings = Settings()

    def sweep(op, dtype, patterns=EVERY_HALF, *, function=None, targets=("torch",), timeout=30.0):
        settings.target, settings.timeout = list(targets), timeout
        settings.impl = [f"{op}={planted}:{function}"] if function else []
        sweeper.start_anew()
        result = sweeper.sweep(Piece(op, dtype, patterns))
        assert result.problems == []
        return result.sweeps[0] if len(targets) == 1 else result.sweeps

    with closing(Sweeper(settings)) as sweeper:
        yield sweep


@pytest.mark.parametrize(
    ("actual", "expected", "ulps", "special"),
    [
        (1 + 3 * 2**-10, 1, 3, False),
        (1, 1 - 2**-12, 0.5, False),  # the spacing below a power of two
        (2**-24, 0, 1, False),
        (np.inf, 65520, 0, False),
        (np.inf, 65504, 1, False),
        (65504, 65540, 1.125, False),
        (np.nan, np.nan, 0, False),
        (-0.0, 0.0, 0, False),
        (np.inf, 60000, 0, True),
        (-np.inf, 1e9, 0, True),
        (65504, 1e9, 0, True),
        (65504, np.inf, 0, True),
        (np.nan, 1, 0, True),
        (1, np.nan, 0, True),
    ],
)
def test_error_of_one_float16(actual, expected, ulps, special):
    with np.errstate(all="ignore"):
        errors = errors_of(np.array([actual], "float16"), np.array([expected], float), "float16", Ulps())
    assert (errors.ulps[0], errors.special[0]) == (ulps, special)


def test_sign_of_zero_counts_in_exact_ops():
    assert errors_of(np.array([0.0]), np.array([-0.0]), "float32", Exact()).special.all()


def test_pieces_hold_every_value_once():
    for dtype in ("float16", "bfloat16"):
        [piece] = pieces_of(catalog()["exp"], [dtype])
        assert np.concatenate(list(piece.chunks())).view("u2").tolist() == list(EVERY_HALF)
    patterns = [piece.patterns for piece in pieces_of(catalog()["exp"], ["float32"])]
    assert [each.start for each in patterns] + [1 << 32] == [0] + [each.stop for each in patterns]
    *_, last = Piece("exp", "float32", patterns[-1]).chunks()
    assert (last.dtype, last.view("u4")[-1]) == (DTYPE["float32"], (1 << 32) - 1)


def test_unary_ops_come_from_the_catalog():
    unary = {name for name, op in catalog().items() if is_unary(op)}
    assert {"exp", "abs", "softplus", "isnan"} <= unary
    assert not unary & {"add", "sum", "softmax", "clip", "where"}


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_planted_error_is_found_beside_a_nan(sweep, dtype):
    found = sweep("tanh", dtype, function="nudged")
    assert (found.measured, found.specials, found.special.input, found.special.actual) == (
        65536,
        1,
        "-0.25",
        "nan",
    )
    assert (found.worst.input, found.ulps) == ("20.0", 7)
    assert max(found.curve, key=lambda point: point[1]) == (1, 7)


def test_planted_error_in_float32_is_found_in_flat_memory(sweep):
    twenty, peaks = int(np.float32(20).view("u4")), []
    for reach in (1 << 17, 1 << 21):
        tracemalloc.start()
        found = sweep("tanh", "float32", range(twenty - reach, twenty + reach), function="nudged")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert (found.worst.input, found.ulps, found.misrounded, found.measured) == ("20.0", 7, 1, 2 * reach)
    assert peaks[1] < 1.5 * peaks[0]


def test_crash_costs_only_its_own_input(sweep):
    found = sweep("abs", "float16", function="crashing")
    assert (found.measured, found.unanswered, found.failure.input) == (65535, 1, "3.0")
    assert "SIGSEGV" in found.failure.actual


def test_hang_is_pinned(sweep):
    found = sweep("abs", "bfloat16", function="hanging", timeout=0.5)
    assert found.failure.input == "0.0"
    assert found.measured + found.unanswered == 65536 > 1000 * found.unanswered


@pytest.mark.parametrize(
    ("function", "words"), [("raising", "ValueError: never"), ("widening", "got float64")]
)
def test_op_that_always_fails(sweep, function, words):
    found = sweep("abs", "float16", function=function)
    assert (found.measured, found.unanswered) == (0, 65536)
    [remark] = remarks(found)
    assert (remark.startswith("in every call"), words in remark) == (True, True)


def test_flushing_is_excused_only_where_it_is_declared(sweep):
    found = sweep("abs", "bfloat16", function="flushing")
    assert (found.ulps, found.misrounded, found.flushed) == (127, 254, 0)
    for op, start in (("log", 0), ("square", 60 << 23)):  # a subnormal input, and a subnormal result
        found = sweep(op, "float32", range(start, start + (1 << 16)), targets=["megengine"])
        assert (found.flushed > 60000, found.specials, found.misrounded) == (True, 0, 0)


def test_reference_is_told_the_dtype(sweep):
    found = sweep("nan_to_num", "float16")
    assert (found.measured, found.misrounded) == (65536, 0)


def test_each_target_is_held_to_its_own_convention(sweep):
    torch, paddle = sweep(
        "round", "float32", range(0x40200000, 0x40210000), targets=["torch", "paddle==2.6.2"]
    )  # from 2.5
    assert torch.conventions != paddle.conventions
    assert torch.ulps == paddle.ulps == 0


def test_command_reports_the_planted_error(tmp_path, planted):
    arguments = "sweep", "--impl", f"tanh={planted}:nudged", "--out", "out"
    one = opconform(*arguments, cwd=tmp_path)
    assert one.status == 0, one.err
    assert ["tanh", "float16", "7.000", "20.0"] in [line.split()[:4] for line in one.out.splitlines()]
    assert "at -0.25, expected" in one.out
    assert "7.000" in (one.folder / "summary.md").read_text()
    sweeps = one.results["sweeps"]
    assert [(s["dtype"], s["measured"]) for s in sweeps] == [
        (d, number_of_values(d)) for d in ("float16", "bfloat16")
    ]
    two = opconform(*arguments, "-n", 2, "--max-ulps", 1, cwd=tmp_path)
    assert (two.status, two.results["sweeps"]) == (1, sweeps)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--op", "add"], 2, "no elementwise op of one"),
        (["--op", "expp"], 2, "did you mean"),
        (["--dtype", "float64"], 2, "not float64"),
        (["--max-ulps", "nan"], 2, "finite number"),
        (["--op", "sigmoid", "--dtype", "bfloat16", "--target", "paddle"], 3, "nothing was checked"),
    ],
)
def test_nothing_to_sweep(tmp_path, arguments, status, words):
    run = opconform("sweep", *arguments, cwd=tmp_path)
    assert (run.status, words in run.err, "Traceback" in run.err) == (status, True, False), run.err


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_a_sweep(tmp_path, ending):
    arguments = command("sweep", "--op", "exp", "--target", "torch", "--dtype", "float32", "-n", 2)
    with subprocess.Popen(arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        family = psutil.Process(process.pid)
        # Two processes, each with a worker and the worker's child.
        wait_until(lambda: len(family.children(recursive=True)) >= 6)
        children = family.children(recursive=True)
        os.kill(process.pid, ending)
        complaint = process.stderr.read()
    wait_until(lambda: all(map(is_gone, children)), 20)
    if ending == signal.SIGINT:
        assert (process.returncode, "interrupted" in complaint, "Traceback" in complaint) == (3, True, False)
