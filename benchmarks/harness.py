"""One job timed beside its peer, in the same run, on one thread each."""

import ctypes
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SHARED = Path(__file__).resolve().parents[2] / "shared"
REPORTGEN = str(Path(sys.executable).with_name("reportgen"))
_command_peaks: list[float] = []

# Linux hands a process's peak memory down through fork and exec, so a command is started by a small launcher.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss / 1024}")
sys.exit(os.waitstatus_to_exitcode(status))
"""
_launch_overhead: list[float] = []


@dataclass
class Case:
    """`ours` and `peer` take no argument and return their answers."""

    job: str
    size: str
    interface: str  # "Python" or "command"
    ours: Callable[[], Any]
    peer_name: str = ""
    peer: Callable[[], Any] | None = None
    target: float | None = None  # the least ratio of the peer's time to ours
    agree: Callable[[Any, Any], tuple[bool, str]] | None = (
        None  # (our answer, the peer's) to verdict, evidence
    )


@dataclass
class Timing:
    seconds: float
    mib: float
    answer: Any


def command(*words: object, **options: Any) -> str:
    """Run a whole process and return its standard output."""
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        launch = [sys.executable, "-S", "-c", _LAUNCHER, report.name, *map(str, words)]
        done = subprocess.run(launch, capture_output=True, text=True, **options)
        elapsed = time.perf_counter() - start
        if done.returncode:
            raise RuntimeError(f"{words[0]} failed: {done.stderr[-2000:]}")
        seconds, mib = map(float, report.read().split())
    _launch_overhead.append(elapsed - seconds)
    _command_peaks.append(mib)
    return done.stdout


def _peak_mib() -> float:
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def _best_of(work: Callable[[], Any], budget: float) -> Timing:
    ctypes.CDLL(None).malloc_trim(0)  # or the job would grow, unseen, into what earlier ones freed
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, times = _peak_mib(), []
    while len(times) < 30 and sum(times) < budget:
        _launch_overhead.clear()
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start - sum(_launch_overhead))
    grown = _peak_mib() - before
    return Timing(min(times), max(_command_peaks, default=grown), answer)


def measure(work: Callable[[], Any], budget: float = 1.0) -> Timing:
    """The best of up to 30 runs within `budget` seconds, in a forked process.

    Memory is the peak of the largest process for a command, and the growth of the peak for a Python call.
    """
    _command_peaks.clear()
    with tempfile.TemporaryFile() as channel:
        if (child := os.fork()) == 0:
            try:
                pickle.dump(_best_of(work, budget), channel)
            except BaseException as error:
                pickle.dump(RuntimeError(repr(error)), channel)
            finally:
                channel.flush()
                os._exit(0)
        os.waitpid(child, 0)
        channel.seek(0)
        outcome = pickle.load(channel)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
