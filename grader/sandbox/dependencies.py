"""Finding all the code that a child depends on.

Installed packages are read from disk, so the sandbox must be told their paths. The grader's own
modules are sent to the server as code, so that no folder of the grader's is ever readable.
"""

from __future__ import annotations

import glob
import importlib.util
import io
import os
import pickle
import pkgutil
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.machinery import SourceFileLoader
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from grader.sandbox.child.imports import plain_name

# The grader's own packages hold the answers, and every package shares the other two folders.
_NEVER = {"grader", "reference", "..", "__pycache__"}
_METADATA = (".dist-info", ".egg-info")
SERVER = "grader.sandbox.child.server"
# Fixed, so that whichever Python writes the data, every supported one reads it.
_PROTOCOL = 4


class Installed(NamedTuple):
    """Where some installed packages are.

    modules  for each top-level module, the folder that holds it
    paths    all that they are made of: code, data, shared libraries and metadata
    """

    modules: dict[str, str]
    paths: list[str]

    @property
    def metadata(self) -> list[str]:
        return [path for path in self.paths if path.endswith(_METADATA)]


@cache
def locate(packages: tuple[str, ...]) -> Installed:
    """`packages` are import names. One that is not installed is left out."""
    modules: dict[str, str] = {}
    paths: list[str] = []
    for distribution in with_requirements(map(name_for_pip, packages)):
        modules |= dict.fromkeys(modules_of(distribution), str(distribution.locate_file("")))
        paths += (str(distribution.locate_file(entry)) for entry in entries_of(distribution))
    modules |= folders_of(packages)
    for name, folder in modules.items():
        # Some packages have no metadata, and an editable install lies apart from its metadata.
        for pattern in (name, f"{name}.*"):
            paths += glob.glob(os.path.join(glob.escape(folder), pattern))
    return Installed(modules, sorted(set(filter(os.path.exists, paths))))


def folders_of(modules: Iterable[str]) -> dict[str, str]:
    """For each of the modules that is installed, the folder that holds it."""
    folders = {}
    for name in modules:
        spec = importlib.util.find_spec(name)
        if spec is not None and spec.has_location and spec.origin is not None:
            inside = os.path.dirname(spec.origin)
            folders[name] = os.path.dirname(inside) if spec.submodule_search_locations else inside
    return folders


def with_requirements(
    names: Iterable[str], but: Collection[str] = ()
) -> list[metadata.Distribution]:
    """The distributions that pip knows by these names, and then all that they require.
    `but` has the `plain_name` of each one to leave out."""
    found: dict[str, metadata.Distribution] = {}
    pending = list(names)
    for name in pending:
        key = plain_name(name)
        if key not in found and key not in but and (distribution := installed(name)):
            found[key] = distribution
            pending += _required_by(distribution)
    return list(found.values())


@cache
def name_for_pip(package: str) -> str:
    """`sklearn` is imported, but `scikit-learn` is installed."""
    namesake = installed(package)
    if namesake and package in modules_of(namesake):
        return package
    suppliers = (each for each in metadata.distributions() if package in modules_of(each))
    return next((each.name for each in suppliers), package)


def installed(name_for_pip: str) -> metadata.Distribution | None:
    return next(iter(metadata.distributions(name=name_for_pip)), None)


def modules_of(distribution: metadata.Distribution) -> list[str]:
    names = (re.sub(r"\.(py|(.*\.)?(so|pyd))$", "", entry) for entry in entries_of(distribution))
    return [name for name in names if name.isidentifier()]


def entries_of(distribution: metadata.Distribution) -> list[str]:
    """The files and folders that it has at the top of site-packages."""
    # Debian's packages have no record of their files.
    listed = distribution.read_text("RECORD") or distribution.read_text("top_level.txt") or ""
    return sorted(set(re.findall(r"(?m)^[^/,\"\s]+", listed)) - _NEVER)


def _required_by(distribution: metadata.Distribution) -> Iterator[str]:
    """A requirement for another system or Python does no harm: it is not installed."""
    for requirement in distribution.requires or ():
        if not re.search(r";.*\bextra\b", requirement):
            yield re.split(r"[^\w.-]", requirement)[0]


class Pickle(NamedTuple):
    """A pickled value, and the modules that unpickling it will import."""

    pickled: bytes
    modules: frozenset[str]


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, _PROTOCOL)
        self.modules: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType):
            self.modules.add(value.__module__)
        return NotImplemented


def pickle_of(value: Any) -> Pickle:
    file = io.BytesIO()
    pickler = _Pickler(file)
    pickler.dump(value)
    return Pickle(file.getvalue(), frozenset(pickler.modules))


def code_for(callers: Pickle) -> dict[str, CodeType]:
    """The server, the callers' modules, and all of the grader's that those import. A package's
    `__init__` is not sent, so in the child it is empty."""
    found: dict[str, CodeType] = {}
    pending = [SERVER, *callers.modules]
    while pending:
        name = pending.pop()
        if name not in found and (code := _code_of(name)):
            found[name] = code
            pending += _named_in(code)
    return found


def _named_in(code: CodeType) -> Iterator[str]:
    """Whatever the code may import. `from a import b` leaves `a` and `b` among its names."""
    for name in code.co_names:
        if name.startswith("grader."):
            yield name
            yield from (f"{name}.{each}" for each in _modules_in(name) & set(code.co_names))
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _named_in(inner)


@cache
def _modules_in(package: str) -> frozenset[str]:
    spec = importlib.util.find_spec(package)
    if spec is None or not spec.submodule_search_locations:
        return frozenset()
    return frozenset(each.name for each in pkgutil.iter_modules(spec.submodule_search_locations))


@cache
def _code_of(module: str) -> CodeType | None:
    """None for a package, and for a module that is not the grader's."""
    spec = importlib.util.find_spec(module) if module.startswith("grader.") else None
    if spec is None or spec.origin is None or spec.submodule_search_locations:
        return None
    # pytest puts a loader of its own, which gives out no code, on any package with a plugin.
    loader: Any = (
        spec.loader if hasattr(spec.loader, "get_code") else SourceFileLoader(module, spec.origin)
    )
    code: CodeType = loader.get_code(module)
    return code
