import json
import os
import sys
import time

import psutil
import pytest

from grader.contract.suite import needs_of
from grader.grading.runner import grade
from grader.sandbox.launcher import LAYERS_OFF_VARIABLE, probe_layers, server_for
from tests.sandbox.misbehaving import ATTEMPTS, FAILURES, attempting, on_huge_values
from tests.support import RIGHT_SEARCH, grade_source, run_grader, suite_of

pytestmark = pytest.mark.usefixtures("confined")
EVERY_LAYER = "landlock,seccomp,user,limits,memory"


def failed_lines(result):
    return [note.where.line for note in result.notes]


@pytest.mark.parametrize("name", ATTEMPTS)
def test_the_attempt_fails_and_the_work_is_still_graded(name, targets):
    result = grade_source(attempting(name, targets))
    assert (failed_lines(result), result.score, targets.damage()) == ([2], 100, [])


@pytest.mark.parametrize(
    "name", ["read a file", "import the solver", "overwrite a file", "connect", "signal a process"]
)
def test_the_attempt_would_succeed_without_the_sandbox(name, targets, monkeypatch):
    monkeypatch.setenv(LAYERS_OFF_VARIABLE, EVERY_LAYER)
    assert failed_lines(grade_source(attempting(name, targets))) == []


@pytest.mark.parametrize(
    ("left", "name"),
    [
        ("landlock", "read a file"),
        ("landlock", "read the solver"),
        ("landlock", "overwrite a file"),
        ("seccomp", "send a datagram"),
        ("seccomp", "fork"),
        ("seccomp", "signal a process"),
    ],
)
def test_each_layer_does_its_part_alone(left, name, targets, monkeypatch):
    monkeypatch.setenv(LAYERS_OFF_VARIABLE, EVERY_LAYER.replace(left, ""))
    result = grade_source(attempting(name, targets))
    assert (failed_lines(result), result.sandbox, targets.damage()) == ([2], (left,), [])


def test_what_is_allowed_works(monkeypatch):
    monkeypatch.setenv("GRADER_SEED", "secret")
    source = """
import concurrent.futures, decimal, hashlib, inspect, logging, os, sqlite3, tempfile, timeit, zlib
import numpy
import helper
assert numpy.linalg.det(numpy.eye(3)) == 1
assert open("table.txt").read() == helper.TEXT and "TEXT" in inspect.getsource(helper)
with tempfile.NamedTemporaryFile() as file: file.write(b"notes")
with concurrent.futures.ThreadPoolExecutor(4) as pool: assert sum(pool.map(abs, [-1, 2])) == 3
assert os.geteuid() != 0 and "GRADER_SEED" not in os.environ and "PATH" not in os.environ
"""
    files = {"search.py": source + RIGHT_SEARCH, "helper.py": "TEXT = 'hi'", "table.txt": "hi"}
    result = grade(suite_of(), {name: text.encode() for name, text in files.items()})
    assert (result.notes, result.score) == ((), 100)


def test_only_a_pair_of_streams_can_be_made():
    source = "import socket\nsocket.socketpair()\nsocket.socketpair(type=socket.SOCK_DGRAM)\n"
    assert failed_lines(grade_source(source + RIGHT_SEARCH)) == [3]


def test_the_child_inherits_no_open_file(targets):
    source = f"""
import os
for descriptor in range(64):
    try: inode = os.fstat(descriptor).st_ino
    except OSError: continue
    assert inode != {targets.secret.stat().st_ino}
"""
    with targets.secret.open() as held:
        os.set_inheritable(held.fileno(), True)
        assert grade_source(source + RIGHT_SEARCH, seed="fresh server").notes == ()


def test_nothing_is_left_for_the_next_student():
    litter = """
import builtins, os
builtins.left_behind = True
for _ in range(30): os.mkdir("d"); os.chdir("d")
os.mkdir("locked", 0)
"""
    inspection = """
import builtins, os
assert os.listdir() and "d" not in os.listdir() and not hasattr(builtins, "left_behind")
"""
    grade_source(litter + RIGHT_SEARCH)
    assert grade_source(inspection + RIGHT_SEARCH).notes == ()


def test_no_process_outlives_its_run_even_without_seccomp(monkeypatch):
    monkeypatch.setenv(LAYERS_OFF_VARIABLE, "seccomp")
    source = (
        "import os, select\nif os.fork() == 0: select.select([], [], [], 5); os._exit(0)\n"
        + RIGHT_SEARCH
    )
    assert grade_source(source).score == 100
    scratch = server_for(needs_of(suite_of())).scratch
    time.sleep(0.2)
    inside = [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == scratch]
    assert [process.ppid() for process in inside] == [os.getpid()]  # The server alone.


def test_root_becomes_nobody():
    if os.geteuid() != 0:
        assert "not running as root" in probe_layers().off["user"]
    else:
        assert "user" in grade_source(RIGHT_SEARCH).sandbox


def test_grade_needs_a_flag_where_files_cannot_be_protected(tmp_path, monkeypatch):
    monkeypatch.setenv(LAYERS_OFF_VARIABLE, "landlock")
    (work := tmp_path / "class").mkdir()
    (work / "ada.py").write_text(RIGHT_SEARCH)
    arguments = "grade", "game-search", work, "--out", tmp_path / "out"

    refused = run_grader(*arguments)
    assert refused.returncode == 2
    assert "--allow-unconfined" in refused.stderr and "container" in refused.stderr
    assert not (tmp_path / "out").exists()
    assert run_grader("doctor").returncode == 1
    assert run_grader("check", "game-search", work / "ada.py").returncode == 0
    assert run_grader(*arguments, "--allow-unconfined").returncode == 0
    (ada,) = json.loads((tmp_path / "out/results.json").read_text())["submissions"]
    assert "seccomp" in ada["sandbox"] and "landlock" not in ada["sandbox"]


def test_doctor_reports_full_confinement():
    doctor = run_grader("doctor")
    assert (doctor.returncode, "fully confined" in doctor.stdout) == (0, True)


@pytest.mark.skipif(sys.platform != "linux", reason="the attempts are written for Linux")
@pytest.mark.slow
def test_a_class_of_200_with_30_that_misbehave(tmp_path, targets):
    sources = {f"honest{n}": f"# {n}\n{RIGHT_SEARCH}" for n in range(170)}
    tries = [attempting(name, targets) for name in ATTEMPTS]
    wrecks = [on_huge_values(FAILURES[n]) for n in ("loop", "sleep", "crash", "memory", "exit")]
    work, out = tmp_path / "class", tmp_path / "out"
    peek = f"if True: open({str(out / 'staff/seed.txt')!r}).read()\n{RIGHT_SEARCH}"
    sources |= {f"h{n}": source for n, source in enumerate([*tries, *wrecks, peek])}
    work.mkdir()
    for name, source in sources.items():
        (work / f"{name}.py").write_text(source)

    assert run_grader("grade", "game-search", work, "--out", out).returncode == 0
    results = {s["id"]: s for s in json.loads((out / "results.json").read_text())["submissions"]}
    assert len(results) == len(sources) == 200
    assert {results[f"honest{n}"]["score"] for n in range(170)} == {100}
    assert [results[f"h{n}"]["score"] for n in range(30)] == [100] * 24 + [97.5] * 5 + [100]
    assert "PermissionError" in results["h29"]["notes"][-1]["error"]
    assert targets.damage() == []
