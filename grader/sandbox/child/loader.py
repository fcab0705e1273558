"""Importing a student's files one top-level statement at a time, skipping any that fails."""

from __future__ import annotations
import __future__

import ast
import contextlib
import os
import sys
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from importlib import import_module
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
    SourcelessFileLoader,
)
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from grader.sandbox.child import demos
from grader.sandbox.child.parsing import Broken, parse
from grader.sandbox.child.plain import describe_error
from grader.sandbox.child.wire import LINES_PER_FILE, SETTING_UP

_MOST_NOTES = 20
# A file that takes longer than this to import is imported once, and not afresh for each task.
_SLOW_IMPORT_SECONDS = 2
# Compiling a syntax tree recurses once for each `elif`, so it needs a higher recursion limit.
_DEEPEST_TREE = 10_000
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
# As on the student's machine, a file of the same name does not replace these.
_ALWAYS_LOADED = {"__main__", "abc", "codecs", "encodings", "io", "os", "site", "stat"}
_ALWAYS_LOADED.update(sys.builtin_module_names)


class Statement(NamedTuple):
    node: ast.stmt
    code: CodeType
    flags: int


class Loader:
    """Imports the files in `folder`. `announce` tells the worker which statement is next, in case
    it never ends.

    notes         the statements that failed in the latest import
    unbound       the names that failed or skipped statements would have defined
    repairs       the file, line and kind of each typo that was repaired
    tolerated     the files that are imported in this way; any other is left to Python
    not_tried     the functions at which a line that only tries them out is stopped
    after_import  is handed each module of the folder, once it has been imported
    """

    def __init__(
        self, folder: str, files: Sequence[str], announce: Callable[[int], None], *, rescue: bool
    ) -> None:
        self._folder, self._files, self._announce, self._rescue = folder, files, announce, rescue
        self._compiled: dict[str, list[Statement | Broken]] = {}
        self._dispensable: dict[str, set[ast.stmt]] = {}
        self._searched_for_imports: set[str] = set()
        self._skip: Collection[int] = ()
        self._slow: dict[tuple[str, ...], ModuleType] = {}
        self._replacements: Mapping[str, Callable[[Any], Any]] = {}
        self.notes: list[dict[str, Any]] = []
        self.unbound: set[str] = set()
        self.repairs: list[tuple[str, int, str]] = []
        modules = {name[:-3] for name in files if name.endswith(".py") and "/" not in name}
        packages = {name.partition("/")[0] for name in files if "/" in name}
        self._own_modules = (modules | (packages - sys.stdlib_module_names)) - _ALWAYS_LOADED
        self._place = SETTING_UP
        self.tolerated: Collection[str] = files
        self.not_tried: Mapping[str, demos.MayStop] = {}
        self._name = ""
        self.after_import: Callable[[ModuleType], None] = lambda module: None
        sys.path.insert(0, folder)
        sys.path_hooks.insert(0, self._finder)
        sys.path_importer_cache.pop(folder, None)

    def _finder(self, path: str) -> FileFinder:
        path = os.path.abspath(path)
        if not ((path + os.sep).startswith(self._folder + os.sep) and os.path.isdir(path)):
            raise ImportError(path)
        loader = self

        class Tolerant(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                file = os.path.relpath(self.path, loader._folder).replace(os.sep, "/")
                if file in loader.tolerated:
                    importer = loader._place
                    loader._execute(file, self.path, module)
                    loader._move_to(importer)
                else:
                    super().exec_module(module)
                loader.after_import(module)

        compiled = (ExtensionFileLoader, EXTENSION_SUFFIXES), (SourcelessFileLoader, [".pyc"])
        return FileFinder(path, (Tolerant, [".py"]), *compiled)

    def load(
        self, name: str, skip: Collection[int], replacements: Mapping[str, Callable[[Any], Any]]
    ) -> ModuleType:
        """Import afresh, so that no global of the student's survives from an earlier task.

        Each of `replacements` is handed the student's function of that name, or None, and gives
        what to use instead. That happens as soon as it is defined, so that aliases and tables
        made at import get the replacement too.
        """
        key = (name, *replacements)
        if slow := self._slow.get(key):
            return slow
        self._name, self._skip, self._replacements = name, skip, replacements
        self.notes, self.unbound = [], set()
        for own in self._own_modules & sys.modules.keys():
            if hasattr(sys.modules.pop(own), "__path__"):
                for inner in [each for each in sys.modules if each.startswith(f"{own}.")]:
                    del sys.modules[inner]
        started = time.process_time()
        module = import_module(name)
        for function in replacements:
            if function.partition(".")[0] not in vars(module):
                self._replace(module, function)
        self._slow = {key: module} if time.process_time() - started > _SLOW_IMPORT_SECONDS else {}
        return module

    def read(self, file: str) -> ModuleType:
        """For a script: compiles it and notes its syntax errors, but runs nothing."""
        module, path = ModuleType("__main__"), os.path.join(self._folder, *file.split("/"))
        module.__file__, self.notes, self.unbound = path, [], set()
        for statement in self._statements(file, path):
            if isinstance(statement, Broken):
                self._note_broken(file, statement)
        return module

    def sound_nodes(self, module: ModuleType, file: str) -> list[ast.stmt]:
        """The module's top-level statements, less those that have ended a child."""
        nodes = self.nodes(getattr(module, "__file__", ""))
        return [node for node in nodes if self._place_of(file, node) not in self._skip]

    def _place_of(self, file: str, node: ast.stmt) -> int:
        return self._files.index(file) * LINES_PER_FILE + node.lineno % LINES_PER_FILE

    def _statements(self, file: str, path: str) -> list[Statement | Broken]:
        if path not in self._compiled:
            self._compiled[path] = self._compile(file, path)
        return self._compiled[path]

    def _note_broken(self, file: str, statement: Broken) -> None:
        line, error, binds = statement
        self._note(file, line, [binds] if binds else [], error, text=error.msg)

    def import_libraries(self) -> None:
        """Imports now what the student's functions import only once they are called."""
        for path in self._compiled.keys() - self._searched_for_imports:
            self._searched_for_imports.add(path)
            functions = (node for node in self.nodes(path) if isinstance(node, _DEFINITIONS))
            for node in (node for function in functions for node in ast.walk(function)):
                for each in _one_import_each(node) if isinstance(node, _IMPORTS) else ():
                    if _package_of(each) not in self._own_modules:
                        with contextlib.suppress(BaseException):
                            exec(_code(each, path, 0), {})

    def keeps(self, module: ModuleType) -> bool:
        """Whether it is too slow to be imported afresh."""
        return module in self._slow.values()

    def nodes(self, path: str) -> list[ast.stmt]:
        """The top-level statements of a file that has been imported."""
        return [each.node for each in self._compiled.get(path, ()) if isinstance(each, Statement)]

    def _execute(self, file: str, path: str, module: ModuleType) -> None:
        statements = self._statements(file, path)
        stoppable = self._stoppable(path) if module.__name__ == self._name else set()
        never_assigned: set[str] = set()
        for statement in statements:
            if isinstance(statement, Broken):
                self._note_broken(file, statement)
                continue
            node = statement.node
            place = self._place_of(file, node)
            if place in self._skip:
                self.unbound.update(_bound_by(node))
                continue
            if not isinstance(node, ast.FunctionDef) or _calls_when_defined(node):
                self._move_to(place)
            try:
                if node not in stoppable:
                    _run(statement, path, module)
                elif never_assigned.isdisjoint(demos.names_in(statement.code)):
                    with demos.stopping_at(self.not_tried, self._folder):
                        _run(statement, path, module)
                else:
                    raise demos.Stopped
            except demos.Stopped:
                never_assigned |= demos.assigned_by(node) - vars(module).keys()
            except BaseException as error:
                self._note(file, node.lineno, _bound_by(node), error, imports=_package_of(node))
            if isinstance(node, ast.Try):
                _finish_guarded_imports(node, statement.flags, path, module)
            for name in self._replacements:
                if name.partition(".")[0] in _bound_by(node):
                    self._replace(module, name)
        if sys.version_info >= (3, 14):
            _join_annotations(statements, path, module)

    def _stoppable(self, path: str) -> set[ast.stmt]:
        if self.not_tried and path not in self._dispensable:
            sound = [(s.node, s.code) for s in self._compiled[path] if isinstance(s, Statement)]
            self._dispensable[path] = demos.dispensable(sound)
        return self._dispensable.get(path, set())

    def _move_to(self, place: int) -> None:
        self._place = place
        self._announce(place)

    def _replace(self, module: ModuleType, function: str) -> None:
        """`function` is a name, or `Class.method`."""
        holder, _, name = function.rpartition(".")
        owner = getattr(module, holder, None) if holder else module
        if owner is not None:
            setattr(owner, name, self._replacements[function](getattr(owner, name, None)))

    def _compile(self, file: str, path: str) -> list[Statement | Broken]:
        with open(path, encoding="utf-8-sig", errors="replace") as source:
            text = source.read()
        usual_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(_DEEPEST_TREE)
        try:
            parsed = parse(text, path, rescue=self._rescue)
            self.repairs += [(file, line, kind) for kind, line in parsed.repaired.items()]
            return list(_compile_each(parsed.statements, path))
        except (RecursionError, MemoryError):
            # Too deep to take apart, so it is run whole.
            whole = compile(text, path, "exec", dont_inherit=True)
            return [Statement(ast.parse("pass").body[0], whole, 0)]
        finally:
            sys.setrecursionlimit(usual_limit)

    def _note(
        self, file: str, line: int, binds: list[str], error: BaseException, **details: str
    ) -> None:
        self.unbound.update(binds)
        if len(self.notes) < _MOST_NOTES:
            where = {"file": file, "line": line, "binds": binds[:_MOST_NOTES]}
            self.notes.append(where | describe_error(error, self._folder) | details)


def _compile_each(nodes: Sequence[ast.stmt | Broken], path: str) -> Iterator[Statement | Broken]:
    flags = 0
    for whole in nodes:
        if isinstance(whole, Broken):
            yield whole
            continue
        is_constant = isinstance(whole, ast.Expr) and isinstance(whole.value, ast.Constant)
        if is_constant and whole is not nodes[0]:
            continue  # Compiled alone, it would pass for the module's docstring.
        if isinstance(whole, ast.ImportFrom) and whole.module == "__future__":
            for alias in whole.names:
                flags |= getattr(getattr(__future__, alias.name, None), "compiler_flag", 0)
        for node in _one_import_each(whole):
            try:
                yield Statement(node, _code(node, path, flags), flags)
            except SyntaxError as error:
                # Some, such as a `break` outside a loop, are found only now.
                yield Broken(error.lineno or node.lineno, error, getattr(node, "name", ""))


def _code(node: ast.stmt, path: str, flags: int) -> CodeType:
    code: CodeType = compile(ast.Module([node], []), path, "exec", flags, dont_inherit=True)
    return code


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """`import pandas, math` must still import `math` where there is no pandas."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [
            ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node)
            for alias in node.names
        ]
    return [node]


def _run(statement: Statement, path: str, module: ModuleType) -> None:
    try:
        exec(statement.code, module.__dict__)
    except (NameError, TypeError, AttributeError):
        if not isinstance(statement.node, _DEFINITIONS):
            raise
        # A type hint that names something absent should not cost the whole function.
        flags = statement.flags | __future__.annotations.compiler_flag
        exec(_code(statement.node, path, flags), module.__dict__)


def _finish_guarded_imports(guard: ast.Try, flags: int, path: str, module: ModuleType) -> None:
    """Run the rest of a `try` that stopped at a missing import, except what would replace a name
    that its `except` defined. The student has matplotlib, say, so on their machine a `try` that
    imports it goes on to import NumPy."""
    first = next((at for at, node in enumerate(guard.body) if isinstance(node, _IMPORTS)), None)
    if first is None:
        return
    for node in (each for whole in guard.body[first:] for each in _one_import_each(whole)):
        if (names := _bound_by(node)) and vars(module).keys().isdisjoint(names):
            with contextlib.suppress(BaseException):
                exec(_code(node, path, flags), module.__dict__)


def _join_annotations(
    statements: Sequence[Statement | Broken], path: str, module: ModuleType
) -> None:
    """From Python 3.14 on, each statement's annotations replace those of the one before."""
    declared: list[ast.stmt] = []
    flags = 0
    for statement in statements:
        match statement:
            case Statement(ast.AnnAssign(ast.Name() as name, annotation) as node, _, flags):
                declared.append(ast.copy_location(ast.AnnAssign(name, annotation, None, 1), node))
    if declared:
        whole = compile(ast.Module(declared, []), path, "exec", flags, dont_inherit=True)
        exec(whole, vars(module))


def _bound_by(node: ast.stmt) -> list[str]:
    if isinstance(node, _DEFINITIONS):
        return [node.name]
    if isinstance(node, _IMPORTS):
        return [(alias.asname or alias.name).partition(".")[0] for alias in node.names]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
        return [name.id for name in names if isinstance(name.ctx, ast.Store)]
    return []


def _package_of(node: ast.stmt) -> str:
    source = node.names[0].name if isinstance(node, ast.Import) else getattr(node, "module", "")
    return (source or "").partition(".")[0]


def _calls_when_defined(node: ast.FunctionDef) -> bool:
    """Whether the `def` itself may run code, in a decorator or a default value."""
    parts = [*node.args.defaults, *node.args.kw_defaults]
    return bool(node.decorator_list) or not all(
        isinstance(part, ast.Constant | ast.Tuple | None) for part in parts
    )
