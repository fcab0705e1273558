"""How the kit agrees with `grader check`, which can also combine two models.

Scores and failed families are always the same, and so is the name of a single mistake. Of two
mistakes the kit may name fewer, but it should give no name that the live runner rules out.
"""

import re
import sys
import zipfile
from dataclasses import replace
from functools import cache

import pytest

from grader.assignment.building import build_suite
from grader.assignment.loading import bundled_names, load_assignment
from grader.core.cache import CACHE_VARIABLE, Cache
from grader.diagnosis.diagnostic_cases import ModelDiagnostics
from grader.figures.pictures import UNDRAWABLE
from grader.grading.runner import grade
from grader.kit import building
from grader.kit.archive import archive_members
from grader.kit.frozen import FrozenDiagnostics, KitData
from grader.pages.terminal import render_text
from grader.submission.reading import read_submission
from tests.kit.tools import run, small_assignment
from tests.support import ROOT, suite_of, write_files

MOST_MODELS = MOST_CASES = 12


def sampled(part):
    """The whole of every assignment would take minutes, so this keeps a sample of a task's models
    and one case of each family."""
    whole = part.diagnostics
    sample = ModelDiagnostics(whole.kind)
    sample.wrong_models = whole.wrong_models[:: len(whole.wrong_models) // MOST_MODELS + 1]
    sample.public_cases = list({case.family: case for case in whole.public_cases[::-1]}.values())
    sample.cases, sample.cache = whole.cases[:MOST_CASES], Cache(None)
    return replace(part, cases=sample.public_cases, diagnostics=sample)


def verdicts(report):
    """Every score, failed family and hint. A live check may shrink an example further."""
    scores = re.findall(r"(?m)^.*\d / \d.*(?:\n {8,}\S.*)*", report)
    return scores, re.findall(r"(?m)^Hint:.*(?:\n .*)*", report)


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_names())
def test_every_assignment_s_archive_reports_what_the_runner_does(name, tmp_path):
    assignment, suite = load_assignment(name), suite_of(name, seed=None)
    suite = replace(suite, tasks=[sampled(part) for part in suite.tasks])
    tables = [building.compacted(part.diagnostics.table, {}) for part in suite.tasks]
    members = archive_members("grader.kit.check", KitData(suite), tables, assignment.scripts)
    with zipfile.ZipFile(tmp_path / "check.pyz", "w") as uncompressed:
        for path, content in members.items():
            uncompressed.writestr(path, content)
    nonsense = {
        file: "".join(f"def {function}(*given):\n    return len(given)\n" for function in functions)
        for file, functions in suite.files.items()
    }
    folder = write_files(tmp_path / "work", {**assignment.starter, **nonsense})
    result = grade(suite, read_submission(folder))
    done = run(sys.executable, "-I", "-S", "-X", "utf8", "../check.pyz", cwd=folder)
    assert (done.returncode, done.stderr) == (1, "")
    assert any(task.finding for task in result.tasks)
    assert verdicts(done.stdout) == verdicts(render_text(suite.about, result))
    assert len(verdicts(done.stdout)[0]) > len(suite.tasks)
    assert UNDRAWABLE not in done.stdout + (folder / "check.html").read_text(encoding="utf-8")


@cache
def frozen(name, task):
    """A task as its kit has it, with every model and case."""
    (part,) = [part for part in suite_of(name, seed=None).tasks if part.task.name == task]
    diagnostics = FrozenDiagnostics("unread", part.cases)
    diagnostics.table = building.compacted(part.diagnostics.table, {})
    return part, replace(part, diagnostics=diagnostics)


def names_given(sample):
    """What the live runner and the kit say of a corpus file: for each fault, the names that it
    may have. The scores and failed families must be the same."""
    name, _, stem = sample.partition("/")
    source = (ROOT / "tests/corpus" / name / "wrong" / f"{stem}.1.py").read_bytes()
    task = source.decode().splitlines()[0].split()[-1]  # The line is `# tasks: ...`.
    scores, names = [], []
    for part in frozen(name, task):
        suite = replace(suite_of(name, seed=None), tasks=[part])
        (result,) = grade(suite, {part.task.file: source}).tasks
        scores.append((result.score, result.criteria))
        names.append([candidates(fault, part.judge) for fault in result.faults if fault.lesson])
    assert scores[0] == scores[1]
    return names


def candidates(fault, judge):
    """Where several mistakes look alike, the lesson quotes the title of each."""
    if fault.diagnosis:
        return {fault.diagnosis}
    explanation = fault.lesson.explanation
    return {name for name, lesson in judge.lessons.items() if f"“{lesson.title}”" in explanation}


@pytest.mark.slow
@pytest.mark.parametrize(
    "sample",
    [
        "game-search/always-maximise",
        "game-search/depth-in-rounds",
        "game-search/returns-wrong-bound",
        "game-search/tie-takes-pruned-move",
        "n-queens/greedy-no-backtrack",
        "n-queens/one-diagonal-only",
    ],
)
def test_one_mistake_gets_the_same_name(sample):
    live, kit = names_given(sample)
    assert kit == live == [{sample.partition("/")[2]}]


@pytest.mark.slow
@pytest.mark.parametrize(
    "sample",
    [
        "game-search/depth-off-by-one+move-not-tracked",
        "game-search/return-inside-loop+value-only",
        "n-queens/adjacent-diagonal-only+no-column-check",
        "n-queens/column-past-the-edge+one-diagonal-only",
        "game-search/returns-wrong-bound+depth-in-rounds",
    ],
)
def test_two_mistakes_get_no_name_that_the_runner_rules_out(sample):
    live, kit = names_given(sample)
    both = set(sample.partition("/")[2].split("+"))
    assert set().union(*live) == both
    assert [names for names in kit if names.isdisjoint(both)] == []


def values(behaviour):
    return tuple(behaviour.values())


def test_workers_tabulate_every_distinct_model_once(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "RUNS_PER_WORKER", 1)
    monkeypatch.setattr(building, "available_cores", lambda: 2)
    monkeypatch.setenv(CACHE_VARIABLE, "off")
    assignment = load_assignment(small_assignment(tmp_path))
    tables = building.tabulate(assignment)
    for part, table in zip(build_suite(assignment).tasks, tables, strict=True):
        live = {
            (
                model.name,
                *(values(part.judge.assess(c, model.run(c)).observed) for c in table.cases),
            )
            for model in part.diagnostics.wrong_models
        }
        frozen = [
            (name, *(values(table.behaviour(row, index)) for index in range(len(table.cases))))
            for row, name in enumerate(table.names)
        ]
        assert (set(frozen), len(frozen)) == (live, len(live)) != (set(), 0)
