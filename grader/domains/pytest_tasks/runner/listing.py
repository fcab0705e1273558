"""The process that lists a course's tests. It collects them just as the child will."""

from __future__ import annotations

import builtins
import gc
import inspect
import json
import os
import posixpath
import random
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib import import_module
from numbers import Real
from pathlib import Path
from typing import Any

import pytest

from grader.domains.pytest_tasks.messages import Listed, Listing, Request, function_of
from grader.domains.pytest_tasks.runner.session import Session
from grader.sandbox.child.loader import Loader

_INPUT = input
_DETAILS = ("weight", "number", "visibility", "hide_errors", "leaderboard_column")


def main(exchange: str) -> None:
    """Reads a `Request` from the file `exchange`, and writes a `Listing` over it."""
    import_module("pytest_timeout")  # As in the child. It saves pytest from rewriting the plugin.
    gc.freeze()  # pytest collects garbage as each session ends, and need not scan its own code.
    request = Request(*json.loads(Path(exchange).read_text(encoding="utf-8")))
    folder = os.getcwd()
    loader = Loader(folder, request.own, lambda place: None, rescue=True)
    paths = [each.as_posix() for each in Path(request.file).parents][:-1]
    sys.path += map(os.path.abspath, paths)
    by_folder: dict[str, dict[str, bool]] = {}
    for path, is_named in request.paths.items():
        by_folder.setdefault(posixpath.dirname(path), {})[path] = is_named
    tests, errors, module = list[Listed](), dict[str, str](), ""
    for home, files in by_folder.items():
        random.seed(0)
        session = _ListingSession(folder, loader, request, files)
        named = [path for path in files if files[path]]
        whole = [home or "."] if len(named) < len(files) else []
        session.run(request.options, [*named, *whole])
        tests += session.tests
        errors |= session.problems()
        paths += session.import_paths
        module = module or session.module
    added = [path for path in dict.fromkeys(paths) if path not in ("", ".", *by_folder)]
    listing = Listing(tests, errors, module, added)
    Path(exchange).write_text(json.dumps({"listing": listing}), encoding="utf-8")


class _ListingSession(Session):
    def __init__(
        self, folder: str, loader: Loader, request: Request, files: Mapping[str, bool]
    ) -> None:
        super().__init__(folder, loader, request.names, request.own)
        self._request, self._files = request, files
        self.tests: list[Listed] = []
        self.import_paths: list[str] = []
        self.module = ""

    def after_own_import(self, module: Any) -> None:
        # A script that reads input which the tests supply cannot be imported without them.
        is_fed = builtins.input is not _INPUT or sys.stdin is not sys.__stdin__
        if self.path_of(module.__file__) == self._request.file and not is_fed:
            self.module = module.__name__

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return None if self.path_of(collection_path) in self._files else True

    def use(self, items: Sequence[pytest.Item]) -> None:
        self.import_paths = [self.path_of(path) for path in sys.path]
        unique = {self.id_of(item): item for item in items}
        siblings, seen = Counter(map(function_of, unique)), Counter[str]()
        for test_id, item in unique.items():
            function = function_of(test_id)
            self.tests.append(self._listed(item, seen[function], siblings[function]))
            seen[function] += 1

    def problems(self) -> dict[str, str]:
        errors = {path: self.error_for(path) for path in self._files}
        return {
            path: self._described(path, error)
            for path, error in errors.items()
            if error is not None and not isinstance(error, pytest.skip.Exception)
        }

    def _described(self, path: str, error: BaseException) -> str:
        if isinstance(error, SyntaxError):
            return f"{self.path_of(error.filename)}, line {error.lineno}: SyntaxError: {error.msg}"
        text = " ".join(str(error).split()).replace(self.folder + os.sep, "")
        return f"{path}: {type(error).__name__}: {text}"

    def _listed(self, item: pytest.Item, position: int, siblings: int) -> Listed:
        function, owner = getattr(item, "obj", None), getattr(item, "cls", None)
        details = {name: getattr(function, f"__{name}__", None) for name in _DETAILS}
        has_partial_credit = (
            inspect.isroutine(function) and "set_score" in inspect.signature(function).parameters
        )
        expects_failure = (
            getattr(o, "__unittest_expecting_failure__", 0) for o in (function, owner)
        )
        return Listed(
            self.id_of(item),
            position,
            siblings,
            self.path_of(item.config.inipath),
            _timeout_of(item),
            _is_skipped(item, function, owner),
            bool(item.get_closest_marker("xfail")) or any(expects_failure),
            isinstance(item, pytest.Function | pytest.DoctestItem) and not has_partial_credit,
            self._definition(item, owner),
            {
                name: float(value) if name == "weight" and isinstance(value, Real) else str(value)
                for name, value in details.items()
                if value is not None
            },
        )

    def _definition(self, item: pytest.Item, owner: type | None) -> tuple[str, str, str]:
        name = item.name.partition("[")[0]
        for base in owner.__mro__ if owner else ():
            if name in vars(base):
                file = getattr(sys.modules.get(base.__module__), "__file__", item.path)
                return self.path_of(file), base.__name__, name
        return self.path_of(item.path), "", name


def _timeout_of(item: pytest.Item) -> float:
    if mark := item.get_closest_marker("timeout"):
        return float(mark.kwargs.get("timeout") or next(iter(mark.args), 0) or 0)
    return float(item.config.getoption("timeout") or item.config.getini("timeout") or 0)


def _is_skipped(item: pytest.Item, *owners: object) -> bool:
    """A condition that is given as a string is left for grading to find out."""
    conditions = (
        condition
        for mark in item.iter_markers("skipif")
        for condition in mark.args or [mark.kwargs.get("condition", True)]
    )
    return (
        item.get_closest_marker("skip") is not None
        or any(not isinstance(condition, str) and condition for condition in conditions)
        or any(getattr(owner, "__unittest_skip__", False) for owner in owners)
    )
