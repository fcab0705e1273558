"""Which source files an archive needs, found by following imports, and which it must not hold."""

from __future__ import annotations

import ast
import importlib.metadata
import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from grader.core.errors import InputError
from grader.sandbox.packages import entries_of
from grader.submission.reading import is_built

_ROOT = Path(__file__).resolve().parents[2]
_INSTRUCTOR_SIDE = re.compile(
    r"(reference|pydantic\w*|grader\.assignment|grader\.contract\.(domain|kind)|grader\.domains\.\w+\.authoring)(\.|$)"
)
_LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING)", re.IGNORECASE)

# Each library's import name, and the distribution that it comes from.
LIBRARIES = {"chardet": "chardet", "jinja2": "Jinja2", "markupsafe": "MarkupSafe"}
CONFINING_LIBRARIES = {"py_landlock": "py-landlock", "pyseccomp": "pyseccomp"}


def grader_sources(
    modules: Iterable[str], scripts: Mapping[str, str], required: Iterable[str] = ()
) -> dict[str, bytes]:
    """These modules, and all of the grader's that they or the instructor's scripts import.
    `required` are the packages that users of the archive are told to install."""
    available = {*sys.stdlib_module_names, *LIBRARIES, *required}
    sources: dict[str, bytes] = {}
    pending = [(name, "the assignment", True) for name in sorted(modules)]
    for file, script in scripts.items():
        pending += [(name, file, at_once) for name, at_once in _needs(script, "")]
    while pending:
        name, importer, at_once = pending.pop()
        top = name.partition(".")[0]
        if _INSTRUCTOR_SIDE.match(name):
            raise InputError(
                f"{importer} needs `{name}`, which is for instructors only and must not reach "
                "students; a judge, its convention and its cases' data have to do without it"
            )
        if top != "grader" and top not in available and at_once:
            raise InputError(
                f"{importer} needs `{top}`, which a bare Python does not have; "
                "use only the standard library there"
            )
        path = _source_of(name) if top == "grader" else None
        if path is None or (member := path.relative_to(_ROOT).as_posix()) in sources:
            continue
        sources[member] = path.read_bytes()
        package = ".".join(member.split("/")[:-1])
        needs = [(name.rpartition(".")[0] or top, True), *_needs(sources[member], package)]
        pending += [(needed, f"`{name}`", at_once) for needed, at_once in needs]
    return sources


def templates(packages: Iterable[str]) -> dict[str, bytes]:
    return {
        path.relative_to(_ROOT).as_posix(): path.read_bytes()
        for package in packages
        for path in _ROOT.joinpath(*package.split("."), "templates").glob("[!.]*")
    }


def library_sources(name: str, distribution: str) -> dict[str, bytes]:
    """A library's Python files and data, by path. Compiled speed-ups are left behind."""
    spec = importlib.util.find_spec(name)
    if spec is None or spec.origin is None:
        raise InputError(
            f"{distribution} has to be carried along but is not installed here; "
            f"run `python -m pip install {distribution}`"
        )
    origin = Path(spec.origin)
    if not spec.submodule_search_locations:
        return {origin.name: origin.read_bytes()}
    return {
        path.relative_to(origin.parent.parent).as_posix(): path.read_bytes()
        for path in origin.parent.rglob("*")
        if path.suffix in (".py", ".bin")
    }


def distribution_files(distribution: importlib.metadata.Distribution) -> dict[str, bytes]:
    """All of it, with its metadata, by path within site-packages. Empty if any of it is compiled,
    as that runs on only one system."""
    entries = entries_of(distribution)
    files = [f for f in distribution.files or () if f.parts[0] in entries and f.suffix != ".pyc"]
    if any(is_built(file.name) for file in files):
        return {}
    return {file.as_posix(): file.read_binary() for file in files}


def licences(distribution: str) -> dict[str, bytes]:
    try:
        files = importlib.metadata.files(distribution) or []
    except importlib.metadata.PackageNotFoundError:
        return {}
    return {
        f"licences/{distribution}/{file.name}": file.read_binary()
        for file in files
        if _LICENCE_FILE.match(file.name) and file.parts[0].endswith("-info")
    }


def _source_of(module: str) -> Path | None:
    """None for a name that a module defines, as in `from grader.core.text import clip`."""
    base = _ROOT.joinpath(*module.split("."))
    # Looked up in a listing, because some file systems would take `Judge` for judge.py.
    siblings = os.listdir(base.parent) if base.parent.is_dir() else ()
    if base.name in siblings and (base / "__init__.py").is_file():
        return base / "__init__.py"
    return base.with_suffix(".py") if f"{base.name}.py" in siblings else None


@cache
def _needs(source: str | bytes, package: str) -> tuple[tuple[str, bool], ...]:
    return tuple(_imports(ast.parse(source), package, at_once=True))


def _imports(node: ast.AST, package: str, *, at_once: bool) -> Iterator[tuple[str, bool]]:
    """Each name that may be imported, and whether the module cannot even load without it."""
    children: Iterable[ast.AST] = ast.iter_child_nodes(node)
    match node:
        case ast.Import(names=names):
            yield from ((alias.name, at_once) for alias in names)
        case ast.ImportFrom(module=module, names=names, level=level):
            source = importlib.util.resolve_name("." * level + (module or ""), package)
            yield from ((f"{source}.{alias.name}", at_once) for alias in names)
            yield source, at_once
        case ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=otherwise):
            children = otherwise
    for child in children:
        if not isinstance(child, ast.expr):
            yield from _imports(child, package, at_once=at_once and isinstance(node, ast.Module))
