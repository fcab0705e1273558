"""unittest's `load_tests`, which pytest does not support."""

from __future__ import annotations

import doctest
import unittest
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import pytest


class SuiteModule(pytest.Module):
    """Where a file has `load_tests`, that decides which of unittest's tests it has."""

    _has_suite = False

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        found = list(super().collect())
        if not hasattr(self.obj, "load_tests"):
            return found
        loader = unittest.TestLoader()
        suite = loader.loadTestsFromModule(self.obj, pattern="test*.py")
        if loader.errors:
            self.obj.load_tests(loader, unittest.TestSuite(), "test*.py")  # To raise its error.
        others = [each for each in found if not _is_unittests(getattr(each, "cls", None))]
        uses = Counter[str]()
        classes = [
            SuiteClass.from_parent(self, name=owner.__name__, tests=list(_named(tests, uses)))
            for owner, tests in groupby(_flattened(suite), type)
        ]
        self._has_suite = True
        return [*classes, *others]

    def setup(self) -> None:
        if self._has_suite:
            getattr(self.obj, "setUpModule", lambda: None)()

    def teardown(self) -> None:
        if self._has_suite:
            getattr(self.obj, "tearDownModule", lambda: None)()


class SuiteClass(pytest.Collector):
    """Neighbouring tests of one class."""

    def __init__(self, *, tests: Sequence[tuple[str, unittest.TestCase]], **named: Any) -> None:
        super().__init__(**named)
        self._tests, self.cls = tests, type(tests[0][1])

    def collect(self) -> Iterator[pytest.Item]:
        for name, test in self._tests:
            yield SuiteTest.from_parent(self, name=name, test=test)

    def setup(self) -> None:
        if not getattr(self.cls, "__unittest_skip__", False):
            self.addfinalizer(self.cls.doClassCleanups)
            self.cls.setUpClass()
            self.addfinalizer(self.cls.tearDownClass)


class SuiteTest(pytest.Item):
    """`obj` and `cls` are as for pytest's own items."""

    def __init__(self, *, test: unittest.TestCase, **named: Any) -> None:
        super().__init__(**named)
        self._test, self.cls = test, type(test)
        self.obj = getattr(test, test._testMethodName)

    def runtest(self) -> None:
        result = _Result()
        self._test.run(result)
        if result.raised and isinstance(self._test, doctest.DocTestCase):
            text = str(result.raised[0])
            raise AssertionError(text[max(0, text.find("Failed example:")) :])
        if result.raised:
            raise result.raised[0]
        if result.unexpectedSuccesses:
            pytest.fail("Unexpected success")
        if result.expectedFailures:
            pytest.xfail()
        if any(test is self._test for test, _ in result.skipped):
            pytest.skip(result.skipped[-1][1])


class _Result(unittest.TestResult):
    """Keeps the exceptions themselves, where unittest keeps only their text."""

    def __init__(self) -> None:
        super().__init__()
        self.raised: list[BaseException] = []

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            self.addError(test, err)

    def addError(self, test: Any, err: Any) -> None:
        self.raised.append(err[1])

    addFailure = addError


def _is_unittests(owner: type | None) -> bool:
    return owner is not None and issubclass(owner, unittest.TestCase)


def _flattened(suite: Iterable[Any]) -> Iterator[unittest.TestCase]:
    for each in suite:
        yield from _flattened(each) if isinstance(each, unittest.BaseTestSuite) else [each]


def _named(
    tests: Iterable[unittest.TestCase], uses: Counter[str]
) -> Iterator[tuple[str, unittest.TestCase]]:
    """A name that comes again gets a number. A module's doctests are parameters of one test, as a
    student's module may have others than the starter."""
    for test in tests:
        name = test.id().rpartition(".")[2]
        uses[test.id()] += 1
        if type(test) is doctest.DocTestCase:
            module, _, function = test.id().partition(".")
            name = f"{module}[{function or 'docstring'}]"
        yield (name if uses[test.id()] == 1 else f"{name}[{uses[test.id()]}]"), test
