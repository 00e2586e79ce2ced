import os
import time
from functools import partial

import pytest

from kwlsp.index.pool import Pool


def job(items):
    if "dies" in items:
        os._exit(1)
    if "hangs" in items:
        time.sleep(600)
    if "raises" in items:
        raise ValueError("bad")
    print("stray output")
    return [(item.upper(), os.getpid()) for item in items]


def job_away_from(home, items):
    return [(item.upper(), home) for item in items] if os.getpid() == home else job(items)


@pytest.mark.parametrize("fault", ["dies", "hangs", "raises"])
def test_a_fault_costs_one_item(fault):
    with Pool(patience=1.0) as pool:
        done = sorted(pool.run(job, [["a", fault, "b"], ["c"]]))
    assert [([word for word, _ in each.result], each.failed) for each in done] == [(["A", "B"], [fault]), (["C"], [])]
    assert os.getpid() not in [pid for each in done for _, pid in each.result]


def test_where_no_worker_starts_the_work_is_done_here(monkeypatch):
    monkeypatch.setattr("sys.executable", "no-such-python")
    with Pool() as pool:
        assert [each.result for each in pool.run(job, [["a"]])] == [[("A", os.getpid())]]


@pytest.mark.parametrize("word", ["b", "dies", "raises"])
def test_submitted_work_gives_its_result_whatever_befalls_the_worker(word):
    with Pool() as pool:
        result = pool.submit(partial(job_away_from, os.getpid(), [word, "z"]))
        assert [item for item, _ in result.result()] == [word.upper(), "Z"]


def test_batches_run_beside_submitted_work_and_never_on_its_worker_meanwhile():
    with Pool() as pool:
        task = pool.submit(partial(job_away_from, os.getpid(), ["z"]))
        done = sorted(pool.run(job, [["a"], ["b"], ["c"]]))
        [(word, submitted_to)] = task.result()
    assert (word, [each.result[0][0] for each in done]) == ("Z", ["A", "B", "C"])
    assert {each.result[0][1] for each in done}.isdisjoint([submitted_to, os.getpid()])
