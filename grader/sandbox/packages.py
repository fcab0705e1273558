"""Finding the installed packages that a child may import, with all that they depend on."""

from __future__ import annotations

import glob
import importlib.util
import os
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from importlib import metadata
from typing import NamedTuple

from grader.sandbox.child.imports import plain_name

# The grader's own hold the answers. The last two are shared by every package.
_NEVER = {"grader", "reference", "..", "__pycache__"}
_METADATA = (".dist-info", ".egg-info")


class Installed(NamedTuple):
    """
    modules   for each top-level module, the folder that holds it
    paths     all that they are made of: code, data, shared libraries and metadata
    """

    modules: dict[str, str]
    paths: list[str]

    @property
    def metadata(self) -> list[str]:
        return [path for path in self.paths if path.endswith(_METADATA)]


@cache
def locate(packages: tuple[str, ...]) -> Installed:
    """`packages` are import names. One that is not installed is left out."""
    modules, paths = dict[str, str](), list[str]()
    for distribution in with_requirements(map(name_for_pip, packages)):
        modules |= dict.fromkeys(modules_of(distribution), str(distribution.locate_file("")))
        paths += (str(distribution.locate_file(entry)) for entry in entries_of(distribution))
    modules |= folders_of(packages)
    for name, folder in modules.items():
        # Some have no metadata, and one that is installed for editing lies apart from its own.
        for pattern in (name, f"{name}.*"):
            paths += glob.glob(os.path.join(glob.escape(folder), pattern))
    return Installed(modules, sorted(set(filter(os.path.exists, paths))))


def folders_of(modules: Iterable[str]) -> dict[str, str]:
    """For each that is installed, the folder that holds it."""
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
    """Those with these names for pip, and then all that they require. `but` has plain names."""
    found: dict[str, metadata.Distribution] = {}
    pending = list(names)
    for name in pending:
        if plain_name(name) not in {*found, *but} and (distribution := installed(name)):
            found[plain_name(name)] = distribution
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
    return sorted({*re.findall(r"(?m)^[^/,\"\s]+", listed)} - _NEVER)


def _required_by(distribution: metadata.Distribution) -> Iterator[str]:
    """A requirement for another system or Python does no harm: it is not installed."""
    for requirement in distribution.requires or ():
        if not re.search(r";.*\bextra\b", requirement):
            yield re.split(r"[^\w.-]", requirement)[0]
