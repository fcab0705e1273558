"""A zip that Python runs: the runner, the judges and the frozen public cases."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from grader.assignment.seeds import SEED_FILE
from grader.contract.diagnostics import BehaviourTable
from grader.core.errors import InputError
from grader.figures.pictures import PAINTERS
from grader.kit import contents
from grader.kit.freezing import Freezer
from grader.kit.frozen import CONFINING_FOLDER, DATA_FOLDER, Cargo
from grader.kit.writing import File, zipped
from grader.sandbox.parcels import SERVER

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
    """Python's own compiles a module to learn its file's name, and then again to run it."""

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
    cargo: Cargo,
    tables: Sequence[BehaviourTable],
    scripts: Mapping[str, str],
    *,
    confining: bool = False,
    freezer: Freezer | None = None,
    libraries: Mapping[str, bytes] = {},
) -> dict[str, bytes]:
    """`entry` is the module whose `main` runs. Pass the `freezer` that has stored any other
    cases, so that the archive can read those too. Of the instructor's `scripts`, only those that
    a judge holds as text go along. `libraries` are files for the sandbox to import."""
    freezer = freezer or Freezer()
    frozen = freezer.cargo(cargo, tables)
    members = {f"grader/kit/{DATA_FOLDER}/{n}": data for n, data in frozen.items()}
    members["__main__.py"] = _MAIN.format(entry=entry).encode()
    # These are asked for by name, so no import leads to them.
    named = [SERVER, *PAINTERS.values()]
    modules = {entry, *freezer.modules, *named}
    held = [value for part in cargo.suite.tasks for value in vars(part.judge).values()]
    carried = {file: source for file, source in scripts.items() if source in held}
    members |= contents.grader_sources(modules, carried, cargo.suite.requires) | contents.templates(
        ["grader.figures", "grader.pages"]
    )
    members |= contents.licences("search-grader")
    for name, distribution in contents.LIBRARIES.items():
        members |= contents.library_sources(name, distribution) | contents.licences(distribution)
    for name, distribution in contents.CONFINING_LIBRARIES.items() if confining else ():
        sources = contents.library_sources(name, distribution)
        members |= {f"{CONFINING_FOLDER}/{path}": source for path, source in sources.items()}
        members |= contents.licences(distribution)
    return members | {f"{CONFINING_FOLDER}/{path}": data for path, data in libraries.items()}


def as_archive(members: Mapping[str, bytes]) -> File:
    return File(zipped({name: File(data) for name, data in members.items()}), built=True)


def refuse_seeds(files: Mapping[str, bytes], seeds: Iterable[str | None]) -> None:
    """For files that students will receive."""
    secrets = [seed.encode() for seed in seeds if seed and len(seed) >= _SHORTEST_SEED_SOUGHT]
    for name, content in files.items():
        if name.rpartition("/")[2] == SEED_FILE or any(secret in content for secret in secrets):
            raise InputError(
                f"{name} would give students the seed of the hidden cases; take the seed out of "
                "the starter and the handout"
            )
