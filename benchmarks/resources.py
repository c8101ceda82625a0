"""Runs an opconform command, and prints its time, how busy it kept the machine, and its peak memory.

Run it on an idle machine: `python benchmarks/resources.py run -n 2`.
"""

import contextlib
import subprocess
import sys
import time

import psutil


def memory(process: psutil.Process) -> int:
    """Of the whole tree, with each page that forks share counted once."""
    total = 0
    with contextlib.suppress(psutil.NoSuchProcess):
        for each in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += each.memory_full_info().pss
    return total


def main() -> int:
    start, peak = time.monotonic(), 0
    psutil.cpu_percent()
    process = psutil.Popen([sys.executable, "-m", "opconform", *sys.argv[1:]], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, memory(process))
        with contextlib.suppress(psutil.TimeoutExpired):
            process.wait(min(3, 0.2 + (time.monotonic() - start) / 20))
    seconds, busy = time.monotonic() - start, psutil.cpu_percent()
    print(f"exit {process.returncode}; {seconds:.1f} s; {busy:.0f}% busy; {peak / 1e9:.2f} GB")
    return 0


if __name__ == "__main__":
    sys.exit(main())
