"""For every bundled assignment, the kit says what `grader check` says."""

import re
import sys
from dataclasses import replace

import pytest

from grader.assignment.building import build_suite
from grader.assignment.loading import bundled_names, load_assignment
from grader.core.cache import CACHE_VARIABLE, Cache
from grader.diagnosis.diagnostic_cases import ModelDiagnostics
from grader.figures.pictures import UNDRAWABLE
from grader.grading.runner import grade
from grader.kit import building as tabulating
from grader.kit.archive import archive_members, as_archive
from grader.kit.frozen import KitData
from grader.pages.terminal import render_text
from grader.submission.reading import read_submission
from tests.kit.tools import RIGHT_QUEENS, WRONG_SEARCH, run, small_assignment, write_files
from tests.support import RIGHT_SEARCH, suite_of

MOST_MODELS = MOST_RUNGS = 30
TIE_TAKES_PRUNED_MOVE = RIGHT_SEARCH.replace("value > best if", "value >= best if")
SAMPLES = {
    "game-search": [{"search.py": TIE_TAKES_PRUNED_MOVE + WRONG_SEARCH}],
    "n-queens": [{"nqueens.py": RIGHT_QUEENS.replace("abs(c - column)", "(c - column)")}],
}


class Thinned(ModelDiagnostics):
    """The whole of each assignment would take minutes, so both sides get the same sample of its
    models and of each family's cases. Like a kit's, it puts no two models together."""

    def __init__(self, ladder):
        super().__init__(ladder.kind)
        self.wrong_models = ladder.wrong_models[:: len(ladder.wrong_models) // MOST_MODELS + 1]
        self.public_cases = list({case.family: case for case in ladder.public_cases[::-1]}.values())
        self.cases = ladder.cases[:MOST_RUNGS]
        self.cache = Cache(None)

    def pairs_with(self, rows, forms):
        return iter(())


def thinned(suite):
    ladders = [Thinned(part.diagnostics) for part in suite.tasks]
    pairs = zip(suite.tasks, ladders, strict=True)
    return replace(
        suite, tasks=[replace(p, cases=to.public_cases, diagnostics=to) for p, to in pairs]
    )


def verdicts(report):
    """Every score, failed family and diagnosis. A live check may shrink an example further."""
    scores = re.findall(r"(?m)^.*\d / \d.*(?:\n {8,}\S.*)*", report)
    return scores, re.findall(r"(?m)^Hint:.*(?:\n .*)*", report)


@pytest.mark.parametrize("name", bundled_names())
@pytest.mark.slow
def test_the_kit_agrees_with_the_runner(name, tmp_path):
    assignment, suite = load_assignment(name), thinned(suite_of(name, seed=None))
    tables = [tabulating.compacted(part.diagnostics.table, {}) for part in suite.tasks]
    members = archive_members("grader.kit.check", KitData(suite), tables, assignment.scripts)
    write_files(tmp_path, {"check.pyz": as_archive(members).content})
    nonsense = {
        file: "".join(f"def {function}(*given):\n    return len(given)\n" for function in functions)
        for file, functions in suite.files.items()
    }
    for position, work in enumerate([nonsense, *SAMPLES.get(name, [])]):
        folder = write_files(tmp_path / str(position), {**assignment.starter, **work})
        result = grade(suite, read_submission(folder))
        done = run(sys.executable, "-I", "-S", "-X", "utf8", "../check.pyz", cwd=folder)
        assert (done.returncode, done.stderr) == (1, "")
        assert any(task.finding for task in result.tasks)
        assert verdicts(done.stdout) == verdicts(render_text(suite.about, result))
        assert len(verdicts(done.stdout)[0]) > len(suite.tasks)
        assert UNDRAWABLE not in done.stdout + (folder / "check.html").read_text(encoding="utf-8")


def values(behaviour):
    return tuple(behaviour.values())


def test_workers_tabulate_every_distinct_model_once(tmp_path, monkeypatch):
    monkeypatch.setattr(tabulating, "RUNS_PER_WORKER", 1)
    monkeypatch.setattr(tabulating, "available_cores", lambda: 2)
    monkeypatch.setenv(CACHE_VARIABLE, "off")
    assignment = load_assignment(small_assignment(tmp_path))
    tables = tabulating.tabulate(assignment)
    for part, table in zip(build_suite(assignment).tasks, tables, strict=True):
        live = {
            (
                model.name,
                *(values(part.judge.assess(c, model.run(c)).observed) for c in table.cases),
            )
            for model in part.diagnostics.wrong_models
        }
        frozen = [
            (name, *(values(table.behaviour(row, rung)) for rung in range(len(table.cases))))
            for row, name in enumerate(table.names)
        ]
        assert (set(frozen), len(frozen)) == (live, len(live)) != (set(), 0)
