"""Telling a student what was repaired, skipped or not found while their files were loading."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from grader.contract.convention import Convention
from grader.contract.suite import Attempt
from grader.core.program import Program
from grader.core.results import Note
from grader.core.tasks import Task
from grader.core.text import listing_of_first
from grader.diagnosis.listing import FileListing
from grader.sandbox.child import lookup, repairs
from grader.sandbox.messages import Loaded, LoadProblem, Repair

_MOST_LISTED = 6
_LINES_BEFORE, _LINES_AFTER = 4, 2
_PYTHON_2 = re.compile(r"""^\s*(print|exec)\s+[\w'"]|^\s*except\s+\w+\s*,\s*\w+\s*:|<>""")
_REPAIRS = {
    repairs.SPACES: "non-breaking or invisible spaces, which were made plain",
    repairs.QUOTES: "curly quotation marks, which were straightened",
    repairs.FENCE: "a Markdown code fence, which was taken out",
    repairs.MAGIC: "a notebook's `!` or `%` commands, which were taken out",
    repairs.TABS: "tabs mixed with spaces, which were read in the one way that works",
}


def load_notes(program: Program, attempts: Sequence[Attempt]) -> list[Note]:
    notes = (
        note
        for each in attempts
        if each.loaded
        for note in _notes(program, each.part.judge.convention, each.loaded)
    )
    followed = [
        Note(
            f"`{each.part.task.function}` was graded with a right {each.replaced_functions} in "
            "place of yours, so that no fault costs points twice."
        )
        for each in attempts
        if each.consulted
    ]
    demos = {
        (problem.file, problem.line): problem
        for each in attempts
        for problem in (each.loaded.problems if each.loaded else ())
        if _is_a_demo(problem, each.part.task)
    }
    last = [_skipped_demos(program, [demos[place] for place in sorted(demos)])] if demos else []
    return [*dict.fromkeys(notes), *followed, *last]


def _is_a_demo(problem: LoadProblem, task: Task[Any]) -> bool:
    return not (problem.is_syntax_error or problem.imports or task.defined_name in problem.binds)


def _skipped_demos(program: Program, problems: Sequence[LoadProblem]) -> Note:
    first, *others = problems
    places = [
        f"line {each.line}" + ("" if each.file == first.file else f" of `{each.file}`")
        for each in others
    ]
    verb = "were" if len(places) > 1 else "was"
    more = f" So {verb} {listing_of_first(places, _MOST_LISTED)}." if places else ""
    note = _skipped(program, first)
    advice = 'Demo code belongs under `if __name__ == "__main__":`.'
    return replace(note, text=f"{note.text}{more} {advice}", minor=True)


def misplaced_definition(program: Program, task: Task[Any], loaded: Loaded) -> str:
    """Where a function is written that the file does not offer, if it is written at all."""
    if not loaded.line:
        return ""
    place = f"`{loaded.spelling}` is on line {loaded.line}"
    if loaded.inside:
        holder = FileListing(program, task.file).quoted(loaded.inside).code
        place += f", inside `{holder.replace('`', '').rstrip(':')}`"
    return place


def _notes(program: Program, convention: Convention[Any], loaded: Loaded) -> Iterator[Note]:
    task = convention.task
    if problem := loaded.unreadable:
        text = f"`{problem.file}` could not be loaded."
        yield Note(text, error=problem.error_line)
    yield from (_repaired(program, repair) for repair in loaded.repairs if repair.kind in _REPAIRS)
    yield from (
        _skipped(program, problem) for problem in loaded.problems if not _is_a_demo(problem, task)
    )
    if loaded.function == lookup.ABSENT and (place := misplaced_definition(program, task, loaded)):
        yield Note(
            f"`{task.defined_name}` must be defined under that name at the top level of "
            f"`{task.file}`, with no indentation. Your {place}.",
            FileListing(program, task.file).quoted(loaded.line),
        )
    elif loaded.function == lookup.NO_METHOD:
        yield Note(
            f"`{task.defined_name}` has no method `{convention.method}`. Define it under that "
            "name, indented inside the class."
        )
    elif loaded.attempted and loaded.spelling:
        yield Note(
            f"`{loaded.spelling}` was graded as `{task.function}`. That cost nothing, but use the "
            "handout's spelling."
        )


def _repaired(program: Program, repair: Repair) -> Note:
    return Note(
        f"`{repair.file}` has {_REPAIRS[repair.kind]}, starting on line {repair.line}. That cost "
        "nothing here, but Python itself would refuse the file.",
        FileListing(program, repair.file).quoted(repair.line),
    )


def _skipped(program: Program, problem: LoadProblem) -> Note:
    listing = FileListing(program, problem.file)
    where = listing.quoted(problem.line)
    place = f"{where.name.capitalize()} of `{where.file}`"
    if problem.is_syntax_error:
        holder = f"definition of `{problem.binds[0]}`" if problem.binds else "statement"
        text = f"{place} has a syntax error, so the {holder} that holds it was skipped."
        if _PYTHON_2.search(where.text):
            text += " That line looks like Python 2, and this assignment uses Python 3."
        neighbours = listing.around(problem.line, _LINES_BEFORE, _LINES_AFTER)
        return Note(text, where, problem.error_line, neighbours=neighbours)
    if problem.imports and problem.error_type == "ModuleNotFoundError":
        text = f"{place} imports something that is not available here, and was skipped."
    elif problem.imports:
        text = f"{place} could not be imported, and was skipped."
    else:
        did = {
            "": problem.error_text,
            "EOFError": "asked for keyboard input",
            "SystemExit": "tried to exit",
        }.get(problem.error_type, "failed")
        text = f"{place} {did} while the file was loading, and was skipped."
    return Note(text, where, problem.error_line if problem.error_type else "")
