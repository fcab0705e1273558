"""Everything behind one grade, for staff. It shows hidden cases, so it is never for a student."""

import json
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from typing import Annotated

import typer

from grader.cli.arguments import ResultsFolder
from grader.core.errors import InputError
from grader.core.progress import progress
from grader.core.results import Entry, HiddenFailure, ManualMark, StaffEvidence, Student
from grader.core.tasks import About
from grader.core.text import listing, number, printable
from grader.course.publishing import entries
from grader.course.store.folder import OutputFolder
from grader.lms.people import name_key
from grader.pages.phrases import comment_line
from grader.pages.terminal import heading, paragraph, print_text, quoted, render_text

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
    print_text(_report(about, entry))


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


def _report(about: About, entry: Entry) -> str:
    staff = entry.result.staff or StaffEvidence()
    blocks = [
        "\n".join(_standing(entry)),
        heading("The result, with everything revealed"),
        render_text(replace(about, reveal="hints"), entry.result),
    ]
    if staff.failures:
        blocks.append(
            f"{heading('Hidden cases that failed')}\n"
            "For each task, the first failure in its first few failed families. Staff only."
        )
        blocks += map(_failure, staff.failures)
    blocks += [f"{heading('A fault of the grader')}\n{quoted(fault)}" for fault in staff.faults]
    if entry.marking.diff:
        blocks.append(f"{heading('Fixed by staff')}\n{quoted(entry.marking.diff)}")
    blocks += _sources(staff)
    return printable("\n\n".join(blocks))


def _standing(entry: Entry) -> Iterator[str]:
    student, result, adjustment = entry.student, entry.result, entry.adjustment
    grade = "none" if entry.score is None else f"{number(entry.score)} / {number(entry.max_score)}"
    if result.score is not None and entry.marking.marks:
        grade += f", with {number(result.score)} / {number(result.max_score)} for code"
    elif result.score is not None and result.score != entry.score:
        grade += f", adjusted from {number(result.score)}"
    sandbox = ", ".join(result.sandbox) or "none"
    facts = [
        ("Student", f"{student.name} ({student.id})" if student.name else student.id),
        ("Group", ", ".join(member.name or member.id for member in student.members)),
        ("Submitted", student.submitted_at),
        ("Status", result.status),
        ("Grade", grade),
        ("Pending", ", ".join(entry.marking.pending)),
        *(("Mark", _mark(*each)) for each in entry.marking.marks.items()),
        *(("Comment", comment_line(each)) for each in entry.marking.comments),
        *(("Decision", reason) for reason in (adjustment.reasons if adjustment else ())),
        ("Comment", adjustment.comment if adjustment else ""),
        *(("Attention", sentence) for sentence in entry.attention),
        *(("Settled", flag.cause) for flag in entry.settled),
        ("Sandbox", sandbox if result.status == "graded" else ""),
        ("Page", entry.feedback),
    ]
    return (paragraph(fact, f"{name + ':':<11}") for name, fact in facts if fact)


def _mark(question: str, mark: ManualMark) -> str:
    score = "unmarked" if mark.score is None else number(mark.score)
    points = f"{question}: {score} / {number(mark.max_score)}"
    return ". ".join([points, *map(comment_line, mark.comments)])


def _sources(staff: StaffEvidence) -> Iterator[str]:
    for name, source in staff.sources.items():
        origin = " ".join(staff.origins.get(name, name).splitlines())
        title = name if origin == name else f"{name}, handed in as {origin}"
        # Split as Python does, so that the numbers match a traceback's.
        lines = source.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n").split("\n")
        numbered = (f"{position:>4} │ {line}".rstrip() for position, line in enumerate(lines, 1))
        yield "\n".join([heading(f"Graded file: {title}"), *numbered])


def _failure(failure: HiddenFailure) -> str:
    lines = [
        f"{failure.task}, family: {failure.family}",
        f"  Case: {json.dumps(failure.case)}",
        paragraph(failure.problem, "  "),
        quoted(failure.error),
    ]
    if failure.output.strip():
        lines += ["  It printed:", quoted(failure.output)]
    return "\n".join(line for line in lines if line)
