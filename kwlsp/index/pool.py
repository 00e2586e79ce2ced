"""Worker processes that run any function, where a death or a hang costs one item."""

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
from typing import Any, Generic, NamedTuple, TypeVar

from kwlsp import YOUNG_OBJECTS
from kwlsp.base.cancellation import check_cancelled

T = TypeVar("T")
R = TypeVar("R")

PATIENCE = 60.0  # seconds that one batch may take before its worker counts as hung
_MOST_WORKERS = 16  # beyond this the one process that stores the results is the limit
_MOST_SHARING = 4
_CANCEL_POLL = 0.02  # seconds

log = logging.getLogger(__name__)


class Done(NamedTuple, Generic[T, R]):
    batch: list[T]
    result: R  # for the batch without `failed`
    failed: list[T]


class WorkerError(Exception):
    pass


class Pool:
    """Starts its workers when they are first needed, and ends them when its `with` block ends."""

    def __init__(self, patience: float = PATIENCE) -> None:
        self._workers = [_Worker(patience) for _ in range(min(_cores(), _MOST_WORKERS))]

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def has_started(self) -> bool:
        return any(worker.has_started for worker in self._workers)

    def run(
        self, job: Callable[[list[T]], R], batches: Sequence[list[T]], parallel: bool = True
    ) -> Iterator[Done[T, R]]:
        """`job(batch)` for each batch, in any order; in this process unless `parallel`. Both must pickle."""
        if not parallel:
            yield from (_isolating(job, batch) for batch in batches)
            return
        waiting = iter(batches)
        results: queue.SimpleQueue[tuple[list[T], Done[T, R] | Exception]] = queue.SimpleQueue()

        def feed(worker: _Worker) -> None:
            for batch in waiting:
                try:
                    results.put((batch, _isolating(lambda items: worker.call(job, items), batch)))
                except Exception as error:
                    results.put((batch, error))

        for worker in self._workers:
            threading.Thread(target=feed, args=(worker,), daemon=True).start()
        for _ in batches:
            batch, done = _next_result(results)
            if isinstance(done, PoolClosedError):
                raise done
            if isinstance(done, Exception):  # no file's fault: workers cannot start here, or are being killed
                log.info("working without a worker: %s", done)
                done = _isolating(job, batch)
            yield done

    def share(self, job: Callable[[list[T]], R], batches: list[list[T]]) -> Callable[[], list[R]]:
        """Start a moment's work. Calling the result joins in, and also does what a worker fails at."""
        waiting, results = deque(enumerate(batches)), dict[int, R]()

        def work(call: Callable[[list[T]], R]) -> None:
            with contextlib.suppress(IndexError, WorkerError, PoolClosedError, OSError):
                while True:
                    number, batch = waiting.popleft()
                    results[number] = call(batch)

        calls = [partial(worker.call, job) for worker in self._workers[1:_MOST_SHARING]]
        threads = [threading.Thread(target=work, args=(call,), daemon=True) for call in calls]
        for thread in threads:
            thread.start()

        def finish() -> list[R]:
            work(job)
            for thread in threads:
                thread.join()
            return [results[number] if number in results else job(batch) for number, batch in enumerate(batches)]

        return finish

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


class PoolClosedError(Exception):
    pass


class _Worker:
    # A plain subprocess: multiprocessing would leave a tracker process behind, and lose every batch to one death.

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()

    @property
    def has_started(self) -> bool:
        return self._process is not None

    def call(self, job: Callable[[list[T]], R], items: list[T]) -> R:
        process = self._started()
        assert process.stdin and process.stdout
        try:
            pickle.dump((job, items), process.stdin)
            process.stdin.flush()
            error, result = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as death:
            self._end()
            raise (PoolClosedError if self._closed else WorkerError)("the worker died or hung") from death
        if error:
            raise WorkerError(error)
        answer: R = result
        return answer

    def close(self) -> None:
        self._closed = True
        self._end()

    def _started(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise PoolClosedError
            if self._process is None:
                # -P and our own path: nothing is imported from the current folder, which may be the workspace.
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, str(self._patience)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                    creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
                )
            return self._process

    def _end(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError, ValueError), process:
                process.kill()


def _next_result(results: queue.SimpleQueue[T]) -> T:
    while True:
        check_cancelled()
        with contextlib.suppress(queue.Empty):
            return results.get(timeout=_CANCEL_POLL)


def _isolating(job: Callable[[list[T]], R], batch: list[T]) -> Done[T, R]:
    check_cancelled()
    try:
        return Done(batch, job(batch), [])
    except PoolClosedError:
        raise
    except Exception:
        job([])  # if this fails too, no item is to blame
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


def _work(patience: float) -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # any lower, and one busy program would all but stop it
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not reach the answers
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    with open(os.devnull, "w") as nowhere, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            job, items = pickle.load(sys.stdin.buffer)
            # This timer needs no GIL, so it also ends a hang inside native code.
            faulthandler.dump_traceback_later(patience, exit=True, file=nowhere)
            answer: tuple[str, Any]
            try:
                answer = "", job(items)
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
    _work(float(sys.argv[1]))
