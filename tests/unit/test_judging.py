"""Verdicts on replies that are made up for the purpose."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.dtypes import DTYPE, FLOATS, FORMAT
from opconform.checking.selection import explicit_case
from opconform.judging.evaluation import carried
from opconform.judging.judge import judge
from opconform.judging.trial import Trial
from opconform.targets.target import Traits

f32, nan, inf = np.float32, np.nan, np.inf


def packed(array):
    return array.dtype.name, array.shape, carried(array).tobytes()


def verdicts(name, args, value, gradients=None, traits=None, overwritten=()):
    op = catalog()[name]
    case = explicit_case(op, args)
    case.cotangent = 0
    reply = (
        ("ok", ([packed(np.asarray(value))], overwritten)),
        gradients and ("ok", [packed(g) for g in gradients]),
    )
    judged = judge(Trial(op, case, op.signature.default_conventions), reply, traits or Traits())
    return [(fault.verdict, fault.symptom) for judgement in judged.values() for fault in judgement.faults]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (f32([np.e]), []),
        (f32([np.e * (1 + 2e-7)]), []),
        (f32([np.e * (1 + 1e-5)]), [("imprecise", "value")]),
        (f32([np.e * 1.001]), [("wrong", "value")]),
        (f32([nan]), [("wrong", "nan")]),
        (f32([inf]), [("wrong", "inf")]),
        (f32(np.e), [("wrong", "shape")]),
        (np.float64([np.e]), [("wrong", "dtype")]),
    ],
)
def test_grades(value, expected):
    assert verdicts("exp", dict(x=f32([1])), value) == expected


def test_exact_ops_are_never_imprecise_and_keep_the_sign_of_zero():
    assert verdicts("abs", dict(x=f32([-1])), f32([1 + 2e-7])) == [("wrong", "value")]
    assert verdicts("negative", dict(x=f32([0])), f32([0])) == [("wrong", "zero sign")]
    assert verdicts("relu", dict(x=f32([-0.0])), f32([-0.0])) == []
    assert verdicts("abs", dict(x=np.int64([2**60 + 1])), np.int64([2**60])) == [("wrong", "value")]


def test_overflow_must_be_to_the_right_infinity():
    assert verdicts("exp", dict(x=f32([100])), f32([inf])) == []
    assert verdicts("exp", dict(x=f32([100])), f32([-inf])) == [("wrong", "inf")]
    assert verdicts("exp", dict(x=f32([100])), f32([3e38])) == [("wrong", "finite")]


@given(st.sampled_from(FLOATS), st.integers(1, 3000), st.integers(0, 99))
def test_any_order_of_summation_passes_and_zero_does_not(dtype, length, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0.5, 1.5, length).astype(DTYPE[dtype])
    accumulator = np.float64 if dtype == "float64" else f32
    total = np.asarray(np.cumsum(rng.permutation(x).astype(accumulator))[-1]).astype(DTYPE[dtype])
    assert verdicts("sum", dict(x=x), total) == []
    assert verdicts("sum", dict(x=x), np.zeros_like(total)) == [("wrong", "value")]
    off = (total.astype(float) * (1 + 2 * FORMAT[dtype].eps ** 0.5)).astype(DTYPE[dtype])
    assert verdicts("sum", dict(x=x), np.asarray(off)) != []


@pytest.mark.parametrize(("drift", "expected"), [(0, []), (500, ["imprecise"]), (50_000, ["wrong"])])
def test_running_variance_is_imprecise_within_the_worst_case_of_its_mean(drift, expected):
    """A mean that is off by d adds d^2 to the variance. An ulp of this one is 1."""
    op, batches = catalog()["batch_norm_statistics"], np.full((1, 4096, 1), 2.0**52)
    args = dict(batches=batches, running_mean=np.ones(1), running_var=np.ones(1), momentum=1.0)
    outputs = [packed(np.float64([2.0**52])), packed(np.float64([drift**2]))]
    trial = Trial(op, explicit_case(op, args), op.signature.default_conventions)
    judged = judge(trial, (("ok", (outputs, [])), None), Traits())
    assert [fault.verdict for fault in judged["value"].faults] == expected


def test_what_one_framework_may_return_does_not_pass_for_the_next():
    op = catalog()["exp"]
    trial = Trial(op, explicit_case(op, dict(x=f32([1]))), {})
    reply = ("ok", ([packed(np.float64([np.e]))], [])), None
    assert not judge(trial, reply, Traits(returns=[(None, {"float32": "float64"})]))["value"].faults
    assert [fault.symptom for fault in judge(trial, reply, Traits())["value"].faults] == ["dtype"]


def test_a_due_nan_does_not_excuse_its_neighbours():
    args = dict(x=f32([nan, 100, 1]))
    assert verdicts("exp", args, f32([-nan, inf, np.e * (1 + 2e-7)])) == []
    assert verdicts("exp", args, f32([-nan, inf, np.e * 1.001])) == [("wrong", "value")]
    assert verdicts("exp", args, f32([-nan, nan, np.e])) == [("wrong", "nan")]


def test_a_term_that_overflows_may_meet_an_infinite_one():
    assert verdicts("dot", dict(x1=f32([2, -2]), x2=f32([3e38, inf])), f32(nan)) == []
    assert verdicts("dot", dict(x1=f32([2, -2]), x2=f32([3e38, inf])), f32(1)) == [("wrong", "finite")]
    scaled = dict(x=f32([inf]), index=np.array([0]), source=f32([3e38]), axis=0)
    assert verdicts("index_add", scaled | dict(alpha=-1.5), f32([nan])) == []
    assert verdicts("index_add", scaled | dict(alpha=-0.5), f32([nan])) == [("wrong", "nan")]
    assert verdicts("dot", dict(x1=f32([2, -2]), x2=f32([3, inf])), f32(nan)) == [("wrong", "nan")]


@pytest.mark.parametrize(("offset", "right"), [(1e12, True), (1e3, False)])
def test_rounding_in_a_chain_may_level_the_logits_of_a_softmax(offset, right):
    args = dict(
        x=f32([offset]), y=f32([2, 20]), z=f32([4]), steps=[("subtract", "y", "x"), ("softmax", "t0")]
    )
    assert (verdicts("chain", args, f32([0.5, 0.5])) == []) == right


@pytest.mark.parametrize(("share", "right"), [(0, True), (1 + 1e-6, True), (1.001, False)])
def test_a_broadcast_operand_may_sum_its_share_of_ties_in_float32(share, right):
    zeros = np.zeros(256, f32)
    gradients = [np.asarray(f32(256 * share)), zeros + (share == 0)]
    assert (verdicts("fmax", dict(x1=f32(0), x2=zeros), zeros, gradients) == []) == right


@pytest.mark.parametrize(("counts", "blamed"), [([2, 0, 0, 1], []), ([2, 0, 0, 0], [3]), ([2, 1, 0, 1], [0])])
def test_histogram_is_not_blamed_for_an_edge_beside_its_fault(counts, blamed):
    op = catalog()["histc"]
    case = explicit_case(op, dict(x=f32([0, 0.1, 0.4]), bins=4))
    reply = ("ok", ([packed(f32(counts))], [])), None
    faults = judge(Trial(op, case, op.signature.default_conventions), reply, Traits())["value"].faults
    assert [i for fault in faults for i in np.flatnonzero(fault.mask)] == blamed


def test_half_precision_accumulator_is_caught():
    x = np.ones(3000, np.float16)
    assert verdicts("sum", dict(x=x), np.cumsum(x)[-1]) == [("wrong", "value")]


@pytest.mark.parametrize(("slope", "right"), [(-1, True), (0, True), (0.3, True), (1, True), (1.5, False)])
def test_any_subgradient_passes_at_a_kink(slope, right):
    assert (verdicts("abs", dict(x=f32([0, 2])), f32([0, 2]), [f32([slope, 1])]) == []) == right


@pytest.mark.parametrize(
    ("gradient", "right"),
    [([1, 0, 0], True), ([0.5, 0.5, 0], True), ([1, 1, 0], False), ([0.5, 0, 0.5], False)],
)
def test_tied_maxima_share_one_cotangent(gradient, right):
    assert (verdicts("max", dict(x=f32([3, 3, 1])), f32(3), [f32(gradient)]) == []) == right


def test_undefined_elements_may_be_anything_but_their_neighbours_may_not():
    args = dict(x1=np.int32([1, 6]), x2=np.int32([0, 3]))
    assert verdicts("floor_divide", args, np.int32([77, 2])) == []
    assert verdicts("floor_divide", args, np.int32([77, 0])) == [("wrong", "value")]


def test_declared_conventions():
    tiny = dict(x=f32([1e-40, 1]))
    assert verdicts("abs", tiny, f32([0, 1])) == [("wrong", "value")]
    assert verdicts("abs", tiny, f32([0, 1]), traits=Traits(flushes_subnormals=True)) == []
    assert verdicts("abs", tiny, f32([0, 0]), traits=Traits(flushes_subnormals=True)) == [("wrong", "value")]
    huge = dict(x=f32([2.5e38, 2.5e38]))
    assert verdicts("mean", huge, f32(inf)) == [("wrong", "inf")]
    assert verdicts("mean", huge, f32(inf), traits=Traits(may_overflow=True)) == [("imprecise", "inf")]
    assert verdicts("mean", dict(x=f32([1, 2])), f32(inf), traits=Traits(may_overflow=True)) == [
        ("wrong", "inf")
    ]
    assert verdicts("abs", dict(x=f32([1])), f32([1]), overwritten=[0]) == [("wrong", "overwrite")]
    assert (
        verdicts("abs", dict(x=f32([1])), f32([1]), traits=Traits(may_overwrite=True), overwritten=[0]) == []
    )


@pytest.mark.parametrize(
    ("last", "result", "expected"),
    [(inf, 0, []), (inf, nan, []), (inf, 1, [("wrong", "finite")]), (2, nan, [("wrong", "nan")])],
)
def test_an_empty_factor_meets_infinity_in_some_orders_only(last, result, expected):
    assert (
        verdicts("multi_dot", dict(arrays=[f32([]), f32([]).reshape(0, 1), f32([last])]), f32(result))
        == expected
    )
