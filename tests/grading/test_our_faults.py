"""A fault of the grader's, its machine's or the assignment's is never a student's loss."""

import json
import os
import shutil
import signal

import pytest

from grader.domains.trees.judge import TreeAssessment, TreeJudge
from grader.sandbox import scratch
from grader.sandbox.session import Session
from tests.sandbox.programs import around
from tests.support import RIGHT_SEARCH, ROOT, grade_source, posix_only, run_grader, task_of

WRONG = RIGHT_SEARCH.replace("math.inf, False", "math.inf, False)[::-1]; (0")
LOGS_TO_A_FULL_DISK = around(
    "import errno", "raise OSError(errno.ENOSPC, 'No space left on device')"
)


def signalling(monkeypatch, number, times, method="_run_batch"):
    """Send the signal to the test's own child, as it is about to work."""
    real, left = getattr(Session, method), [times]

    def interrupted(session, *arguments):
        if left[0]:
            left[0] -= 1
            os.kill(session._child.pid, number)
        return real(session, *arguments)

    monkeypatch.setattr(Session, method, interrupted)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL", "SIGINT", "SIGHUP"])
@pytest.mark.parametrize(("times", "outcome"), [(2, ("graded", 100)), (99, ("error", None))])
@posix_only
def test_a_signal_from_outside_is_retried_and_then_an_error(name, times, outcome, monkeypatch):
    if signal.getsignal(getattr(signal, name)) is signal.SIG_IGN:
        pytest.skip("children inherit that it is ignored, as under nohup")
    signalling(monkeypatch, getattr(signal, name), times)
    result = grade_source(RIGHT_SEARCH)
    assert (result.status, result.score) == outcome
    assert (name in result.reason) == (result.status == "error")


@pytest.mark.parametrize("how", ["os.kill(os.getpid(), 15)", "signal.raise_signal(2)"])
@posix_only
def test_a_signal_of_the_students_own_is_theirs(how):
    result = grade_source(around("import os, signal", how))
    assert (result.status, result.score) == ("graded", 70)


def test_points_lost_while_the_disk_is_full_are_an_error(monkeypatch):
    monkeypatch.setattr(scratch, "has_some_room", lambda folder: False)
    lost, right = grade_source(WRONG), grade_source(RIGHT_SEARCH)
    assert (lost.status, "disk" in lost.reason, right.score) == ("error", True, 100)


def test_a_report_of_a_full_disk_is_checked(monkeypatch):
    assert grade_source(LOGS_TO_A_FULL_DISK).score == 70
    monkeypatch.setattr(scratch, "MOST_BYTES", 1 << 60)
    assert grade_source(LOGS_TO_A_FULL_DISK).status == "error"


@pytest.mark.parametrize("part", ["finding", "picture", "snippet", "recognise", "describe"])
def test_a_failure_while_explaining_keeps_the_score(part, monkeypatch):
    sound = grade_source(WRONG)
    owner = TreeJudge if part in ("recognise", "describe") else TreeAssessment
    monkeypatch.setattr(owner, part, lambda *_: 1 / 0)
    result = grade_source(WRONG)
    assert (result.status, result.score) == ("graded", sound.score) and sound.score == 70
    assert "ZeroDivisionError" in result.staff.faults[0]
    assert ["faults.log" in each.next_step for each in result.concerns] == [True]
    problems = (task_of(each, "minimax").finding.problem for each in (result, sound))
    assert (len(set(problems)) == 1) == (part in ("picture", "snippet"))


def test_a_checkers_exception_reaches_only_the_staff_log(tmp_path):
    shutil.copytree(ROOT / "assignments/red-black-tree", tmp_path / "hw")
    checker = tmp_path / "hw/checker.py"
    checker.write_text(
        checker.read_text()
        + "\n(_own,) = [c for c in Checker.__subclasses__() if c.__module__ == __name__]\n"
        "def _check(self, problem, answer): raise ValueError(f'HID' f'DEN {problem}')\n"
        "_own.check = _check\ndel _own\n"
    )
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ada.py").write_text("def insert(tree, key): return tree")
    out = tmp_path / "out"
    ran = run_grader("grade", tmp_path / "hw", tmp_path / "class", "--out", out)

    assert ran.returncode == 3 and "checker.py, line" in ran.stdout
    log = (out / "staff/faults.log").read_text()
    assert "HIDDEN Problem(" in log and "Traceback" in log
    outside = [p for p in out.rglob("*") if p.is_file() and "staff" not in p.relative_to(out).parts]
    assert [path.name for path in outside if "HIDDEN" in path.read_text()] == []
    assert "checker.py" not in (out / "feedback/ada.html").read_text()
    (ada,) = json.loads((out / "results.json").read_text())["submissions"]
    assert (ada["score"], "faults.log" in ada["attention"][0]) == (None, True)
