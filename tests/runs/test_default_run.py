"""The whole catalog on the three default frameworks."""

import json
import statistics
from collections import defaultdict

import jsonschema
import junitparser
import pytest
from run_scripts import run_scripts, shows_its_fault
from running import ROOT, opconform

from opconform.cases.kit.catalog import catalog
from opconform.reports.folder import read_results

DEFAULT = ("torch", "paddle", "megengine")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return opconform("run", cwd=tmp_path_factory.mktemp("default"))


@pytest.fixture(scope="module")
def results(run):
    return read_results(run.folder)


def test_nothing_new_fails(run, results):
    assert run.status == 0, run.out + run.err
    assert results.complete
    assert [target.label for target in results.targets] == [
        "torch 2.16.0",
        "paddle 3.3.1",
        "megengine 1.13.0",
    ]


def test_every_op_runs_somewhere_and_most_on_each_framework(results):
    checked = [
        {cell.op for cell in results.cells if cell.target == target and cell.cases >= 10}
        for target in DEFAULT
    ]
    assert set.union(*checked) == set(catalog()) - {"roi_max_align"}  # Chainer alone has it
    assert len(set.intersection(*checked)) >= 200
    assert all(len(ops) >= least for ops, least in zip(checked, (380, 330, 190), strict=True))


def test_ops_command_agrees_with_what_ran(results, tmp_path):
    listed = {op["name"]: op["frameworks"] for op in json.loads(opconform("ops", "--json", cwd=tmp_path).out)}
    unasked = {(cell.op, cell.target) for cell in results.cells if "both name it" in cell.reason}
    assert {(c.op, c.target) for c in results.checks if listed[c.op][c.target] != c.support} == unasked


def test_real_bugs_come_from_generated_cases(results):
    generated = [finding for finding in results.findings if finding.numbers]
    assert any(
        (f.op, f.target, f.verdict) == ("cross_entropy", "paddle", "wrong")
        and "ignored" in f.words
        and "mean" in f.words
        for f in generated
    )
    assert any((f.op, f.target, f.verdict) == ("floor_divide", "megengine", "crash") for f in generated)


def test_conventions_in_use_are_told_apart(results):
    followed = defaultdict(set)
    for check in (check for check in results.checks if check.support != "unsupported"):
        for keyword, convention in check.conventions.items():
            followed[check.op, keyword].add(convention.variant)
    separated = {(op.name, each.keyword) for op in results.ops for each in op.separations}
    assert {key for key, variants in followed.items() if len(variants) > 1} == separated


def test_findings_are_small(results):
    assert statistics.median(finding.elements for finding in results.findings) <= 8


def test_results_fit_the_published_schema(run):
    jsonschema.validate(run.results, json.loads((ROOT / "docs/results.schema.json").read_text()))


def test_junit_has_a_case_for_each_op_and_target(run):
    suites = junitparser.JUnitXml.fromfile(str(run.folder / "junit.xml"))
    assert (suites.tests, suites.failures, suites.errors) == (3 * len(catalog()), 0, 0)


@pytest.mark.parametrize("target", DEFAULT)
def test_every_script_shows_its_fault(run, results, target):
    # Stale memory differs from machine to machine, so erratic faults are left to tools/run_scripts.py.
    findings = [f for f in results.findings if f.target == target and not f.erratic]
    outcomes = run_scripts(target, [run.folder / finding.repro for finding in findings], patience=1)
    assert len(findings) > 10
    assert [
        (f.repro, out) for f, out in zip(findings, outcomes, strict=True) if not shows_its_fault(f, *out)
    ] == []


def test_one_op_alone_gets_the_same_cases_and_findings(results, check):
    for name in ("cross_entropy", "getitem"):
        alone = check(name, "paddle")
        assert alone.op.digest == next(op.digest for op in results.ops if op.name == name)
        assert {f.id for f in alone.findings} == {
            f.id for f in results.findings if (f.op, f.target) == (name, "paddle")
        }
