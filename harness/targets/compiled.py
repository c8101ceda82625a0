"""A folder in which an adapter may keep compiled code from one run to the next."""

import contextlib
import hashlib
import os
import platform
from pathlib import Path

from opconform.targets.environments import cache_folder, interpreter
from opconform.targets.spec import TargetSpec

MOST_BYTES = 512 << 20


def compiled_folder(spec: TargetSpec) -> Path | None:
    """None for a user's own Python, where a rebuilt framework keeps its version and would get stale code."""
    if spec.python or spec.device != "cpu":
        return None
    environment = interpreter(spec).parent.parent.name
    folder = cache_folder() / "compiled" / f"{environment}-{_processor()}"
    trim(folder, MOST_BYTES)
    return folder


def _processor() -> str:
    """Code is compiled for this processor's instructions, and CI restores a cache on other machines."""
    words = platform.machine()
    with contextlib.suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        words += next((line for line in lines if line.startswith(("flags", "Features"))), "")
    return hashlib.sha256(words.encode()).hexdigest()[:8]


def trim(folder: Path, most_bytes: int) -> None:
    """Deletes the oldest files beyond the limit. Other runs may be doing the same."""
    with contextlib.suppress(OSError):
        for file in sorted(os.scandir(folder), key=lambda file: -file.stat().st_mtime):
            if (most_bytes := most_bytes - file.stat().st_blocks * 512) < 0:
                Path(file).unlink(missing_ok=True)
