"""A coordinator's link to the world: workers for its tasks, an audience, and a Stop button."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from engine.base.arrays import Floats
from engine.base.messages import Message, message

WORKERS = os.process_cpu_count() or 1
_executor = ThreadPoolExecutor(WORKERS, thread_name_prefix="task")


def map_here[Shared, Item, Result](
    task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
) -> list[Result]:
    """On this process's own threads, even with a cluster: for tasks that share memory."""
    futures = [_executor.submit(task, shared, item) for item in items]
    return [future.result() for future in futures]


_map: Callable[..., list[Any]] = map_here


def use_workers(map_tasks: Callable[..., list[Any]]) -> None:
    """Send the tasks of every run in this process to a cluster's `map`, or back to `map_here`."""
    global _map
    _map = map_tasks


@dataclass(frozen=True)
class Glimpse:
    """A fit as it stands, for someone watching it."""

    curves: tuple[tuple[Floats, Floats], ...]  # per chain: steps, log-likelihood per word
    top_words: tuple[tuple[str, ...], ...]  # per topic of the first chain


class Run:
    """Passed down through a long computation. Any thread may read it or stop it."""

    def __init__(self, *, watched: bool = False) -> None:
        self.watched = watched  # glimpses are worth making only when this is set
        self.stage = message("Starting")
        self.done = 0.0
        self.glimpse: Glimpse | None = None
        self._stop = threading.Event()

    def map[Shared, Item, Result](
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> list[Result]:
        """Run `task(shared, item)` for each item on the process's one executor, keeping order.

        Tasks are short, so that jobs take turns, and never call `map` themselves. A task may run
        in another process: it is a module-level function, and its result is all that comes back.
        """
        return _map(task, shared, items)

    def report(self, stage: Message, done: float) -> None:
        """Say what is being done and how far along that stage is, from 0 to 1."""
        self.stage, self.done = stage, done

    def stop(self) -> None:
        self._stop.set()

    @property
    def stopped(self) -> bool:
        """Coordinators look between rounds of tasks, and then return what they have so far."""
        return self._stop.is_set()
