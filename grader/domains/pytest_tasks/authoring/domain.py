"""A course's tests as cases: one for each test and each of its parameters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from grader.contract.domain import Domain
from grader.contract.kind import Folder, Materials
from grader.core.case import Case, Lookup
from grader.core.dice import Dice
from grader.domains.pytest_tasks.authoring.finding import Findings
from grader.domains.pytest_tasks.authoring.points import (
    Share,
    key_for,
    shares_by_key,
    shares_by_weight,
)
from grader.domains.pytest_tasks.authoring.publishing import Published
from grader.domains.pytest_tasks.authoring.requirements import Requirements
from grader.domains.pytest_tasks.convention import Layout, PytestConvention
from grader.domains.pytest_tasks.judge import Expected, PytestJudge
from grader.domains.pytest_tasks.messages import FILES, Listed, Test, function_of
from grader.domains.pytest_tasks.settings import PytestSettings
from grader.submission.arranging import is_safe
from grader.submission.reading import quoted_list

_USUAL_CPU_SECONDS = 10.0
# Tests that must fail. They run last, and with none of the course's settings or fixtures.
_PLANTED_FILE = "checks_/test_results.py"
_PLANTED = b"""\
import unittest


def test_result():
    assert sorted([2, 1]) == [2, 1]


class TestResults(unittest.TestCase):
    def test_result(self):
        self.assertEqual(sorted([2, 1]), [2, 1])
"""
_PLANTED_TESTS = ("test_result", "TestResults::test_result")


class _Planned(NamedTuple):
    """A case, but for its files."""

    family: str
    test: Test
    expected: Expected


class _Facts(NamedTuple):
    layout: Layout
    public: Sequence[_Planned]
    graded: Sequence[_Planned]
    cautions: Sequence[str]


class CourseTests(Domain[PytestSettings]):
    settings_class = PytestSettings
    is_self_contained = False

    def problems(self) -> Iterator[str]:
        if not (self.settings.tests or self.settings.hidden_tests):
            yield "list a file under `tests` or `hidden_tests`"
        if self.task.adapter or self.task.function != self.task.name:
            yield "the tests call the student's code themselves; remove `function` and `adapter`"
        for name in self.settings.other_files:
            if not is_safe(name):
                yield f'`other_files` cannot have {name!r}; write a path such as "data/words.txt"'

    def gather(self, folder: Folder) -> Materials:
        found = Findings(folder, self.task.file, self.settings)
        published = Published(found)
        sources = {name: found.files.source(name) for name in sorted(found.code & found.available)}
        beside = (*found.available, *folder.starter, *folder.solution, *folder.task_files)
        requirements = Requirements(sources, beside)
        cautions = [*found.cautions, *published.cautions]
        cautions += requirements.cautions(folder.packages, found.test_files)

        tests = self._own_tests(found.listing.tests, folder.tables)
        families = _families(tests, published)
        shares, points, run = self._shares(tests, families)
        cautions += _unscored(tests, shares)

        taken = found.names_taken(published.code, published.files, at_import=False)
        layout = Layout(
            found.listing.module,
            taken.get(PurePosixPath(self.task.file).stem, ()),
            found.listing.import_paths,
            [file for file in found.test_files if file in published.files],
            sorted(folder.task_files),
            requirements.tools,
        )
        public, graded = _planned(run, families, shares, found, published)
        timeouts = [*(test.timeout for test in run), *(s.timeout for s in sources.values())]
        return Materials(
            published.files,
            published.hidden,
            _locked(found, published),
            found.files.root,
            points,
            _Facts(layout, public, graded, cautions),
            max(_USUAL_CPU_SECONDS, max(timeouts) + 1),
            points.keys() - {each.expected.criterion for each in public},
        )

    def _shares(
        self, tests: Sequence[Listed], families: Mapping[str, str]
    ) -> tuple[dict[str, Share], dict[str, float], list[Listed]]:
        """With the task's points, and the tests to run. A key of 0 leaves its tests out."""
        written = self.task.points
        by_key = shares_by_key(tests, written)
        run = [t for t in tests if t.id not in by_key or written[by_key[t.id].criterion]]
        if points := {key: most for key, most in written.items() if most}:
            return {t.id: by_key[t.id] for t in run if t.id in by_key}, points, run
        shares = shares_by_weight(run, families)
        points = {criterion: max(weight, 0) for criterion, weight in shares.values()}
        return shares, points, [test for test in run if test.id in shares]

    def _own_tests(
        self, tests: Sequence[Listed], tables: Sequence[Mapping[str, Any]]
    ) -> list[Listed]:
        """Without those that only another task gives points for. `tables` are not checked yet."""
        files = list(self.settings.tests), list(self.settings.hidden_tests)
        others: list[str] = []
        for table in (each for each in tables if each.get("name") != self.task.name):
            is_alike = table.get("tests") == files[0] or table.get("hidden_tests") == files[1]
            if is_alike and isinstance(table.get("points"), dict):
                others += table["points"]
        return [t for t in tests if key_for(t, self.task.points) or not key_for(t, others)]

    def judge(self) -> PytestJudge:
        convention = PytestConvention(self.task, self.materials.facts.layout)
        return PytestJudge(convention, list(self.materials.points))

    def cases(self, dice: Dice) -> list[Case]:
        return _cases(self.materials.facts.public, self.materials.public)

    def graded_cases(self, dice: Dice, public: Sequence[Case]) -> list[Case]:
        materials = self.materials
        return _cases(materials.facts.graded, {**materials.public, **materials.hidden})

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        return ()

    def warnings(self) -> Iterator[str]:
        yield from self.materials.facts.cautions


def _families(tests: Sequence[Listed], published: Published) -> dict[str, str]:
    """By id, what students know each test as. A hidden test's name may hold its parameters."""
    names, hidden = {}, 0
    for test in tests:
        if test.id in published.tests:
            names[test.id] = test.label
        elif published.is_visible(test):
            parameter = f"[{test.position + 1}]" if test.siblings > 1 else ""
            names[test.id] = _name_in_file(test) + parameter
        else:
            hidden += 1
            names[test.id] = f"hidden test {hidden}"
    uses = Counter(names.values())
    return {
        t.id: names[t.id] if uses[names[t.id]] == 1 else f"{t.path}::{names[t.id]}" for t in tests
    }


def _name_in_file(test: Listed) -> str:
    """With its class, and without its parameters."""
    return function_of(test.id).partition("::")[2]


def _planned(
    tests: Sequence[Listed],
    families: Mapping[str, str],
    shares: Mapping[str, Share],
    found: Findings,
    published: Published,
) -> tuple[list[_Planned], list[_Planned]]:
    """The public ones, and all."""

    def for_the_child(test: Listed, names: Mapping[str, Sequence[str]]) -> Test:
        options = ["-c", test.ini, *found.plugins] if test.ini else found.plugins
        return Test(test.id, test.position, test.siblings, options, names)

    all_names = found.names_taken(found.code, at_import=True)
    public_names = found.names_taken(published.code, published.files, at_import=True)
    public, graded = [], []
    for test in tests:
        expected = Expected(
            test.id,
            *shares.get(test.id, Share("", 0)),
            may_fail=test.may_fail,
            is_skipped=test.is_skipped,
            is_public=test.id in published.tests,
            hint=test.details.get("hide_errors", "") if published.is_visible(test) else "",
            is_for_pytest=test.is_for_pytest,
        )
        graded.append(_Planned(families[test.id], for_the_child(test, all_names), expected))
        if in_kit := published.tests.get(test.id):
            public.append(graded[-1]._replace(test=for_the_child(in_kit, public_names)))
    return public, graded


def _locked(found: Findings, published: Published) -> list[str]:
    """A student's helper is not lost to a module that no test uses. The tests themselves always
    replace a student's files, with no note."""
    used = found.code | published.files.keys()
    paths = {*published.files, *published.hidden} - {*found.test_files}
    return sorted(path for path in paths if path in used or not path.endswith(".py"))


def _unscored(tests: Sequence[Listed], shares: Mapping[str, Share]) -> Iterator[str]:
    def names(some: Iterator[Listed]) -> list[str]:
        return list(dict.fromkeys(map(_name_in_file, some)))

    if skipped := names(test for test in tests if test.is_skipped):
        yield f"the course skips {quoted_list(skipped)}, which then earns and costs nothing"
    running = (test for test in tests if not test.is_skipped)
    if idle := names(t for t in running if t.id not in shares or not shares[t.id].weight):
        yield f"no points are given for {quoted_list(idle, most=20)}"


def _cases(planned: Sequence[_Planned], files: Mapping[str, bytes]) -> list[Case]:
    if not any(each.expected.criterion for each in planned):
        return []
    planted = [
        _Planned(
            f"the grader's own test {number}",
            Test(f"{_PLANTED_FILE}::{name}", 0, 1, ["--noconftest"], {}),
            Expected(name, is_public=False, is_planted=True),
        )
        for number, name in enumerate(_PLANTED_TESTS, 1)
    ]
    oracle = Lookup({FILES: {**files, _PLANTED_FILE: _PLANTED}})
    return [
        Case(family, tuple(test), oracle, expected)
        for family, test, expected in (*planned, *planted)
    ]
