"""Parses the command line. Each command's module is imported only when it runs, to keep `--help` quick."""

import argparse
import atexit
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from opconform.errors import Exit, OpconformError, UsageError
from opconform.options import RUN_OPTIONS

_EPILOG = "exit status: 0 nothing new fails, 1 a new failure or a regression, 2 bad usage, 3 incomplete"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def _run_options(parser: argparse.ArgumentParser, *, without: Sequence[str] = ()) -> None:
    for name, details in RUN_OPTIONS.items():
        if name not in without:
            parser.add_argument(f"--{name}", **details)
    parser.add_argument("-n", dest="workers", metavar="WORKERS", help="processes that share the ops, or auto")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        "opconform", description="Checks deep-learning ops against NumPy references.", epilog=_EPILOG
    )
    parser.add_argument("--version", action="store_true", help="print opconform's version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, help: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=help, description=help, epilog=_EPILOG, allow_abbrev=False)

    run = command("run", "check ops on targets and write a report")
    _run_options(run)
    run.add_argument(
        "--tx", action="append", metavar="SPEC", help="an xdist gateway to run on, such as ssh=HOST"
    )

    ops = command("ops", "list the ops, or show how each framework spells one")
    ops.add_argument("op", nargs="?", metavar="OP", help="an op, a family or a glob")
    ops.add_argument("--json", action="store_true")

    diff = command("diff", "show what changed between two versions, runs or implementations")
    diff.add_argument("old", metavar="OLD", help="a results folder, a target to run, or OP=FILE:FUNCTION")
    diff.add_argument("new", metavar="NEW", help="likewise")
    diff.add_argument("--json", action="store_true", help="print the changes as JSON")
    diff.add_argument("--no-replay", action="store_true", help="start no target to replay failing cases on")
    diff.add_argument("--out", metavar="DIR", help="default: opconform-diff")
    _run_options(diff, without=("out", "baseline", "shard", "strict"))

    sweep = command("sweep", "measure unary ops on every value of a dtype, in ulps")
    sweep.epilog = "exit status: 0 all was measured, 1 beyond --max-ulps, 2 bad usage, 3 incomplete"
    sweep.add_argument(
        "--dtype", action="append", metavar="D", help="float16, bfloat16 or float32 (default: the first two)"
    )
    sweep.add_argument(
        "--max-ulps", type=float, metavar="N", help="fail on a larger error, a wrong special value or a crash"
    )
    sweep.add_argument("--out", metavar="DIR", help="default: opconform-sweep")
    for_cases = ("aspect", "profile", "cases", "seed", "strict", "no-known", "baseline", "shard")
    _run_options(sweep, without=("dtype", "out", *for_cases))

    replay = command("replay", "run a finding's case again, on any target")
    bisect = command("bisect", "find the release in which a finding appeared or went away")
    for each in (replay, bisect):
        each.add_argument("finding", metavar="FINDING", help="its id, the start of its id, or its script")
        each.add_argument(
            "--out", "--results", metavar="DIR", help="the results or diff folder that holds it"
        )
    replay.add_argument("--target", action="append", metavar="T", help="default: the finding's own")
    replay.add_argument("--impl", **RUN_OPTIONS["impl"])
    bisect.add_argument("--from", dest="first", metavar="VERSION", help="default: the oldest known release")
    bisect.add_argument("--to", dest="last", metavar="VERSION", help="default: the newest known release")

    merge = command("merge", "join the shards of a run")
    merge.add_argument("results", nargs="+", metavar="RESULTS")
    merge.add_argument("--out", **RUN_OPTIONS["out"])

    report = command("report", "write the report again; with several runs, add their history")
    report.add_argument("results", nargs="*", metavar="RESULTS", help="default: opconform-results")
    report.add_argument("--out", metavar="DIR", help="default: the folder of the latest run")

    accept = command("accept", "write the new failures of a run into a baseline")
    accept.add_argument("results", nargs="?", metavar="RESULTS", help="default: opconform-results")
    accept.add_argument("--baseline", metavar="FILE", help="default: opconform-baseline.toml")
    accept.add_argument("--imprecise", action="store_true", help="accept imprecise results too")
    accept.add_argument("--keep-fixed", action="store_true", help="keep entries that no longer reproduce")
    return parser


def _interrupt(*_: object) -> NoReturn:
    raise KeyboardInterrupt


def main(arguments: Sequence[str] | None = None) -> int:
    parser = build_parser()
    try:
        options = parser.parse_args(arguments)
        if options.version:
            print(importlib.import_module("importlib.metadata").version("opconform"))
            return Exit.OK
        if not options.command:
            parser.print_help()
            return Exit.USAGE
        signal.signal(signal.SIGTERM, _interrupt)  # how CI servers cancel a job
        # The cores belong to the workers: NumPy's own threads would only compete with them.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Most objects come from imports and live to the end, so collecting them is wasted time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        return importlib.import_module(f"opconform.cli.{options.command}").main(options)
    except OpconformError as error:
        print(f"opconform: {error}", file=sys.stderr)
        return error.status
    except KeyboardInterrupt:
        print("opconform: interrupted", file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception:  # Python's own status for this is 1, which would blame a framework
        sys.excepthook(*sys.exc_info())
    return Exit.INCOMPLETE
