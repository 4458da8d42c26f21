"""Independent tasks on any `concurrent.futures.Executor`, with results in the order of the tasks."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, TypeVar

from reportgen.core.errors import InputError
from reportgen.core.progress import counted

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

    from reportgen.core.cluster import Cluster

Task = TypeVar("Task")
Value = TypeVar("Value")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(ExitStack):
    """Where tasks run: here (`jobs=1`), in local processes, on a Dask cluster, or on a given executor.

    A context manager. Processes start with the first job that has more than one task.
    """

    def __init__(
        self, jobs: int = 1, scheduler: str | None = None, executor: "Executor | None" = None
    ) -> None:
        super().__init__()
        self.jobs, self.scheduler, self.executor = jobs, scheduler, executor
        self.cluster: Cluster | None = None

    def map(self, function: Callable[[Task], Value], tasks: Sequence[Task], label: str) -> Iterator[Value]:
        """`function(task)` for each task, in order, with progress. Both must be picklable."""
        local = self.executor is None and self.scheduler is None and min(self.jobs, len(tasks)) <= 1
        return counted(map(function, tasks) if local else self._spread(function, tasks), len(tasks), label)

    def _spread(self, function: Callable[[Task], Value], tasks: Sequence[Task]) -> Iterator[Value]:
        from concurrent.futures import BrokenExecutor

        if self.executor is None:
            self.executor = self._connect(self.scheduler) if self.scheduler else self._processes()
        # Only a few tasks per worker are in flight, so memory does not grow with their number.
        pending: deque[Future[Value]] = deque()
        try:
            for task in tasks:
                pending.append(self.executor.submit(function, task))
                if len(pending) > 4 * self.jobs:
                    yield self._result(pending.popleft())
            while pending:
                yield self._result(pending.popleft())
        except BrokenExecutor as error:
            raise InputError("a worker process died, perhaps for lack of memory", "Lower --jobs") from error

    def _result(self, future: "Future[Value]") -> Value:
        return self.cluster.result(future) if self.cluster else future.result()

    def _processes(self) -> "Executor":
        from concurrent.futures import ProcessPoolExecutor

        pool = ProcessPoolExecutor(self.jobs, initializer=_follow_parent)

        def stop(failure: type[BaseException] | None, *_: object) -> None:
            if failure:  # such as Ctrl-C: no one waits for the tasks that are running
                for process in list(pool._processes.values()):  # `kill_workers` needs Python 3.14
                    process.kill()
            pool.shutdown(cancel_futures=True)

        self.push(stop)
        return pool

    def _connect(self, address: str) -> "Executor":
        from reportgen.core.cluster import Cluster

        self.cluster = cluster = self.enter_context(Cluster(address))
        self.jobs = max(self.jobs, cluster.threads())
        return cluster.executor()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even when it is killed."""
    import multiprocessing
    import signal
    import threading

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
