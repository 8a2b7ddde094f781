"""The `topicscope` command as a whole process, timed, weighed, and ended if it passes a cap."""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from engine.base.files import PROJECT

COMMAND = (sys.executable, str(PROJECT / "topicscope.py"))


@dataclass(frozen=True)
class Ended:
    status: int  # negative if it was killed
    seconds: float
    gigabytes: float  # the most that was seen resident
    said: str  # on standard error


def run_topicscope(
    arguments: Sequence[object],
    folder: Path,
    most_seconds: float = math.inf,
    most_gigabytes: float = math.inf,
) -> Ended:
    """With a store of its own, or a fit would be found and not made."""
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as errors:
        began, peak = time.perf_counter(), 0.0
        process = psutil.Popen(
            [*COMMAND, *map(str, arguments)],
            cwd=folder,
            env={**os.environ, "TOPICSCOPE_HOME": home},
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss / 1e9)
                if peak > most_gigabytes or time.perf_counter() > began + most_seconds:
                    process.kill()
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        errors.seek(0)
        return Ended(process.returncode, seconds, peak, errors.read().decode(errors="replace"))
