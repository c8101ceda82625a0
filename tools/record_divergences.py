"""Drafts shipped known divergences from the new findings of a run. Each draft still needs triage."""

import argparse
from pathlib import Path

import msgspec

from opconform.findings.baseline import accept
from opconform.findings.entries import SHIPPED
from opconform.reports.folder import read_results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("ids", nargs="*", help="default: every new finding")
    options = parser.parse_args()
    results = read_results(options.results)
    family = {op.name: op.family for op in results.ops}
    targets = {target.id: target for target in results.targets}
    for finding in results.findings:
        if not finding.known and (not options.ids or finding.id in options.ids):
            target = targets[finding.target]
            file = (
                "cuda" if target.device == "cuda" else "modes" if finding.only_in_mode else family[finding.op]
            )
            path = SHIPPED / target.framework / f"{file}.toml"
            accept(msgspec.structs.replace(results, findings=[finding]), path, prune=False, imprecise=True)
            print(f"{path}: {finding.verdict} {finding.op} {finding.aspect} {finding.words}")


if __name__ == "__main__":
    main()
