"""`opconform run`"""

import argparse

from opconform.cli.common import announce, console, exit_status, run_with_progress, settings_from
from opconform.reports.terminal import print_summary
from opconform.targets.environments import pythons_of


def main(options: argparse.Namespace) -> int:
    settings = settings_from(options)
    results = run_with_progress(settings, options.tx or ())
    if results.cells:
        print_summary(console(), results, settings.out, pythons_of(results.targets))
    for problem in results.problems:
        announce(f"opconform: {problem}")
    if results.complete and not any(cell.cases for cell in results.cells):
        announce("opconform: nothing was checked in this shard; it can still be merged")
    return exit_status(results)
