"""Reading what matters in one student's folder, zip or file, within limits.

Virtual environments and the like are passed over unread, so their size does not count.
"""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from grader.core.errors import InputError
from grader.core.text import as_code, listing_of_first
from grader.submission.items import Item, Refused, Unreadable, in_zip, on_disk

MB = 1 << 20
MOST_SEEN = 100_000
MOST_ZIPPED_FILES = 300_000
MOST_CODE_FILES = 5_000
MOST_NOTEBOOK_BYTES = 100 * MB
MOST_PYTHON_BYTES = 32 * MB
MOST_PYTHON_FILE_BYTES = 4 * MB
MOST_ZIP_BYTES = 512 * MB
DEEPEST_FOLDER = 40
DEEPEST_ZIP = 5
MOST_DATA_FILES = 200
MOST_DATA_BYTES = 8 * MB

_ZIP_INDEX_ENTRY = b"PK\x01\x02"
_CODE = (".py", ".pyw", ".py3", ".py.txt", ".ipynb", ".ipynb.txt", ".ipynb.json")
_OTHER_ARCHIVES = {".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz", ".zst"}
_DOCUMENTS = {".doc", ".docx", ".htm", ".html", ".odt", ".pages", ".pdf", ".pptx", ".rtf"}
_TEXTS = {".ipynb", ".md", ".rst", ".tex", ".txt"}
_MEDIA = {".gif", ".heic", ".jpeg", ".jpg", ".mov", ".mp4", ".png"}
_BUILT = {".dll", ".dylib", ".exe", ".pyc", ".pyd", ".pyz", ".so", ".whl"}
_CLUTTER = {"__macosx", "__pycache__", "desktop.ini", "thumbs.db"}
_INSTALLED = {"dist-packages", "node_modules", "site-packages"}
# Some students keep their own files in the environment's folder, beside these.
_IN_AN_ENVIRONMENT = {"bin", "etc", "include", "lib", "lib64", "pyvenv.cfg", "scripts", "share"}


class Contents(dict[str, bytes]):
    """Files by relative path, and for each one that was not read, the reason.

    unopened  what may hold code: a link, a damaged zip, a `.rar`
    unused    documents, pictures, and data past the limit
    """

    def __init__(self) -> None:
        super().__init__()
        self.unopened: dict[str, str] = {}
        self.unused: dict[str, str] = {}

    def instead_of_code(self) -> str:
        """What the submission has, where it has no code that could be read."""
        if self.unopened:
            first = islice(self.unopened.items(), 5)
            return "; ".join(f"{quoted(path)} {reason}" for path, reason in first)
        others = [*self.unused, *self]
        return f"there is only {quoted_list(others)}" if others else "there are no files"


def is_code(name: str) -> bool:
    return name.lower().endswith(_CODE)


def is_built(name: str) -> bool:
    return os.path.splitext(name)[1].lower() in _BUILT


def may_be_written_work(name: str) -> bool:
    """A report, a text, a scan or a notebook."""
    return os.path.splitext(name)[1].lower() in _DOCUMENTS | _MEDIA | _TEXTS


def may_hold_code(item: Item) -> bool:
    return item.kind != "file" or is_code(item.name) or item.suffix in {".zip", *_OTHER_ARCHIVES}


def is_clutter(item: Item) -> bool:
    return item.name.startswith((".", "~$")) or item.name.lower() in _CLUTTER


def quoted(path: str) -> str:
    """A student's path, fit to stand in a sentence."""
    return "`" + as_code(path, 120).replace("\n", "\\n") + "`"


def quoted_list(paths: Iterable[str], most: int = 6) -> str:
    return listing_of_first(list(map(quoted, paths)), most)


def read_submission(path: Path) -> Mapping[str, bytes]:
    """One student's folder, zip or file, as files by relative path. May raise `Refused`."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    item = on_disk(os.path.realpath(path))
    if item.kind == "special":
        raise InputError(f"{path} is not a folder or an ordinary file")
    try:
        return gather(item.children() if item.kind == "folder" else [item.named(path.name)])
    except Unreadable as error:
        raise InputError(f"{path} {error}") from None


def gather(items: Sequence[Item]) -> Contents:
    """Zips are opened, and their files get paths such as `work.zip/search.py`."""
    reader = _Reader()
    try:
        reader.walk(items, "", 0, 0)
    except _CodeUnreadable as error:
        raise Refused(f"{quoted(error.path)} {error.reason}") from None
    reader.read_data()
    return reader.contents


class _CodeUnreadable(Exception):
    """A Python file cannot be read. Grading the rest could cost points it would have earned."""

    def __init__(self, path: str, reason: str) -> None:
        self.path, self.reason = path, reason


class _Reader:
    def __init__(self) -> None:
        self.contents = Contents()
        self._data: list[tuple[str, Item]] = []
        self._seen = self._code_files = self._python_bytes = self._notebook_bytes = 0
        self._zipped_files = self._zip_bytes = 0

    def walk(self, items: Sequence[Item], folder: str, depth: int, zips: int) -> None:
        self._seen += len(items)
        _require(self._seen <= MOST_SEEN, f"holds more than {MOST_SEEN:,} files and folders")
        _require(depth <= DEEPEST_FOLDER, f"has folders more than {DEEPEST_FOLDER} deep")
        for item in worth_a_look(items, folder):
            path = folder + item.name
            try:
                if item.kind == "folder":
                    self.walk(item.children(), path + "/", depth + 1, zips)
                elif item.kind == "link":
                    raise Unreadable("is a symbolic link, and links are not followed")
                elif item.kind == "special":
                    raise Unreadable("is not an ordinary file")
                elif item.suffix == ".zip":
                    self._open_zip(path, item, depth, zips + 1)
                else:
                    self._take(path, item)
            except Unreadable as error:
                self.contents.unopened[path] = str(error)

    def _open_zip(self, path: str, item: Item, depth: int, zips: int) -> None:
        self._zip_bytes += item.size
        most = MOST_ZIP_BYTES
        _require(self._zip_bytes <= most, f"holds more than {most // MB} MB of zips")
        _require(zips <= DEEPEST_ZIP, f"has zips within zips more than {DEEPEST_ZIP} deep")
        before = len(self.contents)
        try:
            self.walk(self._zip_items(item.read()), path + "/", depth + 1, zips)
        except _CodeUnreadable as error:
            while len(self.contents) > before:
                self.contents.popitem()
            raise Unreadable(error.reason) from None

    def _zip_items(self, content: bytes) -> Sequence[Item]:
        # Counted before the index is parsed, which for millions of entries would take minutes.
        self._zipped_files += content.count(_ZIP_INDEX_ENTRY)
        most = MOST_ZIPPED_FILES
        _require(self._zipped_files <= most, f"holds more than {most:,} zipped files")
        return in_zip(io.BytesIO(content))

    def _take(self, path: str, item: Item) -> None:
        if is_code(item.name):
            self._take_code(path, item)
        elif item.suffix in _OTHER_ARCHIVES:
            raise Unreadable("is an archive that is not a zip; unpack it, or hand in a zip")
        elif item.suffix in _DOCUMENTS | _MEDIA | _BUILT:
            self.contents.unused[path] = "is not Python source"
        else:
            self._data.append((path, item))

    def _take_code(self, path: str, item: Item) -> None:
        self._code_files += 1
        most = MOST_CODE_FILES
        _require(self._code_files <= most, f"holds more than {most:,} Python files")
        if ".ipynb" in item.name.lower():
            self._notebook_bytes += item.size
            most = MOST_NOTEBOOK_BYTES
            _require(self._notebook_bytes <= most, f"holds more than {most // MB} MB of notebooks")
        else:
            self._python_bytes += item.size
            most, each = MOST_PYTHON_BYTES, MOST_PYTHON_FILE_BYTES
            _require(item.size <= each, f"holds over {each // MB} MB in {quoted(path)}")
            _require(self._python_bytes <= most, f"holds more than {most // MB} MB of Python")
        try:
            self.contents[path] = item.read()
        except Unreadable as error:
            raise _CodeUnreadable(path, str(error)) from None

    def read_data(self) -> None:
        """Read the nearest and smallest files first, as the program is likeliest to open those."""
        files, size = MOST_DATA_FILES, MOST_DATA_BYTES
        for path, item in sorted(self._data, key=lambda each: (each[0].count("/"), each[1].size)):
            if not files or item.size > size:
                most = f"{MOST_DATA_FILES} files and {MOST_DATA_BYTES // MB} MB"
                self.contents.unused[path] = f"is past the limit for data, {most} in all"
                continue
            files, size = files - 1, size - item.size
            try:
                self.contents[path] = item.read()
            except Unreadable as error:
                self.contents.unused[path] = str(error)


def worth_a_look(items: Sequence[Item], folder: str) -> list[Item]:
    """A folder's items, without clutter, installed packages and a virtual environment's parts."""
    names = {item.name for item in items}
    if "conda-meta" in names:
        return [item for item in items if item.kind == "file" and is_code(item.name)]
    is_environment = "pyvenv.cfg" in names or f"/{folder}".endswith(("/venv/", "/virtualenv/"))
    passed_over = _INSTALLED | _IN_AN_ENVIRONMENT if is_environment else _INSTALLED
    return [item for item in items if not is_clutter(item) and item.name.lower() not in passed_over]


def _require(within_limit: bool, excess: str) -> None:
    if not within_limit:
        raise Refused(f"the submission {excess}, which is past the limit")
