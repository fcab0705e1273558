"""Noticing a near-verbatim copy of the solvers and samples that are published with the grader.

Right answers to a textbook exercise all share one structure, so structure proves nothing. Only
text is compared, line by line, and only lines that are particular to one public file count:
not the starter's, and not those that several public files share.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.core.decoding import decode

_PACKAGE = Path(__file__).resolve().parent.parent
_PROSE = re.compile(r'(?s:""".*?""")|(?m:^ *#.*)')
_SHORTEST_LINE = 8
_SHORTEST_COMMENT = 20
_SHARED_BY_AT_MOST = 2
# A copy repeats this share of a file's particular characters, and at least this many.
_SHARE, _CHARACTERS = 0.6, 160
# The samples are textbook code, which an honest student can come close to. So a match needs this
# higher share and length unless a comment matches too. So does a solver without its comments.
_NEARLY_ALL = 0.85, 350
# A passage of a solver that is this long is a copy, however much of its file is left out.
_PASSAGE_CHARACTERS = 700
_SMALLEST_SAMPLE_CLASS = 8


def samples_folder() -> Path:
    in_wheel = _PACKAGE / "_samples"
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "submissions"


def is_sample_class(download: Path, ids: Sequence[str]) -> bool:
    """Whether these are the bundled samples, which must not be flagged as their own copies."""
    if download.resolve().is_relative_to(samples_folder()):
        return True
    classes = [
        {path.stem for path in each.iterdir()}
        for each in samples_folder().glob("*/")
        if each.is_dir()
    ]
    return any(
        names.issuperset(ids) and len(ids) >= min(len(names), _SMALLEST_SAMPLE_CLASS)
        for names in classes
    )


@dataclass(frozen=True, eq=False)
class _PublicFile:
    name: str
    is_sample: bool
    comments: set[str]
    particular: set[str]
    source: str

    @cached_property
    def bare(self) -> set[str]:
        """The particular lines that are not comments or docstrings."""
        return self.particular & _lines(_PROSE.sub("", self.source))

    def is_repeated_in(self, lines: set[str]) -> bool:
        def repeats(own: set[str], share: float, characters: int) -> bool:
            return sum(map(len, own & lines)) >= max(characters, share * sum(map(len, own)))

        if self.is_sample and self.comments.isdisjoint(lines):
            return repeats(self.particular, *_NEARLY_ALL)
        if repeats(self.particular, _SHARE, _CHARACTERS):
            return True
        if self.is_sample:
            return False
        return repeats(self.particular, 0, _PASSAGE_CHARACTERS) or repeats(self.bare, *_NEARLY_ALL)


class PublicCode:
    """Reads the public files when first asked, so a run that grades nothing never does."""

    def __init__(self, starter: Mapping[str, bytes]) -> None:
        self._starter = starter

    def copied_by(self, sources: Mapping[str, str]) -> str:
        """The public file that these sources nearly repeat, or "" if there is none."""
        lines = set().union(*map(_lines, sources.values()))
        repeated: Counter[_PublicFile] = Counter()
        for line in lines & self._holders.keys():
            for file in self._holders[line]:
                repeated[file] += len(line)
        copies = [
            (size, file.name)
            for file, size in repeated.items()
            if size >= _CHARACTERS and file.is_repeated_in(lines)
        ]
        return max(copies)[1] if copies else ""

    @cached_property
    def _holders(self) -> dict[str, list[_PublicFile]]:
        """For each particular line, the files that hold it."""
        given = set().union(*(_lines(decode(content)) for content in self._starter.values()))
        sources = {name: decode(path.read_bytes()) for name, path in _public_files()}
        texts = {name: _lines(source) - given for name, source in sources.items()}
        counts = Counter(line for lines in texts.values() for line in lines)
        holders = defaultdict(list)
        for name, lines in texts.items():
            prose = (line for line in lines if line.startswith(("#", '"""')))
            file = _PublicFile(
                name,
                name.startswith("submissions/"),
                {line for line in prose if len(line) >= _SHORTEST_COMMENT},
                {line for line in lines if counts[line] <= _SHARED_BY_AT_MOST},
                sources[name],
            )
            for line in file.particular:
                holders[line].append(file)
        return dict(holders)


def _public_files() -> Iterator[tuple[str, Path]]:
    solvers = _PACKAGE.with_name("reference")
    for label, folder in (("reference", solvers), ("submissions", samples_folder())):
        for path in sorted(folder.rglob("*.py")):
            yield f"{label}/{path.relative_to(folder).as_posix()}", path


def _lines(source: str) -> set[str]:
    """Its lines without what a formatter would change: spacing, and the kind of quotes."""
    lines = source.replace(" ", "").replace("\t", "").replace("'", '"').splitlines()
    return {line for line in lines if len(line) >= _SHORTEST_LINE}
