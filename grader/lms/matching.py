"""Deciding whose row each submission belongs on.

An identifier is only ever compared with identifiers of its own kind, so that Moodle's participant
731 is never Canvas's user 731. Names match nobody, though they can veto a weak match. Whatever
is in doubt is reported and left out.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from grader.core.errors import InputError
from grader.core.results import Entry, Student
from grader.core.text import listing
from grader.lms.people import Index, Key, gradebook_key

# The kind of the column that the instructor says holds the results' ids.
STATED = "stated"

_NUMBERED_BY_LMS = ("canvas", "moodle")
_LABELS = {"canvas": "Canvas id", "sis": "SIS id", "login": "login", "email": "email"}
# Folders numbered from below this were numbered by hand, and would match by chance.
_SMALLEST_REAL_ID = 100


@dataclass(frozen=True, eq=False)
class Person:
    """Someone in a gradebook. `ids` is by kind: canvas, moodle, sis, login, email or `STATED`."""

    name: str
    ids: Mapping[str, str]

    def __str__(self) -> str:
        return _label(self.name, next(filter(None, self.ids.values()), ""))


@dataclass
class Matching:
    """`unmatched` has a line for each submitter who is on no row, and `absent` has the people
    for whom there is no submission."""

    matched: dict[Person, Entry] = field(default_factory=dict)
    unmatched: list[str] = field(default_factory=list)
    absent: list[Person] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def label(student: Student) -> str:
    return _label(student.name, student.id)


def match(entries: Sequence[Entry], people: Sequence[Person]) -> Matching:
    index = Index(people, lambda person: _keys(person.ids))
    submitters = [
        (student, entry)
        for entry in entries
        for student in entry.student.members or [entry.student]
    ]
    stated = any(STATED in person.ids for person in people)
    matching = Matching()
    folder_kind = ""
    if not stated:
        folders = [s.id for s, entry in submitters if _is_folder(s, entry)]
        folder_kind = _kind_of_folder_names(folders, index, len(people))
    if folder_kind:
        matching.notes.append(f"Each folder's name was read as its {_LABELS[folder_kind]}.")

    claims: dict[Person, list[Entry]] = defaultdict(list)
    doubted: set[Person] = set()
    for student, entry in submitters:
        ids = {STATED: student.id} if stated else _identifiers(student, entry.student.lms)
        found = index.find(*_keys(ids))
        guessed = bool(folder_kind) and not found and _is_folder(student, entry)
        if guessed and index.find(_key(folder_kind, student.id)):
            # The name must not also be someone else's identifier of another kind.
            found = index.find(*(_key(kind, student.id) for kind in _LABELS))
        if doubt := _doubt(student, ids, found, guessed=guessed):
            if len(found) > 1:
                doubted.update(found)
            matching.unmatched.append(f"{label(student)}: {doubt}")
        elif not any(entry is other for other in claims[found[0]]):
            claims[found[0]].append(entry)

    for person in people:
        rivals = competing(claims[person])
        if len(rivals) > 1:
            names = listing([label(entry.student) for entry in rivals])
            matching.unmatched.append(f"{person}: has more than one submission: {names}")
        elif claims[person]:
            matching.matched[person] = (rivals or claims[person])[0]
        elif person not in doubted:
            matching.absent.append(person)
    return matching


def competing(entries: Iterable[Entry]) -> list[Entry]:
    """Without those that only say that nothing was handed in, which never displace real work."""
    return [e for e in entries if e.score is not None or e.result.status != "missing"]


def require_a_match(matching: Matching, where: object) -> None:
    if not matching.matched:
        examples = "".join(f"\n  {line}" for line in matching.unmatched[:5])
        raise InputError(
            f"no submission matches anyone in {where}. Check that it is for this course and "
            "assignment. Names are never matched: if the download has no ids that the gradebook "
            f"knows, grade again with a --roster that gives SIS ids, logins or emails.{examples}"
        )


def _identifiers(student: Student, lms: str) -> dict[str, str]:
    ids = {"sis": student.sis_id, "login": student.login, "email": student.email}
    lms = student.lms or lms
    # Someone who is known only from a roster has one of these, or their name, as their id.
    is_borrowed = student.id in (*ids.values(), student.name)
    if lms in _NUMBERED_BY_LMS and student.id.isdecimal() and not is_borrowed:
        ids[lms] = student.id
    elif lms == "blackboard" and not is_borrowed:
        ids["login"] = student.login or student.id
    elif lms == "git":
        # A GitHub account has nothing to do with the campus login that is spelled alike.
        del ids["login"]
    return ids


def _is_folder(student: Student, entry: Entry) -> bool:
    return not (student.lms or entry.student.lms)


def _key(kind: str, identifier: str) -> Key:
    """An address is the same identifier whether it is filed as a login or as an email."""
    value = gradebook_key(identifier)
    return "email" if kind == "login" and "@" in value else kind, value


def _keys(ids: Mapping[str, str]) -> list[Key]:
    return [_key(kind, value) for kind, value in ids.items() if gradebook_key(value)]


def _kind_of_folder_names(names: Sequence[str], index: Index[Person], people: int) -> str:
    """The kind of identifier that most of the folders are named by, or "" if there is none."""
    if any(name.isdecimal() and int(name) < _SMALLEST_REAL_ID for name in names):
        return ""
    hits = {kind: sum(bool(index.find(_key(kind, name))) for name in names) for kind in _LABELS}
    best = max(hits, key=hits.__getitem__)
    return best if 2 * hits[best] > min(len(names), people) else ""


def _doubt(
    student: Student, ids: Mapping[str, str], found: Sequence[Person], *, guessed: bool
) -> str:
    """Why the student cannot be matched, or "". `guessed` is a match by a folder's name."""
    if not found:
        return "has no id that the gradebook has"
    if len(found) > 1:
        return f"could be {listing([str(person) for person in found], 'or')}"
    person = found[0]
    ours, theirs = dict(_keys(ids)), dict(_keys(person.ids))
    differing = {kind for kind in ours.keys() & theirs.keys() if ours[kind] != theirs[kind]}
    if differing & set(_NUMBERED_BY_LMS) or (guessed and differing):
        return f"looks like {person}, whose id is different"
    # Moodle writes a group's number where a participant's would be.
    by_number_alone = ours.keys() & theirs.keys() == {"moodle"}
    if (guessed or by_number_alone) and _names_differ(student, person):
        return f"has the id of {person}, but another name"
    return ""


def _names_differ(student: Student, person: Person) -> bool:
    ours, theirs = _words(student.name), _words(person.name)
    return bool(ours and theirs) and student.name != student.id and ours.isdisjoint(theirs)


def _words(name: str) -> set[str]:
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return set(re.findall(r"[^\W_]+", "".join(letters).casefold()))


def _label(name: str, identifier: str) -> str:
    name = " ".join(name.split())
    return f"{name} ({identifier})" if name and identifier not in ("", name) else name or identifier
