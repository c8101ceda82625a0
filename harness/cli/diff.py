"""`opconform diff`"""

import argparse
from pathlib import Path

import msgspec

from opconform.cli.common import announce, console, given, run_with_progress
from opconform.diffing import diff_of, sources
from opconform.errors import Exit, UsageError
from opconform.reports import diff_text, html
from opconform.reports.folder import RESULTS, Folder, write_whole
from opconform.targets.environments import pythons_of


def main(options: argparse.Namespace) -> int:
    out = Path(options.out or "opconform-diff")
    both = sources(options.old, options.new, given(options), out)
    Folder(out).claim()
    if (out / RESULTS).exists():
        raise UsageError(f"{out} holds the results of a run; choose another --out")
    diff, joined = diff_of(both, run_with_progress, announce, replays=not options.no_replay)
    text = msgspec.json.format(msgspec.json.encode(diff), indent=1).decode()
    if options.json:
        print(text)
    else:
        diff_text.print_diff(console(), diff, pythons_of(joined.targets))
    for problem in diff.problems:
        announce(f"opconform: {problem}")
    page = html.page(joined, diff=diff)
    write_whole({"diff.json": text, "summary.md": diff_text.summary(diff), "index.html": page}, out)
    announce(f"Report: {out / 'index.html'}")
    return Exit.INCOMPLETE if not diff.complete else Exit.NEW_FAILURE if diff.regressions else Exit.OK
