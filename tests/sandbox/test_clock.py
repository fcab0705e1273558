"""The child's clock is its CPU time plus its waiting."""

import os
import signal
import threading
from pathlib import Path

import pytest

from grader.sandbox.launcher import Server
from tests.sandbox.programs import around
from tests.support import grade_source, posix_only

OPENING = """\
import asyncio, os, queue, select, signal, threading, time, timeit
CLOCKS = [time.time, time.monotonic, time.perf_counter, timeit.default_timer]
CLOCKS.append(lambda: time.time_ns() / 1e9)
def taken(work):
    starts = [clock() for clock in CLOCKS]
    work()
    return [clock() - start for clock, start in zip(CLOCKS, starts)]
def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
def empty(wait):
    try: wait()
    except queue.Empty: pass
def rings(work):
    def ring(*_): raise TimeoutError
    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    try: work()
    except TimeoutError: return True
    finally: signal.alarm(0)
def until_held():
    if not os.path.exists("timing"):
        open("timing", "w").close()
        while not os.path.exists("held"): pass
def beside_a_thread():
    thread = threading.Thread(target=time.sleep, args=(0.05,))
    thread.start(); thread.join()
"""


def holds(condition):
    """It is worked out once, as the file is imported."""
    result = grade_source(
        around(f"{OPENING}HOLDS = {condition}", "return HOLDS and right(game, state)")
    )
    assert result.notes == ()
    return result.score == 100


@pytest.mark.parametrize(
    ("work", "seconds"),
    [
        ("time.sleep(3600)", 3600),
        ("spin(0.06)", 0.04),
        ("threading.Event().wait(0.05)", 0.05),
        ("empty(lambda: queue.Queue().get(timeout=0.05))", 0.05),
        ("asyncio.run(asyncio.sleep(0.05))", 0.05),
        ("beside_a_thread()", 0.05),
        pytest.param("select.select([], [], [], 0.05)", 0.05, marks=posix_only),
    ],
)
def test_it_advances_by_work_and_by_waiting(work, seconds):
    assert holds(f"all({seconds} - 1e-5 <= t < {seconds} + 0.5 for t in taken(lambda: {work}))")


def test_no_two_readings_are_the_same():
    assert holds("all(len({clock() for _ in range(500)}) == 500 for clock in CLOCKS[:4])")


@posix_only
def test_an_alarm_follows_it():
    assert holds("rings(lambda: time.sleep(1)) and rings(lambda: spin(0.5)) and not rings(int)")
    assert holds("rings(lambda: threading.Event().wait(30))")


@posix_only
def test_time_without_a_core_does_not_count(monkeypatch):
    """The child is stopped for a second, as a busy machine might leave it waiting."""
    spawn, finished = Server.spawn, threading.Event()

    def hold_up(child, folder):
        while not (folder / "timing").exists():
            if finished.wait(0.002):
                return
        os.kill(child.pid, signal.SIGSTOP)
        finished.wait(1)
        (folder / "held").touch()
        os.kill(child.pid, signal.SIGCONT)

    def spawn_and_hold_up(server):
        child = spawn(server)
        threading.Thread(target=hold_up, args=(child, Path(server.scratch))).start()
        return child

    monkeypatch.setattr(Server, "spawn", spawn_and_hold_up)
    try:
        assert holds("max(taken(until_held)) < 0.9")
    finally:
        finished.set()
