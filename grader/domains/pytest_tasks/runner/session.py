"""One run of pytest, on the tests of one folder, and how it meets the student's files."""

from __future__ import annotations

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
from types import ModuleType
from typing import Any

import pytest

from grader.domains.pytest_tasks.runner.missing import MissingNames
from grader.domains.pytest_tasks.runner.suites import SuiteModule
from grader.sandbox.child.loader import Loader

_CACHE = ".pytest_cache"
_OPTIONS = (
    *("--capture=no", "--color=no", "--tb=no", "--maxfail=0", "--basetemp=.pytest_tmp"),
    *("-p", "pytest_timeout", "-W", "ignore::pytest.PytestAssertRewriteWarning"),
    *("-o", f"cache_dir={_CACHE}", "-o", "tmp_path_retention_policy=failed"),
    *("-o", "required_plugins="),
)
# Options of plugins that only report on a run, or spread it over processes.
_IDLE_OPTION = re.compile(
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
        self.missing = MissingNames(names)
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
            with redirect_stdout(io.StringIO()), redirect_stderr(said := io.StringIO()):
                status = pytest.main([*_OPTIONS, *here, *options, *paths], [self])
            if status == pytest.ExitCode.USAGE_ERROR:
                complaint = said.getvalue().rpartition("error:")[2].rpartition("ERROR:")[2]
                raise pytest.UsageError(complaint.strip().partition("\n")[0])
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
        """For each of the student's modules."""

    def id_of(self, item: pytest.Item) -> str:
        """The same in any folder, even if a parameter is a path."""
        return item.nodeid.replace(ascii(self.folder + os.sep)[1:-1], "")

    def path_of(self, file: object) -> str:
        """Within the folder, or "" for what lies outside it."""
        return _path_within(self.folder, str(file)) if isinstance(file, str | Path) else ""

    def error_for(self, path: str) -> BaseException | None:
        places = (path, *(each.as_posix() for each in Path(path).parents))
        return next((self.errors[each] for each in places if each in self.errors), None)

    def modules(self) -> Iterator[tuple[str, ModuleType]]:
        """Those that were imported from the folder."""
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
        args[:] = filter(None, _IDLE_OPTION.sub("", "\n".join(args)).split("\n"))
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
    return error.__cause__ or error if is_wrapped else error


def _is_of_a_mixin(item: pytest.Item) -> bool:
    """unittest runs a mixin's tests only in the classes that use it."""
    owner = getattr(item, "cls", None)
    if owner is None or issubclass(owner, unittest.TestCase):
        return False
    return any(issubclass(each, unittest.TestCase) for each in owner.__subclasses__())
