"""What a course's Python files import and name, and so which packages they need. None is run."""

from __future__ import annotations

import ast
import doctest
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import find_spec
from warnings import catch_warnings, simplefilter

from grader.core.decoding import decode
from grader.core.program import importable_names
from grader.domains.pytest_tasks.convention import GRADESCOPE_TOOLS, TOOLS
from grader.sandbox.dependencies import installed, locate, name_for_pip

_IMPORTERS = ("import_module", "__import__", "importorskip", "find_spec")
_GLOBBERS = ("glob", "rglob", "iglob", "fnmatch", "filter")
# A timeout this large is taken to be in milliseconds, and ignored.
_MOST_SECONDS = 600
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_FOR_PROCESSES = {"subprocess", "multiprocessing", "pexpect", "socket"}


@dataclass
class Source:
    """What is read from one file.

    imports    for each module, the names that the file takes from it
    at_import  those of the names that the file cannot be imported without
    early      the modules that decide whether its tests are collected or skipped
    words      the parts of its strings between slashes, and its whole numbers
    endings    the last part of each string
    patterns   the last part of each string that it globs with
    timeout    the most seconds that a decorator such as `@timeout(20)` allows
    """

    imports: dict[str, list[str]] = field(default_factory=dict)
    at_import: dict[str, list[str]] = field(default_factory=dict)
    early: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    endings: set[str] = field(default_factory=set)
    patterns: set[str] = field(default_factory=set)
    timeout: float = 0


def parsed(content: bytes | str) -> ast.Module:
    """Empty for a file that is not Python, which pytest reports if it matters."""
    try:
        with catch_warnings():
            simplefilter("ignore")
            return ast.parse(content)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


@lru_cache(maxsize=512)
def read_source(file: str, content: bytes) -> Source:
    """Any file but Python is read as a doctest."""
    tree = parsed(content if file.endswith(".py") else _examples(content))
    source, aliases = Source(timeout=max(_timeouts(tree), default=0)), dict[str, str]()
    for node, in_function, is_guarded in _walk(tree, in_function=False, is_guarded=False):
        for module, names in _imported(node, aliases):
            source.imports.setdefault(module, []).extend(names)
            if not (in_function or is_guarded):
                source.at_import.setdefault(module, []).extend(names)
            if not in_function or _called(node) in ("importorskip", "find_spec"):
                source.early.add(module)
        if isinstance(node, ast.Constant) and type(node.value) in (str, int):
            parts = _parts(str(node.value))
            source.words.update(parts)
            source.endings.update(parts[-1:])
        elif _called(node) in _GLOBBERS:
            texts = (n.value for n in ast.walk(node) if isinstance(n, ast.Constant))
            ends = (part for text in texts if type(text) is str for part in _parts(text)[-1:])
            source.patterns.update(part for part in ends if re.search(r"[*?[]", part))
    return source


def _timeouts(tree: ast.Module) -> Iterator[float]:
    constants = {}
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(name)], ast.Constant() as value):
                constants[name] = value
        for call in getattr(node, "decorator_list", ()):
            if "timeout" in _called(call).lower():
                for argument in (*call.args, *(each.value for each in call.keywords)):
                    match constants.get(ast.unparse(argument), argument):
                        case ast.Constant(int(seconds) | float(seconds)) if seconds < _MOST_SECONDS:
                            yield seconds


def _examples(content: bytes) -> str:
    try:
        return "".join(
            each.source for each in doctest.DocTestParser().get_examples(decode(content))
        )
    except ValueError:
        return ""


def _parts(text: str) -> list[str]:
    """A placeholder, as in "maze{}.txt" or "maze%d.txt", splits a name as a slash does."""
    return list(filter(None, re.split(r"[/\\]|\{[^{}]*\}|%\d*[sd]", text)))


def _called(node: ast.AST) -> str:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def _imported(node: ast.AST, aliases: dict[str, str]) -> Iterator[tuple[str, list[str]]]:
    """Each module that the node imports, with the names taken from it. Updates `aliases`, which
    has what each imported name stands for."""
    match node:
        case ast.Import(names):
            aliases |= {each.asname or each.name: each.name for each in names}
            yield from ((each.name, []) for each in names)
        case ast.ImportFrom(module, names):
            aliases |= {n.asname or n.name: f"{module or ''}.{n.name}".strip(".") for n in names}
            yield module or "", [each.name for each in names if each.name != "*"]
        case ast.Attribute(ast.Name() | ast.Attribute() as owner, name, ast.Load()):
            if aliased := aliases.get(ast.unparse(owner)):
                yield aliased, [name]
        case ast.Call(args=[ast.Constant(str(name)), *_]) if _called(node) in _IMPORTERS:
            yield name, []
        case ast.Assign([ast.Name("pytest_plugins")], plugins):
            constants = (each for each in ast.walk(plugins) if isinstance(each, ast.Constant))
            yield from ((str(each.value), []) for each in constants)


def _walk(
    node: ast.AST, *, in_function: bool, is_guarded: bool
) -> Iterator[tuple[ast.AST, bool, bool]]:
    """Every node, in source order. A node is guarded if it lies in a `try`."""
    yield node, in_function, is_guarded
    for name, value in ast.iter_fields(node):
        is_body = isinstance(node, _FUNCTIONS) and name == "body"
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from _walk(
                    child,
                    in_function=in_function or is_body,
                    is_guarded=is_guarded or isinstance(node, ast.Try),
                )


def plugin_options(packages: Sequence[str]) -> list[str]:
    """The options that make pytest load the plugins among the packages."""
    options = []
    for distribution in filter(None, (installed(name_for_pip(each)) for each in packages)):
        for entry in distribution.entry_points.select(group="pytest11"):
            if entry.module not in TOOLS:
                options += ["-p", entry.module]
    return options


class Requirements:
    """The packages that tests need. `sources` is their code by path, and `paths` are all the files
    beside them."""

    def __init__(self, sources: Mapping[str, Source], paths: Iterable[str]) -> None:
        self._sources = sources
        self._local = importable_names(paths)

    @property
    def tools(self) -> Mapping[str, str]:
        """The testing packages, which need no entry under `packages`."""
        imported = {m for source in self._sources.values() for m in self._foreign(source.imports)}
        return TOOLS if imported.isdisjoint(GRADESCOPE_TOOLS) else TOOLS | GRADESCOPE_TOOLS

    def warnings(self, packages: Sequence[str], tests: Collection[str]) -> Iterator[str]:
        """Raises `ValueError` for a package whose absence would change which tests there are.
        A helper of the `tests` may import what nobody has, in a function that they never call."""
        allowed = locate((*packages, *self.tools)).modules
        for file, source in self._sources.items():
            early = self._foreign(source.early)
            for module in sorted(self._foreign(source.imports) - allowed.keys()):
                advice = f"{file} imports `{module}`; add that to `packages`"
                is_installed = find_spec(module) is not None
                if module in early and is_installed:
                    raise ValueError(advice)
                if module not in early and (is_installed or file in tests):
                    yield advice
            for module in sorted(_FOR_PROCESSES & source.imports.keys()):
                names = source.imports[module]
                if names and all(n.endswith("Error") for n in names):
                    continue
                yield (
                    f"{file} imports `{module}`, but a test that starts a process or uses the "
                    "network cannot run in the sandbox"
                )

    def _foreign(self, modules: Collection[str]) -> set[str]:
        """The top-level names of the modules that are neither Python's nor the course's."""
        names = {module.partition(".")[0] for module in modules}
        return set(filter(str.isidentifier, names)) - self._local - sys.stdlib_module_names
