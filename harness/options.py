"""The options of a run, shared by the command line and pytest. Importing this must stay cheap."""

from typing import Any


def _many(metavar: str, help: str) -> dict[str, Any]:
    return dict(action="append", metavar=metavar, help=help)


RUN_OPTIONS: dict[str, dict[str, Any]] = {
    "target": _many(
        "T", "torch, paddle==3.0.0, torch@PATH/bin/python, ... (default: torch, paddle, megengine)"
    ),
    "op": _many("GLOB", "ops to check, by name or family (default: all)"),
    "dtype": _many("D", "dtypes to check (default: all)"),
    "mode": _many("M", "eager, a graph mode such as compile, or all (default: eager in quick, else all)"),
    "aspect": _many("A", "value or gradient (default: both)"),
    "device": dict(metavar="D", help="cpu (default) or cuda"),
    "profile": dict(metavar="P", help="quick (default), full or deep"),
    "cases": dict(type=int, metavar="N", help="cases for each op, in place of the profile's number"),
    "seed": dict(type=int, metavar="S", help="the same seed gives the same cases (default: 0)"),
    "strict": dict(action="store_const", const=True, help="new imprecise results fail the run too"),
    "no-known": dict(
        action="store_const", const=True, help="ignore the known divergences that opconform ships"
    ),
    "impl": _many("OP=FILE:FUNCTION", "check your own function in the place of the framework's op"),
    "baseline": dict(metavar="FILE", help="accepted findings, as written by `opconform accept`"),
    "timeout": dict(type=float, metavar="SECONDS", help="when a case counts as hung (default: 30)"),
    "shard": dict(metavar="I/N", help="check the I-th of N parts of the ops, counting from 1"),
    "out": dict(metavar="DIR", help="the results folder (default: opconform-results)"),
}
