"""The errors that end a command with one clear line, and the exit statuses."""

import difflib
import traceback
from collections.abc import Iterable
from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    NEW_FAILURE = 1
    USAGE = 2
    INCOMPLETE = 3


class OpconformError(Exception):
    """A problem that is not a framework's divergence."""

    status = Exit.INCOMPLETE


class UsageError(OpconformError):
    """The user asked for something that does not exist or cannot be read."""

    status = Exit.USAGE


class TargetError(OpconformError):
    """A target's environment could not be built, or its worker did not start."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> UsageError:
    nearest = difflib.get_close_matches(name.lower(), list(valid), n=1, cutoff=0)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
    return UsageError(f"unknown {kind} {name!r}{hint}")


def one_of(kind: str, name: str, valid: Iterable[str]) -> str:
    """The valid spelling of `name`, whatever its letter case."""
    spellings = {choice.lower(): choice for choice in valid}
    if name.lower() not in spellings:
        raise unknown(kind, name, spellings)
    return spellings[name.lower()]


def explained(error: Exception) -> str:
    """An error that was foreseen speaks for itself. Any other needs its traceback."""
    if isinstance(error, OpconformError):
        return str(error)
    return "".join(traceback.format_exception(error)).strip()
