"""One run of pytest, on the tests of one folder, and how it meets the student's files."""

from __future__ import annotations

import dis
import inspect
import io
import os
import posixpath
import re
import sys
import unittest
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from importlib import invalidate_caches
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import pytest

from grader.domains.pytest_tasks.runner.load_tests import SuiteModule
from grader.sandbox.child.loader import Loader

_CACHE = ".pytest_cache"
_OPTIONS = (
    *("--capture=no", "--color=no", "--tb=no", "--maxfail=0", "--basetemp=.pytest_tmp"),
    *("-p", "pytest_timeout", "-W", "ignore::pytest.PytestAssertRewriteWarning"),
    *("-o", f"cache_dir={_CACHE}", "-o", "tmp_path_retention_policy=failed"),
    *("-o", "required_plugins="),
)
# Options of plugins that only report on a run, or spread it over processes.
_IGNORED_OPTION = re.compile(
    r"(?<!\S)(-n|--(numprocesses|dist|(no-)?cov|html|self-contained-html|json-report)[\w-]*)"
    r"(=\S+|(?<=-n)\w+|\n[^-\s].*)?$",
    re.MULTILINE,
)


class Session:
    """A pytest plugin. Subclasses say what to do with the tests, in `use`.

    While tests are collected, the student's files are imported as for any other task: a statement
    that fails is skipped, and a name that is missing costs only the tests that use it. What a
    running test imports is left to Python, as the test may want to see a script run or fail.

    errors  by path, what kept a file or a folder from being collected. The top folder is "."
    """

    def __init__(
        self, folder: str, loader: Loader, names: Mapping[str, Sequence[str]], own: Sequence[str]
    ) -> None:
        self.folder, self._loader, self._own = folder, loader, own
        self.missing = _MissingNames(names)
        self.errors: dict[str, BaseException] = {}

    def run(self, options: Sequence[str], paths: Sequence[str]) -> None:
        """Raises nothing, and leaves no module of the folder imported."""
        import_paths, tolerated = sys.path[:], self._loader.tolerated
        os.chdir(self.folder)
        os.makedirs(_CACHE, exist_ok=True)  # pytest would set its mode, which a child may not.
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        self._forget_modules()
        self._loader.after_import = self._note_import
        # As unittest has it, a test can import from its own folder even if that is a package.
        homes = (path if os.path.isdir(path) else os.path.dirname(path) for path in paths)
        sys.path += dict.fromkeys(map(os.path.abspath, homes))
        here = f"--rootdir={self.folder}", f"--confcutdir={self.folder}"
        try:
            # pytest's own report goes wherever the standard output is as it starts.
            with redirect_stdout(io.StringIO()), redirect_stderr(stderr := io.StringIO()):
                status = pytest.main([*_OPTIONS, *here, *options, *paths], [self])
            if status == pytest.ExitCode.USAGE_ERROR:
                problem = stderr.getvalue().rpartition("error:")[2].rpartition("ERROR:")[2]
                raise pytest.UsageError(problem.strip().partition("\n")[0])
        except BaseException as error:
            self.errors.setdefault(".", error)
        finally:
            sys.path[:], self._loader.tolerated = import_paths, tolerated
            self._loader.after_import = lambda module: None
            os.chdir(self.folder)
            self._forget_modules()

    def use(self, items: Sequence[pytest.Item]) -> None:
        raise NotImplementedError

    def after_own_import(self, module: ModuleType) -> None:
        """Called after each import of a module of the student's."""

    def id_of(self, item: pytest.Item) -> str:
        """A test id that is the same in any folder, even if a parameter is a path."""
        return item.nodeid.replace(ascii(self.folder + os.sep)[1:-1], "")

    def path_of(self, file: object) -> str:
        """The path within the folder, or "" for a file that lies outside it."""
        return _path_within(self.folder, str(file)) if isinstance(file, str | Path) else ""

    def error_for(self, path: str) -> BaseException | None:
        places = (path, *(each.as_posix() for each in Path(path).parents))
        return next((self.errors[each] for each in places if each in self.errors), None)

    def modules(self) -> Iterator[tuple[str, ModuleType]]:
        """The modules that were imported from the folder."""
        for name, module in list(sys.modules.items()):
            details = getattr(module, "__dict__", {})
            place = details.get("__file__")
            # A package with no `__init__.py` has only a path.
            if place is None and hasattr(details.get("__path__"), "_path"):
                place = next(iter(details["__path__"]._path), None)
            if self.path_of(place):
                yield name, module

    def _forget_modules(self) -> None:
        """Another folder may have a module of the same name, and a script runs at each import."""
        for name, _ in self.modules():
            del sys.modules[name]
        invalidate_caches()

    def _note_import(self, module: ModuleType) -> None:
        if (path := self.path_of(getattr(module, "__file__", None))) in self._own:
            if path in self._loader.tolerated:
                self.missing.supply(module, posixpath.basename(path).removesuffix(".py"))
            self.after_own_import(module)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, args: list[str]) -> Generator[None]:
        args[:] = filter(None, _IGNORED_OPTION.sub("", "\n".join(args)).split("\n"))
        try:
            yield
        except Exception as error:
            self.errors["."] = _cause_of(error)
            raise

    def pytest_configure(self, config: pytest.Config) -> None:
        if config.getini("python_files") == ["test_*.py", "*_test.py"]:
            config.addinivalue_line("python_files", "test*.py")  # As unittest finds them.

    def pytest_pycollect_makemodule(self, module_path: Path, parent: Any) -> pytest.Module:
        return SuiteModule.from_parent(parent, path=module_path)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        report = yield
        if not report.passed and (caught := report.call.excinfo):
            self.errors.setdefault(self.path_of(collector.path) or ".", _cause_of(caught.value))
        return report

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.errors.setdefault(".", excinfo.value)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.errors.setdefault(".", excinfo.value)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        items = [item for item in session.items if not _is_of_a_mixin(item)]
        self._loader.tolerated = ()
        self.missing.withdraw(items, [module for _, module in self.modules()])
        self.use(items)
        return True


@lru_cache(maxsize=4096)
def _path_within(folder: str, file: str) -> str:
    whole = os.path.normpath(os.path.join(folder, file))
    if not file or file.startswith("<") or not (whole + os.sep).startswith(folder + os.sep):
        return ""
    return os.path.relpath(whole, folder).replace(os.sep, "/")


def _cause_of(error: BaseException) -> BaseException:
    """pytest wraps what goes wrong in importing a test file or a conftest.py."""
    is_wrapped = type(error).__name__ in ("CollectError", "ConftestImportFailure")
    return error.__cause__ if is_wrapped and error.__cause__ else error


def _is_of_a_mixin(item: pytest.Item) -> bool:
    """unittest runs a mixin's tests only in the classes that use it."""
    owner = getattr(item, "cls", None)
    if owner is None or issubclass(owner, unittest.TestCase):
        return False
    return any(issubclass(each, unittest.TestCase) for each in owner.__subclasses__())


class _Placeholder(type):
    """A class, so that a test file can subclass it."""

    problem: str


class _MissingNames:
    """Makes `from hw import a, b` cost only the tests of `b`, where the student has no `b`.

    Placeholders let the tests be collected. No test can pass with one, even a test that asks only
    whether it is callable, or that expects an exception. `names` is as in `messages.Test`.
    """

    def __init__(self, names: Mapping[str, Sequence[str]]) -> None:
        self._names = names
        self._placeholders: list[_Placeholder] = []
        self._problems: dict[pytest.Item, str] = {}
        self._called = ""

    def supply(self, module: ModuleType, stem: str) -> None:
        for name in self._names.get(stem, ()):
            if not hasattr(module, name):
                setattr(module, name, self._placeholder(name, stem))

    def withdraw(self, items: Sequence[pytest.Item], modules: Sequence[ModuleType]) -> None:
        """After collection, notes which tests use a placeholder, and removes the placeholders."""
        if not self._placeholders:
            return
        for item in items:
            parameters = getattr(getattr(item, "callspec", None), "params", {})
            used = _reached([getattr(item, "obj", None), *parameters.values()], item, set())
            if found := next((each for each in used if isinstance(each, _Placeholder)), None):
                self._problems[item] = found.problem
        for names in map(vars, modules):
            for name, value in list(names.items()):
                if any(value is each for each in self._placeholders):
                    del names[name]

    def error_in(self, item: pytest.Item) -> NameError | None:
        """The error of a test that has just run, if it used a placeholder."""
        problem, self._called = self._problems.get(item) or self._called, ""
        return NameError(problem) if problem else None

    def _placeholder(self, name: str, stem: str) -> _Placeholder:
        problem = f"name '{name}' is not defined in {stem}.py"

        def refuse(*arguments: Any, **named: Any) -> Any:
            self._called = problem
            raise NameError(problem)

        members = {"__new__": refuse, "__test__": False, "problem": problem}
        placeholder = _Placeholder(name, (), members)
        self._placeholders.append(placeholder)
        return placeholder


def _reached(values: Sequence[Any], item: pytest.Item, seen: set[int]) -> Iterator[Any]:
    """The values and, for each that is a function in the test's own file, all that it refers to."""
    for value in values:
        if id(value) in seen:
            continue
        seen.add(id(value))
        yield value
        function = inspect.unwrap(value) if inspect.isroutine(value) else None
        function = getattr(function, "__func__", function)
        if isinstance(function, FunctionType) and function.__code__.co_filename == str(item.path):
            named = _named_in(function.__code__, function.__globals__, getattr(item, "cls", None))
            yield from _reached(list(named), item, seen)


def _named_in(code: CodeType, names: Mapping[str, Any], owner: type | None) -> Iterator[Any]:
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            yield names.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and owner is not None:
            yield getattr(owner, step.argval, None)
        elif isinstance(step.argval, CodeType):
            yield from _named_in(step.argval, names, owner)
