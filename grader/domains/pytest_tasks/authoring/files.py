"""Which of an assignment's files its tests get, and which of those students may see.

Grading gets every file that is not plainly something else, such as the seed, a solution, a
submission or grades. A file is public only if a public test names it.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from grader.contract.kind import Folder
from grader.domains.pytest_tasks.authoring.sources import Source, read_source
from grader.submission import source as scanning
from grader.submission.modules import stem_of, without_copy_mark
from grader.submission.reading import is_code

_MOST_BYTES = 24 << 20
# The course's files and the student's must together fit in the child's folder.
_MOST_FILES = 1200

_NEVER = {"assignment.toml", "seed.txt", "handout.md", "__pycache__"}
_NEVER |= {"adjustments.csv", "adjustments.xlsx", "starter", "solution", "submissions"}
_NEVER |= {"hidden-cases.bin", "vpl_evaluate.cases"}
# What gives away an output folder, an export, a virtual environment, a kit and a package.
_FOLDER_SIGNS = ("staff", ".search-grader-files", "pyvenv.cfg", "check.pyz", "autograder.pyz")
_NOT_DATA = (
    ".zip",
    ".pyz",
    ".ipynb",
    ".pdf",
    ".docx",
    ".html",
    ".xml",
    ".xlsx",
    ".ods",
    ".sqlite3",
)
_SECRET = re.compile(r"hidden|secret|private|solution|soln|answer|reference|(\b|_)sol(\b|_)", re.I)
_TESTING = re.compile("test|check|spec", re.IGNORECASE)
_ABOUT_PEOPLE = re.compile(rb"e-?mail|student|login|\w@\w", re.IGNORECASE)
_GRADESCOPE_FOLDERS = re.compile(rb"/autograder/(source|submission)(?![\w.-])")


class Files:
    """The course's files, by their paths from `root`. That is where the tests run: the assignment's
    folder, or the Gradescope autograder within it that holds the tests."""

    def __init__(self, folder: Folder, test_patterns: Sequence[str]) -> None:
        self._folder = folder
        self.root = _root_of(folder.path, [_plain(each) for each in test_patterns])
        self.path = folder.path / self.root
        everything = sorted(_walk(self.path, ""))
        theirs = {*folder.task_files, *folder.starter}
        self.names = [name for name in everything if name not in theirs]
        self._known = {*self.names, *folder.starter} - set(folder.task_files)
        self._read: dict[str, bytes] = {}
        wanted = [*map(self._from_root, test_patterns), *folder.task_files]
        ours = {each for path in map(PurePosixPath, wanted) for each in (path, *path.parents)}
        copies = map(PurePosixPath, filter(self._is_a_copy, everything))
        self._others_folders = {each for path in copies for each in path.parents} - ours

    def is_others_work(self, name: str) -> bool:
        """Whether the file lies in a folder of submissions or solutions."""
        return not self._others_folders.isdisjoint(PurePosixPath(name).parents)

    def _from_root(self, pattern: str) -> str:
        """The pattern relative to `root` and ending in a slash, or "" for the root itself."""
        path = f"{_plain(pattern)}/".removeprefix(self.root).removeprefix("starter/")
        return path.removeprefix("./")

    def read(self, names: Iterable[str]) -> dict[str, bytes]:
        names = sorted(names)
        if sum(map(self._size, names)) > _MOST_BYTES:
            raise ValueError(f"the tests' files are over {_MOST_BYTES >> 20} MB; make them smaller")
        return {name: self.content(name) for name in names}

    def content(self, name: str) -> bytes:
        """In Python files, paths under /autograder become paths in the folder where tests run."""
        if name not in self._read:
            starter = self._folder.starter
            content = starter[name] if name in starter else (self.path / name).read_bytes()
            is_python = name.endswith(".py")
            self._read[name] = _GRADESCOPE_FOLDERS.sub(b".", content) if is_python else content
        return self._read[name]

    def source(self, name: str, copies: Mapping[str, bytes] = {}) -> Source:
        return read_source(name, copies[name] if name in copies else self.content(name))

    def matching(self, key: str, patterns: Iterable[str]) -> dict[str, bool]:
        """The files, here or in the starter, that the patterns under `key` match. A pattern is a
        file, a folder or a glob. The value is False for a file that only its folder matched."""
        found: dict[str, bool] = {}
        for pattern in patterns:
            plain, names = self._from_root(pattern), sorted(self._known)
            in_folder = [name for name in names if name.startswith(plain)]
            named = [name for name in names if fnmatchcase(name, plain[:-1])]
            if not (in_folder or named):
                raise ValueError(f"`{key}` names {pattern!r}; put that beside assignment.toml")
            found |= {name: found.get(name, False) for name in in_folder}
            found |= dict.fromkeys(named, True)
        return found

    def around(self, tests: Iterable[str]) -> set[str]:
        """The files that pytest imports on its way to these."""
        folders = {folder for test in tests for folder in PurePosixPath(test).parents}
        paths = {
            str(folder / name) for folder in folders for name in ("conftest.py", "__init__.py")
        }
        return paths & self._known - {"__init__.py"}

    def imported_by(
        self, files: Iterable[str], homes: Collection[str] = (), copies: Mapping[str, bytes] = {}
    ) -> set[str]:
        """The files, with the course's modules that they import, from `homes` or a folder above
        them. `copies` are read in place of the files of their names."""
        found, pending = set[str](), list(files)
        while pending:
            if (file := pending.pop()) in found:
                continue
            found.add(file)
            imports = self.source(file, copies).imports
            wanted = [f"{m}.{n}".strip(".") for m, names in imports.items() for n in ("", *names)]
            for home in (*homes, *map(str, PurePosixPath(file).parents)):
                for module in filter(None, wanted):
                    path = PurePosixPath(home, *module.split("."))
                    stems = (path, *path.parents)
                    paths = (f"{stem}{end}" for stem in stems for end in (".py", "/__init__.py"))
                    pending += self._known.intersection(paths)
        return found

    def named_by(self, code: Iterable[str], copies: Mapping[str, bytes] = {}) -> set[str]:
        """The files whose name and folders the code spells out, in one string or in a few."""
        words, folders = self._words(code, copies)
        return {
            name
            for name in self.names
            if _is_spelled(PurePosixPath(name).name, words) and _is_within(name, words, folders)
        }

    def matched_by(
        self, tests: Collection[str], named: Collection[str], copies: Mapping[str, bytes] = {}
    ) -> set[str]:
        """The files that tests reach by a glob, or by a folder in which they name no file."""
        sources = [self.source(test, copies) for test in tests]
        words, homes = self._words(tests, copies)
        endings = {ending for source in sources for ending in source.endings}
        reachable = [PurePosixPath(n) for n in self.names if _is_within(n, words, homes)]
        found = set[PurePosixPath]()
        for pattern in {pattern for source in sources for pattern in source.patterns}:
            matches = [path for path in reachable if fnmatchcase(path.name, pattern)]
            found.update([path for path in matches if path.parent not in homes] or matches)
        in_use = {
            folder for path in (*found, *map(PurePosixPath, named)) for folder in path.parents
        }
        folders = {path.parent for path in reachable if path.parent.name in endings}
        found.update(path for path in reachable if path.parent in folders - in_use - homes)
        return {str(path) for path in found if path.suffix != ".py"}

    def _words(
        self, code: Iterable[str], copies: Mapping[str, bytes]
    ) -> tuple[set[str], set[PurePosixPath]]:
        """The code's `Source.words`, and the folders that it lies in and so need not name."""
        code = list(code)
        words = {word for file in code for word in self.source(file, copies).words}
        return words, {folder for file in code for folder in PurePosixPath(file).parents}

    def spare(self, needed: Collection[str], names: Collection[str]) -> tuple[list[str], list[str]]:
        """Of the files that are not `needed`, those that grading gets and those that it has no
        room for. `names` are what the tests take from the student's files."""
        scripts = self._scripts_of_other_tasks()
        spare = [
            name
            for name in self.names
            if name not in needed and name not in scripts
            if not (self.is_others_work(name) or self._is_something_else(name, names))
        ]
        spare.sort(key=self._size)
        room, count = _MOST_BYTES - sum(map(self._size, needed)), 0
        for name in spare[: max(0, _MOST_FILES - len(needed))]:
            room -= self._size(name)
            if room < 0:
                break
            count += 1
        return spare[:count], spare[count:]

    def _size(self, name: str) -> int:
        return 0 if name in self._folder.starter else (self.path / name).stat().st_size

    def _is_a_copy(self, name: str) -> bool:
        """Whether it is named like a file that students hand in, as `ada_12_345_hw.py` and
        `hw (1).py` are like `hw.py`."""
        stem = "_" + without_copy_mark(stem_of(PurePosixPath(name).name)).lower()
        ends = tuple(f"_{PurePosixPath(file).stem.lower()}" for file in self._folder.task_files)
        return is_code(name) and stem.endswith(ends) and not _TESTING.search(stem)

    def _scripts_of_other_tasks(self) -> set[str]:
        values = (value for table in self._folder.tables for value in table.values())
        return self.imported_by(v for v in values if isinstance(v, str) and v in self.names)

    def _is_something_else(self, name: str, names: Collection[str]) -> bool:
        """Whether it is a document, a table of people, a private key or perhaps a solution."""
        if name.lower().endswith(_NOT_DATA):
            return True
        if self._size(name) > _MOST_BYTES:
            return False  # It is not read, and there will be no room for it.
        with (self.path / name).open("rb") as file:
            opening = file.read(500).replace(b"\0", b"")
        if name.lower().endswith((".csv", ".tsv")):
            # Deeper down, a column of names is more likely of towns or mazes.
            return bool(
                _ABOUT_PEOPLE.search(opening) or ("/" not in name and b"name" in opening.lower())
            )
        if b"PRIVATE KEY" in opening:
            return True
        if not is_code(name) or may_be_a_test(name):
            return False
        defined = scanning.definitions(scanning.bare(scanning.python_text(self.content(name))))
        solves = bool(names) and 2 * sum(each in defined for each in names) >= len(names)
        return solves or sounds_secret(PurePosixPath(name).name) or self._is_a_copy(name)


def sounds_secret(name: str) -> bool:
    return bool(_SECRET.search(name))


def may_be_a_test(name: str) -> bool:
    """pytest's settings can give test files any name."""
    return name.endswith(".py") and bool(_TESTING.search(PurePosixPath(name).name))


def is_named_as_a_test(name: str) -> bool:
    return any(fnmatchcase(PurePosixPath(name).name, each) for each in ("test*.py", "*_test.py"))


def _is_spelled(name: str, words: Collection[str], most_pieces: int = 3) -> bool:
    if name in words:
        return True
    if most_pieces == 1:
        return False
    ends = (end for end in range(1, len(name)) if name[:end] in words)
    return any(_is_spelled(name[end:], words, most_pieces - 1) for end in ends)


def _is_within(name: str, words: Collection[str], homes: Collection[PurePosixPath]) -> bool:
    return all(
        each in homes or _is_spelled(each.name, words) for each in PurePosixPath(name).parents
    )


def _plain(pattern: str) -> str:
    return pattern.replace("\\", "/").removeprefix("./").rstrip("/")


def _root_of(folder: Path, patterns: Sequence[str]) -> str:
    first = PurePosixPath(patterns[0] if patterns else ".")
    for each in (first, *first.parents):
        holds_all = each.name and all(f"{pattern}/".startswith(f"{each}/") for pattern in patterns)
        if holds_all and (folder / each / "run_autograder").is_file():
            return f"{each}/"
    return ""


def _walk(folder: Path, prefix: str) -> Iterator[str]:
    for path in folder.iterdir():
        is_hidden = path.name.startswith(".") and not path.name.startswith(".pytest.")
        if path.name.lower() in _NEVER or is_hidden or path.name.endswith(".seed.txt"):
            continue
        if path.is_file():
            yield prefix + path.name
        elif path.is_dir() and not any((path / sign).exists() for sign in _FOLDER_SIGNS):
            yield from _walk(path, f"{prefix}{path.name}/")
