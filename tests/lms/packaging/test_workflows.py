"""The workflows, with their own commands run in a student's repository."""

import re
import shutil
import sys
import zipfile

import pytest
import yaml
from junitparser import Error, Failure, JUnitXml
from markdown_it import MarkdownIt

from grader.core.results import Result
from grader.core.tasks import About
from grader.lms.packaging.github import summary
from tests.kit.tools import run, write_files
from tests.lms.packaging.platforms import (
    COMMANDS_AS_NAMES,
    FORGER,
    MEETS_A_FAULT,
    NOTHING,
    RIGHT,
    WRONG,
)
from tests.support import require

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the platforms run Linux")


def github(package, machine, work):
    """Returns the run, the commands that the runner would obey, and the step summary."""
    repository = write_files(shutil.copytree(package, machine / "repository"), work)
    workflow = yaml.safe_load((repository / ".github/workflows/self-check.yml").read_text())
    (script,) = [
        step["run"]
        for step in workflow["jobs"]["self-check"]["steps"]
        if "pyz" in step.get("run", "")
    ]
    variables = {"RUNNER_TEMP": str(machine), "GITHUB_STEP_SUMMARY": str(machine / "summary.md")}
    done = run("bash", "-e", "-c", script, cwd=repository, **variables)
    assert done.stderr == ""
    commands, resume = [], None
    for line in re.split("\r\n|\r|\n", done.stdout):
        if resume:
            resume = None if line == resume else resume
        elif line.startswith("::stop-commands::"):
            resume = f"::{line.rpartition(':')[2]}::"
        elif line.lstrip().startswith("::") or "##[" in line:
            commands.append(line)
    assert resume is None
    return done, commands, (machine / "summary.md").read_text(encoding="utf-8")


def gitlab(package, machine, work):
    repository = write_files(shutil.copytree(package, machine / "repository"), work)
    (job,) = yaml.safe_load((repository / ".gitlab-ci.yml").read_text()).values()
    assert job["artifacts"]["when"] == "always"
    done = run("sh", "-e", "-c", "\n".join(job["script"]), cwd=repository)
    assert done.stderr == ""
    assert all((repository / path).exists() for path in job["artifacts"]["paths"])
    (suite,) = JUnitXml.fromfile(str(repository / job["artifacts"]["reports"]["junit"]))
    return done, {case.name: [type(each) for each in case.result] for case in suite}


def test_the_workflow_passes_actionlint(package):
    require(shutil.which("actionlint"), "actionlint on PATH")
    done = run("actionlint", ".github/workflows/self-check.yml", cwd=package("github"))
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("platform", ["github", "gitlab"])
def test_a_repository_gets_no_hidden_case_and_is_told_so(package, platform):
    files = [path for path in package(platform).rglob("*") if path.is_file()]
    archive, workflow = sorted(files, key=lambda path: path.suffix)
    assert "public cases only" in workflow.read_text()
    assert "pip install numpy" in workflow.read_text()
    with zipfile.ZipFile(archive) as members:
        assert not [name for name in members.namelist() if re.search("hidden|seed|cases", name)]
        assert {"licences/py-landlock/LICENSE", "licences/pyseccomp/LICENSE"} < {
            *members.namelist()
        }


def test_the_workflows_actions_run_on_a_node_that_github_still_has(package):
    """From each action's action.yml: the first major version that says `node24`."""
    first = {"actions/checkout": 5, "actions/setup-python": 6, "actions/upload-artifact": 6}
    workflow = (package("github") / ".github/workflows/self-check.yml").read_text()
    used = dict(re.findall(r"uses: (\S+)@v(\d+)", workflow))
    assert {name: int(version) >= first[name] for name, version in used.items()} == dict.fromkeys(
        first, True
    )


@pytest.mark.parametrize("platform", [github, gitlab])
def test_no_files_name_is_run_as_a_command(package, machine, platform):
    done, *_ = platform(package(platform.__name__), machine, COMMANDS_AS_NAMES | RIGHT)
    assert (done.returncode, list(machine.rglob("ran-*"))) == (0, [])


def test_github_passes_right_work(package, machine):
    done, commands, page = github(package("github"), machine, RIGHT)
    assert (done.returncode, commands) == (0, [])
    html = MarkdownIt("gfm-like", {"linkify": False}).render(page)
    assert "<h2>Small &lt;search&gt; &amp; *co*: 40 / 40</h2>" in html
    assert html.count("<td>passed</td>") == 3
    assert "public cases only" in html
    assert (machine / "self-check/feedback.html").exists()


def test_github_marks_the_function_that_failed(package, machine):
    work = {"a,b/search.py": "\n\n" + WRONG["search.py"], "a,b/nqueens.py": RIGHT["nqueens.py"]}
    done, (command,), _ = github(package("github"), machine, work)
    assert done.returncode == 1
    assert re.match(r"::error title=minimax%3A [\d.]+ / 30,file=a%2Cb/search.py,line=3::", command)
    assert "Game([" in command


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
