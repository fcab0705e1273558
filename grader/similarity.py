"""Noticing a near-verbatim copy of the solvers and samples that are published with the grader.

Right answers to a textbook exercise all share one structure, so structure proves nothing. Only
text is compared, line by line, and only lines that are particular to one public file count:
not the starter's, and not those that several public files share.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import reference
from grader.decoding import decode

_PACKAGE = Path(__file__).resolve().parent
_SHORTEST_LINE = 8
_SHARED_BY_AT_MOST = 2
# A copy repeats this share of a file's particular characters, and at least this many.
_SHARE, _CHARACTERS = 0.6, 200
# So long a passage is a copy, even from a file of which it is a small part.
_PASSAGE_CHARACTERS = 700
_SMALLEST_SAMPLE_CLASS = 8


def samples_folder() -> Path:
    in_wheel = _PACKAGE / "_samples"
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "submissions"


def is_sample_class(download: Path, ids: Sequence[str]) -> bool:
    """The bundled samples are no copies of themselves, wherever they are read from."""
    if download.resolve().is_relative_to(samples_folder()):
        return True
    names = {path.stem for path in samples_folder().glob("*/*")}
    return len(ids) >= _SMALLEST_SAMPLE_CLASS and names.issuperset(ids)


class PublicCode:
    """Reads the public files when first asked, so a run that grades nothing never does."""

    def __init__(self, starter: Mapping[str, bytes]) -> None:
        self._starter = starter

    def copied_by(self, sources: Mapping[str, str]) -> str:
        """The public file that these sources nearly repeat, or "" if there is none."""
        owners, sizes = self._index
        repeated: Counter[str] = Counter()
        for line in set().union(*map(_lines, sources.values())):
            for name in owners.get(line, ()):
                repeated[name] += len(line)
        copies = [
            (size, name)
            for name, size in repeated.items()
            if size >= min(max(_CHARACTERS, _SHARE * sizes[name]), _PASSAGE_CHARACTERS)
        ]
        return max(copies)[1] if copies else ""

    @cached_property
    def _index(self) -> tuple[dict[str, list[str]], Counter[str]]:
        """The files that hold each particular line, and each file's total of such characters."""
        given = set().union(*(_lines(decode(content)) for content in self._starter.values()))
        holders = defaultdict(list)
        for name, path in _public_files():
            for line in _lines(decode(path.read_bytes())) - given:
                holders[line].append(name)
        owners = {line: each for line, each in holders.items() if len(each) <= _SHARED_BY_AT_MOST}
        sizes: Counter[str] = Counter()
        for line, names in owners.items():
            for name in names:
                sizes[name] += len(line)
        return owners, sizes


def _public_files() -> Iterator[tuple[str, Path]]:
    solvers = Path(str(reference.__file__)).parent
    for label, folder in (("reference", solvers), ("submissions", samples_folder())):
        for path in sorted(folder.rglob("*.py")):
            yield f"{label}/{path.relative_to(folder).as_posix()}", path


def _lines(source: str) -> set[str]:
    """Without spacing, and with one kind of quotation mark, which a formatter would change."""
    lines = source.replace(" ", "").replace("\t", "").replace("'", '"').splitlines()
    return {line for line in lines if len(line) >= _SHORTEST_LINE}
