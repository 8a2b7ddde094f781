"""Many browsers on one server: does it crash, show an error, leak, swell or slow down?"""

import argparse
import asyncio
import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.asyncio.client import connect

from benchmarks.browser import address_at, free_port, server_process
from benchmarks.common import print_table
from benchmarks.stress.ledger import tracebacks
from benchmarks.stress.person import Person, chromium, new_page
from benchmarks.stress.visitor import MOST_VISITORS, SAMPLE, Visitor, ends_a_run, marker_of
from engine.analysis.storage.register import Register

MEMORY_READINGS = 10
PROBED_PAGES = ("topics", "documents", "trends", "")
HABITS = {
    "analyse": "Uploads trained to the end",
    "start_and_stop": "Uploads trained, refreshed and stopped",
    "explore": "Pages visited",
    "refresh": "Refreshes",
    "rename": "Topics renamed",
    "use_sample": "Topics renamed in the shared sample",
}


@dataclass
class Watch:
    """The figures of one run. Answer times count only while a fit is under way."""

    register: Register
    clicks: list[float] = field(default_factory=list)
    answers: list[float] = field(default_factory=list)
    megabytes: list[int] = field(default_factory=list)

    def note(self, times: list[float], seconds: float) -> None:
        if self.register.find(training=True):
            times.append(seconds)

    async def probe(self, port: int) -> None:
        """Ask for pages with no browser, whose drawing competes with every other's for a core."""
        address = f"ws://127.0.0.1:{port}/_stcore/stream"
        async with connect(address, proxy=None, max_size=None, ping_interval=None) as socket:
            for page in cycle(PROBED_PAGES):
                asking = BackMsg()
                asking.rerun_script.page_name = page
                asking.rerun_script.query_string = f"analysis={SAMPLE}"
                began = time.perf_counter()
                await socket.send(asking.SerializeToString())
                while not ends_a_run(await socket.recv(decode=False)):
                    pass
                self.note(self.answers, time.perf_counter() - began)
                await asyncio.sleep(2)

    async def weigh(self, server: psutil.Process, seconds: float) -> None:
        for reading in range(MEMORY_READINGS + 1):
            await asyncio.sleep(seconds / MEMORY_READINGS if reading else 0)
            if server.status() == psutil.STATUS_ZOMBIE:
                return
            self.megabytes.append(server.memory_info().rss >> 20)


async def gather(options: argparse.Namespace, home: Path) -> tuple[list[Visitor], Watch, bool]:
    """The visitors after their stay, the figures, and whether the server lived."""
    port, seconds = free_port(), options.minutes * 60
    with server_process(home, port) as server:
        async with chromium() as browser:
            watch, visitors = Watch(Register(home)), []
            for number in range(options.sessions):
                chance = random.Random(f"{options.seed} {number}")
                person = Person(
                    await new_page(browser, address_at(port)), marker_of(number), chance
                )
                visitors.append(Visitor(person, lambda lap: watch.note(watch.clicks, lap)))
            await visitors[0].person.open("topics", SAMPLE)
            await visitors[0].person.see_topics()
            gap = min(seconds / 4, 60) / len(visitors)
            stays = [visitor.stay(gap * number) for number, visitor in enumerate(visitors)]
            tasks = [asyncio.create_task(work) for work in (*stays, watch.probe(port))]
            await watch.weigh(psutil.Process(server.pid), seconds)
            lived = server.poll() is None
            for task in tasks:
                if not task.cancel() and lived:
                    task.result()  # none should have ended by itself
    return visitors, watch, lived


def spread(seconds: list[float]) -> str:
    if not seconds:
        return "none"
    median, slow = np.percentile(seconds, [50, 90])
    return f"{median:.2f} s / {slow:.2f} s ({len(seconds)} times)"


def report(visitors: list[Visitor], watch: Watch, lived: bool, logged: list[str]) -> list[str]:
    """Print the figures, and give what went wrong."""
    done = sum((visitor.done for visitor in visitors), Counter[str]())
    errors = [fault for visitor in visitors for fault in visitor.faults]
    leaks = [
        f"{visitor.person.marker} was sent {marker}"
        for visitor in visitors
        for marker in visitor.markers - {visitor.person.marker}
    ]
    seeing = sum(visitor.person.marker in visitor.markers for visitor in visitors)
    rows = [
        *((title, done[habit]) for habit, title in HABITS.items()),
        ("Different pages", len({name for visitor in visitors for name in visitor.pages})),
        ("Server crashes", int(not lived)),
        ("Errors on a page, or no answer", len(errors)),
        ("Tracebacks in the server's log", len(logged)),
        ("Visitors sent their own marker / another's", f"{seeing} / {len(leaks)}"),
        ("Server's answer while fits run, median / 90th percentile", spread(watch.answers)),
        ("Click in a browser while fits run, median / 90th percentile", spread(watch.clicks)),
        ("Server's memory at each tenth of the run, MB", " ".join(map(str, watch.megabytes))),
    ]
    print_table([f"{len(visitors)} sessions", "Figure"], rows)
    unproven = ["Not everyone was sent their own marker."] * (seeing < len(visitors))
    return ["The server died."] * (not lived) + errors + logged + leaks + unproven


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=20)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--store", type=Path, help="a new folder, to keep the store and the log in")
    options = parser.parse_args()
    if not 1 <= options.sessions <= MOST_VISITORS:
        parser.error(f"--sessions must be from 1 to {MOST_VISITORS}")
    with tempfile.TemporaryDirectory() as scratch:
        home = (options.store or Path(scratch)).resolve()
        faults = report(*asyncio.run(gather(options, home)), tracebacks(home))
    for fault, times in Counter(faults).items():
        print(f"{times} × {fault}", file=sys.stderr)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
