"""Matching a download's submissions with the roster's rows. Whatever is in doubt stays unmatched,
with a warning. A roster adds details and absences, and never changes an id."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from grader.core.results import Student
from grader.core.text import listing
from grader.course.intake.roster import Enrolled
from grader.lms.layouts.upload import Upload
from grader.submission.reading import quoted

# Their ids are numbers that a roster from elsewhere may hold by chance, with another meaning.
_NUMBERED = ("canvas", "moodle", "brightspace")
_KINDS = ("login", "sis_id", "id", "email", "github")


class Enrolment:
    def __init__(self, roster: Sequence[Enrolled]) -> None:
        self._roster = roster
        self._lists_accounts = any(person.github for person in roster)
        self._index: dict[tuple[str, str], list[Enrolled]] = {}
        for person in roster:
            keys = {(kind, _key(getattr(person, kind))) for kind in _KINDS}
            keys |= {("name", spelling) for spelling in _spellings(person.name)}
            keys |= {("group", _squashed(person.group))}
            keys |= {("mailbox", _key(person.email.partition("@")[0]))}
            for key in keys:
                if key[1]:
                    self._index.setdefault(key, []).append(person)
        self._accounted_for: set[Enrolled] = set()
        self._kinds_matched: Counter[str] = Counter()
        self._slugs: Counter[str] = Counter()
        self._lms = ""

    def complete(self, uploads: Sequence[Upload]) -> list[Student]:
        """Fills in each upload's student, and returns those who have none."""
        self._lms = next((each.student.lms for each in uploads if each.student.lms), "")
        if anonymous := next((each for each in uploads if _is_anonymous(each.student)), None):
            anonymous.warnings.append("The download is anonymous, so the roster was not used.")
            return []
        for student in (each.student for each in uploads if each.student.login):
            self._slugs[student.id.removesuffix(student.login)] += 1
        unmatched = [each for each in uploads if not self._match_by_identifier(each)]
        namesakes = Counter(person for each in unmatched for person in self._named(each.student))
        found = [(each, self._named(each.student)) for each in unmatched]
        for upload, people in found:
            self._match_by_name(upload, people, namesakes)
        return list(self._absentees({each.student.id for each in uploads}))

    def _match_by_identifier(self, upload: Upload) -> bool:
        student = upload.student
        if student.members:
            members = [Upload(member) for member in student.members]
            for member in members:
                if not self._match_by_identifier(member):
                    upload.warnings.append(f"{quoted(member.student.id)} is not on the roster.")
            upload.student = replace(student, members=tuple(each.student for each in members))
            return True
        kind, people = self._identified(student)
        label = student.login if student.lms == "git" else student.name
        team = self._index.get(("group", _squashed(label or student.id)))
        if team and (student.lms in _NUMBERED or not people):
            self._accounted_for.update(team)
            in_team = tuple(self._student(person) for person in team)
            upload.student = replace(student, name=team[0].group, login="", members=in_team)
            return True
        if len(people) > 1:
            self._doubt(upload, people)
        elif people and student.lms in _NUMBERED and not _names_agree(student, people[0]):
            return self._match_despite_name(upload, people[0])
        elif people:
            self._kinds_matched[kind] += 1
            self._fill(upload, people[0], timed=kind == "id")
        return bool(people)

    def _identified(self, student: Student) -> tuple[str, list[Enrolled]]:
        if student.lms in _NUMBERED:
            tries = [("id", student.id)]
        elif student.lms == "gradescope":
            tries = [("email", student.email), ("sis_id", student.sis_id), ("id", student.sis_id)]
        elif student.lms == "git" and self._lists_accounts:
            # An account may be spelled like a classmate's campus login.
            tries = [("github", student.login or student.id)]
        else:
            tries = [(kind, student.login or student.id) for kind in (*_KINDS, "mailbox")]
        hits = [(kind, self._index.get((kind, _key(value)), [])) for kind, value in tries]
        hits = [hit for hit in hits if hit[1]]
        if not hits or student.lms == "gradescope":
            return hits[0] if hits else ("", [])
        return hits[0][0], list(dict.fromkeys(person for _, people in hits for person in people))

    def _match_despite_name(self, upload: Upload, person: Enrolled) -> bool:
        """Canvas gives a group one member's id. Moodle gives it a number of its own."""
        student = upload.student
        if self._named(student):
            return False
        upload.warnings.append(
            f"The roster's {student.id} is {quoted(person.name)}, not {quoted(student.name)}. "
            "If this is a group, give the roster a `group` column, so that each member is graded."
        )
        if student.lms == "canvas":
            self._accounted_for.add(person)
        return True

    def _named(self, student: Student) -> list[Enrolled]:
        """Those of that name who have no work yet, and no identifier that says otherwise."""
        people = self._index.get(("name", _squashed(student.name or student.id)), [])
        ids_are_ours = student.lms in _NUMBERED and self._kinds_matched["id"]
        return [
            person
            for person in people
            if person not in self._accounted_for
            and not (ids_are_ours and person.id)
            and not (student.login and person.login and student.lms != "git")
            and not (student.sis_id and person.sis_id)
        ]

    def _match_by_name(
        self, upload: Upload, people: Sequence[Enrolled], namesakes: Counter[Enrolled]
    ) -> None:
        if not people:
            upload.warnings.append("Not on the roster.")
        elif len(people) > 1 or namesakes[people[0]] > 1:
            self._doubt(upload, people)
        else:
            self._kinds_matched["name"] += 1
            self._fill(upload, people[0])

    def _doubt(self, upload: Upload, people: Sequence[Enrolled]) -> None:
        self._accounted_for.update(people)
        lines = listing([str(person.line) for person in people[:10]], "or")
        upload.warnings.append(
            f"This could be the student on line {lines} of the roster, so check who it is and "
            f"whether a namesake handed in nothing. Put {quoted(upload.student.id)} in an `id` "
            "column of the right row to settle it."
        )

    def _fill(self, upload: Upload, person: Enrolled, *, timed: bool = False) -> None:
        self._accounted_for.add(person)
        student, listed = upload.student, self._student(person)
        # Canvas squeezes a name into one word, and Moodle may put a group's before it.
        keeps_name = student.name and student.lms not in ("canvas", "moodle")
        upload.student = replace(
            student,
            name=student.name if keeps_name else listed.name or student.name,
            email=student.email or listed.email,
            sis_id=student.sis_id or listed.sis_id,
            login=student.login or listed.login,
        )
        if timed and student.lms == "moodle":
            upload.student = replace(
                upload.student, submitted_at=person.submitted_at, late=person.late
            )

    def _student(self, person: Enrolled) -> Student:
        """With the id that their work will have, as far as the roster can tell."""
        login = person.github or person.login if self._lms == "git" else person.login
        return Student(
            next(self._ids(person)), person.name, person.email, person.sis_id, login, self._lms
        )

    def _ids(self, person: Enrolled) -> Iterator[str]:
        slug = self._slugs.most_common(1)[0][0] if self._slugs else ""
        account = person.github or person.login
        usual = [
            person.email.partition("@")[0] if kind == "mailbox" else getattr(person, kind)
            for kind, _ in self._kinds_matched.most_common(1)
        ]
        first = {
            "": usual,
            "blackboard": [person.login, *usual],
            "gradescope": [person.email.lower()],
            "git": [account and slug + account],
        }.get(self._lms, [person.id if self._kinds_matched["id"] else ""])
        others = (person.sis_id, person.login, person.email, person.name, person.github)
        return filter(None, (*first, *others, f"roster line {person.line}"))

    def _absentees(self, taken: set[str]) -> Iterator[Student]:
        for person in self._roster:
            if person not in self._accounted_for:
                free = (each for each in self._ids(person) if each not in taken)
                student = replace(self._student(person), id=next(free, f"absent {person.line}"))
                taken.add(student.id)
                yield student


def identities(student: Student) -> set[tuple[str, str]]:
    """What marks the student, or each member of the group, as the same person under any id."""
    people: Iterable[Student] = student.members or (student,)
    return {
        (kind, _key(value))
        for person in people
        for kind in ("email", "sis_id", "login")
        if (value := getattr(person, kind))
    }


def _is_anonymous(student: Student) -> bool:
    return student.lms == "canvas" and student.id.startswith("anon_")


def _key(identifier: str) -> str:
    """A spreadsheet drops leading zeros."""
    return identifier.lstrip("0") if identifier.isdecimal() else identifier.casefold()


def _words(name: str) -> list[str]:
    """Without case or Latin accents. Other scripts' marks are part of their words."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name)).casefold()
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain).split()


def _squashed(name: str) -> str:
    return "".join(_words(name))


def _spellings(name: str) -> set[str]:
    """With the family name first or last."""
    words = _words(name)[:12]
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))}


def _names_agree(student: Student, person: Enrolled) -> bool:
    ours, theirs = _words(student.name), _words(person.name)
    if not ours or not theirs or _squashed(student.name) in _spellings(person.name):
        return True
    if student.lms == "canvas":
        return any(len(word) > 2 and word in "".join(ours) for word in theirs)
    return not set(ours).isdisjoint(theirs)
