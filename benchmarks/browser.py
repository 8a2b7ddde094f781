"""A real server on loopback and a real Chromium, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from engine.base.files import PROJECT

DASHBOARD = (sys.executable, str(PROJECT / "topicscope.py"), "--no-browser", "--port")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
FILE_BOX = "input[type=file]:not([webkitdirectory])"

IDLE = """() => {
  const app = document.querySelector('[data-testid="stApp"]');
  return app?.dataset.testScriptState === "notRunning"
    && document.querySelector('h1, [data-testid="stAlert"], [data-ready]') !== null
    && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]');
}"""


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    return next((path for name in names if name and (path := shutil.which(name))), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        yield browser
        browser.close()


def bare(folder: Path, source: str) -> tuple[str, ...]:
    """The command for a plain Streamlit app to compare with."""
    (folder / "bare.py").write_text(source, "utf-8")
    quiet = ("--server.headless=true", "--browser.gatherUsageStats=false")
    run = (sys.executable, "-m", "streamlit", "run", str(folder / "bare.py"))
    return (*run, *quiet, "--server.address=127.0.0.1", "--server.port")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def address_at(port: int) -> str:
    return f"http://127.0.0.1:{port}"


@contextmanager
def serving(
    home: Path, command: Sequence[str] = DASHBOARD, environment: Mapping[str, str] | None = None
) -> Iterator[str]:
    """Run `command` with a free port added, and give its address once it answers."""
    port = free_port()
    with server_process(home, port, command, environment):
        yield address_at(port)


@contextmanager
def server_process(
    home: Path,
    port: int,
    command: Sequence[str] = DASHBOARD,
    environment: Mapping[str, str] | None = None,
) -> Iterator[subprocess.Popen[bytes]]:
    """Its output goes to server.log in `home`. It is killed at the end, with no warning."""
    home.mkdir(parents=True, exist_ok=True)
    variables = {**os.environ, "TOPICSCOPE_HOME": str(home), **(environment or {})}
    with (home / "server.log").open("a") as log:
        server = subprocess.Popen(
            [*command, str(port)], env=variables, stdout=log, stderr=log, cwd=home
        )
    try:
        _wait_for(f"{address_at(port)}/_stcore/health", server)
        yield server
    finally:
        server.kill()
        server.wait()


def _wait_for(address: str, server: subprocess.Popen[bytes]) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 90
    while server.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(address, timeout=5).close()
            return
        except OSError:
            time.sleep(0.05)
    raise RuntimeError("The server did not start: see server.log in its store.")


def settle(page: Page, timeout: float = 60) -> None:
    """Wait until the page has run and is drawn."""
    for _twice in range(2):  # a run that a click asked for may not have begun yet
        page.wait_for_timeout(150)
        page.wait_for_function(IDLE, timeout=timeout * 1000)


def wait_until_ready(page: Page) -> None:
    """Until the page is drawn and no job's progress is on it."""
    jobs = page.get_by_test_id("stProgress")
    settle(page)
    while jobs.count():
        expect(jobs).to_have_count(0, timeout=600_000)
        settle(page)


def drop(page: Page, *files: Path) -> None:
    page.locator(FILE_BOX).first.set_input_files(files)


def sections(page: Page) -> Locator:
    """The buttons that choose among a page's sections."""
    return page.locator(".st-key-address-view").get_by_role("radio")
