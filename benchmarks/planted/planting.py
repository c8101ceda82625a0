"""Plants faults in a real framework, inside the target's process.

Every function that a fault names is wrapped at start-up. Each forked child then reads which fault is
on, so one import of the framework serves any number of faults, one at a time.
"""

import importlib
import os
from functools import cache
from pathlib import Path

FAULTS = {}
_switch = []


@cache
def _active_faults():
    """Read at the first call, since a child may be forked long before it is used."""
    return set(_switch[0].read_text().split())


def fault(op, *functions):
    """Registers `replacement(real, *args, **kwargs)` for the dotted function names."""

    def register(replacement):
        FAULTS[replacement.__name__] = (op, functions, replacement)
        return replacement

    return register


def _wrap(function):
    root, *path, name = function.split(".")
    owner = importlib.import_module(root)
    for part in path:
        owner = getattr(owner, part)
    real = getattr(owner, name)

    def planted(*args, **kwargs):
        active = _active_faults()
        chosen = next((FAULTS[each][2] for each in active if function in FAULTS[each][1]), None)
        if chosen is None:
            return real(*args, **kwargs)
        before = set(active)
        active.clear()  # a fault is built from the clean framework
        try:
            return chosen(real, *args, **kwargs)
        except Exception:  # a slip in the fault itself must not count as catching it
            return real(*args, **kwargs)
        finally:
            active.update(before)

    setattr(owner, name, planted)


def plant(module, switch):
    _switch.append(Path(switch))
    importlib.import_module(module)
    for function in {function for _, functions, _ in FAULTS.values() for function in functions}:
        _wrap(function)
    os.register_at_fork(after_in_child=_active_faults.cache_clear)
