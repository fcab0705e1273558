"""The Python in a submission, whatever form it came in, and how its files are named."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from grader.submission import source
from grader.submission.items import Unreadable
from grader.submission.notebooks import (
    MOST_CODE_CHARACTERS,
    Notebook,
    convert,
    looks_like_notebook,
)
from grader.submission.reading import MOST_PYTHON_FILE_BYTES, Contents, is_code

# How near a file's name is to a task's. See `likeness`.
EXACT, RESPELLED, COPY, UNRELATED = range(4)

_SUFFIXES = re.compile(r"(\.(py[w3]?|ipynb|txt|json)){1,4}$", re.IGNORECASE)
# What browsers, file managers and Canvas add to a name that is taken.
_COPY_MARK = re.compile(
    r"( ?\(\d{1,3}\)|[- ]\d{1,3}|( - | |_)copy( \d{1,3})?|-[0-9a-f-]{36}){1,4}$", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class Module:
    """`origin` is the file that was handed in; `path` differs where a notebook writes it."""

    path: str
    origin: str
    text: str
    notebook: Notebook | None = None

    @cached_property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @cached_property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @cached_property
    def stem(self) -> str:
        return stem_of(self.name)

    @cached_property
    def code(self) -> str:
        return source.bare(self.text)

    @cached_property
    def code_only(self) -> str:
        return source.without_comments(self.text)

    @cached_property
    def definitions(self) -> dict[str, bool]:
        return source.definitions(self.code)

    @cached_property
    def imports(self) -> list[source.Import]:
        return list(dict.fromkeys(source.imports(self.code)))


def stem_of(name: str) -> str:
    return _SUFFIXES.sub("", name[:255])


def without_copy_mark(stem: str) -> str:
    """`search` for `search (1)`, `search-2` and `search copy`."""
    return _COPY_MARK.sub("", stem)


def likeness(name: str, file: str) -> int:
    """How near a name is to the task's file: `search.py`, `Search.py.txt`, `search (1).py`."""
    wanted = posixpath.basename(file)
    if name == wanted:
        return EXACT
    stem, wanted = stem_of(name).casefold(), stem_of(wanted).casefold()
    if stem == wanted:
        return RESPELLED
    return COPY if without_copy_mark(stem) == wanted else UNRELATED


def read_modules(contents: Contents) -> list[Module]:
    """A file that proves to be no Python is entered in `contents.unopened`, with the reason."""
    return list(_read(filter(is_code, contents), contents, contents.unopened))


def text_modules(contents: Contents) -> Iterator[Module]:
    """Files such as `search.txt`, which may be code or data."""
    texts = [p for p in contents if posixpath.splitext(p)[1].lower() in ("", ".txt", ".json")]
    return _read((path for path in texts if not is_code(path)), contents, {})


def _read(
    paths: Iterable[str], files: Mapping[str, bytes], reasons: dict[str, str]
) -> Iterator[Module]:
    room = MOST_CODE_CHARACTERS
    for path in sorted(paths):
        try:
            first, *written = _modules_in(path, files, room)
        except Unreadable as error:
            reasons[path] = str(error)
            continue
        if first.notebook:
            room -= first.notebook.size
        yield from (first, *written)


def _modules_in(path: str, files: Mapping[str, bytes], room: int) -> list[Module]:
    text = source.python_text(files[path])
    reason = source.why_not_source(text)
    # An empty helper can still be imported.
    if reason and (text.strip() or not path.endswith(".py")):
        raise Unreadable(reason)
    named_as_notebook = path.lower().endswith(".ipynb") and text.lstrip().startswith(("{", "["))
    if not (named_as_notebook or looks_like_notebook(text)):
        if ".ipynb" in path.lower() and len(text) > MOST_PYTHON_FILE_BYTES:
            raise Unreadable("is damaged, or is not a notebook")
        return [Module(path, path, text)]
    notebook = convert(text, room)
    folder = posixpath.dirname(path)
    written = {posixpath.join(folder, name): body for name, body in notebook.written.items()}
    return [Module(path, path, notebook.text, notebook)] + [
        Module(name, path, body)
        for name, body in written.items()
        # If the file itself was handed in too, it is taken to be the newer one.
        if name.endswith(".py") and name not in files
    ]
