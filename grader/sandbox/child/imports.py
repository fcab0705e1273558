"""Which modules a child can import: the standard library and the packages named to it."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader, all_suffixes
from importlib.util import spec_from_file_location
from types import ModuleType
from typing import Any


class Packages:
    """Finds the named packages without putting their folder, site-packages, on the path.

    `seed` runs as soon as NumPy's generator exists, before the student's code can draw from it.
    `metadata` has the paths of the packages' `.dist-info` folders.
    """

    def __init__(
        self, folders: Mapping[str, str], seed: Callable[[], None], metadata: Sequence[str] = ()
    ) -> None:
        self.folders, self.metadata = dict(folders), list(metadata)
        self._seed = seed

    def find_distributions(self, context: Any) -> Iterator[Any]:
        """For `importlib.metadata`, which packages ask for their own versions."""
        from importlib.metadata import Distribution

        for distribution in map(Distribution.at, self.metadata):
            if not context.name or plain_name(context.name) == plain_name(distribution.name):
                yield distribution

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in self.folders:
            # As on the student's machine, a file of their own by this name comes first.
            own = PathFinder.find_spec(name)
            return own if own and own.has_location else _installed(name, self.folders[name])
        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec is None or spec.origin is None:
            return None
        seed = self._seed

        class Seeding(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                seed()

        spec.loader = Seeding(name, spec.origin)
        return spec


def _installed(name: str, folder: str) -> ModuleSpec | None:
    """Python's own finder lists the folder, which a confined child may not do."""
    for stem in (os.path.join(folder, name, "__init__"), os.path.join(folder, name)):
        for suffix in all_suffixes():
            if os.path.isfile(stem + suffix):
                return spec_from_file_location(name, stem + suffix)
    namespace = ModuleSpec(name, None, is_package=True)
    namespace.submodule_search_locations = [os.path.join(folder, name)]
    return namespace


def plain_name(distribution: str) -> str:
    """A distribution's name in a form that is the same however pip lets it be spelled."""
    return distribution.lower().replace("-", "_").replace(".", "_")


def others_can(permission: int, path: str) -> bool:
    return os.stat(path).st_mode & permission == permission


def others_can_reach(folder: str) -> bool:
    parent = os.path.dirname(folder)
    return others_can(stat.S_IXOTH, folder) and (parent == folder or others_can_reach(parent))


def reroute_private_folders(packages: Packages) -> list[int]:
    """Keep imports working for another user when Python lies under a private home.

    Each such folder is opened now and reached through /proc from then on. Returns the
    descriptors, which must stay open.
    """
    routes: dict[str, int] = {}
    for folder in sorted({*sys.path, *packages.folders.values()}, key=len):
        nested = any(folder.startswith(known + os.sep) for known in routes)
        if not nested and os.path.isdir(folder) and not others_can_reach(os.path.realpath(folder)):
            routes[folder] = os.open(folder, os.O_PATH)

    def reroute(path: str) -> str:
        for folder, descriptor in routes.items():
            if path == folder or path.startswith(folder + os.sep):
                return f"/proc/self/fd/{descriptor}{path[len(folder) :]}"
        return path

    sys.path[:] = map(reroute, sys.path)
    packages.folders = {name: reroute(folder) for name, folder in packages.folders.items()}
    packages.metadata = list(map(reroute, packages.metadata))
    for module in list(sys.modules.values()):
        search_path = getattr(module, "__dict__", {}).get("__path__")
        if isinstance(search_path, list):
            search_path[:] = map(reroute, search_path)
    return list(routes.values())
