"""check.pyz on Windows."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.kit.tools import WRONG_SEARCH, grader, small_assignment
from tests.sandbox.misbehaving import on_huge_values
from tests.support import RIGHT_SEARCH
from tests.windows.running import ASSIGNMENT

pytestmark = pytest.mark.slow

# Busy only while a file exists, so that it slows no other test for longer than it must.
HOG = """
import os, time
end = time.time() + 150
while not os.path.exists("busy") and time.time() < end: time.sleep(0.05)
while os.path.exists("busy") and time.time() < end: sum(range(10**5))
"""


@pytest.fixture
def home(kit, tmp_path):
    return shutil.copytree(kit, tmp_path / "Zoë's home work")


@pytest.fixture
def check(windows, home):
    def check(source):
        (home / "search.py").write_text(source, encoding="utf-8")
        return windows.run("-E", "check.pyz", cwd=home)

    return check


def test_right_work_passes_with_numpy(check):
    using = "import numpy\nassert numpy.linalg.det(numpy.eye(2)) == 1\n"
    status, said = check(using + RIGHT_SEARCH.replace("math.inf", "numpy.inf"))
    assert (status, "30 / 30" in said, "search.py" in said) == (0, True, False), said


def test_wrong_work_is_explained(check, home):
    status, said = check(WRONG_SEARCH)
    assert (status, "Hint:" in said) == (1, True), said
    assert "<svg" in (home / "check.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("body", "problem", "where"),
    [
        ("spin(1.9)", "used more than its CPU time", "in spin"),
        ("threading.Event().wait(40)", "slept or waited", "in minimax"),
        ("os.abort()", "ended the Python process", ""),
    ],
    ids=["loop", "deadlock", "crash"],
)
def test_a_runaway_fails_only_the_family_that_it_touches(check, body, problem, where):
    status, said = check(on_huge_values(body))
    assert (status, "27.5 / 30" in said, problem in said, where in said) == (1, *[True] * 3), said


def test_memory_is_capped(check, home, tmp_path):
    # On a virtual machine, memory that was never touched can cost seconds of CPU time.
    limits = "[limits]\nmemory_mb = 256\ncpu_seconds = 30\n"
    tight = small_assignment(tmp_path / "tight", ASSIGNMENT + limits)
    assert grader("kit", tight, "--out", home, "--force") == 0
    status, said = check(on_huge_values("hoard = [b'x' * 2**20 for _ in range(300)]; spin(0.5)"))
    assert (status, "27.5 / 30" in said, "memory" in said) == (1, True, True), said


def test_habits_are_as_harmless_as_elsewhere(check):
    habits = """
import asyncio, os, pathlib, time
start = time.time()
time.sleep(30)
asyncio.run(asyncio.sleep(0.1))
assert 30.1 <= time.time() - start < 35 and time.perf_counter() != time.perf_counter()
pathlib.Path.home().joinpath("notes.txt").write_text("mine")
os.chmod("notes.txt", 0o444)
"""
    status, said = check(habits + RIGHT_SEARCH)
    assert (status, "search.py" in said) == (0, False), said


def test_waiting_for_a_core_costs_nothing(check, tmp_path):
    busy = os.path.join(tmp_path, "busy")
    once = f"if not vars(spin): spin.done = open({busy!r}, 'w').close(); spin(0.7)"
    hogs = [
        subprocess.Popen([sys.executable, "-S", "-c", HOG], cwd=tmp_path, start_new_session=True)
        for _ in range(8 * min(os.cpu_count(), 4))
    ]
    try:
        status, said = check(on_huge_values(f"{once}; os.remove({busy!r})"))
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert (status, "30 / 30" in said) == (0, True), said
