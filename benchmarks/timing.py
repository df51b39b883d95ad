"""Runs foodwatch as a user does, and measures its time and memory."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

FOODWATCH = Path(sys.executable).with_name("foodwatch")


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    """Of all its processes together, with the pages that they share counted once."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_mb:,.0f} MB"


def foodwatch(*arguments: object) -> Cost:
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([FOODWATCH, *map(str, arguments)], stderr=subprocess.DEVNULL)
    while True:
        with suppress(psutil.TimeoutExpired):
            if code := process.wait(timeout=0.5):
                sys.exit(f"foodwatch {arguments[0]} exited with {code}")
            return Cost(time.perf_counter() - start, peak / 1e6)
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
