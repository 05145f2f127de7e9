"""The thread count, and calls from several threads and processes."""

import os
import subprocess
import sys
import threading
from contextlib import closing
from itertools import islice

import pytest

from polisemi.compute.threads import team, thread_count, threaded_map

# Each call is large enough to start threads of its own.
SCRIPT = """
import hashlib, multiprocessing, sys
from concurrent.futures import ThreadPoolExecutor
import polisemi as ps

def job(seed):
    x = ps.dfm(ps.tokens(ps.corpus_reshape(ps.data_corpus_inaugural[:20])))
    fits = [ps.textmodel_seqlda(x, 3, max_iter=100, seed=seed, batch_size=b) for b in (0.1, 1)]
    return hashlib.sha256(b"".join(fit.theta.to_numpy().tobytes() for fit in fits)).hexdigest()

if __name__ == "__main__":
    with ThreadPoolExecutor(4) as pool:  # these also import and load everything at the same time
        found = list(pool.map(job, [1, 2, 1, 2]))
    expected = [job(1), job(2)]
    assert found == expected * 2 and expected[0] != expected[1]
    for method in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
        if method == "spawn" or sys.platform == "linux":  # macOS's own libraries forbid a fork
            with multiprocessing.get_context(method).Pool(2) as pool:
                assert pool.map(job, [1, 2]) == expected, method
    print("same")
"""


def test_threads_and_worker_processes_give_the_same_results(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT, "utf-8")
    env = os.environ | {"POLISEMI_THREADS": "3"}
    done = subprocess.run(
        [sys.executable, tmp_path / "script.py"], env=env, capture_output=True, timeout=600
    )
    assert done.stdout.strip() == b"same", done.stderr.decode()


@pytest.mark.parametrize("unset", ["", " "])
def test_the_default_is_the_cores_that_the_process_may_use(unset, monkeypatch):
    monkeypatch.setenv("POLISEMI_THREADS", unset)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 12)
    assert (thread_count(), thread_count(useful=4), thread_count(useful=20)) == (12, 4, 12)


def test_the_setting_is_taken_as_given(monkeypatch):
    monkeypatch.setenv("POLISEMI_THREADS", "9")
    assert thread_count() == thread_count(useful=4) == 9


@pytest.mark.parametrize("given", ["0", "-1", "1.5", "all"])
def test_a_bad_setting(given, monkeypatch):
    monkeypatch.setenv("POLISEMI_THREADS", given)
    with pytest.raises(ValueError, match=f'whole number from 1, got "{given}"'):
        thread_count()


def test_a_team_works_at_the_same_time_and_keeps_the_order():
    together = threading.Barrier(6, timeout=60)
    with team(6) as run:
        assert run(lambda n: (together.wait(), n * n)[1], range(12)) == [n * n for n in range(12)]
        assert run(str, []) == []


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_in_any_thread_reaches_the_caller(failing):
    together, threads = threading.Barrier(2), threading.active_count()

    def work(item):
        together.wait(60)
        if item == failing:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), team(2) as run:
        run(work, range(2))
    assert threading.active_count() == threads


def test_a_threaded_map_keeps_the_order_and_works_only_a_little_ahead(monkeypatch):
    monkeypatch.setenv("POLISEMI_THREADS", "3")
    threads, items = threading.active_count(), iter(range(1000))
    with closing(threaded_map(str, items)) as results:
        assert list(islice(results, 10)) == list("0123456789")
    assert next(items) < 20
    assert threading.active_count() == threads
