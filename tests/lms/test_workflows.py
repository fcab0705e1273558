"""The workflows, with their own commands run in a student's repository."""

import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from junitparser import Error, Failure, JUnitXml
from markdown_it import MarkdownIt

from grader.core.results import Result
from grader.core.tasks import About
from grader.lms.github import summary
from tests.kit.tools import grader, run, small_assignment
from tests.lms.platforms import (
    COMMANDS_AS_NAMES,
    FORGER,
    MEETS_A_FAULT,
    NOTHING,
    RIGHT,
    WRONG,
)
from tests.support import require, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the platforms run Linux")


def run_steps(steps, repository, machine):
    """As GitHub's runner does, with a stand-in for uploading. Returns the run of the archive."""
    variables = {"RUNNER_TEMP": str(machine), "GITHUB_STEP_SUMMARY": str(machine / "summary.md")}
    context, failed = {"runner.temp": str(machine)}, False

    def expanded(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda name: context[name[1]], text)

    for step in steps:
        if failed and "!cancelled()" not in step.get("if", ""):
            continue
        if step.get("uses", "").startswith("actions/upload-artifact@"):
            path = Path(expanded(step["with"]["path"]))
            assert path.is_file()
            context[f"steps.{step['id']}.outputs.artifact-url"] = f"artifacts/{path.name}"
        elif "run" in step:
            own = {name: expanded(value) for name, value in step.get("env", {}).items()}
            done = run("bash", "-e", "-c", step["run"], cwd=repository, **variables, **own)
            assert done.stderr == ""
            failed = failed or done.returncode != 0
            if ".pyz" in step["run"]:
                check = done
    return check


def github(package, machine, work):
    """Returns the run, the commands that the runner would obey, and the step summary."""
    repository = write_files(shutil.copytree(package, machine / "repository"), work)
    workflow = yaml.safe_load((repository / ".github/workflows/self-check.yml").read_text())
    done = run_steps(workflow["jobs"]["self-check"]["steps"], repository, machine)
    commands, resume = [], None
    for line in re.split("\r\n|\r|\n", done.stdout):
        if resume:
            resume = None if line == resume else resume
        elif line.startswith("::stop-commands::"):
            resume = f"::{line.rpartition(':')[2]}::"
        elif line.lstrip().startswith("::") or "##[" in line:
            commands.append(line)
    assert resume is None
    page = (machine / "summary.md").read_text(encoding="utf-8")
    links = re.findall(r'<a href="([^"]*)"', MarkdownIt().render(page))
    assert links == ["artifacts/feedback.html"], "the page is linked to, whatever the result"
    return done, commands, page


def gitlab(package, machine, work):
    repository = write_files(shutil.copytree(package, machine / "repository"), work)
    (job,) = yaml.safe_load((repository / ".gitlab-ci.yml").read_text()).values()
    assert job["artifacts"]["when"] == "always"
    done = run("sh", "-e", "-c", "\n".join(job["before_script"] + job["script"]), cwd=repository)
    assert done.stderr == ""
    assert all((repository / path).exists() for path in job["artifacts"]["paths"])
    (suite,) = JUnitXml.fromfile(str(repository / job["artifacts"]["reports"]["junit"]))
    return done, {case.name: [type(each) for each in case.result] for case in suite}


def test_the_workflow_passes_actionlint(package):
    require(shutil.which("actionlint"), "actionlint on PATH")
    done = run("actionlint", ".github/workflows/self-check.yml", cwd=package("github"))
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("platform", ["github", "gitlab"])
def test_nothing_in_a_repository_depends_on_the_hidden_cases_seed(tmp_path, platform):
    def built_with(seed):
        assignment = write_files(small_assignment(tmp_path / seed / "small"), {"seed.txt": seed})
        out = tmp_path / seed / "out"
        assert grader("package", assignment, "--for", platform, "--out", out) == 0
        paths = [path for path in out.rglob("*") if path.is_file()]
        return {path.relative_to(out): path.read_bytes() for path in paths}

    # Equal data pickles differently when it is new and when it is cached, so fill the cache first.
    built_with("first")
    assert built_with("one") == built_with("another")


def test_an_archive_has_the_licences_of_the_libraries_that_confine_code(package):
    with zipfile.ZipFile(package("gitlab") / ".search-grader/autograder.pyz") as archive:
        names = set(archive.namelist())
    assert {"licences/py-landlock/LICENSE", "licences/pyseccomp/LICENSE"} < names


@pytest.mark.parametrize("platform", [github, gitlab])
def test_the_promised_packages_are_installed_and_no_files_name_is_run(package, machine, platform):
    done, *_ = platform(package(platform.__name__), machine, COMMANDS_AS_NAMES | RIGHT)
    assert (done.returncode, list(machine.rglob("ran-*"))) == (0, [])
    assert (machine / "pip.txt").read_text() == "-I -m pip install numpy\n"


def test_github_passes_right_work(package, machine):
    done, commands, page = github(package("github"), machine, RIGHT)
    assert (done.returncode, commands) == (0, [])
    html = MarkdownIt("gfm-like", {"linkify": False}).render(page)
    assert "<h2>Small &lt;search&gt; &amp; *co*: 40 / 40</h2>" in html
    assert html.count("<td>passed</td>") == 3
    assert "public cases only" in html


def test_github_marks_the_line_of_the_first_wrong_step(package, machine):
    work = {"a,b/search.py": "\n\n" + WRONG["search.py"], "a,b/nqueens.py": RIGHT["nqueens.py"]}
    done, (command,), _ = github(package("github"), machine, work)
    assert done.returncode == 1
    assert re.match(r"::error title=minimax%3A [\d.]+ / 30,file=a%2Cb/search.py,line=8::", command)
    assert "Game([" in command and "Where: Line 8 returned" in command


def test_github_obeys_nothing_that_a_student_wrote(package, machine):
    done, commands, page = github(package("github"), machine, FORGER)
    assert "::error::forged" in done.stdout
    assert [command.split("::")[1] for command in commands] == [
        "error title=minimax%3A 0 / 30,file=search.py,line=7",
        "warning title=Note,file=search.py,line=2",
    ]
    for command in commands:
        assert "##[" not in command
        assert "%250A::notice" in command
        assert len(command.split("::", 2)[2].replace("%0A", "\n").replace("%25", "%")) <= 4096
    assert [token.type for token in MarkdownIt().parse(page) if "forged" in token.content] == [
        "fence"
    ]


def test_a_fence_in_a_report_does_not_end_the_summarys_own():
    page = summary(About("a", "A", 1), Result("error", None, 1), "```\n`````\n# forged")
    assert MarkdownIt().parse(page)[-1].content == "```\n`````\n# forged\n"


@pytest.mark.parametrize(("work", "status"), [(MEETS_A_FAULT, 3), (NOTHING, 1)])
def test_github_shows_no_score_when_nothing_was_graded(package, machine, work, status):
    done, (command,), page = github(package("github"), machine, work)
    assert done.returncode == status
    assert command.startswith("::error title=No score::")
    assert "no score" in page.splitlines()[0]
    assert "/ 40" not in page


@pytest.mark.parametrize(
    ("work", "status", "tests"),
    [
        (RIGHT, 0, {"minimax: value": [], "minimax: move": [], "solve: board": []}),
        (FORGER, 1, {"minimax: value": [Failure], "minimax: move": [Failure], "solve: board": []}),
        (MEETS_A_FAULT, 3, {"submission": [Error]}),
    ],
)
def test_gitlab_gets_a_junit_report(package, machine, work, status, tests):
    done, read_back = gitlab(package("gitlab"), machine, work)
    assert (done.returncode, read_back) == (status, tests)
    assert "public cases only" in done.stdout
    assert "\x1b" not in done.stdout
