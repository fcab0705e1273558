"""Looking people up by identifier or by name, in a roster, a gradebook or a graded class.

There is one `Index`. What counts as the same identifier or name depends on who wrote it down, so
each source has its own key function. Loosening one can give a grade to the wrong person.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

from anyascii import anyascii

from grader.core.results import Student

P = TypeVar("P", bound=Hashable)

# A kind of identifier, such as "email", and a value that has been through a key function.
Key = tuple[str, str]


class Index(Generic[P]):
    """People by their keys. Several may share a key, and an empty value is nobody's."""

    def __init__(self, people: Iterable[P], keys_of: Callable[[P], Iterable[Key]]) -> None:
        self._holders: dict[Key, list[P]] = {}
        for person in people:
            for kind, value in keys_of(person):
                if value:
                    self._holders.setdefault((kind, value), []).append(person)

    def find(self, *keys: Key) -> list[P]:
        """Everyone who has any of the keys, once each, in the order of the keys."""
        return list(dict.fromkeys(person for key in keys for person in self._holders.get(key, ())))


def gradebook_key(identifier: str) -> str:
    """For an identifier that an LMS exported. Leading zeros count."""
    return unicodedata.normalize("NFKC", identifier).strip().casefold()


def roster_key(identifier: str) -> str:
    """For an identifier in a roster, whose leading zeros a spreadsheet may have dropped."""
    if identifier.isdecimal():
        return identifier.lstrip("0") or "0"
    return identifier.casefold()


def typed_key(identifier: str) -> str:
    """For an identifier that staff typed into a spreadsheet, where 007 becomes 7, 7.0 or '007."""
    text = " ".join(unicodedata.normalize("NFKC", identifier).casefold().lstrip("'").split())
    digits = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", text)
    return digits[1] if digits else text


def name_key(name: str) -> str:
    """For a name that staff typed: the same for `Núñez, Ada` and `ada nunez`. It is empty for a
    single word, which is not a full name."""
    words = re.findall(r"[a-z]+|\d+", anyascii(name).lower().replace("'", ""))
    return ", ".join(sorted(words)) if len(name.replace(",", " ").split()) > 1 else ""


def identities(student: Student) -> set[Key]:
    """What marks the student, or each member of the group, as the same person under any id."""
    return {
        (kind, roster_key(value))
        for person in student.members or [student]
        for kind in ("email", "sis_id", "login")
        if (value := getattr(person, kind))
    }
