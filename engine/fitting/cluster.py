"""A Dask cluster in place of the local workers. Its workers need `engine` on their path."""

import pickle
import threading
import warnings
from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Any

from engine.base.errors import TopicscopeError

KEPT_ON_CLUSTER = 16  # the corpora of the fits under way, and a few to spare


class Cluster:
    def __init__(self, scheduler: str) -> None:
        try:
            from distributed import Client

            self.client = Client(scheduler, timeout=10, set_as_default=False)
        except ImportError:
            raise TopicscopeError(
                "A cluster needs Dask. Install it with: pip install distributed"
            ) from None
        except (OSError, ValueError) as error:
            raise TopicscopeError(
                "No Dask scheduler answers at {address}. Check the address.", address=scheduler
            ) from error
        warnings.filterwarnings("ignore", "Sending large graph")  # `_sent` means to
        self._lock = threading.Lock()
        self._on_cluster: OrderedDict[int, tuple[object, Any]] = OrderedDict()

    def map[Shared, Item, Result](
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> list[Result]:
        # As bytes, so that a task which is run again after a crash starts from the same state.
        work, sent = [pickle.dumps((task, item)) for item in items], self._sent(shared)
        futures = [self.client.submit(_carry_out, sent, one, pure=False) for one in work]
        return [pickle.loads(result) for result in self.client.gather(futures)]

    def _sent(self, shared: object) -> Any:
        """Sent once, as a task and not scattered, so that the scheduler can replace a lost copy."""
        with self._lock:
            if id(shared) not in self._on_cluster:
                future = self.client.submit(pickle.loads, pickle.dumps(shared), pure=False)
                self._on_cluster[id(shared)] = (shared, future)  # held, so that its id stays its
            self._on_cluster.move_to_end(id(shared))
            if len(self._on_cluster) > KEPT_ON_CLUSTER:
                self._on_cluster.popitem(last=False)
            return self._on_cluster[id(shared)][1]


def _carry_out(shared: object, work: bytes) -> bytes:
    task, item = pickle.loads(work)
    return pickle.dumps(task(shared, item))
