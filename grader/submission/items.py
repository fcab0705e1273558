"""Files and folders that look alike on a disk, in a zip and in memory.

Nothing is read until it is asked for, and nothing is ever written.
"""

from __future__ import annotations

import contextlib
import io
import os
import stat
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import IO, TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

Kind = Literal["file", "folder", "link", "special"]

_OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_WINDOWS_JUNCTION = 0xA0000003
_ZIP_ENCRYPTED, _ZIP_UTF8 = 0x1, 0x800
# Stored and deflated. `zipfile` puts no bound on what one block of bzip2 or LZMA unpacks to.
_ZIP_METHODS = (0, 8)
_MOST_PATH_PARTS = 100


class Refused(Exception):
    """There is nothing here that can be graded. The message tells the instructor why."""


class Unreadable(Exception):
    """The message follows the item's name: "is protected by a password"."""


@dataclass(frozen=True)
class Item:
    """`read` gives at most about `size` bytes. It and `children` may raise `Unreadable`."""

    name: str
    kind: Kind
    size: int = 0
    read: Callable[[], bytes] = bytes
    children: Callable[[], Sequence[Item]] = tuple

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.name)[1].lower()

    def named(self, name: str) -> Item:
        """This item under another name, which may be a path and may come from a student."""
        return _nested([(_parts(name) or ["_"], self)])[0]


def folder_of(name: str, children: Sequence[Item]) -> Item:
    return Item(name, "folder", children=lambda: children)


def in_memory(files: Mapping[str, bytes]) -> Sequence[Item]:
    return _tree(
        (path, Item("", "file", len(content), partial(bytes, content)))
        for path, content in files.items()
    )


def on_disk(path: str, ignore: Collection[str] = ()) -> Item:
    """A link is reported as one and never followed. `ignore` holds paths to leave unlisted."""
    name = _composed(os.path.basename(path))
    try:
        status = os.lstat(path)
    except OSError:
        return Item(name, "file", read=partial(_read_file, path, 0))
    if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION:
        return Item(name, "link")
    if stat.S_ISDIR(status.st_mode):
        return Item(name, "folder", children=partial(_list_folder, path, ignore))
    if stat.S_ISREG(status.st_mode):
        return Item(name, "file", status.st_size, partial(_read_file, path, status.st_size))
    return Item(name, "special")


def _list_folder(path: str, ignore: Collection[str]) -> list[Item]:
    try:
        paths = [os.path.join(path, name) for name in os.listdir(path)]
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror})") from None
    items = [on_disk(each, ignore) for each in sorted(paths) if each not in ignore]
    return sorted(items, key=lambda item: item.name)


def _read_file(path: str, size: int) -> bytes:
    try:
        with open(
            path, "rb", opener=lambda name, flags: os.open(name, flags | _OPEN_FLAGS)
        ) as file:
            content = file.read(size + 1) or b""
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror})") from None
    if len(content) > size:
        raise Unreadable("changed while it was being read")
    return content


def in_zip(source: str | IO[bytes]) -> Sequence[Item]:
    """The zip's top level. The zip stays open for as long as any of its items is kept."""
    import zipfile

    try:
        archive = zipfile.ZipFile(source)
    except PermissionError as error:
        raise Unreadable(f"cannot be read ({error.strerror})") from None
    except Exception:  # Damage surfaces as any of a dozen types.
        raise Unreadable("is damaged, or is not a zip") from None
    return _tree((_member_path(info), _member(archive, info)) for info in archive.infolist())


def in_zip_item(item: Item) -> Sequence[Item]:
    return in_zip(io.BytesIO(item.read()))


def _member_path(info: ZipInfo) -> str:
    if not info.flag_bits & _ZIP_UTF8:
        # macOS and others write UTF-8 without saying so.
        with contextlib.suppress(UnicodeError):
            return info.filename.encode("cp437").decode("utf-8")
    return info.filename


def _member(archive: ZipFile, info: ZipInfo) -> Item:
    if info.filename.endswith(("/", "\\")):
        return Item("", "folder")
    if stat.S_ISLNK(info.external_attr >> 16):
        return Item("", "link")
    return Item("", "file", info.file_size, partial(_read_member, archive, info))


def _read_member(archive: ZipFile, info: ZipInfo) -> bytes:
    if info.flag_bits & _ZIP_ENCRYPTED:
        raise Unreadable("is protected by a password")
    if info.compress_type not in _ZIP_METHODS:
        raise Unreadable("is compressed in an unusual way; zip it again with the usual settings")
    try:
        with archive.open(info) as member:
            # With a size given, a member that understates its own is not unpacked past it.
            return member.read(info.file_size + 1)
    except MemoryError:
        raise
    except Exception:
        raise Unreadable("is damaged") from None


def _tree(entries: Iterable[tuple[str, Item]]) -> list[Item]:
    return _nested((parts, item) for path, item in entries if (parts := _parts(path)))


def _parts(path: str) -> list[str]:
    """`..` becomes an ordinary folder, so that it leads neither out nor to a classmate's work."""
    parts = _composed(path).replace("\\", "/").split("/")
    parts = ["__" if part == ".." else part for part in parts if part not in ("", ".")]
    return parts[:_MOST_PATH_PARTS]


def _nested(entries: Iterable[tuple[list[str], Item]]) -> list[Item]:
    """Of two files with one path the later is kept, as when a zip is updated."""
    files: dict[str, Item] = {}
    folders: dict[str, list[tuple[list[str], Item]]] = {}
    for parts, item in entries:
        if len(parts) > 1:
            folders.setdefault(parts[0], []).append((parts[1:], item))
        elif item.kind == "folder" and item.children is tuple:
            folders.setdefault(parts[0], [])
        else:
            files[parts[0]] = replace(item, name=parts[0])
    inner = [
        Item(name, "folder", children=partial(_nested, held)) for name, held in folders.items()
    ]
    return sorted([*files.values(), *inner], key=lambda item: item.name)


def _composed(name: str) -> str:
    """The name as valid text, with each accent joined to its letter; macOS keeps them apart."""
    if name.isascii():
        return name
    try:
        name.encode()
    except UnicodeEncodeError:
        # Python gives each byte of a name that is not UTF-8 as a lone surrogate.
        name = "".join(
            bytes([ord(each) & 0xFF]).decode("cp1252", "replace")
            if "\ud800" <= each <= "\udfff"
            else each
            for each in name
        )
    return unicodedata.normalize("NFC", name)
