"""The first run's compiling, in other processes, so that it uses both cores and blocks no page.

They fill numba's cache on disk. Where one fails, the kernel just compiles when it is first used.
"""

import hashlib
import os
import subprocess
import sys
import threading
import time
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from engine.base.files import PROJECT, store_folder
from engine.base.messages import Progress, message

# One process for each, which calls the `warm_up` of these modules.
KERNELS = {
    "words": ("engine.corpus.dataset",),
    "gibbs": ("engine.fitting.lda", "engine.fitting.medlda"),
    "em": ("engine.fitting.plsa",),
}
SLOW_TO_IMPORT = ("scipy.optimize", "scipy.cluster.hierarchy", "arviz_stats.base")  # by a click
FIRST_PAGE_SECONDS = 5

KERNEL_FOLDERS = (PROJECT / "engine" / "models", PROJECT / "engine" / "corpus" / "words")

_compilers: dict[str, subprocess.Popen[bytes]] = {}
_began = time.monotonic()
first_page_drawn = threading.Event()


def warm_up(*groups: str) -> None:
    """Compile these kernels in this process, or load them from the cache."""
    for group in groups:
        for module in KERNELS[group]:
            import_module(module).warm_up()


def begin(*groups: str) -> None:
    """Start on those that have not been compiled since the code last changed."""
    sources = sorted(path for folder in KERNEL_FOLDERS for path in folder.glob("*.py"))
    state = [sys.version, version("numba"), *((str(s), s.stat().st_mtime) for s in sources)]
    fingerprint = hashlib.sha256(ascii(state).encode()).hexdigest()
    for group in groups:
        receipt = _receipts() / f"compiled-{group}.txt"
        if not receipt.exists() or receipt.read_text("ascii") != fingerprint:
            script = (
                f"from engine.base.compiling import warm_up; warm_up({group!r}); "
                f"open({str(receipt.resolve())!a}, 'w').write({fingerprint!r})"
            )
            _compilers[group] = subprocess.Popen(
                [sys.executable, "-c", script], cwd=PROJECT, stderr=subprocess.DEVNULL
            )


def _receipts() -> Path:
    """With numba's cache where that can be, so that clearing one clears the other."""
    beside = KERNEL_FOLDERS[0] / "__pycache__" if os.access(PROJECT, os.W_OK) else store_folder()
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or beside)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def begin_and_load() -> None:
    """For a server: have everything in memory by the time that someone asks for it."""

    def load() -> None:
        first_page_drawn.wait(FIRST_PAGE_SECONDS)  # importing holds the interpreter, and slows it
        import_module("engine.analysis.workspace")
        for group in KERNELS:
            if group in _compilers:
                _compilers[group].wait()
            warm_up(group)
        for library in SLOW_TO_IMPORT:
            import_module(library)

    begin(*KERNELS)
    threading.Thread(target=load, daemon=True).start()


def wait_for(group: str, progress: Progress) -> None:
    while group in _compilers and _compilers[group].poll() is None:
        seconds = round(time.monotonic() - _began)
        finished = sum(compiler.poll() is not None for compiler in _compilers.values())
        stage = message("Compiling for this computer, the first time only: {n} s", n=seconds)
        progress(stage, finished / len(_compilers))
        time.sleep(0.05)
