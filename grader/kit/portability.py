"""Finding what works on a student's computer and will not where the class is graded."""

from __future__ import annotations

import ast
import sys
import warnings
from collections.abc import Iterable, Iterator

from grader.contract.suite import Suite
from grader.core.program import Program
from grader.core.results import Note
from grader.diagnosis.errors import source_line
from grader.kit import versions
from grader.kit.versions import Version

_MOST_WARNINGS = 10
_CATCH_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


class Survey:
    """Covers the files that the tasks name and those that they import, as the rest never run.

    imported  the top-level name of every module that they cannot do without
    """

    def __init__(self, program: Program, suite: Suite) -> None:
        self._program, self._packages = program, suite.packages
        self._own = {name.partition("/")[0].removesuffix(".py") for name in program.files}
        self._trees: dict[str, ast.Module] = {}
        self.imported: set[str] = set()
        pending = [name for name in suite.files if name in program.files]
        while pending:
            file = pending.pop(0)
            if file in self._trees or (tree := _parse(program.files[file])) is None:
                continue
            self._trees[file] = tree
            for _, name in _imports(tree):
                top = name.partition(".")[0]
                self.imported.add(top)
                pending += [
                    other
                    for other in program.files
                    if other == f"{top}.py" or (other.startswith(f"{top}/") and other[-3:] == ".py")
                ]

    def warnings(self, python: Version) -> list[Note]:
        """`python` is the version that grading uses."""
        notes = [
            Note(
                f"Warning: line {line} of `{file}` {problem}",
                source_line(self._program, file, line),
            )
            for file, tree in self._trees.items()
            if file in self._program.origins
            for line, problem in sorted({*self._problems(file, tree, python)})
        ]
        return notes[:_MOST_WARNINGS]

    def _problems(self, file: str, tree: ast.Module, python: Version) -> Iterator[tuple[int, str]]:
        grading = "Python {}.{}".format(*python)
        for line, what in _newer_syntax(self._program.files[file], python):
            yield line, f"uses {what}. Grading uses {grading}, which cannot read that statement."
        for line, name in (*_imports(tree), *_attributes(tree)):
            top = name.partition(".")[0]
            if top in self._own or top in self._packages:
                continue
            if lacking := versions.lacking(name, python):
                yield line, f"uses `{lacking}`. Grading uses {grading}, which does not have it."
            elif not versions.is_standard(top):
                yield line, f"imports `{top}`, which grading will not have, even if you install it."


def _parse(source: bytes) -> ast.Module | None:
    try:
        return _strictly_parsed(source, None)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _strictly_parsed(source: bytes, python: Version | None) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source.decode("utf-8", "replace"), feature_version=python)


def _newer_syntax(source: bytes, python: Version) -> Iterator[tuple[int, str]]:
    if python >= sys.version_info[:2]:
        return
    try:
        _strictly_parsed(source, python)
    except SyntaxError as error:
        yield error.lineno or 1, f"newer syntax ({error.msg})"
    if python < (3, 12):
        yield from versions.newer_f_strings(source.decode("utf-8", "replace"))


def _needed_nodes(tree: ast.Module) -> Iterator[ast.AST]:
    """Every node but those that grading never runs, or whose failure the student has handled."""
    pending: list[ast.AST] = [tree]
    while pending:
        yield (node := pending.pop())
        children: Iterable[ast.AST] = ast.iter_child_nodes(node)
        if isinstance(node, ast.If) and _is_never_true(node.test):
            children = node.orelse
        elif isinstance(node, ast.Try) and any(map(_catches_import_errors, node.handlers)):
            children = node.finalbody
        pending += children


def _is_never_true(test: ast.expr) -> bool:
    match test:
        case ast.Name("TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING"):
            return True
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
    return False


def _catches_import_errors(handler: ast.ExceptHandler) -> bool:
    if handler.type is None:
        return True
    return any(getattr(node, "id", "") in _CATCH_IMPORT_ERRORS for node in ast.walk(handler.type))


def _imports(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Each with its line, and dotted in full: `from math import inf` gives `math.inf`."""
    for node in _needed_nodes(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from ((node.lineno, f"{node.module}.{alias.name}") for alias in node.names)


def _attributes(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Uses such as `itertools.batched`, of a standard module that was imported whole."""
    modules = {
        alias.asname or alias.name: alias.name
        for node in _needed_nodes(tree)
        if isinstance(node, ast.Import)
        for alias in node.names
    }
    for node in _needed_nodes(tree):
        match node:
            case ast.Attribute(ast.Name(bound), attribute) if bound in modules:
                if (name := f"{modules[bound]}.{attribute}") in versions.ADDED:
                    yield node.lineno, name
