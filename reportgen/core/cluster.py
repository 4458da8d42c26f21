"""A Dask cluster as a place to run tasks. Whatever goes wrong with it becomes one message."""

import time
from concurrent.futures import CancelledError, Executor, Future, wait
from importlib.util import find_spec
from typing import TypeVar

from reportgen.core.cache import code_version
from reportgen.core.errors import InputError
from reportgen.core.progress import note

Value = TypeVar("Value")
PATIENCE = 15  # seconds, for a scheduler to answer or a worker to join
POLL = 0.5  # seconds


class Cluster:
    """A context manager. Connecting checks that the cluster runs the same reportgen as this process."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("--scheduler needs Dask", 'Install the extra: pip install ".[dask]"') from error
        self.address = address
        try:
            self.client = Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}", "Check the address") from error

    def __enter__(self) -> "Cluster":
        try:
            self._await_workers()
            self._check_code()
        except BaseException:
            self.client.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.client.close()

    def threads(self) -> int:
        return sum(self.client.nthreads().values())

    def executor(self) -> Executor:
        executor: Executor = self.client.get_executor(pure=False)
        return executor

    def _await_workers(self) -> None:
        deadline = time.monotonic() + PATIENCE
        if not self.threads():
            note(f"The Dask scheduler has no workers; waiting {PATIENCE} s for one.")
        while not self.threads():
            if time.monotonic() > deadline:
                remedy = f"Start some with `dask worker {self.address}`, or leave out --scheduler"
                raise InputError(f"the Dask scheduler at {self.address} has no workers", remedy)
            time.sleep(POLL)

    def _check_code(self) -> None:
        """The scheduler unpacks each task, so it needs reportgen too."""
        remedy = "Install this release of reportgen on the scheduler and on every worker"
        if not self.client.run_on_scheduler(find_spec, "reportgen"):
            raise InputError(f"the Dask scheduler at {self.address} does not have reportgen", remedy)
        for worker, found in self.client.run(find_spec, "reportgen").items():
            if not found:
                raise InputError(f"the Dask worker at {worker} does not have reportgen", remedy)
        for worker, version in self.client.run(code_version, on_error="return").items():
            if version != code_version():
                raise InputError(f"the Dask worker at {worker} has another reportgen than this one", remedy)

    def result(self, future: "Future[Value]") -> Value:
        from distributed import KilledWorker

        lost = InputError(f"the Dask scheduler at {self.address} stopped answering", "Start it again")
        try:
            # The executor reports a task that the scheduler dropped as cancelled, which `wait` does not see.
            while not wait([future], POLL).done and not future.cancelled():
                self._await_workers()
        except (OSError, RuntimeError) as error:
            raise lost from error
        try:
            return future.result()
        except CancelledError as error:
            raise lost from error
        except KilledWorker as error:
            cause = "every Dask worker that took one of the tasks died, perhaps for lack of memory"
            raise InputError(cause, "Give the workers more memory; their logs have the cause") from error
