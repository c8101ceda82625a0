"""`opconform report`"""

import argparse
from pathlib import Path

from opconform.cli.common import settings_from
from opconform.errors import Exit, UsageError
from opconform.reports import html
from opconform.reports.folder import RESULTS, Folder, read_results


def main(options: argparse.Namespace) -> int:
    names = options.results or [settings_from(options, out=None).out]
    homes = [Path(name).parent if Path(name).is_file() else Path(name) for name in names]
    runs = sorted(zip(map(read_results, names), homes, strict=True), key=lambda pair: pair[0].run.started)
    (latest, home), history = runs[-1], [results for results, _ in runs]
    out = Path(options.out or home)
    read_from_there = all(Path(name) in (out, out / RESULTS) for name in names)
    if not read_from_there and (out / RESULTS).exists() and read_results(out) != latest:
        raise UsageError(f"{out} holds the results of another run; choose another --out")
    Folder(out).write(latest, html.page(latest, history=history if len(runs) > 1 else ()))
    print(f"Report: {out / 'index.html'}")
    return Exit.OK
