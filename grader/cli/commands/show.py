from difflib import get_close_matches
from typing import Annotated

import typer

from grader.cli.arguments import ResultsFolder
from grader.core.errors import InputError
from grader.core.progress import progress
from grader.core.results import Entry, Student
from grader.core.text import listing
from grader.course.decisions.matching import name_key
from grader.course.reports.publishing import entries
from grader.course.store.folder import OutputFolder
from grader.pages.regrade import regrade_text
from grader.pages.terminal import print_text

_MOST_SUGGESTIONS = 5


def command(
    path: ResultsFolder,
    student: Annotated[
        str, typer.Argument(metavar="ID", help="A student's id, or their name, login or email.")
    ],
) -> None:
    """For a regrade request: the file that was graded, its failing hidden cases, its output."""
    folder = OutputFolder(path)
    about = folder.about()
    with progress("Looking for the student"):
        entry = _find(folder, student)
    print_text(regrade_text(about, entry))


def _find(folder: OutputFolder, wanted: str) -> Entry:
    """The exact id wins. Anything else must fit one submission alone."""
    folded = wanted.strip().casefold()
    matches: list[Entry] = []
    known: dict[str, str] = {}
    for entry in entries(folder):
        if entry.student.id == wanted:
            return entry
        aliases = _aliases(entry.student)
        known |= dict.fromkeys(aliases, _described(entry.student))
        if folded in aliases or name_key(wanted) in _name_keys(entry.student):
            matches.append(entry)
    if len(matches) == 1:
        return matches[0]
    if matches:
        ids = listing([_described(entry.student) for entry in matches])
        raise InputError(f"{wanted!r} fits {ids}; give one of these ids")
    near = [alias for alias in known if folded and folded in alias]
    near += get_close_matches(folded, known, _MOST_SUGGESTIONS)
    suggestions = list(dict.fromkeys(known[alias] for alias in near))[:_MOST_SUGGESTIONS]
    advice = f"the ids are in {folder.path / 'grades.csv'}"
    if suggestions:
        advice = f"did you mean {listing(suggestions, 'or')}?"
    raise InputError(f"{folder.path} has no submission with the id {wanted!r}; {advice}")


def _aliases(student: Student) -> list[str]:
    return [
        alias.casefold()
        for person in (student, *student.members)
        for alias in (person.id, person.name, person.login, person.email, person.sis_id)
        if alias
    ]


def _name_keys(student: Student) -> set[str]:
    return {name_key(person.name) for person in (student, *student.members)} - {""}


def _described(student: Student) -> str:
    return f"{student.id} ({student.name})" if student.name else student.id
