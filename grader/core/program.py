"""A submission as the sandbox takes it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Program:
    """A submission made ready to run: Python files are UTF-8 and have the names the tasks expect.

    origins  for each file taken from the submission, the path under which it was handed in
    recoded  the files that Python could not have read as they were handed in
    handed_in  the path that each file of the submission has or would have here, used or not
    displaced  the course's files that were used in place of a different copy of the student's
    """

    files: Mapping[str, bytes]
    origins: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    rescue: bool = True
    recoded: Collection[str] = ()
    handed_in: Collection[str] = ()
    displaced: Sequence[str] = ()

    def line(self, file: str, number: int) -> str:
        lines = self.files.get(file, b"").splitlines()
        text = lines[number - 1] if 0 < number <= len(lines) else b""
        return text.decode("utf-8", "replace").strip()[:200]


def module_name(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".")


def importable_names(paths: Iterable[str]) -> set[str]:
    """The name of each file and folder in the paths, as any folder may be on the import path."""
    return {part.removesuffix(".py") for path in paths for part in path.split("/")}
