"""Reading the files that grading passes over and staff need, such as a report."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

from grader.submission.items import Item, Unreadable, in_zip_item
from grader.submission.reading import (
    DEEPEST_FOLDER,
    MB,
    MOST_SEEN,
    may_be_written_work,
    worth_a_look,
)

_MOST_FILES, _MOST_BYTES = 2000, 100 * MB


class Documents(dict[str, bytes]):
    """Files by path. `left_out` says, for each other path, why it is not among them."""

    def __init__(self) -> None:
        super().__init__()
        self.left_out: dict[str, str] = {}

    def take(self, others: Documents, folder: str = "") -> None:
        self.update({folder + path: content for path, content in others.items()})
        self.left_out |= {folder + path: reason for path, reason in others.left_out.items()}


def read_documents(top: Sequence[Item], paths: Iterable[str]) -> Documents:
    """Written work and small files get the room first. A path may lead through zips."""

    @cache
    def listing(folder: str) -> dict[str, Item]:
        if not folder:
            return {item.name: item for item in top}
        item = find(folder)
        inner = item.children() if item.kind == "folder" else in_zip_item(item)
        return {each.name: each for each in inner}

    def find(path: str) -> Item:
        folder, _, name = path.rpartition("/")
        return listing(folder)[name]

    documents, items, room = Documents(), {}, _MOST_BYTES
    for path in paths:
        try:
            items[path] = find(path)
        except (Unreadable, KeyError):
            documents.left_out[path] = "cannot be read"
    wanted = sorted(items, key=lambda path: (not may_be_written_work(path), items[path].size))
    for path in wanted[:_MOST_FILES]:
        try:
            documents[path] = _read(items[path], room)
            room -= items[path].size
        except Unreadable as error:
            documents.left_out[path] = str(error)
    if beyond := wanted[_MOST_FILES:]:
        reason = f"and {len(beyond) - 1:,} more are past the limit of {_MOST_FILES:,} files"
        documents.left_out[beyond[0]] = reason
    return documents


def _read(item: Item, room: int) -> bytes:
    if item.kind != "file":
        raise Unreadable("is not an ordinary file")
    if item.size > room:
        raise Unreadable(
            f"is too large, at {item.size:,} bytes ({_MOST_BYTES // MB} MB of an upload are kept)"
        )
    return item.read()


def paths_without_unzipping(top: Sequence[Item]) -> list[str]:
    """The files of an upload that grading refuses to read, with its zips left unopened."""

    def walk(items: Sequence[Item], folder: str) -> Iterator[str]:
        for item in worth_a_look(items, folder):
            path = folder + item.name
            if item.kind != "folder" or path.count("/") >= DEEPEST_FOLDER:
                yield path
                continue
            try:
                yield from walk(item.children(), f"{path}/")
            except Unreadable:
                yield path

    return list(islice(walk(top, ""), MOST_SEEN))
