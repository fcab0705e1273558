"""A course's tests as cases, one for each test and parameter, each with its share of the points."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from grader.contract.kind import Folder, Kind, Materials
from grader.core.case import Case, Lookup
from grader.core.dice import Dice
from grader.domains.pytest_tasks.authoring.discovery import Discovery
from grader.domains.pytest_tasks.authoring.publishing import Published
from grader.domains.pytest_tasks.authoring.sources import Requirements
from grader.domains.pytest_tasks.convention import Layout, PytestConvention
from grader.domains.pytest_tasks.judge import Expected, PytestJudge
from grader.domains.pytest_tasks.messages import FILES, Listed, Test, function_of
from grader.domains.pytest_tasks.settings import PytestSettings
from grader.submission.layout import is_safe
from grader.submission.reading import quoted_list

_USUAL_CPU_SECONDS = 10.0
# Tests that must fail, which expose a forged pass. They run last, with none of the course's
# settings or fixtures.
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


class _Share(NamedTuple):
    criterion: str
    weight: float


class _Planned(NamedTuple):
    """A case without its oracle, which holds the files."""

    family: str
    test: Test
    expected: Expected


class _Facts(NamedTuple):
    layout: Layout
    public: Sequence[_Planned]
    graded: Sequence[_Planned]
    cautions: Sequence[str]  # The warnings. The name is part of `Assignment.digest`.


class CourseTests(Kind[PytestSettings]):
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
        found = Discovery(folder, self.task.file, self.settings)
        published = Published(found)
        sources = {name: found.files.source(name) for name in sorted(found.code & found.available)}
        beside = (*found.available, *folder.starter, *folder.solution, *folder.task_files)
        requirements = Requirements(sources, beside)
        warnings = [*found.warnings, *published.warnings]
        warnings += requirements.warnings(folder.packages, found.test_files)

        tests = self._own_tests(found.listing.tests, folder.tables)
        families = _families(tests, published)
        shares, points, run = self._shares(tests, families)
        warnings += _unscored(tests, shares)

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
        timeouts = [test.timeout for test in run] + [each.timeout for each in sources.values()]
        return Materials(
            public=published.files,
            hidden=published.hidden,
            locked=_locked(found, published),
            root=found.files.root,
            points=points,
            facts=_Facts(layout, public, graded, warnings),
            cpu_seconds=max(_USUAL_CPU_SECONDS, max(timeouts) + 1),
        )

    def _shares(
        self, tests: Sequence[Listed], families: Mapping[str, str]
    ) -> tuple[dict[str, _Share], dict[str, float], list[Listed]]:
        """Returns each test's share by id, each criterion's points, and the tests to run.
        A key that is given 0 points leaves its tests out."""
        written = self.task.points
        by_key = _shares_by_key(tests, written)
        run = [t for t in tests if t.id not in by_key or written[by_key[t.id].criterion]]
        if points := {key: most for key, most in written.items() if most}:
            return {t.id: by_key[t.id] for t in run if t.id in by_key}, points, run
        shares = _shares_by_weight(run, families)
        points = {criterion: max(weight, 0) for criterion, weight in shares.values()}
        return shares, points, [test for test in run if test.id in shares]

    def _own_tests(
        self, tests: Sequence[Listed], tables: Sequence[Mapping[str, Any]]
    ) -> list[Listed]:
        """Drops the tests that earn points only in another task. `tables` are not validated yet."""
        public, hidden = list(self.settings.tests), list(self.settings.hidden_tests)
        others: list[str] = []
        for table in (each for each in tables if each.get("name") != self.task.name):
            shares_files = table.get("tests") == public or table.get("hidden_tests") == hidden
            if shares_files and isinstance(table.get("points"), dict):
                others += table["points"]
        return [t for t in tests if _key_for(t, self.task.points) or not _key_for(t, others)]

    def judge(self) -> PytestJudge:
        convention = PytestConvention(self.task, self.materials.facts.layout)
        return PytestJudge(convention, list(self.materials.points))

    def cases(self, dice: Dice) -> list[Case]:
        return _cases(self.materials.facts.public, self.materials.public)

    def graded_cases(self, dice: Dice, public: Sequence[Case]) -> list[Case]:
        materials = self.materials
        return _cases(materials.facts.graded, {**materials.public, **materials.hidden})

    def hidden_criteria(self) -> Collection[str]:
        public = {each.expected.criterion for each in self.materials.facts.public}
        return self.task.points.keys() - public

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        return ()

    def warnings(self) -> Iterator[str]:
        yield from self.materials.facts.cautions


def _families(tests: Sequence[Listed], published: Published) -> dict[str, str]:
    """By id, the name that students see. A hidden test's own name may reveal its parameters."""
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
    """The test's name with its class, and without its parameters."""
    return function_of(test.id).partition("::")[2]


def _planned(
    tests: Sequence[Listed],
    families: Mapping[str, str],
    shares: Mapping[str, _Share],
    found: Discovery,
    published: Published,
) -> tuple[list[_Planned], list[_Planned]]:
    """Returns the plans for the kit, and those for grading."""

    def for_the_child(test: Listed, names: Mapping[str, Sequence[str]]) -> Test:
        options = ["-c", test.ini, *found.plugins] if test.ini else found.plugins
        return Test(test.id, test.position, test.siblings, options, names)

    all_names = found.names_taken(found.code, at_import=True)
    public_names = found.names_taken(published.code, published.files, at_import=True)
    public, graded = [], []
    for test in tests:
        expected = Expected(
            test.id,
            *shares.get(test.id, _Share("", 0)),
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


def _locked(found: Discovery, published: Published) -> list[str]:
    """The files that replace a student's at the same path. A module that no test uses does not,
    so a student keeps a helper of that name. Test files always do, with no note to the student."""
    used = found.code | published.files.keys()
    paths = {*published.files, *published.hidden} - {*found.test_files}
    return sorted(path for path in paths if path in used or not path.endswith(".py"))


def _unscored(tests: Sequence[Listed], shares: Mapping[str, _Share]) -> Iterator[str]:
    """Warnings about the tests that earn nothing."""

    def names(some: Iterator[Listed]) -> list[str]:
        return list(dict.fromkeys(map(_name_in_file, some)))

    if skipped := names(test for test in tests if test.is_skipped):
        yield f"the course skips {quoted_list(skipped)}, which then earns and costs nothing"
    running = (test for test in tests if not test.is_skipped)
    if unscored := names(t for t in running if t.id not in shares or not shares[t.id].weight):
        yield f"no points are given for {quoted_list(unscored, most=20)}"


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


def _key_for(test: Listed, keys: Collection[str]) -> str | None:
    """The key of `points` that names the test exactly, or else the first glob that it matches."""
    path, *classes, function = function_of(test.id).split("::")
    name = "::".join([*classes, function])
    names = [test.id, test.label, function_of(test.id), name, ".".join([*classes, function])]
    names += [test.label.rpartition("::")[2], function, *classes, path, path.rpartition("/")[2]]
    found = [name for name in names if name in keys]
    found += [key for key in keys if any(fnmatchcase(name, key) for name in names)]
    return next(iter(found), None)


def _shares_by_key(tests: Sequence[Listed], points: Mapping[str, float]) -> dict[str, _Share]:
    """Shares by test id. A key's tests split its points by weight, or else evenly."""
    keys = {test.id: key for test in tests if (key := _key_for(test, points))}
    if unused := [key for key in points if key not in keys.values()]:
        key = unused[0]
        close = get_close_matches(key, [function_of(t.id).rpartition("::")[2] for t in tests], 1)
        hint = f"did you mean `{close[0]}`?" if close else "use a test's name, or a glob"
        raise ValueError(f"under `points`, `{key}` is left with no test; {hint}")
    weighted = {keys.get(test.id) for test in tests if _weight(test) > 0}
    return {
        test.id: _Share(keys[test.id], _weight(test) if keys[test.id] in weighted else 1)
        for test in tests
        if test.id in keys
    }


def _shares_by_weight(tests: Sequence[Listed], names: Mapping[str, str]) -> dict[str, _Share]:
    """Shares by test id, in the order of the tests' `@number`. Each test is a criterion, as on
    Gradescope, which leaves out a leaderboard's tests and those that are skipped or expected to
    fail. `names` comes from `_families`."""
    scored = [
        test
        for test in tests
        if not (test.is_skipped or test.may_fail or "leaderboard_column" in test.details)
    ]
    if not any(_weight(test) > 0 for test in scored):
        raise ValueError("add `points`, as no test has a weight from Gradescope's `@weight`")
    uses = Counter(names[test.id].rpartition("::")[2] for test in scored)
    shares = {}
    for test in sorted(scored, key=_order):
        short = names[test.id].rpartition("::")[2]
        name = short if uses[short] == 1 else names[test.id]
        shares[test.id] = _Share(f"{test.details.get('number', '')} {name}".strip(), _weight(test))
    return shares


def _weight(test: Listed) -> float:
    weight = test.details.get("weight", 0.0)
    if not isinstance(weight, float):
        raise ValueError(f"the weight of {test.id} is {weight!r}; give it a number")
    return weight


def _order(test: Listed) -> tuple[bool, list[str]]:
    """A sort key by which 1.10 follows 1.9, and a test with no number comes last."""
    number = test.details.get("number", "")
    return not number, [part.zfill(9) for part in re.findall(r"\d+|[^\d.]+", number)]
