"""Measures the time and the memory of a command or a language server. Times are in seconds, and memory in megabytes."""

import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from tools.client import TIMEOUT, Client, Json, ServerError, kill_tree, process_tree

Figures = dict[str, float]

CAPABILITIES: Json = {
    "window": {"workDoneProgress": True},
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "publishDiagnostics": {"versionSupport": True},
    },
}
# With these the server computes findings only on request.
PULL_CAPABILITIES: Json = CAPABILITIES | {"textDocument": CAPABILITIES["textDocument"] | {"diagnostic": {}}}


class WrongAnswerError(Exception):
    """A program gave a wrong answer, so its time means nothing."""


# Each of these costs the figures of one step, and the run goes on.
FAILURES = (WrongAnswerError, ServerError, TimeoutError, subprocess.TimeoutExpired, queue.Empty)


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise WrongAnswerError(complaint)


@contextmanager
def timed(times: list[float]) -> Iterator[None]:
    """Append the duration of the block to `times`."""
    began = time.perf_counter()
    yield
    times.append(time.perf_counter() - began)


def p95(times: list[float]) -> float:
    return sorted(times)[round(0.95 * (len(times) - 1))]


def cpu_time(pid: int) -> float:
    """Return the CPU time that a process has used, with all its threads."""
    if sys.platform == "linux":
        # This is the clock that C's clock_getcpuclockid gives. It counts nanoseconds, where psutil counts 10 ms ticks.
        return time.clock_gettime(~pid << 3 | 2)
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system


class MemorySampler:
    """Follows the resident memory of a process and its descendants, summed, until it is stopped."""

    def __init__(self, pid: int) -> None:
        self.peak = 0.0
        self._pid = pid
        self._stopped = threading.Event()
        threading.Thread(target=self._sample_until_stopped, daemon=True).start()

    def sample(self) -> float:
        megabytes = 0.0
        for process in process_tree(self._pid):
            with suppress(psutil.Error):
                megabytes += process.memory_info().rss / 1e6
        self.peak = max(self.peak, megabytes)
        return megabytes

    def stop(self) -> None:
        self._stopped.set()

    def _sample_until_stopped(self) -> None:
        while not self._stopped.wait(0.2) and self.sample():
            pass


class CommandRun(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_memory: float
    status: int
    output: str
    errors: str


def run_command(
    command: Sequence[str | Path], folder: Path, environment: Mapping[str, str] | None = None, timeout: float = TIMEOUT
) -> CommandRun:
    began = time.perf_counter()
    before = os.times()
    process = subprocess.Popen(
        command, cwd=folder, env={**os.environ, **(environment or {})}, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    memory = MemorySampler(process.pid)
    try:
        output, errors = process.communicate(timeout=timeout)
    finally:
        memory.stop()
        kill_tree(process)
    seconds = time.perf_counter() - began
    after = os.times()
    return CommandRun(
        seconds=seconds,
        cpu_seconds=after.children_user + after.children_system - before.children_user - before.children_system,
        peak_memory=memory.peak,
        status=process.returncode,
        output=output.decode(errors="replace"),
        errors=errors.decode(errors="replace"),
    )


class ProgressReport(NamedTuple):
    seconds: float
    message: str


class TimedServer(Client):
    """An initialized server whose clock runs from the start of its process. Its first progress is its indexing."""

    def __init__(
        self,
        command: Sequence[str | Path],
        root: Path,
        environment: Mapping[str, str] | None = None,
        capabilities: Json = CAPABILITIES,
        settings: Json | None = None,
    ) -> None:
        self.progress: list[ProgressReport] = []
        self.indexed = threading.Event()
        self.published: queue.Queue[Json] = queue.Queue()
        self._began = time.perf_counter()
        super().__init__(command, root, environment)
        self.memory = MemorySampler(self.process.pid)
        self.initialize(capabilities, settings)

    def elapsed(self) -> float:
        return time.perf_counter() - self._began

    def cpu_time(self) -> float:
        """Return the CPU time of the server and its living workers."""
        total = 0.0
        for process in process_tree(self.process.pid):
            with suppress(OSError, psutil.Error):
                total += cpu_time(process.pid)
        return total

    def wait_until_indexed(self) -> float:
        """Return when the indexing ended."""
        while not self.indexed.wait(0.5):
            require(self.process.poll() is None, "the server ended while it was indexing")
            require(self.progress or self.elapsed() < 60, "the server reported no progress")
            require(self.elapsed() < TIMEOUT, "the indexing never ended")
        return self.progress[-1].seconds

    def wait_until_idle(self, quiet_seconds: float = 1.0) -> None:
        """Wait for the end of the indexing, and of what follows it, such as verifying the stored index."""
        while self.elapsed() < TIMEOUT:
            # A server with a warm cache need not report any progress.
            if self.progress:
                self.wait_until_indexed()
            before = self.cpu_time()
            time.sleep(quiet_seconds)
            is_quiet = abs(self.cpu_time() - before) < 0.05 * quiet_seconds
            if is_quiet and (self.indexed.is_set() or not self.progress):
                self.memory.stop()
                return

    def on_notification(self, method: str, params: Any) -> None:
        if method == "textDocument/publishDiagnostics":
            self.published.put(params)
        elif method == "$/progress" and not self.indexed.is_set():
            self.progress.append(ProgressReport(self.elapsed(), params["value"].get("message") or ""))
            if params["value"]["kind"] == "end":
                # A sample takes milliseconds, which would count against the answers that follow.
                self.memory.stop()
                self.indexed.set()
