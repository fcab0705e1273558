"""Laying out the chosen files, their helpers and their data as one folder that can be written on
any system."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from grader.contract.suite import Suite
from grader.core.program import Program
from grader.sandbox.child.scanner import replace_in_code
from grader.submission.items import Refused
from grader.submission.modules import Module, without_copy_mark
from grader.submission.reading import MB, Contents, is_code, quoted, quoted_list
from grader.submission.source import python_text

MOST_FILES = 400
MOST_BYTES = 24 * MB
MOST_FILE_BYTES = 12 * MB

_MOST_COURSE_FILES = 1400
_MOST_PARTS, _LONGEST_PATH_BYTES = 8, 160
_DEVICE = r"(?:aux|con|nul|prn|com[0-9¹²³]|lpt[0-9¹²³]|conin\$|conout\$)"
_UNSAFE_PART = re.compile(rf'[\x00-\x1f<>:"\\|?*]|[. ]$|^$|^{_DEVICE} *(\.|$)', re.IGNORECASE)
_DEVICE_MODULE = re.compile(rf"{_DEVICE}\.py", re.IGNORECASE)
_RELATIVE_IMPORT = (
    r"\bfrom[ \t]*\.+[ \t]*"
    r"(?:(?P<plain>import\b(?![ \t]*[(*]))"
    r"|import[ \t]*\((?P<bracketed>(?:[\w\s,]|#.*\n)*)\)"
    r"|(?!import\b)(?P<module>[^\W\d]))"
)


def is_safe(path: str) -> bool:
    parts = path.split("/")
    return (
        len(parts) <= _MOST_PARTS
        and path.isprintable()
        and len(path.encode()) <= _LONGEST_PATH_BYTES
        and not any(map(_UNSAFE_PART.search, parts))
    )


class _Folder:
    """Takes files in order of importance, and turns away any that clashes or does not fit."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.origins: dict[str, str] = {}
        # Each path in use, by its lower case: its spelling, with a slash for a folder.
        self._spellings: dict[str, str] = {}
        self.renew_limits(_MOST_COURSE_FILES)

    def renew_limits(self, most_files: int) -> None:
        """Start counting afresh, so that the files added so far do not count against the next."""
        self._size, self._most_paths = 0, len(self._spellings) + most_files

    def add(self, path: str, content: bytes, origin: str = "") -> bool:
        if path in self.files or not is_safe(path):
            return False
        spellings = [path[: slash.end()] for slash in re.finditer("/", path)] + [path]
        claims = {each.rstrip("/").upper().casefold(): each for each in spellings}
        if (
            any(self._spellings.get(key, each) != each for key, each in claims.items())
            or len(content) > min(MOST_FILE_BYTES, MOST_BYTES - self._size)
            or len(self._spellings) + len(claims) > self._most_paths
        ):
            return False
        self._spellings |= claims
        self._size += len(content)
        self.files[path] = content
        if origin:
            self.origins[path] = origin
        return True


def lay_out(
    suite: Suite, chosen: Mapping[str, Module], modules: Sequence[Module], contents: Contents
) -> Program:
    """`chosen` has the module for each task file. Raises `Refused` rather than leave out a file
    that the code imports, which would cost points for a reason that is not in the code."""
    provided = suite.provided
    placed, renamed, notes = _with_helpers(chosen, _Finder(suite, modules, contents))
    folder = _Folder()
    for path in filter(suite.locked.__contains__, provided):
        folder.add(path, provided[path])
    folder.renew_limits(MOST_FILES)
    for name, module in placed.items():
        text = module.text if "/" in name else _with_absolute_imports(module.text)
        for old_name in renamed:
            text = _with_module_renamed(text, old_name)
        if not folder.add(name, text.encode("utf-8", "replace"), module.origin):
            raise Refused(
                f"{quoted(module.origin)} cannot be used: its name is not valid on every system "
                "or differs from another only in case, or the program is past the size limit"
            )
    extras, displaced = [], []
    other_files = _with_other_files(suite, list(_extras(chosen, modules, contents)))
    for path, content, origin in other_files:
        if not _is_the_courses(suite, path):
            extras.append((path, content, origin))
        elif path in suite.locked and _words_of(content) != _words_of(suite.locked[path]):
            displaced.append(path)
    if displaced:
        notes.append(
            f"Your code was run with the course's own {quoted_list(displaced)}, not yours."
        )
    # The student's own copy of an editable file comes first, and the assignment's next.
    for extra in extras:
        if extra[0] in provided:
            folder.add(*extra)
    for path, content in provided.items():
        folder.add(path, content)
    for extra in extras:
        folder.add(*extra)
    roots = {_root(file, module) for file, module in chosen.items()}
    paths = [*contents, *contents.unused, *contents.unopened]
    handed_in = {*folder.origins, *(p.removeprefix(f"{root}/") for root in roots for p in paths)}
    return Program(folder.files, folder.origins, notes, handed_in=handed_in, displaced=displaced)


def _is_the_courses(suite: Suite, path: str) -> bool:
    """Whether the path is locked or reserved. A package with a locked module's name counts too,
    as it would be imported in that module's place."""
    locked = (name.casefold().removesuffix(".py") for name in suite.locked)
    return path.casefold().removesuffix("/__init__.py").removesuffix(".py") in locked or any(
        fnmatchcase(path, pattern) for pattern in suite.reserved_paths
    )


def _words_of(content: bytes) -> list[str]:
    return python_text(content).split()


def _root(file: str, module: Module) -> str:
    """The student's folder that becomes the top one."""
    inner = posixpath.dirname(file)
    if inner and f"/{module.folder}".endswith(f"/{inner}"):
        return module.folder.removesuffix(inner).rstrip("/")
    return module.folder


def _extras(
    chosen: Mapping[str, Module], modules: Sequence[Module], contents: Contents
) -> Iterator[tuple[str, bytes, str]]:
    """(path, content, origin) of the other Python files and the data at or below each root."""
    used = {module.path for module in chosen.values()}
    others = [
        (module.path, module.text.encode("utf-8", "replace"), module.origin)
        for module in modules
        if module.name.endswith(".py") and module.path not in used
    ]
    others += [(path, contents[path], path) for path in contents if not is_code(path)]
    others.sort(key=lambda each: (each[0].count("/"), not each[0].endswith(".py"), each[0]))
    # A package of the same name would be imported in place of the task's file.
    shadows = {f"{file[:-3]}/__init__.py" for file in chosen}
    for root in dict.fromkeys(_root(file, module) for file, module in chosen.items()):
        start = f"{root}/" if root else ""
        for path, content, origin in others:
            name = path[len(start) :]
            is_copy = ".zip/" in name.lower() or path in used
            if path.startswith(start) and name not in shadows and not is_copy:
                yield name, content, origin


def _with_other_files(
    suite: Suite, extras: list[tuple[str, bytes, str]]
) -> list[tuple[str, bytes, str]]:
    """Put each file that a task wants in a folder there too, as an upload may have no folders."""
    paths = {path for path, _, _ in extras}
    moved = [
        (wanted, content, origin)
        for wanted in suite.other_files
        for path, content, origin in extras
        if wanted not in paths and posixpath.basename(path) == posixpath.basename(wanted)
    ]
    return [*moved, *extras]


class _Finder:
    """Finds what an import meant on the student's machine, where an editor or a changed
    `sys.path` may have put other folders in reach."""

    def __init__(self, suite: Suite, modules: Sequence[Module], contents: Contents) -> None:
        self._suite, self._contents, self._provided = suite, contents, suite.provided
        self._homes = {"", *map(posixpath.dirname, suite.files)}
        self._installed = {*sys.stdlib_module_names, *suite.packages}
        self._by_path = {module.path: module for module in modules}
        self._by_name: dict[str, list[Module]] = {}
        for module in modules:
            self._by_name.setdefault(f"{without_copy_mark(module.stem)}.py", []).append(module)

    def find(self, path: str, root: str) -> Module | None:
        if any(_is_the_courses(self._suite, posixpath.join(home, path)) for home in self._homes):
            return None
        if beside := self._at(posixpath.join(root, path)):
            return beside
        if path.partition("/")[0].removesuffix(".py") in self._installed:
            return None
        alike = self._by_name.get(path, [])
        if path in self._provided:
            alike = [module for module in alike if module.folder == root and not module.notebook]
        if renamed := [module for module in alike if module.folder == root]:
            return _only(renamed, path)
        while root:
            root = posixpath.dirname(root)
            if above := self._at(posixpath.join(root, path)):
                return above
        return _only(alike, path) if alike else None

    def _at(self, path: str) -> Module | None:
        if reason := self._contents.unopened.get(path):
            raise Refused(f"{quoted(path)}, which the code imports, {reason}")
        return self._by_path.get(path)


def _only(modules: Sequence[Module], path: str) -> Module:
    first = modules[0]
    if other := next((each for each in modules if each.code_only != first.code_only), None):
        raise Refused(
            f"the code imports {quoted(path)}, and {quoted(first.origin)} and "
            f"{quoted(other.origin)} could each be it; keep one of them"
        )
    return first


def _with_helpers(
    chosen: Mapping[str, Module], finder: _Finder
) -> tuple[dict[str, Module], list[str], list[str]]:
    """Everything that is imported, by path; the helpers whose names gained a `_`; and notes.

    No file can be called `aux.py` on Windows, and a textbook's `search.py` that the work
    imports must make way for the work itself.
    """
    placed, renamed, notes = dict(chosen), [], []
    pending = [(file, module, _root(file, module)) for file, module in chosen.items()]
    for importer, module, root in pending:
        for path in _imported_paths(module, posixpath.dirname(importer)):
            displaced = path == importer and path in chosen and "/" not in path
            moves = displaced or bool(_DEVICE_MODULE.fullmatch(path))
            place = f"{path[:-3]}_.py" if moves else path
            helper = None if place in placed else finder.find(path, root)
            if helper is None or (displaced and helper is module):
                continue
            placed[place] = helper
            pending.append((place, helper, root))
            if moves:
                renamed.append(path[:-3])
            if helper.name != posixpath.basename(path):
                notes.append(f"{quoted(helper.origin)} was used as {quoted(path)}.")
    return placed, renamed, notes


def _imported_paths(module: Module, package: str) -> Iterator[str]:
    """Each file that the module's imports could load."""
    for each in module.imports:
        name = each.module.lstrip(".")
        dots = len(each.module) - len(name)
        above = package.split("/") if dots and package else []
        parts = above[: max(0, len(above) - dots + 1)] + [part for part in name.split(".") if part]
        stems = ["/".join(parts[: end + 1]) for end in range(min(len(parts), _MOST_PARTS))]
        stems += ["/".join([*parts[:_MOST_PARTS], taken]) for taken, _ in each.names]
        for stem in stems:
            yield f"{stem}/__init__.py"
            yield f"{stem}.py"


def _with_absolute_imports(text: str) -> str:
    """Rewrite the relative imports of a file that is loaded at the top, where they cannot work."""

    def absolute(found: re.Match[str]) -> str:
        if found["module"]:
            return f"from {found['module']}"
        if found["bracketed"] is None:
            return found["plain"]
        # `import` takes no brackets. An empty pair keeps the later lines where they were.
        names = " ".join(re.sub("#.*", "", found["bracketed"]).split()).rstrip(", ")
        line_ends = "\n" * found[0].count("\n")
        return f"import {names}; ({line_ends})" if line_ends else f"import {names}"

    return replace_in_code(_RELATIVE_IMPORT, absolute, text)


def _with_module_renamed(text: str, name: str) -> str:
    """Imports of the module get its name with a `_`, and bind the same names as before."""

    def renamed(statement: re.Match[str]) -> str:
        if statement[1] == "from":
            return re.sub(rf"(?<=from)([ \t]+{name})(?=[ \t])", r"\1_", statement[0], count=1)
        alone = rf"(?<![\w.]){name}\b(?!\.)([ \t]+as\b)?"
        return re.sub(alone, lambda found: f"{name}_{found[1] or f' as {name}'}", statement[0])

    return re.sub(r"^[ \t]*(from|import)\b[^\n;#]*", renamed, text, flags=re.MULTILINE)
