"""A zip that Python runs: the runner, the judges and the frozen public cases.

Its source files are found by following imports. The build stops if they lead to a module that
students must not have, or that a bare Python cannot load.
"""

from __future__ import annotations

import ast
import importlib.metadata
import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from grader.assignment.loading import SEED_FILE
from grader.contract.diagnostics import BehaviourTable
from grader.core.errors import InputError
from grader.kit.frozen import CONFINING_FOLDER, DATA_FOLDER, Freezer, KitData
from grader.kit.writing import File, zipped
from grader.sandbox.dependencies import SERVER, entries_of
from grader.submission.reading import is_built

_ROOT = Path(__file__).resolve().parents[2]
_INSTRUCTOR_SIDE = re.compile(
    r"(reference|pydantic\w*|grader\.assignment|grader\.contract\.(kind|models)"
    r"|grader\.domains\.\w+\.authoring)(\.|$)"
)
_LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING)", re.IGNORECASE)

# Each library's import name, and the distribution that it comes from.
_LIBRARIES = {"chardet": "chardet", "jinja2": "Jinja2", "markupsafe": "MarkupSafe"}
_CONFINING_LIBRARIES = {"py_landlock": "py-landlock", "pyseccomp": "pyseccomp"}

# A shorter seed could be in a file by chance.
_SHORTEST_SEED_SOUGHT = 12

# Any Python must be able to parse this, down to 2.7.
_MAIN = '''\
import os
import sys
import zipimport

if sys.version_info < (3, 10):
    sys.stderr.write(
        "error: this needs Python 3.10 or later, and was started with Python %d.%d\\n"
        % sys.version_info[:2]
    )
    sys.exit(2)


class Importer(zipimport.zipimporter):
    """Compiles each module once. zipimporter compiles it again just to learn its file's name."""

    def get_filename(self, name):
        path = os.path.join(self.archive, *name.split("."))
        return os.path.join(path, "__init__.py") if self.is_package(name) else path + ".py"


def importer(path):
    if not (path + os.sep).startswith(archive + os.sep):
        raise ImportError(path)
    return Importer(path)


# Jinja2 finds no template in a zip whose path has "." or ".." in it.
archive = sys.path[0] = os.path.realpath(sys.path[0])
sys.path_hooks.insert(0, importer)
sys.path_importer_cache.pop(archive, None)

from {entry} import main

sys.exit(main(sys.argv[1:]))
'''


def archive_members(
    entry: str,
    data: KitData,
    tables: Sequence[BehaviourTable],
    scripts: Mapping[str, str],
    *,
    confining: bool = False,
    freezer: Freezer | None = None,
    libraries: Mapping[str, bytes] = {},
) -> dict[str, bytes]:
    """The archive's files, by path.

    entry      the module whose `main` runs
    scripts    the instructor's. Only those whose text a judge holds reach the archive
    confining  whether to include the libraries that confine the sandbox
    freezer    one that has stored other cases, which the archive must be able to read too
    libraries  more files for the sandbox to import
    """
    freezer = freezer or Freezer()
    members = _inside(f"grader/kit/{DATA_FOLDER}", freezer.kit_files(data, tables))
    members["__main__.py"] = _MAIN.format(entry=entry).encode()
    # The server is loaded by name, so no import leads to it.
    modules = {entry, SERVER, *freezer.modules}
    held = [value for part in data.suite.tasks for value in vars(part.judge).values()]
    shipped = {file: source for file, source in scripts.items() if source in held}
    members |= grader_sources(modules, shipped, data.suite.requires)
    members |= _templates() | _licences("search-grader")
    for name, distribution in _LIBRARIES.items():
        members |= _library_sources(name, distribution) | _licences(distribution)
    if confining:
        for name, distribution in _CONFINING_LIBRARIES.items():
            members |= _inside(CONFINING_FOLDER, _library_sources(name, distribution))
            members |= _licences(distribution)
    return members | _inside(CONFINING_FOLDER, libraries)


def _inside(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{path}": content for path, content in files.items()}


def as_archive(members: Mapping[str, bytes]) -> File:
    return File(zipped({name: File(data) for name, data in members.items()}), built=True)


def refuse_seeds(files: Mapping[str, bytes], seeds: Iterable[str | None]) -> None:
    """Raises `InputError` if a file that students will receive gives a seed away."""
    secrets = [seed.encode() for seed in seeds if seed and len(seed) >= _SHORTEST_SEED_SOUGHT]
    for name, content in files.items():
        if name.rpartition("/")[2] == SEED_FILE or any(secret in content for secret in secrets):
            raise InputError(
                f"{name} would give students the seed of the hidden cases; take the seed out of "
                "the starter and the handout"
            )


def grader_sources(
    modules: Iterable[str], scripts: Mapping[str, str], required: Iterable[str] = ()
) -> dict[str, bytes]:
    """These modules, and all of the grader's that they or the instructor's scripts import.
    `required` are the packages that users of the archive are told to install."""
    available = {*sys.stdlib_module_names, *_LIBRARIES, *required}
    sources: dict[str, bytes] = {}
    pending = [(name, "the assignment", True) for name in sorted(modules)]
    for file, script in scripts.items():
        pending += [(name, file, on_load) for name, on_load in _imports_of(script, "")]
    while pending:
        name, importer, on_load = pending.pop()
        top = name.partition(".")[0]
        if _INSTRUCTOR_SIDE.match(name):
            raise InputError(
                f"{importer} needs `{name}`, which is for instructors only and must not reach "
                "students; a judge, its convention and its cases' data have to do without it"
            )
        if top != "grader" and top not in available and on_load:
            raise InputError(
                f"{importer} needs `{top}`, which a bare Python does not have; "
                "use only the standard library there"
            )
        path = _source_of(name) if top == "grader" else None
        if path is None or (member := path.relative_to(_ROOT).as_posix()) in sources:
            continue
        sources[member] = path.read_bytes()
        package = ".".join(member.split("/")[:-1])
        needs = [(name.rpartition(".")[0] or top, True), *_imports_of(sources[member], package)]
        pending += [(needed, f"`{name}`", on_load) for needed, on_load in needs]
    return sources


def _templates() -> dict[str, bytes]:
    return {
        path.relative_to(_ROOT).as_posix(): path.read_bytes()
        for package in ("figures", "pages")
        for path in (_ROOT / "grader" / package / "templates").glob("[!.]*")
    }


def _library_sources(name: str, distribution: str) -> dict[str, bytes]:
    """A library's Python files and data, by path. Compiled speed-ups are left behind."""
    spec = importlib.util.find_spec(name)
    if spec is None or spec.origin is None:
        raise InputError(
            f"{distribution} has to be included but is not installed here; "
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
    """An installed package's files and metadata, by path within site-packages. Empty if any file is
    compiled, as that runs on only one system."""
    entries = entries_of(distribution)
    files = [f for f in distribution.files or () if f.parts[0] in entries and f.suffix != ".pyc"]
    if any(is_built(file.name) for file in files):
        return {}
    return {file.as_posix(): file.read_binary() for file in files}


def _licences(distribution: str) -> dict[str, bytes]:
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
def _imports_of(source: str | bytes, package: str) -> tuple[tuple[str, bool], ...]:
    return tuple(_imports(ast.parse(source), package, on_load=True))


def _imports(node: ast.AST, package: str, *, on_load: bool) -> Iterator[tuple[str, bool]]:
    """Each name that may be imported, and whether that happens as soon as the module loads."""
    children: Iterable[ast.AST] = ast.iter_child_nodes(node)
    match node:
        case ast.Import(names=names):
            yield from ((alias.name, on_load) for alias in names)
        case ast.ImportFrom(module=module, names=names, level=level):
            source = importlib.util.resolve_name("." * level + (module or ""), package)
            yield from ((f"{source}.{alias.name}", on_load) for alias in names)
            yield source, on_load
        case ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=otherwise):
            children = otherwise
    for child in children:
        if not isinstance(child, ast.expr):
            yield from _imports(child, package, on_load=on_load and isinstance(node, ast.Module))
