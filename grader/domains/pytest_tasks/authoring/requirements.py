"""What a course's tests need from outside their folder: packages, plugins and processes."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec

from grader.core.program import importable_names
from grader.domains.pytest_tasks.authoring.sources import Source
from grader.domains.pytest_tasks.convention import GRADESCOPE_TOOLS, TOOLS
from grader.sandbox.packages import installed, locate, name_for_pip

_FOR_PROCESSES = {"subprocess", "multiprocessing", "pexpect", "socket"}


def plugin_options(packages: Sequence[str]) -> list[str]:
    """For pytest to load those of its plugins that are among the packages."""
    options = []
    for distribution in filter(None, (installed(name_for_pip(each)) for each in packages)):
        for entry in distribution.entry_points.select(group="pytest11"):
            if entry.module not in TOOLS:
                options += ["-p", entry.module]
    return options


class Requirements:
    """`sources` are the tests' by path, and `paths` are all that lie beside them."""

    def __init__(self, sources: Mapping[str, Source], paths: Iterable[str]) -> None:
        self._sources = sources
        self._local = importable_names(paths)

    @property
    def tools(self) -> Mapping[str, str]:
        """Those that need no listing under `packages`."""
        imported = {m for source in self._sources.values() for m in self._foreign(source.imports)}
        return TOOLS if imported.isdisjoint(GRADESCOPE_TOOLS) else TOOLS | GRADESCOPE_TOOLS

    def cautions(self, packages: Sequence[str], tests: Collection[str]) -> Iterator[str]:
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
                if (names := source.imports[module]) and all(n.endswith("Error") for n in names):
                    continue
                yield (
                    f"{file} imports `{module}`, but a test that starts a process or uses the "
                    "network cannot run in the sandbox"
                )

    def _foreign(self, modules: Collection[str]) -> set[str]:
        """The top-level names of those that are neither Python's nor the course's."""
        names = {module.partition(".")[0] for module in modules}
        return set(filter(str.isidentifier, names)) - self._local - sys.stdlib_module_names
