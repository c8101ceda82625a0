"""`check_examples`: a framework is blamed only for its own faults, and nothing is dropped in silence."""

import shutil

import numpy as np
import pytest
from running import ROOT, opconform

from opconform import check_examples
from opconform.checking.examples import vetted
from opconform.errors import UsageError

f32 = np.float32
LOGITS = np.zeros((2, 3), f32)


def with_pytest(folder, declaration, *options):
    (folder / "test_mine.py").write_text(
        f"import numpy as np\nfrom opconform import check_examples\ntest_it = check_examples({declaration})\n"
    )
    return opconform("--target", "paddle", *options, module="pytest", cwd=folder)


def test_documented_example(tmp_path):
    run = opconform(module="pytest", cwd=shutil.copytree(ROOT / "examples/own_tensors", tmp_path / "project"))
    assert (run.status, "3 passed" in run.out) == (0, True), run.out
    assert {(cell["dtype"], cell["cases"]) for cell in run.results["cells"]} == {("float32", 2)}


@pytest.mark.parametrize(
    ("op", "args", "words"),
    [
        ("softmax", dict(x=LOGITS, dim=0), "the case has ['x', 'dim']"),
        ("softmax", dict(x=[[1.0, 2.0]]), "x is a list, and should be a NumPy array of float32"),
        ("softmax", dict(x=np.arange(3)), "its dtype is int64"),
        ("add", dict(x1=LOGITS, x2=[1.0]), "x2 is a list"),
        ("mse_loss", dict(x=LOGITS, target=np.zeros((2, 3))), "target is float64"),
        ("cross_entropy", dict(logits=LOGITS, labels=np.int32([0, 1])), "labels is int32"),
        (
            "where",
            dict(condition=np.array([1, 0, 1]), x1=LOGITS, x2=LOGITS),
            "should be a NumPy array of bool",
        ),
        ("cross_entropy", dict(logits=LOGITS, labels=np.array([0, 3])), "not one of the 3 classes"),
    ],
)
def test_malformed_example_is_refused(op, args, words):
    with pytest.raises(UsageError, match="example 1: ") as refusal:
        vetted(check_examples(op, args))
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("op", "args", "words"),
    [
        ("inv", dict(x=f32([[3, 1], [1, 1 / 3]])), "far from singular"),
        ("cholesky", dict(x=f32([[4, 1], [0, 3]])), "symmetric"),
        ("binary_cross_entropy", dict(probabilities=f32([1.5]), target=f32([1])), "from 0 to 1"),
        ("binary_cross_entropy", dict(probabilities=f32([np.nan]), target=f32([1])), "NaN in probabilities"),
    ],
)
def test_example_beyond_the_domain_is_not_judged(op, args, words):
    cases, (note,) = vetted(check_examples(op, args))
    assert (cases, words in note) == ([], True)


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("linspace", dict(start=0, stop=1, num=11, dtype="float64")),
        ("quantile", dict(x=f32([1, 2, 4]), q=[0.25, 0.5])),
        ("mean", dict(x=LOGITS, axis=[0, 1])),
        ("multiply", dict(x1=LOGITS, x2=1 / np.sqrt(64))),
        ("inv", dict(x=f32([[500, 0, 320], [0, 500, 240], [0, 0, 1]]))),
    ],
)
def test_natural_spelling_is_judged_and_passes(check, op, args):
    value, *_ = check(check_examples(op, args), "torch").cells
    assert (value.verdict, value.cases) == ("pass", 1)


def test_refusal_is_one_line_and_a_usage_error(tmp_path):
    run = with_pytest(tmp_path, "'softmax', dict(x=np.float32([1])), dict(x=np.float32([1]), axis=3)")
    assert (run.status, "Traceback" in run.out + run.err) == (2, False)
    assert run.out.count("opconform: softmax could not be checked: example 2: ") == 1


def test_pass_says_what_it_leaves_out(tmp_path):
    run = with_pytest(
        tmp_path, "'relu', dict(x=np.float32([1])), dict(x=np.float32([np.nan])), dict(x=np.float16([1]))"
    )
    assert (run.status, "1 passed" in run.out) == (0, True), run.out
    notes = [line for line in run.out.splitlines() if line.startswith("opconform: ")]
    assert "example 2 of relu meets a known divergence of paddle" in "\n".join(notes)
    assert "example 3 of relu is not judged on paddle" in notes[-1]
    assert not any("example 1" in note for note in notes)


def test_skip_gives_the_reason_of_the_example(tmp_path):
    boxes = "np.float32([[1, 0, 0, 2, 2], [0, 0, 0, 2, 2]])"
    run = with_pytest(
        tmp_path, f"'roi_align', dict(x=np.ones((2, 1, 4, 4), 'f4'), boxes={boxes}, output_size=1)", "-rs"
    )
    (skip,) = (line for line in run.out.splitlines() if line.startswith("SKIPPED"))
    assert "boxes must be ordered by image" in skip


def test_known_divergences_bring_no_cases_of_their_own(check):
    result = check(check_examples("relu", dict(x=f32([1, -1]))), "paddle")
    assert ({cell.verdict for cell in result.cells}, result.findings) == ({"pass"}, [])
