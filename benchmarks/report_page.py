"""The report page's size and speed, as the results grow."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from grown_results import grown

from opconform.reports import html
from opconform.reports.model import Results

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "support"))
from browser import chromium

# Reading the height forces layout, so the time covers all but painting.
_FILTER = """([name, value]) => {
  const control = document.querySelector(`[name=${name}]`);
  const start = performance.now();
  if (control.type === "checkbox") control.checked = Boolean(value); else control.value = value;
  control.dispatchEvent(new Event(name === "q" ? "input" : "change"));
  document.body.offsetHeight;
  return performance.now() - start;
}"""
_FILTERS = [
    ("q", "s"),
    ("q", "soft"),
    ("q", "nan"),
    ("verdict", "failing"),
    ("dtype", "float16"),
    ("status", "known"),
    ("differ", "1"),
]


def time_page(results: Results, scratch: Path) -> str:
    file, start = scratch / "index.html", time.process_time()
    file.write_text(html.page(results), "utf-8")
    written, loads, waits = time.process_time() - start, [], []
    with chromium() as browser:
        for _ in range(3):
            page = browser.new_page()
            page.goto(file.as_uri())
            loads.append(page.evaluate("document.body.offsetHeight, performance.now()"))
        for view in ("matrix", "findings"):
            page.goto(f"{file.as_uri()}#view={view}")
            page.wait_for_selector("[name=q]")
            waits += [
                page.evaluate(_FILTER, [name, each]) for name, value in _FILTERS for each in (value, "")
            ]
    return (
        f"{file.stat().st_size / 1e6:.1f} MB, written in {written:.2f} CPU-s, "
        f"usable in {statistics.median(loads):.0f} ms; "
        f"filtering takes {statistics.median(waits):.0f} ms (median), {max(waits):.0f} ms at most"
    )


def main() -> None:
    for results in grown(__doc__):
        with tempfile.TemporaryDirectory() as scratch:
            print(f"  {time_page(results, Path(scratch))}", flush=True)


if __name__ == "__main__":
    main()
