"""`opconform merge`"""

import argparse
from pathlib import Path

from opconform.cli.common import announce, console, exit_status, settings_from
from opconform.errors import UsageError
from opconform.reports.folder import Folder, read_results
from opconform.reports.merge import merge
from opconform.reports.terminal import print_summary
from opconform.targets.environments import pythons_of


def main(options: argparse.Namespace) -> int:
    out = options.out or settings_from(options).out
    places = [Path(name).resolve() for name in options.results]
    if len(set(places)) < len(places):
        raise UsageError("the same results are named twice")
    if {Path(out).resolve(), Path(out, "results.json").resolve()} & set(places):
        raise UsageError(f"{out} is one of the runs to merge; choose another --out")
    results = merge({name: read_results(name) for name in options.results})
    Folder(Path(out)).write(results)
    print_summary(console(), results, out, pythons_of(results.targets))
    for problem in results.problems:
        announce(f"opconform: {problem}")
    return exit_status(results)
