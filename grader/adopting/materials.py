"""Which of an instructor's files are solutions, which are tests, and which support them."""

from __future__ import annotations

import ast
import os
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from grader.contract.kind import imported_modules
from grader.core.errors import InputError
from grader.sandbox.child.parsing import works
from grader.submission.items import Refused, in_memory
from grader.submission.modules import read_modules
from grader.submission.reading import gather
from grader.submission.source import python_text

_TEST = re.compile(r"(^|/)(test_[^/]*|[^/]*_tests?|tests?)\.py$")
_WITH_TESTS = re.compile(r"(^|/)(conftest\.py|pytest\.ini)$|^tests?/")
_SOLUTION = re.compile(r"(?i)[-_ ](solutions?|soln?|solved|answers?)$|^(solutions?|soln?)[-_ ]")
_NEARBY = re.compile("(?i)(solutions?/)?[^/]*")
# The marks of its cells, and what stands for a line such as `%matplotlib inline`.
_OF_A_NOTEBOOK = re.compile(r"(?m)^(# %% cell \d+|pass  # [%!].*)\n|  # cell \d+, line \d+$")
_MOST_FILES = 2000


@dataclass(frozen=True)
class Materials:
    """
    files    all that lies there, by relative path
    code     the text of each file that may be a solution, by the name that students will use
    origins  the path of each of those
    tests    the text of each test file, by its path
    """

    files: Mapping[str, Path]
    code: Mapping[str, str]
    origins: Mapping[str, str]
    tests: Mapping[str, str]

    def needed_by(self, texts: Iterable[str]) -> dict[str, bytes]:
        """The modules that this code imports, and the data files that it names, and so on."""
        found: dict[str, bytes] = {}
        pending = list(texts)
        for text in pending:
            modules = set(_imports(text))
            for path, file in self.files.items():
                if path.endswith(".py"):
                    is_needed = _module_of(path) in modules
                else:
                    is_needed = bool(re.search(rf"['\"/]{re.escape(file.name)}['\"]", text))
                if is_needed and path not in found and not self.is_for_tests(path):
                    found[path] = file.read_bytes()
                    pending += [python_text(found[path])] if path.endswith(".py") else []
        return found

    def is_for_tests(self, path: str) -> bool:
        return bool(self.tests) and (path in self.tests or bool(_WITH_TESTS.search(path)))

    def packages(self, files: Mapping[str, bytes]) -> list[str]:
        """The installed packages that these files import."""
        own = {*map(_module_of, (*self.files, *self.code)), "grader", "reference", "pytest"}
        texts = (python_text(content) for path, content in files.items() if path.endswith(".py"))
        names = {name for text in texts for name in _imports(text)} - own - sys.stdlib_module_names
        return sorted(filter(find_spec, names))

    def tested(self) -> list[str]:
        """The files of `code` that the tests import."""
        modules = {name for text in self.tests.values() for name in _imports(text)}
        return [file for file in self.code if _module_of(file) in modules]


def _module_of(path: str) -> str:
    return path.partition("/")[0].removesuffix(".py")


def _imports(text: str) -> list[str]:
    try:
        return imported_modules("", text)
    except (InputError, ValueError):
        return []


def read_materials(given: Path) -> Materials:
    """For one file, those beside it are used only if it needs them."""
    if not given.exists():
        raise InputError(f"{given} does not exist; give your solution's file, or its folder")
    files = dict(islice(_files_in(given if given.is_dir() else given.parent), _MOST_FILES))
    if given.is_dir() and len(files) == _MOST_FILES:
        raise InputError(f"{given} has {_MOST_FILES} files or more; give the solution's own folder")
    if not given.is_dir():
        files[given.name] = given
    tests = {p: _text(files[p]) for p in files if given.is_dir() and _TEST.search(p)}
    chosen = [p for p in files if p.endswith((".py", ".ipynb")) and _NEARBY.fullmatch(p)]
    code: dict[str, str] = {}
    origins: dict[str, str] = {}
    # A file that is marked as the solution comes last, and so wins over a starter of its name.
    for path in sorted(
        chosen if given.is_dir() else [given.name], key=lambda p: _handed_in_as(p) != p
    ):
        is_for_tests = path in tests or (tests and _WITH_TESTS.search(path))
        if not is_for_tests and _has_work(files[path], text := _text(files[path])):
            code[_handed_in_as(path)], origins[_handed_in_as(path)] = text, path
    if not code:
        raise InputError(f"{given} holds no Python code to adopt; give a working solution")
    return Materials(files, code, origins, tests)


def _files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """The nearest first, without hidden files and environments."""
    folders = [folder]
    for parent in folders:
        for each in sorted(parent.iterdir()):
            if each.name.startswith((".", "__pycache__")):
                continue
            if each.is_file():
                yield each.relative_to(folder).as_posix(), each
            elif os.access(each, os.R_OK | os.X_OK) and each.is_dir() and not each.is_symlink():
                folders += [] if (each / "pyvenv.cfg").exists() else [each]


def _text(file: Path) -> str:
    """Of a script in any encoding, or of a notebook's code."""
    try:
        modules = read_modules(gather(in_memory({file.name: file.read_bytes()})))
    except Refused as refusal:
        raise InputError(f"{file}: {refusal}") from None
    return _OF_A_NOTEBOOK.sub("", modules[0].text) if modules else ""


def _has_work(file: Path, text: str) -> bool:
    try:
        tree = ast.parse(text)
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: SyntaxError: {error.msg}") from None
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    return any(map(works, functions)) if functions else bool(tree.body)


def _handed_in_as(path: str) -> str:
    """A plain name, which hides no standard module and does not say "solution"."""
    stem = posixpath.basename(path).rpartition(".")[0] or path
    stem = re.sub(r"[^\w-]+", "_", _SOLUTION.sub("", stem)).strip("_-")[:60] or "lab"
    return f"lab_{stem}.py" if stem in sys.stdlib_module_names else f"{stem}.py"
