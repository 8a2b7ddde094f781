"""Several small fits at once, so that each core has work although each fit has one chain."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from engine.base.messages import Message
from engine.fitting.run import WORKERS, Run

REPORT_SECONDS = 0.2


class Part(Run):
    """One of those fits: the whole run's workers and Stop button, and no audience."""

    def __init__(self, whole: Run) -> None:
        super().__init__()
        self._whole = whole

    def map[Shared, Item, Result](
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> list[Result]:
        return self._whole.map(task, shared, items)

    def report(self, stage: Message, done: float) -> None:
        """Its stages each start from 0, so keep the furthest that any has got."""
        self.done = max(self.done, done)

    @property
    def stopped(self) -> bool:
        return self._whole.stopped or super().stopped


def side_by_side[Result](
    run: Run, stage: Message, works: Sequence[Callable[[Run], Result]]
) -> list[Result]:
    """Carry out coordinators, each on a thread of its own, and report them as one stage."""
    parts = [Part(run) for _work in works]
    with ThreadPoolExecutor(WORKERS + 1, thread_name_prefix="part") as threads:
        futures = [threads.submit(work, part) for work, part in zip(works, parts, strict=True)]
        try:
            run.report(stage, 0)
            while wait(futures, REPORT_SECONDS).not_done:
                pairs = zip(futures, parts, strict=True)
                run.report(stage, sum(1 if f.done() else p.done / 2 for f, p in pairs) / len(parts))
            return [future.result() for future in futures]
        finally:
            for part in parts:  # so that Ctrl-C does not wait for them all
                part.stop()


def as_task[Result](run: Run, work: Callable[[], Result]) -> Result:
    """Do one heavy step on the workers. `work` is a partial of a module-level function."""
    return run.map(_call, None, [work])[0]


def _call[Result](_shared: None, work: Callable[[], Result]) -> Result:
    return work()
