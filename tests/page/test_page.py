"""The report in real Chromium."""

import os

import browser
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect
from running import ROOT, opconform
from sample_results import MARKUP, NUMBERS, cpu_and_gpu, moved, sample

from opconform.reports import html
from opconform.reports.folder import Folder, read_results
from opconform.reports.merge import merge
from opconform.reports.model import SWEEP, Sample, Sweep

pytestmark = pytest.mark.skipif(not browser.EXECUTABLE and not os.environ.get("CI"), reason="needs Chromium")


@pytest.fixture(scope="module")
def chromium():
    assert browser.EXECUTABLE, "in CI, these tests may not be skipped"
    with browser.chromium() as running:
        yield running


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    ops = [
        part for op in ("relu", "tanh", "smooth_l1_loss", "roi_pool", "max_pool2d") for part in ("--op", op)
    ]
    run = opconform("run", *ops, "--cases", 100, cwd=folder)
    assert run.status == 0, run.out + run.err
    return run


@pytest.fixture
def visit(chromium):
    context = chromium.new_context(permissions=["clipboard-read", "clipboard-write"])
    complaints = []
    context.on("console", lambda message: complaints.append(message.text))
    context.on("weberror", lambda error: complaints.append(str(error.error)))
    context.on("dialog", lambda dialog: (complaints.append("a script ran"), dialog.dismiss()))
    context.on(
        "request",
        lambda request: (
            request.url.partition("#")[0].endswith("/index.html") or complaints.append(request.url)
        ),
    )

    def visit(folder, fragment=""):
        page = context.new_page()
        page.goto(f"{(folder / 'index.html').as_uri()}#{fragment}")
        return page

    yield visit
    context.close()
    assert complaints == []


def test_first_screen_says_what_ran(visit, real):
    page = visit(real.folder)
    expect(page.locator("h1")).to_contain_text("No new failures")
    for text in (
        "Complete run",
        "5 ops",
        "seed 0",
        "torch 2.16.0",
        "paddle 3.3.1",
        "megengine 1.13.0",
        "cpu",
    ):
        expect(page.locator("main")).to_contain_text(text)


def test_filters_live_in_the_url(visit, real):
    page = visit(real.folder, "view=matrix")
    names = page.locator("tr.op a.name")
    expect(names).to_have_count(5)
    page.keyboard.press("/")
    page.keyboard.type("pool")
    expect(names).to_have_text(["max_pool2d", "roi_pool"])
    page.get_by_label("Search").fill("")
    page.get_by_label("Family").select_option("activations")
    page.get_by_label("Target", exact=False).first.select_option("paddle")
    page.get_by_label("Verdict").select_option("failing")
    expect(names).to_have_text(["relu"])
    page.get_by_label("Dtypes of relu").press("Enter")
    again = visit(real.folder, page.url.partition("#")[2])
    expect(again.locator("tr.op a.name")).to_have_text(["relu"])
    expect(again.locator("tr.detail")).to_contain_text("gradient")
    again.get_by_label("Status").select_option("new")
    expect(again.locator("main")).to_contain_text("No op fits")


def test_finding_permalink_and_script(visit, real):
    finding = next(
        f
        for f in real.results["findings"]
        if (f["op"], f["target"], f["verdict"]) == ("relu", "paddle", "wrong")
    )
    page = visit(real.folder, "view=findings&q=relu+nan&target=paddle")
    page.locator("a.finding").first.click()
    expect(page.locator("h1")).to_have_text("relu on paddle 3.3.1")
    page.get_by_role("button", name="Copy link").click()
    linked = visit(real.folder, page.evaluate("navigator.clipboard.readText()").partition("#")[2])
    expect(linked.locator("td.off").first).to_contain_text("0.0")
    linked.get_by_role("button", name="Copy script").click()
    expect(linked.get_by_role("button", name="Copied")).to_be_visible()
    assert linked.evaluate("navigator.clipboard.readText()") == (real.folder / finding["repro"]).read_text()


def test_every_view_draws_at_phone_width(visit, real):
    page = visit(real.folder)
    page.set_viewport_size(dict(width=380, height=800))
    fragments = [
        f"view={view}"
        for view in ("matrix", "findings", "porting", "gaps", "overview", "finding&id=none", "op&op=none")
    ]
    fragments += [f"view=op&op={op['name']}" for op in real.results["ops"]]
    fragments += [f"view=finding&id={finding['id']}" for finding in real.results["findings"]]
    drawn = set()
    for fragment in fragments:
        page.evaluate(
            "(f) => new Promise((done) => { addEventListener('hashchange', done, {once: true}); location.hash = f; })",
            fragment,
        )
        expect(page.locator("[aria-busy]")).to_have_count(0)
        text = page.locator("main").inner_text()
        assert not any(word in text for word in ("[object", "undefined (", "null")), fragment
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), fragment
        drawn |= set(page.evaluate("[...document.querySelectorAll('svg')].map((each) => each.classList[0])"))
    assert drawn == {"heat", "boxes", "chart"}


def test_porting_and_gaps(visit, real):
    porting = visit(real.folder, "view=porting&from=torch&to=paddle")
    expect(porting.locator(".card", has_text="smooth_l1_loss")).to_contain_text("huber")
    matrix = visit(real.folder, "view=matrix&q=smooth&target=megengine")
    expect(matrix.locator("tr.op")).to_contain_text("composed")
    gaps = visit(real.folder, "view=gaps")
    expect(gaps.locator("main")).to_contain_text("in place of float64")


def test_history_and_diff(visit, real, tmp_path):
    opconform("run", "--op", "relu", "--target", "torch", "--cases", 50, "--out", "later", cwd=tmp_path)
    assert opconform("report", real.folder, "later", "--out", "both", cwd=tmp_path).status == 0
    expect(
        visit(tmp_path / "both", "view=history&all=1").locator("tr", has_text="relu on paddle")
    ).to_contain_text("not run")
    assert opconform("diff", "later", "paddle", "--out", "diff", cwd=tmp_path).status == 1
    page = visit(tmp_path / "diff")
    page.locator("tr", has_text="NaN").get_by_role("link").first.click()
    expect(page.locator("table.values")).to_contain_text("torch 2.16.0 (old)")


def test_markup_stays_text_and_numbers_stay_exact(visit, tmp_path):
    (tmp_path / "index.html").write_text(html.page(sample(MARKUP, op=MARKUP)), "utf-8")
    for view in ("overview", "matrix", "findings", "finding&id=0123456789"):
        page = visit(tmp_path, f"view={view}")
        expect(page.locator("[aria-busy]")).to_have_count(0)
        assert MARKUP in page.locator("main").text_content()
        assert page.locator("img, a[href^=javascript]").count() == 0
    expect(page.locator("table.grid td")).to_have_text(NUMBERS)
    page.locator("h1 a").click()
    expect(page.locator(".card pre")).to_have_text(MARKUP)


def test_each_device_and_mode_has_a_column(visit, tmp_path):
    cpu, gpu = cpu_and_gpu()
    more = moved(sample(), "cpu", list("abcdefghij"))
    Folder(tmp_path).write(merge(dict(cpu=cpu, gpu=gpu, more=more)))
    overview = visit(tmp_path)
    expect(overview.locator("table.totals tbody tr")).to_have_count(14)
    expect(overview.locator("main")).to_contain_text("cuda compile ran with GPU: NVIDIA H100 · TF32: off")
    matrix = visit(tmp_path, "view=matrix")
    expect(matrix.locator("tr.op td")).to_have_count(14)
    expect(matrix.locator("thead th").nth(4)).to_have_text("torch 2.16.0 cuda compile")
    assert matrix.evaluate("document.documentElement.scrollWidth <= innerWidth")
    findings = visit(tmp_path, "view=findings&q=not+in+eager")
    findings.locator("a.finding", has_text="not in eager").click()
    expect(findings.locator(".lead")).to_contain_text("The compile mode causes it")


def test_sweep_shows_what_the_largest_error_leaves_out(visit, tmp_path):
    sweep = Sweep("relu", "torch", "float16", measured=65536, ulps=7, worst=Sample("20.0", "20.0", "20.1"))
    sweep.specials, sweep.special, sweep.curve = 1, Sample("-0.25", "0.0", "nan"), [(0, 0.5), (1, 7)]
    Folder(tmp_path).write(replace(sample(profile=SWEEP), cells=[], findings=[], checks=[], sweeps=[sweep]))
    page = visit(tmp_path)
    expect(page.locator("tr.op td")).to_have_text("7.000at 20.0✕ 1 special")
    page.get_by_role("link", name="relu").click()
    expect(page.locator("tr", has_text="a wrong special value").locator("code")).to_have_text(
        ["-0.25", "0.0", "nan"]
    )
    expect(page.locator("svg.chart")).to_be_visible()


def test_results_of_the_first_release(visit, tmp_path):
    results = read_results(ROOT / "tests/data/format-1")
    Folder(tmp_path).write(results)
    page = visit(tmp_path, f"view=finding&id={results.findings[0].id}")
    expect(page.locator("main")).to_contain_text("# relu on paddle")
