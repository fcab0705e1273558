"""`grader grade` as its user runs it, with the real sandbox."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

from tests.course.store.course import SETTINGS
from tests.lms.commands import run
from tests.support import RIGHT_SEARCH, ROOT, UNCONFINED, linux_only, run_grader

WRONG_SEARCH = RIGHT_SEARCH.replace("value < best", "value > best")
REPORTS = ("results.json", "grades.csv", "index.html", "feedback/*", "staff/records/*")


def make_class(path, size):
    (path / "hw").mkdir()
    (path / "hw/assignment.toml").write_text(SETTINGS)
    for n in range(size):
        (path / f"class/s{n:02}").mkdir(parents=True)
        source = WRONG_SEARCH if n % 20 == 1 else RIGHT_SEARCH
        (path / f"class/s{n:02}/search.py").write_text(f"{source}# {n}\n")


def arguments(path, out="out", jobs=2):
    return ["grade", path / "hw", path / "class", "--out", path / out, "--seed=s", f"--jobs={jobs}"]


def start(path, **options):
    command = [sys.executable, "-m", "grader", *map(str, arguments(path)), *UNCONFINED]
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | options
    return subprocess.Popen(command, start_new_session=True, text=True, **streams)


def reports(out):
    paths = (path for pattern in REPORTS for path in out.glob(pattern) if path.name[0] != ".")
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in paths}


def records(out):
    """Each with its file's number on the disk, which grading it again would change."""
    return {p.name: (p.stat().st_ino, p.read_bytes()) for p in out.glob("staff/records/*.json")}


def wait_until(condition, process):
    while not condition() and process.poll() is None:
        time.sleep(0.002)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    path = tmp_path_factory.mktemp("undisturbed")
    make_class(path, 80)
    done = run_grader(*arguments(path, jobs=1))
    assert done.returncode == 0, done.stderr
    return path


@pytest.fixture
def same_class(undisturbed, tmp_path):
    return shutil.copytree(undisturbed, tmp_path / "again", ignore=shutil.ignore_patterns("out"))


@pytest.mark.slow
def test_the_sample_class(tmp_path):
    done = run_grader("grade", "game-search", ROOT / "submissions/game-search", "--out", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith(f"Open {tmp_path / 'index.html'}\n")
    assert "copy of" not in done.stdout
    results = json.loads((tmp_path / "results.json").read_text())
    assert (results["format"], results["assignment"]) == (1, "game-search")
    ada = results["submissions"][0]
    assert (ada["id"], ada["status"], ada["score"], ada["max_score"]) == ("ada", "graded", 100, 100)
    assert set(ada["tasks"][1]["criteria"]) == {"value", "move", "pruning"}
    assert "staff" not in ada
    assert all((tmp_path / each["feedback"]).is_file() for each in results["submissions"])


@pytest.mark.slow
def test_killing_a_run_at_20_random_moments_loses_no_finished_result(undisturbed, same_class):
    out, dice = same_class / "out", random.Random(4)
    for kill in range(20):
        finished = records(out)
        with start(same_class) as process:
            # The first few fall while the folder is being set up, and the last among the reports.
            if kill < 3:
                wait_until((out / "staff").exists, process)
            elif kill < 18:
                wanted = len(finished) + 1
                wait_until(
                    lambda n=wanted: len(list(out.glob("staff/records/*.json"))) >= n, process
                )
            else:
                wait_until(lambda: any(out.glob(".*.partial")), process)
            time.sleep(dice.uniform(0, 0.01))
            # Alone or with its workers, which otherwise have to notice for themselves.
            if process.poll() is None:
                (os.killpg if kill % 2 else os.kill)(process.pid, signal.SIGKILL)
            assert process.wait() in (-signal.SIGKILL, 0), process.stderr.read()
        assert records(out).items() >= finished.items()
    assert len(finished) > 15
    assert run_grader(*arguments(same_class)).returncode == 0
    assert records(out).items() >= finished.items()
    assert reports(out) == reports(undisturbed / "out")
    assert not list(out.rglob("*.partial"))


@pytest.mark.slow
def test_ctrl_c_says_how_to_go_on(undisturbed, same_class):
    out = same_class / "out"
    with start(same_class, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as job:
        wait_until(lambda: any(out.glob("staff/records/*.json")), job)
        os.killpg(job.pid, signal.SIGINT)
        message = job.stderr.read()
    assert job.returncode == 130
    assert message.startswith("Interrupted. Every finished result is saved")
    assert run_grader(*arguments(same_class)).returncode == 0
    assert reports(out) == reports(undisturbed / "out")


@pytest.mark.slow
def test_a_full_disk_is_our_fault_and_the_run_resumes(undisturbed, same_class):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, resource.RLIM_INFINITY))

    no_bytecode = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = run_grader(*arguments(same_class), preexec_fn=limit, env=no_bytecode)
    assert done.returncode == 3
    assert done.stderr.startswith("error: there is no room to write")
    assert run_grader(*arguments(same_class)).returncode == 0
    assert reports(same_class / "out") == reports(undisturbed / "out")


@pytest.mark.slow
def test_two_runs_at_once_cannot_corrupt_a_folder(undisturbed, same_class):
    with start(same_class) as first, start(same_class) as second:
        endings = sorted((job.wait(), job.stderr.read()) for job in (first, second))
    assert endings[0] == (0, "")
    assert endings[1] == (0, "") or "another run is using" in endings[1][1]
    assert reports(same_class / "out") == reports(undisturbed / "out")


@linux_only
def test_a_terminal_gets_a_progress_bar(tmp_path):
    make_class(tmp_path, 1)
    ours, theirs = os.openpty()
    with start(tmp_path, stderr=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        assert process.wait() == 0
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert "Grading" in shown
    assert "1/1" in shown


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["hw", "nowhere"], "nowhere"),
        (["hw", "empty"], "empty"),
        (["game-serach", "class"], "did you mean `game-search`"),
        (["hw", "class", "--jobs", "0"], "--jobs"),
        (["hw", "class", "--seed", " "], "--seed is empty"),
        (["hw", "class", "--roster", "none.csv"], "none.csv"),
        (["hw", "class", "--adjustments", "none.csv"], "none.csv cannot be read"),
        (["hw", "class", "--out", "class"], "one of the inputs"),
        (["hw", "class", "--out", "hw/assignment.toml"], "is a file"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(tmp_path, monkeypatch, words, message):
    make_class(tmp_path, 1)
    (tmp_path / "empty").mkdir()
    before = sorted(tmp_path.rglob("*"))
    monkeypatch.chdir(tmp_path)
    done = run("grade", "--out", "out", *words, *UNCONFINED)
    assert done.status == 2
    assert message in done.err
    assert sorted(tmp_path.rglob("*")) == before


@linux_only
def test_an_unprotected_machine_needs_the_flag(tmp_path):
    from grader.sandbox.launcher import LAYERS_OFF_VARIABLE

    make_class(tmp_path, 1)
    unprotected = os.environ | {LAYERS_OFF_VARIABLE: "landlock"}
    refused = run_grader(*arguments(tmp_path), env=unprotected)
    assert (refused.returncode, (tmp_path / "out").exists()) == (2, False)
    assert "--allow-unconfined" in refused.stderr
    done = run_grader(*arguments(tmp_path), "--allow-unconfined", env=unprotected)
    assert done.returncode == 0
    assert done.stderr.startswith("warning: files cannot be protected")


def test_the_roster_lists_absences_and_is_remembered(tmp_path):
    make_class(tmp_path, 1)
    (tmp_path / "roster.csv").write_text("id,name\ns00,Ada\ns99,Bo\n")
    done = run_grader(*arguments(tmp_path), "--roster", tmp_path / "roster.csv")
    assert "Bo (s99): No grade (missing)" in done.stdout
    (tmp_path / "roster.csv").write_text("id,name\ns00,Ada\ns98,Cy\ns99,Bo\n")
    assert "Cy (s98)" in run_grader(*arguments(tmp_path)).stdout
