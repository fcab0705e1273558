"""What a course's Python file imports and names, read without running it."""

from __future__ import annotations

import ast
import doctest
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from grader.core.decoding import decode

_IMPORTERS = ("import_module", "__import__", "importorskip", "find_spec")
_GLOBBERS = ("glob", "rglob", "iglob", "fnmatch", "filter")
# A timeout of this much is not in seconds.
_MILLISECONDS = 600
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


@dataclass
class Source:
    """
    imports    for each module, the names that the file takes from it
    at_import  those of the names that the file cannot be imported without
    early      the modules on which it depends whether its tests are collected, or are skipped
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
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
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
            source.patterns.update(part for part in ends if {*"*?["} & {*part})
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
                        case ast.Constant(int(seconds) | float(seconds)) if seconds < _MILLISECONDS:
                            yield seconds


def _examples(content: bytes) -> str:
    try:
        return "".join(
            each.source for each in doctest.DocTestParser().get_examples(decode(content))
        )
    except ValueError:
        return ""


def _parts(text: str) -> list[str]:
    """A placeholder, as in "maze{}.txt" or "maze%d.txt", parts a name as a slash does."""
    return list(filter(None, re.split(r"[/\\]|\{[^{}]*\}|%\d*[sd]", text)))


def _called(node: ast.AST) -> str:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def _imported(node: ast.AST, aliases: dict[str, str]) -> Iterator[tuple[str, list[str]]]:
    """`aliases` is kept up to date, with what each name that an import has bound stands for."""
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
    """In the order of the text. A node is guarded if it lies in a `try`."""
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
