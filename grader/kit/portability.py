"""Finding what works on a student's computer and will not where the class is graded."""

from __future__ import annotations

import ast
import io
import sys
import tokenize
import warnings
from collections.abc import Iterable, Iterator

from grader.contract.suite import Suite
from grader.core.program import Program
from grader.core.results import Note
from grader.diagnosis.listing import FileListing

_MOST_WARNINGS = 10
_CATCH_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}

Version = tuple[int, int]


def _by_name(names_by_version: dict[Version, str]) -> dict[str, Version]:
    return {name: version for version, names in names_by_version.items() for name in names.split()}


ADDED = _by_name(
    {
        (3, 11): """
            tomllib contextlib.chdir datetime.UTC enum.StrEnum enum.ReprEnum enum.EnumType
            enum.member enum.nonmember enum.verify math.cbrt math.exp2 operator.call re.NOFLAG
            typing.LiteralString typing.Never typing.NotRequired typing.Required typing.Self
            typing.TypeVarTuple typing.Unpack typing.assert_never typing.assert_type
            typing.dataclass_transform typing.reveal_type
        """,
        (3, 12): """
            collections.abc.Buffer itertools.batched math.sumprod random.binomialvariate
            typing.TypeAliasType typing.override
        """,
        (3, 13): """
            copy.replace math.fma queue.ShutDown re.PatternError statistics.kde typing.NoDefault
            typing.ReadOnly typing.TypeIs warnings.deprecated
        """,
        (3, 14): """
            annotationlib compression functools.Placeholder heapq.heapify_max heapq.heappop_max
            heapq.heappush_max heapq.heappushpop_max heapq.heapreplace_max operator.is_none
            operator.is_not_none string.templatelib
        """,
    }
)
REMOVED = _by_name(
    {
        (3, 11): "binhex",
        (3, 12): "asynchat asyncore distutils imp smtpd",
        (3, 13): """
            aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap nis nntplib ossaudiodev
            pipes sndhdr spwd sunau telnetlib uu xdrlib
        """,
    }
)
# Grading is on a Linux machine with no screen.
_DESKTOP_ONLY = {"msilib", "msvcrt", "tkinter", "turtle", "winreg", "winsound"}


class Survey:
    """Reads the tasks' files and the files that those import. The student's other files never run.

    imported  the top-level name of every module that these files need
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
                pending += _files_of_module(top, program)

    def warnings(self, python: Version) -> list[Note]:
        """`python` is the version that grading uses."""
        notes = [
            Note(
                f"Warning: line {line} of `{file}` {problem}",
                FileListing(self._program, file).quoted(line),
            )
            for file, tree in self._trees.items()
            if file in self._program.origins
            for line, problem in sorted(set(self._problems(file, tree, python)))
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
            if absent := lacking(name, python):
                yield line, f"uses `{absent}`. Grading uses {grading}, which does not have it."
            elif not _is_standard(top):
                yield line, f"imports `{top}`, which grading will not have, even if you install it."


def _files_of_module(module: str, program: Program) -> list[str]:
    sources = [name for name in program.files if name.endswith(".py")]
    return [name for name in sources if name == f"{module}.py" or name.startswith(f"{module}/")]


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
        yield from newer_f_strings(source.decode("utf-8", "replace"))


def _needed_nodes(tree: ast.Module) -> Iterator[ast.AST]:
    """Every node but those that grading never runs, or whose failure the student has handled."""
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        yield node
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
    """The line and the full name of each import: `from math import inf` gives `math.inf`."""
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
                if (name := f"{modules[bound]}.{attribute}") in ADDED:
                    yield node.lineno, name


def lacking(name: str, python: Version) -> str | None:
    """The first part of a dotted name that other versions have and this one does not."""
    parts = name.split(".")
    for count in range(1, len(parts) + 1):
        start = ".".join(parts[:count])
        if start in ADDED and python < ADDED[start]:
            return start
        if start in REMOVED and python >= REMOVED[start]:
            return start
    return None


def _is_standard(module: str) -> bool:
    known = module in sys.stdlib_module_names or module in ADDED or module in REMOVED
    return known and module not in _DESKTOP_ONLY


def newer_f_strings(source: str) -> Iterator[tuple[int, str]]:
    """What 3.12 began to allow between an f-string's braces; `ast.parse` does not tell.
    An older Python has none of these tokens, and refuses such code itself."""
    quotes: list[str] = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind, text, line = tokenize.tok_name[token.type], token.string, token.start[0]
        if kind == "FSTRING_END":
            quotes.pop()
            continue
        # The text of the innermost f-string is between the braces only of those around it.
        around = quotes[:-1] if kind == "FSTRING_MIDDLE" else quotes
        if any(quote in text for quote in around):
            yield line, "an f-string's own quotation mark between its braces"
        elif around and ("\\" in text or kind == "COMMENT"):
            yield line, "a backslash or a comment between an f-string's braces"
        elif kind == "NL" and any(len(quote) == 1 for quote in around):
            yield line, "a line break between an f-string's braces"
        if kind == "FSTRING_START":
            quotes.append(text.lstrip("fFrR"))
