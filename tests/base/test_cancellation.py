import threading

import pytest

from kwlsp.base import cancellation
from kwlsp.base.cancellation import Cancelled, cancellable, check_cancelled, with_checkpoints
from tests.editor import PATIENCE


def test_a_checkpoint_raises_only_inside_cancelled_work():
    cancelled = threading.Event()
    with cancellable(cancelled):
        check_cancelled()
        cancelled.set()
        with pytest.raises(Cancelled):
            check_cancelled()
    check_cancelled()


def test_a_loop_with_checkpoints_stops_before_its_next_item():
    cancelled = threading.Event()
    with cancellable(cancelled):
        pages = with_checkpoints(["a.md", "b.md"])
        assert next(pages) == "a.md"
        cancelled.set()
        with pytest.raises(Cancelled):
            next(pages)


def test_slow_work_waits_at_a_checkpoint_for_quick_work(monkeypatch):
    events, has_begun, is_awaited = [], threading.Event(), threading.Event()

    def quick():
        with cancellable(threading.Event()):
            done = cancellation._current.get().done
            done.wait = lambda seconds, wait=done.wait: is_awaited.set() or wait(seconds)
            has_begun.set()
            is_awaited.wait(PATIENCE)
            events.append("quick work ends")

    monkeypatch.setattr(cancellation, "_QUICK_SECONDS", -1)
    with cancellable(threading.Event()):
        monkeypatch.setattr(cancellation, "_QUICK_SECONDS", PATIENCE)
        threading.Thread(target=quick).start()
        has_begun.wait(PATIENCE)
        check_cancelled()
        events.append("slow work goes on")
    assert events == ["quick work ends", "slow work goes on"]
