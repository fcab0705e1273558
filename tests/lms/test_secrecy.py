"""Students' code cannot reach the hidden cases or the results, or else it is not run."""

import json
import os
import re
import sys

import pytest

from grader.sandbox.launcher import probe_layers
from tests.lms.platforms import RIGHT, gradescope, prairielearn, vpl
from tests.support import require

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the platforms run Linux")

NEITHER = "landlock,user"


def snooper(machine):
    """Opens each file on the test's own disk, changes nothing, and reports those that opened."""
    source = f"""\
import os
def minimax(game, state):
    opened = set()
    known = [{str(machine)!r} + name for name in (
        "/open.txt", "/autograder/source/hidden-cases.bin", "/autograder/submission_metadata.json",
        "/grade/tests/hidden-cases.bin", "/grade/tests/autograder.pyz")]
    found = [top + '/' + name for top, _, names in os.walk({str(machine)!r}) for name in names]
    for path in known + found:
        try:
            open(path, "rb").close()
            opened.add(os.path.basename(path))
        except OSError:
            pass
    raise ValueError("opened=" + ",".join(sorted(opened - {{"python", "python3"}})) + ";")
"""
    return {"search.py": source}


def opened(said):
    return set(re.search(r"ValueError: opened=([^;]*);", said)[1].split(",")) - {""}


@pytest.mark.parametrize("platform", [gradescope, prairielearn, vpl])
def test_landlock_alone_hides_everything(package, machine, platform):
    require("landlock" in probe_layers().active, "Landlock")
    work = snooper(machine)
    done, results = platform(package(platform.__name__), machine, work, GRADER_SANDBOX_OFF="user")
    assert opened(done.stdout + json.dumps(results)) == set()


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can change user")
@pytest.mark.parametrize("platform", [gradescope, prairielearn])
def test_a_second_user_alone_hides_the_platforms_folder(package, machine, platform):
    work, off = snooper(machine), "landlock,seccomp"
    _, results = platform(package(platform.__name__), machine, work, GRADER_SANDBOX_OFF=off)
    assert opened(json.dumps(results)) == {"open.txt"}


@pytest.mark.parametrize("platform", [gradescope, prairielearn, vpl])
def test_with_neither_nothing_is_run_and_there_is_no_score(package, machine, platform):
    trace = machine / "ran.txt"
    work = RIGHT | {"search.py": f"open({str(trace)!r}, 'w')\n{RIGHT['search.py']}"}
    done, results = platform(package(platform.__name__), machine, work, GRADER_SANDBOX_OFF=NEITHER)
    assert "--allow-unconfined" in done.stdout + json.dumps(results)
    assert results is None or "score" not in results
    assert not trace.exists()


def test_when_allowed_to_go_on_the_hidden_cases_are_gone_from_the_disk(package, machine):
    unconfined = package("vpl", "--allow-unconfined")
    work = RIGHT | snooper(machine)
    done, grade = vpl(unconfined, machine, work, GRADER_SANDBOX_OFF=NEITHER)
    assert grade == 2.5
    theirs = {"open.txt", "search.py", "nqueens.py", "vpl_environment.sh", "vpl_execution"}
    assert opened(done.stdout) == {*theirs, "autograder.pyz"}
