"""How many planted faults does a profile catch? Only a finding that the clean run lacks counts."""

import argparse
import fnmatch
import statistics
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from planted_target import PLANTED, PlantedTarget, faults_in

from opconform.cases.kit.catalog import catalog
from opconform.checking.engine import Engine
from opconform.reports.model import Finding, fails
from opconform.settings import Settings

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))
from run_scripts import run_scripts


def findings(engine: Engine, target: PlantedTarget, op: str, *faults: str) -> list[Finding]:
    target.switch_on(*faults)
    result = engine.check(catalog()[op], [target.id])
    if result.problems:
        sys.exit("\n".join(result.problems))
    return sorted(result.findings, key=lambda finding: (not fails(finding.verdict), -finding.cases))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="?", default="*", help="a glob")
    parser.add_argument("--file", default="*", help="a glob of files in planted/, without _faults.py")
    parser.add_argument("--profile", default="quick")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    grades: Counter[str] = Counter()
    sizes, scripts_right = [], 0
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Engine(Settings(profile=options.profile, seed=options.seed))) as engine,
    ):
        for file in sorted(PLANTED.glob(f"{options.file}_faults.py"), reverse=True):
            framework = file.stem.partition("_")[0]
            target, clean, scripts = PlantedTarget(framework, file, Path(scratch)), {}, []
            for name, op in faults_in(file).items():
                if not fnmatch.fnmatch(name, options.faults):
                    continue
                if op not in clean:
                    clean[op] = {finding.id for finding in findings(engine, target, op)}
                caught = [
                    each
                    for each in findings(engine, target, op, name)
                    if not each.known and each.id not in clean[op]
                ]
                grade = "missed" if not caught else "failing" if fails(caught[0].verdict) else "imprecise"
                grades[grade] += 1
                detail = ""
                if caught:
                    detail = f"{caught[0].words} [{caught[0].elements} elements, {len(caught)} findings]"
                print(
                    f"{caught[0].verdict if caught else 'MISSED':9} {framework}  {name}  {detail}", flush=True
                )
                if caught:
                    sizes.append(caught[0].elements)
                    scripts.append(Path(scratch, f"{name}.py"))
                    scripts[-1].write_text(caught[0].script)
            for script, (status, output) in zip(
                scripts, run_scripts(framework, scripts) if scripts else (), strict=True
            ):
                scripts_right += status == 0
                if status:
                    print(
                        f"the script of {script.stem} exits {status} on the clean framework:\n{output[-300:]}"
                    )
    total = grades.total()
    print(f"\ncaught {total - grades['missed']} of {total} ({1 - grades['missed'] / total:.1%}):", end=" ")
    print(f"{grades['failing']} as failures, {grades['imprecise']} as imprecise")
    if sizes:
        print(f"median input: {statistics.median(sizes):g} elements")
        print(f"{scripts_right} of {len(sizes)} scripts exit 0 on the clean framework")


if __name__ == "__main__":
    main()
