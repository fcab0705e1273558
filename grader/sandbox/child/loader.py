"""Importing a student's files one top-level statement at a time, skipping any that fails."""

from __future__ import annotations
import __future__

import ast
import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from importlib import import_module
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from grader.sandbox.child.plain import describe_error
from grader.sandbox.child.wire import LINES_PER_FILE

_MOST_NOTES = 20
# How `grader.intake.notebooks` starts each cell.
_CELL = "# %% cell "
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
# As on the student's machine, a file of the same name does not replace these.
_ALWAYS_LOADED = {"__main__", "abc", "codecs", "encodings", "io", "os", "site", "stat"}


class Statement(NamedTuple):
    node: ast.stmt
    code: CodeType
    flags: int


class Loader:
    """`announce` tells the worker which statement is next, in case it never ends."""

    def __init__(self, folder: str, files: Sequence[str], announce: Callable[[int], None]) -> None:
        self._folder = folder
        self._files = files
        self._announce = announce
        self._statements: dict[str, list[Statement]] = {}
        self._skip: Collection[int] = ()
        self._only_definitions = False
        self.notes: list[dict[str, Any]] = []
        execute = self._execute

        class Tolerant(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                execute(self.path, module)

        sys.path.insert(0, folder)
        sys.path_importer_cache[folder] = FileFinder(folder, (Tolerant, [".py"]))

    def load(self, file: str, skip: Collection[int], only_definitions: bool) -> ModuleType:
        """Import afresh, so that no global of the student's survives from an earlier task."""
        self._skip, self._only_definitions, self.notes = skip, only_definitions, []
        own = {name[:-3] for name in self._files if name.endswith(".py") and "/" not in name}
        own |= {name.partition("/")[0] for name in self._files if "/" in name} - set(
            sys.stdlib_module_names
        )
        own -= _ALWAYS_LOADED | set(sys.builtin_module_names)
        for name in [name for name in sys.modules if name.partition(".")[0] in own]:
            del sys.modules[name]
        return import_module(file.removesuffix(".py").replace("/", "."))

    def is_stub(self, file: str, name: str) -> bool:
        """Whether the function's last definition does nothing, as in a starter."""
        statements = self._statements.get(os.path.join(self._folder, file), [])
        found = [s.node for s in statements if getattr(s.node, "name", None) == name]
        if not found or not isinstance(found[-1], ast.FunctionDef):
            return False
        return all(map(_does_nothing, found[-1].body))

    def _execute(self, path: str, module: ModuleType) -> None:
        file = os.path.relpath(path, self._folder).replace(os.sep, "/")
        if path not in self._statements:
            self._statements[path] = _compile(path)
        base = (self._files.index(file) if file in self._files else 0) * LINES_PER_FILE
        for statement in self._statements[path]:
            node = statement.node
            place = base + node.lineno % LINES_PER_FILE
            if place in self._skip or (self._only_definitions and not _defines(node)):
                continue
            if not isinstance(node, ast.FunctionDef) or _calls_when_defined(node):
                self._announce(place)
            try:
                _run(statement, path, module)
            except BaseException as error:
                if len(self.notes) < _MOST_NOTES:
                    self.notes.append(self._note(file, node, error))

    def _note(self, file: str, node: ast.stmt, error: BaseException) -> dict[str, Any]:
        note = {"file": file, "line": node.lineno, **describe_error(error, self._folder)}
        if isinstance(node, _IMPORTS):
            note["binds"] = [(a.asname or a.name).partition(".")[0] for a in node.names][:20]
            source = node.names[0].name if isinstance(node, ast.Import) else node.module
            note["imports"] = (source or "").partition(".")[0]
        return note


def _compile(path: str) -> list[Statement]:
    with open(path, encoding="utf-8", errors="replace") as source:
        text = source.read()
    try:
        return list(_statements(text, path))
    except SyntaxError:
        if not text.startswith(_CELL):
            raise
    # A notebook: as in Jupyter, a cell that is not Python fails alone.
    statements: list[Statement] = []
    line = 1
    for cell in text.split(f"\n{_CELL}"):
        try:
            statements += list(_statements("\n" * (line - 1) + "#" + cell, path))
        except SyntaxError as error:
            failure = ast.parse(f"raise SyntaxError({error.msg!r})").body[0]
            ast.increment_lineno(failure, (error.lineno or line) - 1)
            statements.append(Statement(failure, _code(failure, path, 0), 0))
        line += cell.count("\n") + 1
    return statements


def _statements(text: str, path: str) -> Iterator[Statement]:
    tree = ast.parse(text, path)
    flags = 0
    for whole in tree.body:
        if isinstance(whole, ast.ImportFrom) and whole.module == "__future__":
            for alias in whole.names:
                flags |= getattr(getattr(__future__, alias.name, None), "compiler_flag", 0)
        for node in _one_import_each(whole):
            yield Statement(node, _code(node, path, flags), flags)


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


def _calls_when_defined(node: ast.FunctionDef) -> bool:
    parts = [*node.args.defaults, *node.args.kw_defaults]
    return bool(node.decorator_list) or not all(
        isinstance(part, ast.Constant | ast.Tuple | None) for part in parts
    )


def _defines(node: ast.stmt) -> bool:
    return isinstance(node, (*_DEFINITIONS, *_IMPORTS, ast.Assign, ast.AnnAssign))


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False
