"""Checked cases per CPU-second on eight basic ops, beside OpInfo and plain Hypothesis. Without start-up."""

import argparse
import statistics
import subprocess
from contextlib import closing
from pathlib import Path

import psutil
from uv import find_uv_bin

from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.generation import quick_cases
from opconform.checking.engine import Engine
from opconform.settings import Settings
from opconform.targets.environments import cache_folder, interpreter
from opconform.targets.spec import parse_target

OPS = ("abs", "add", "exp", "sum", "min", "matmul", "sort", "concat")
ROUNDS = 6
"""Each on other cases. The best counts, as for OpInfo, since other load can only slow one."""


def cpu_seconds() -> float:
    """Of this process and all that descend from it, living or reaped."""
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def peer(script: str) -> tuple[float, list[str]]:
    python, extras = interpreter(parse_target("torch")), cache_folder() / "benchmark-extras"
    install = [find_uv_bin(), "pip", "install", "-q", "--python", python, "--target", extras]
    subprocess.run([*install, "expecttest", "hypothesis"], check=True)
    command = [python, Path(__file__).with_name(script), extras]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    rate, *rest = output.splitlines()[-1].split()
    return float(rate), rest


def own_rate(engine: Engine, cases: int, seed: int) -> float:
    engine.settings = Settings(cases=cases, seed=seed, aspect=["value"])
    start = cpu_seconds()
    checked = sum(cell.cases for name in OPS for cell in engine.check(catalog()[name], ["torch"]).cells)
    return checked / (cpu_seconds() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=5000, help="for each op")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    options = parser.parse_args()
    with closing(Engine(Settings())) as engine:
        engine.targets(["torch"])
        rates = [own_rate(engine, options.cases, ROUNDS * options.seed + i) for i in range(ROUNDS)]
    print("rounds:", *(f"{rate:,.0f}" for rate in rates))
    median = statistics.median(
        case.size for name in OPS for case in quick_cases(catalog()[name], options.seed)
    )
    print(f"opconform {max(rates):,.0f} cases per CPU-second; median input {median:g} elements")
    if not options.alone:
        rate, [median_size] = peer("plain_hypothesis_rate.py")
        print(f"plain Hypothesis {rate:,.0f} examples per CPU-second; median input {median_size} elements")
        rate, ops = peer("opinfo_rate.py")
        print(f"OpInfo {rate:,.0f} samples per CPU-second, on {', '.join(ops)}")
        print(f"ratio {max(rates) / rate:.2f}")


if __name__ == "__main__":
    main()
