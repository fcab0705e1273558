"""The packages that grade on hidden cases, each in its platform's layout."""

import json
import re
import sys
import uuid
import zipfile
from html.parser import HTMLParser

import pytest

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.core.results import CriterionScore, Finding, Note, Result, TaskResult
from grader.core.tasks import About
from grader.grading.runner import grade
from grader.lms import prairielearn as prairielearn_format
from grader.lms import vpl as vpl_format
from tests.kit.tools import grader, run
from tests.lms.platforms import (
    COMMANDS_AS_NAMES,
    FORGER,
    FORGERY,
    MEETS_A_FAULT,
    NOTHING,
    RIGHT,
    WRONG,
    gradescope,
    prairielearn,
    vpl,
)
from tests.support import RIGHT_SEARCH, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the platforms run Linux")

GRADESCOPE_KEYS = """score execution_time output output_format test_output_format test_name_format
    visibility stdout_visibility extra_data tests leaderboard"""
GRADESCOPE_TEST_KEYS = """score max_score status name name_format number output output_format tags
    visibility extra_data"""


def hidden_score(package, work):
    suite = build_suite(load_assignment(package.parent / "small"), "test")
    return grade(suite, {name: text.encode() for name, text in work.items()}).score


def valid_gradescope(results):
    assert results.keys() <= set(GRADESCOPE_KEYS.split())
    assert results["output_format"] == "text"
    for test in results.get("tests", []):
        assert test.keys() <= set(GRADESCOPE_TEST_KEYS.split())
        assert test["status"] in ("passed", "failed")
        assert test["output_format"] == ("html" if "<img" in test["output"] else "text")
    return results


def test_gradescope_shows_public_results_and_scores_hidden_ones(package, machine):
    done, results = gradescope(package("gradescope"), machine, WRONG)
    assert done.returncode == 0
    assert "landlock" in done.stdout or "user" in done.stdout
    assert 10 <= valid_gradescope(results)["score"] < 40
    assert results["score"] == hidden_score(package("gradescope"), WRONG)
    public = [test for test in results["tests"] if test["visibility"] == "visible"]
    hidden = [test for test in results["tests"] if test["visibility"] == "after_published"]
    assert len(public) == len(hidden) == 3 == len(results["tests"]) / 2
    assert not any("score" in test for test in public)
    assert sum(test["score"] for test in hidden) == pytest.approx(results["score"])
    assert "Game([" in public[0]["output"]
    assert '<img src="data:image/' in public[0]["output"]


def test_gradescope_scores_what_passes_only_the_public_cases_by_the_hidden_ones(package, machine):
    suite = build_suite(load_assignment(package("gradescope").parent / "small"))
    public = [
        repr((n, list(map(list, fixed)))) for n, fixed in (c.visible for c in suite.tasks[1].cases)
    ]
    memorised = (
        f"right = solve\ndef solve(n, fixed=()):\n    print('saw', n, fixed)\n"
        f"    return right(n, fixed) if repr((n, list(map(list, fixed)))) in {public} else [0]\n"
    )
    work = RIGHT | {"nqueens.py": RIGHT["nqueens.py"] + memorised}
    _, results = gradescope(package("gradescope"), machine, work)
    assert "earns 40 of 40" in results["output"]
    assert 30 <= results["score"] < 40
    at_once = [test for test in results["tests"] if test["visibility"] == "visible"]
    assert {(test["status"], test["output"]) for test in at_once} == {("passed", "")}


def test_gradescope_gets_no_score_after_a_fault(package, machine):
    done, results = gradescope(package("gradescope"), machine, MEETS_A_FAULT)
    assert done.returncode == 3
    assert "numpy" in done.stderr
    assert not any("score" in part for part in (valid_gradescope(results), *results["tests"]))
    assert "not your fault" in results["output"]


def test_gradescope_says_what_is_missing(package, machine):
    _, results = gradescope(package("gradescope"), machine, NOTHING)
    assert valid_gradescope(results)["score"] == 0
    assert "search.py" in results["output"]


def test_gradescopes_setup_installs_what_is_promised_and_leaves_no_copy(package, machine):
    with zipfile.ZipFile(package("gradescope") / "autograder.zip") as upload:
        for name in ("setup.sh", "run_autograder"):
            assert upload.getinfo(name).external_attr >> 16 & 0o111
        upload.extract("setup.sh", machine)
    stand_ins = dict.fromkeys(("bin/apt-get", "bin/python3"), '#!/bin/sh\necho "$@"\n')
    write_files(machine, {**stand_ins, "autograder.zip": ""})
    (machine / "bin/apt-get").chmod(0o755)
    done = run("bash", "setup.sh", cwd=machine, TMPDIR=str(machine))
    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(
        r"(?s)install .*python3 .*libseccomp2\n.* librsvg2-bin .*\n-m pip install numpy\n",
        done.stdout,
    )
    assert not (machine / "autograder.zip").exists()


def test_prairielearn_gets_a_fraction_and_a_test_per_criterion(package, machine):
    done, results = prairielearn(package("prairielearn"), machine, WRONG)
    assert (done.returncode, done.stderr) == (0, "")
    assert results["gradable"] is True
    assert results["score"] == hidden_score(package("prairielearn"), WRONG) / 40
    assert [test["max_points"] for test in results["tests"]] == [15, 15, 10]
    assert sum(test["points"] for test in results["tests"]) == pytest.approx(results["score"] * 40)
    assert "Game([" in results["tests"][0]["output"]
    assert results["tests"][0]["images"][0]["url"].startswith("data:image/svg+xml;base64,")


@pytest.mark.parametrize(("work", "cause"), [(MEETS_A_FAULT, "numpy"), (NOTHING, "search.py")])
def test_prairielearn_takes_no_attempt_when_nothing_was_graded(package, machine, work, cause):
    _, results = prairielearn(package("prairielearn"), machine, work)
    assert results["gradable"] is False
    assert "score" not in results
    assert cause in results["format_errors"][0]


def test_prairielearns_question_asks_for_the_files(package):
    folder, tags = package("prairielearn"), {}
    info = json.loads((folder / "info.json").read_bytes())
    assert (info["type"], info["gradingMethod"]) == ("v3", "External")
    assert info["title"] == "Small <search> & *co*"
    assert uuid.UUID(info["uuid"])
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update({tag: dict(attributes)})
    parser.feed((folder / "question.html").read_text())
    assert tags["pl-file-upload"]["file-names"] == "search.py,nqueens.py"
    assert (folder / "clientFilesQuestion" / tags["pl-file-download"]["file-name"]).exists()
    assert "pl-external-grader-results" in tags


def test_vpl_gets_a_grade_on_its_own_scale(package, machine):
    work = {"my work/search.py": RIGHT["search.py"], "vpl_execution": "echo 'Grade :=>> 0'"}
    _, grade_read = vpl(package("vpl"), machine, work, scale=("1.00000", "5.00000"))
    assert grade_read == 1 + 4 * 30 / 40


@pytest.mark.parametrize("platform", [gradescope, prairielearn, vpl])
def test_no_files_name_is_run_as_a_command(package, machine, platform):
    work = COMMANDS_AS_NAMES | {f"$(touch ran-3) 'x'/{name}": text for name, text in RIGHT.items()}
    _, results = platform(package(platform.__name__), machine, work)
    assert not list(machine.rglob("ran-*"))
    score = results if platform is vpl else results["score"]
    assert score == {gradescope: 40, prairielearn: 1, vpl: 10}[platform]


def test_a_student_cannot_set_vpls_scale(package, machine):
    """VPL passes on whatever arguments the student's browser sends."""
    told = {"VPL_COMMANDARGS": "\nexport VPL_GRADEMIN=9\nexport VPL_GRADEMAX=99\n"}
    assert vpl(package("vpl"), machine, {"nqueens.py": RIGHT["nqueens.py"]}, told=told)[1] == 2.5


@pytest.mark.parametrize(
    "written", ["'it'\\''s $(a).py'", "'it'\"'\"'s $(a).py'", '"it\'s $(a).py"'], ids=str
)
def test_each_version_of_vpls_quoting_is_read(written):
    text = f"#!/bin/bash\nexport VPL_SUBFILE0={written}\nexport VPL_MAXTIME=60\nfor A in B\n"
    assert vpl_format.exported(text) == {"VPL_SUBFILE0": "it's $(a).py", "VPL_MAXTIME": "60"}


def test_vpls_grade_cannot_be_forged(package, machine):
    done, grade_read = vpl(package("vpl"), machine, FORGER)
    assert "999" in done.stdout
    assert grade_read == 2.5


@pytest.mark.parametrize(
    ("work", "scale", "cause"),
    [(MEETS_A_FAULT, "01", "numpy"), (NOTHING, "01", "search.py"), (RIGHT, "0x", "0 to x")],
)
def test_vpl_gets_no_grade_when_nothing_was_graded(package, machine, work, scale, cause):
    done, grade_read = vpl(package("vpl"), machine, work, scale)
    assert grade_read is None
    assert cause in re.sub(r"\n>", " ", done.stdout)


def test_vpl_has_only_files_that_it_keeps_back_from_a_students_own_runs(package):
    names = {file.name for file in package("vpl").iterdir()}
    assert names == {"vpl_evaluate.sh", "vpl_evaluate.cases"}


def test_the_longest_reports_fit():
    noise = FORGERY + '"\\♛♛♛♛' * 700
    lost = {"value": CriterionScore(0, 1, {"ties": False})}
    finding = Finding("Wrong.", (), "value", snippet=noise)
    tasks = tuple(TaskResult(f"task {n}", 0, 1, 1, lost, finding=finding) for n in range(200))
    about, result = About("a", "A", 200), Result("graded", 0, 200, tasks, (Note(noise),) * 2)
    written = json.dumps(prairielearn_format.results(about, result), ensure_ascii=False)
    assert 100_000 < len(written.encode()) <= 1_048_576
    report = vpl_format.report(about, result, (0, 10))
    assert 500_000 < len(report.encode()) < 2**20
    unquoted = [line for line in report.splitlines() if not line.startswith(">")]
    assert unquoted == ["<|--", "--|>", "Grade :=>> 0"]


SLOW = RIGHT | {
    "search.py": f"""{RIGHT_SEARCH}
import time
right = minimax
def minimax(game, state):
    end = time.process_time() + 0.4
    while time.process_time() < end: pass
    return right(game, state)
"""
}


@pytest.mark.slow
def test_a_package_stops_before_the_platform_would_with_what_has_been_earned(package, machine):
    _, results = gradescope(package("gradescope", "--time-limit", "10"), machine, SLOW)
    assert 10 <= results["score"] < 40
    assert "time for the whole submission" in json.dumps(results["tests"])
    _, grade = vpl(package("vpl"), machine, SLOW, ("0", "40"), {"VPL_MAXTIME": "6"})
    assert 10 <= grade < 40


def test_prairielearn_gets_pytest_and_the_pure_packages_that_its_image_lacks(
    machine, tmp_path, capsys
):
    settings = (
        'packages = ["tomlkit", "matplotlib", "psutil"]\n[[tasks]]\nname = "t"\nkind = "pytest"\n'
        'file = "src/hw.py"\nother_files = ["notes.txt"]\ntests = ["test_hw.py"]\n'
    )
    tests = (
        "import tomlkit\nfrom gradescope_utils.autograder_utils.decorators import weight\n"
        "from src.hw import double\n@weight(3)\ndef test_a(): assert double(2) == 4\n"
        "@weight(1)\ndef test_b(): assert double(3) == 6\n"
    )
    course = write_files(tmp_path / "course", {"assignment.toml": settings, "test_hw.py": tests})
    assert grader("package", course, "--for", "prairielearn", "--out", tmp_path / "out") == 0
    assert "name an image that has psutil:" in capsys.readouterr().out
    assert '"hw.py,notes.txt"' in (tmp_path / "out/question.html").read_text()
    _, results = prairielearn(tmp_path / "out", machine, {"hw.py": "double = lambda n: 4"})
    assert (results["gradable"], results["score"]) == (True, 0.75)
