import html
import json
import re

import junitparser
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from running import ROOT
from sample_results import MARKUP, cpu_and_gpu, moved, sample

from opconform.errors import UsageError
from opconform.reports import case_sets, markdown
from opconform.reports.folder import Folder, read_results
from opconform.reports.junit import junit
from opconform.reports.merge import merge
from opconform.reports.model import Results, Target, severity
from opconform.reports.text import finding_lines, printable


@given(st.text() | st.just(MARKUP))
def test_any_text_stays_text_in_junit(text):
    [suite] = junitparser.JUnitXml.fromstring(junit(sample(text, op=f"a{text}")).encode())
    [case] = suite
    assert case.name == printable(f"a{text}")
    assert [type(result) for result in case.result] == [junitparser.Failure]


@given(st.text(max_size=30) | st.just(MARKUP))
def test_any_text_stays_text_in_markdown(text):
    escaped = markdown.escaped(text)
    assert not re.search(r"[<>\[\]*`|\\\n]", escaped)
    assert re.sub(r"&#(\d+);", lambda match: chr(int(match[1])), escaped) == " ".join(printable(text).split())


def test_markup_in_a_summary_and_a_terminal():
    results = sample(MARKUP, op=MARKUP)
    summary = markdown.summary(results).removeprefix(markdown.SIGNATURE)
    assert "<" not in summary
    assert printable(MARKUP) in html.unescape(summary)
    assert "\x1b" not in "".join(finding_lines(results.findings[0], results.labels))


@given(st.sets(st.integers(0, 5000)))
def test_case_sets(numbers):
    assert case_sets.decode(case_sets.encode(numbers)) == sum(1 << number for number in numbers)


def test_wrong_on_ordinary_input_ranks_first():
    base = replace(sample().findings[0], verdict="wrong")
    ranked = [
        base,
        replace(base, ordinary=False),
        replace(base, known=True),
        replace(base, verdict="imprecise"),
    ]
    assert sorted([ranked[i] for i in (3, 1, 2, 0)], key=severity) == ranked


def test_published_schema_is_current():
    assert json.loads((ROOT / "docs/results.schema.json").read_text()) == msgspec.json.schema(Results)


def holds(whole, part):
    """`whole` may have more keys."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_format_1_still_opens_whole(tmp_path):
    file = ROOT / "tests/data/format-1/results.json"
    results = read_results(file)
    assert results.findings[0].script.startswith("# relu on paddle")
    Folder(tmp_path).write(results)
    assert holds(json.loads((tmp_path / "results.json").read_text()), json.loads(file.read_text()))


def test_headline_names_the_mode_once():
    _, gpu = cpu_and_gpu()
    assert [finding_lines(finding, gpu.labels)[0] for finding in gpu.findings] == [
        "error  relu  torch 2.16.0 cuda  float32  eager  (known)",
        "error  relu  torch 2.16.0 cuda compile  float32  (known)",
        "error  relu  torch 2.16.0 cuda compile  float32  not in eager  (new)",
    ]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:200], "truncated"),
        (lambda text: "", "truncated"),
        (lambda text: '{"name": "a package"}', "does not hold opconform results"),
        (lambda text: text.replace('"format":1', '"format":2'), "upgrade opconform"),
        (
            lambda text: text.replace('"verdict":"error"', '"verdict":"fine"'),
            "does not hold opconform results",
        ),
        (lambda text: text.replace("repro/torch", "../../torch"), "not the path of a script"),
        (lambda text: text.replace('"id":"torch"', '"id":"other"'), "does not list the target"),
    ],
)
def test_unreadable_results(tmp_path, spoil, words):
    (tmp_path / "results.json").write_text(spoil(msgspec.json.encode(sample()).decode()))
    with pytest.raises(UsageError, match=words):
        read_results(tmp_path)


def test_results_as_an_editor_saves_them(tmp_path):
    text = json.dumps(msgspec.to_builtins(sample()), indent=2).replace("\n", "\r\n")
    (tmp_path / "results.json").write_text(f"\ufeff{text}\r\n\r\n")
    assert read_results(tmp_path) == sample()


def test_only_our_own_files_are_deleted(tmp_path):
    results = sample()
    results.findings.append(replace(results.findings[0], repro="repro/edited.py"))
    Folder(tmp_path).write(results)
    for name in ("notes.txt", "repro/mine.py", "repro/edited.py"):
        (tmp_path / name).write_text("mine")
    Folder(tmp_path).write(replace(results, findings=[]))
    assert {file.name for file in (tmp_path / "repro").iterdir()} == {"mine.py", "edited.py"}
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["index.html", "results.json", "summary.md", "junit.xml"])
def test_foreign_file_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text('{"framework": "torch", "complete": 1}')
    with pytest.raises(UsageError, match="not written by opconform"):
        Folder(tmp_path).write(sample())
    assert [file.read_text() for file in tmp_path.iterdir()] == ['{"framework": "torch", "complete": 1}']


def test_complete_results_wait_in_previous_until_replaced(tmp_path):
    first, partial = sample("first"), replace(sample("second"), complete=False)
    for results in (first, partial, partial):
        Folder(tmp_path).write(results)
    assert (read_results(tmp_path), read_results(tmp_path / "previous")) == (partial, first)
    Folder(tmp_path).write(sample("third"))
    assert not (tmp_path / "previous").exists()


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (replace(sample(shard=(2, 2)), seed=1), "seed"),
        (sample(shard=(2, 3)), "number of shards"),
        (sample(shard=(1, 2)), "both hold shard 1"),
        (sample(shard=(2, 2), profile="full"), "profile"),
        (sample(shard=(2, 2), ops=["tanh"]), "ops"),
        (replace(sample(shard=(2, 2)), targets=[Target("torch", "torch", "2.4.1")]), "2.4.1"),
    ],
)
def test_merge_refuses_mismatches(other, words):
    with pytest.raises(UsageError, match=words):
        merge(dict(a=sample(shard=(1, 2)), b=other))


def test_merge_refuses_shards_of_different_gpus():
    shards = {gpu: moved(sample(shard=(i, 2)), "cuda", ["eager"], GPU=gpu) for i, gpu in ((1, "A"), (2, "B"))}
    with pytest.raises(UsageError, match="ran with"):
        merge(shards)


def test_merge_remembers_that_a_run_had_other_cases():
    cpu, gpu = cpu_and_gpu()
    gpu.ops = [replace(gpu.ops[0], digest="other")]
    merged = merge(dict(cpu=cpu, gpu=gpu))
    digests = {check.target: check.digest or merged.ops[0].digest for check in merged.checks}
    assert (digests["torch"], digests["torch+cuda"]) == ("same", "other")


def test_edited_script_survives_a_rerun(tmp_path):
    results = sample()
    Folder(tmp_path).write(results)
    (tmp_path / results.findings[0].repro).write_text("my notes")
    Folder(tmp_path).write(results)
    assert sorted(file.read_text() for file in (tmp_path / "repro").iterdir()) == [
        results.findings[0].script,
        "my notes",
    ]
