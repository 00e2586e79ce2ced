"""Runs a function over batches in worker processes. If a worker dies or hangs, only the item at fault is lost."""

import contextlib
import faulthandler
import gc
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import Any, Generic, NamedTuple, TypeVar

from kwlsp import YOUNG_OBJECTS
from kwlsp.base.cancellation import check_cancelled

T = TypeVar("T")
R = TypeVar("R")

PATIENCE = 60.0  # A worker that takes more seconds than this for one batch counts as hung.
_MOST_WORKERS = 16  # More workers would not help, because one process writes all their results.
_CANCEL_POLL = 0.02  # seconds

log = logging.getLogger(__name__)


class Done(NamedTuple, Generic[T, R]):
    batch: list[T]
    result: R  # It is for the batch without the items in `failed`.
    failed: list[T]


class WorkerError(Exception):
    pass


class Pool:
    """Starts its workers when they are first needed, and ends them when its `with` block ends."""

    def __init__(self, patience: float = PATIENCE) -> None:
        self._patience = patience
        self._task: Task[Any] | None = None
        self._workers = [_Worker() for _ in range(min(_cores(), _MOST_WORKERS))]

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(
        self,
        job: Callable[[list[T]], R],
        batches: Sequence[list[T]],
        parallel: bool = True,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> Iterator[Done[T, R]]:
        """Yield `job(batch)` for each batch, in any order. If `parallel`, workers run it, and both must pickle.

        `meanwhile` is called before each result, and often during the wait for one.
        """
        if not parallel:
            for batch in batches:
                meanwhile()
                yield _isolating(job, batch)
            return
        waiting = deque(batches)
        results: queue.SimpleQueue[tuple[list[T], Done[T, R] | Exception]] = queue.SimpleQueue()

        def feed(worker: _Worker, take: Callable[[], list[T]]) -> None:
            def in_worker(items: list[T]) -> R:
                return worker.call(partial(job, items), self._patience)

            with worker.taken, contextlib.suppress(IndexError):
                while True:
                    batch = take()
                    try:
                        results.put((batch, _isolating(in_worker, batch)))
                    except Exception as error:
                        results.put((batch, error))

        # Neighbouring batches are in the same folders, so workers that start at opposite ends each list only half.
        for feeding in zip(self._workers, cycle([waiting.popleft, waiting.pop])):
            threading.Thread(target=feed, args=feeding, daemon=True).start()
        try:
            for _ in batches:
                batch, done = _next_result(results, meanwhile)
                if isinstance(done, PoolClosedError):
                    raise done
                if isinstance(done, Exception):  # No item is at fault: workers cannot start here, or are being killed.
                    log.info("working without a worker: %s", done)
                    done = _isolating(job, batch)
                yield done
        finally:
            waiting.clear()

    def submit(self, job: Callable[[], R]) -> "Task[R]":
        """Start a long job in an idle pool. A `run` meanwhile has the other workers, and this one afterwards."""
        self._task = task = Task(self._workers[0], job)
        self.release()  # The job may need the memory that the others have gathered.
        return task

    def release(self) -> None:
        """End the workers, other than one with a submitted job. No `run` may be under way. The next starts new ones."""
        for worker in self._workers[1:] if self._task and not self._task.is_done else self._workers:
            worker.end()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


class PoolClosedError(Exception):
    pass


class Task(Generic[R]):
    """A job that one worker does by itself, with no time limit."""

    def __init__(self, worker: "_Worker", job: Callable[[], R]) -> None:
        self._job = job
        self._results: list[R] = []
        self._thread = threading.Thread(target=self._work, args=(worker,), daemon=True)
        worker.taken.acquire()
        self._thread.start()

    @property
    def is_done(self) -> bool:
        return not self._thread.is_alive()

    def result(self, meanwhile: Callable[[], None] = lambda: None) -> R:
        """Call `meanwhile` until the job is done. If the worker failed, the job runs here."""
        while not self.is_done:
            check_cancelled()
            meanwhile()
            self._thread.join(_CANCEL_POLL)
        return self._results[0] if self._results else self._job()

    def _work(self, worker: "_Worker") -> None:
        try:
            with contextlib.suppress(WorkerError, PoolClosedError, OSError):
                self._results.append(worker.call(self._job, None))
        finally:
            worker.end()  # It would keep all the memory that the job took.
            worker.taken.release()


class _Worker:
    """A plain subprocess. `multiprocessing` would leave a tracker process behind, and lose every batch to one death."""

    def __init__(self) -> None:
        self.taken = threading.Lock()  # Whoever gives it jobs holds this.
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def call(self, job: Callable[[], R], patience: float | None) -> R:
        process = self._started()
        assert process.stdin and process.stdout
        try:
            pickle.dump((job, patience), process.stdin)
            process.stdin.flush()
            error, result = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as death:
            self.end()
            raise (PoolClosedError if self._closed else WorkerError)("the worker died or hung") from death
        if error:
            raise WorkerError(error)
        answer: R = result
        return answer

    def close(self) -> None:
        self._closed = True
        self.end()

    def _started(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise PoolClosedError
            if self._process is None:
                # With -P and our own path, nothing is imported from the current folder, which may be the workspace.
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                    creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
                )
            return self._process

    def end(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError, ValueError), process:
                process.kill()


def _next_result(results: queue.SimpleQueue[T], meanwhile: Callable[[], None]) -> T:
    while True:
        check_cancelled()
        meanwhile()
        with contextlib.suppress(queue.Empty):
            return results.get(timeout=_CANCEL_POLL)


def _isolating(job: Callable[[list[T]], R], batch: list[T]) -> Done[T, R]:
    """Run a job. If it fails, try each item alone, and run it again without those that fail."""
    check_cancelled()
    try:
        return Done(batch, job(batch), [])
    except PoolClosedError:
        raise
    except Exception:
        job([])  # If this raises too, no item is to blame.
        failed = [item for item in batch if _fails(job, item)]
        return Done(batch, job([item for item in batch if item not in failed]), failed)


def _fails(job: Callable[[list[T]], object], item: T) -> bool:
    try:
        job([item])
    except PoolClosedError:
        raise
    except Exception as error:
        log.warning("skipped %r: %s", item, error)
        log.debug("the cause", exc_info=True)
        return True
    return False


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _worker_main() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # At a lower priority, one busy program would all but stop the worker.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not reach the answers.
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    with open(os.devnull, "w") as nowhere, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            job, patience = pickle.load(sys.stdin.buffer)
            if patience:  # This timer needs no GIL, so it also ends a hang inside native code.
                faulthandler.dump_traceback_later(patience, exit=True, file=nowhere)
            answer: tuple[str, Any]
            try:
                answer = "", job()
            except Exception as error:
                answer = traceback.format_exception_only(error)[-1].strip(), None
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(answer, answers)
            answers.flush()
    os._exit(0)


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    _worker_main()
