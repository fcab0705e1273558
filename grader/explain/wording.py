"""Words for what can go wrong in any kind of task: loading, exceptions and limits."""

from __future__ import annotations

import re
from collections.abc import Sequence

from grader.results import Finding, Lesson, Note, SourceLine
from grader.sandbox.messages import LoadProblem
from grader.suite import Outcome, Program, Run, Task
from grader.text import listing, number, printable

STATE_LEAK = "state-leaks-between-calls"
STATE_LEAK_LESSON = Lesson(
    "One call affects the next",
    "Your function is right on this case when it is called first, and wrong after another call.",
    "What outlives a call? Look at globals, class attributes and default arguments that change.",
)

_MOST_CANDIDATES = 4
_PYTHON_2 = re.compile(r"""^\s*(print|exec)\s+[\w'"]|^\s*except\s+\w+\s*,\s*\w+\s*:|<>""")


def lesson(candidates: Sequence[Lesson]) -> Lesson | None:
    """Some different mistakes make a search do exactly the same. Then none is singled out."""
    if not 1 < len(candidates) <= _MOST_CANDIDATES:
        return candidates[0] if len(candidates) == 1 else None
    titles = listing([f"“{each.title}”" for each in candidates], "or")
    return Lesson(
        f"One of {len(candidates)} mistakes that look alike from outside",
        f"Your code acts exactly as it would with {titles}.",
        " ".join(f"({count}) {each.hint}" for count, each in enumerate(candidates, 1)),
    )


def source_line(program: Program, file: str, line: int, function: str = "") -> SourceLine:
    shown_as = printable(program.origins.get(file, file))
    return SourceLine(shown_as, line, function, printable(program.line(file, line)))


def error_line(error_type: str, text: str) -> str:
    return ": ".join(filter(None, (error_type, text)))


def unreadable_note(program: Program, problem: LoadProblem) -> Note:
    name = f"`{problem.file}`"
    if not problem.line:
        error = error_line(problem.error_type, problem.error_text)
        return Note(f"{name} could not be loaded, so none of it could be run.", error=error)
    where = source_line(program, problem.file, problem.line)
    text = f"{name} has a syntax error on line {problem.line}, so none of it could be run."
    if _PYTHON_2.search(where.text):
        text += " That line looks like Python 2, and this assignment uses Python 3."
    return Note(text, where, error_line(problem.error_type, problem.error_text))


def skipped_note(program: Program, problem: LoadProblem) -> Note:
    where = source_line(program, problem.file, problem.line)
    place = f"Line {problem.line} of `{problem.file}`"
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
        text = (
            f"{place} {did} while the file was loading, and was skipped. "
            'Demo code belongs under `if __name__ == "__main__":`.'
        )
    error = error_line(problem.error_type, problem.error_text) if problem.error_type else ""
    return Note(text, where, error)


def unfinished(task: Task, run: Run, problems: Sequence[LoadProblem] = ()) -> Finding:
    """For a run that did not return."""
    name = f"`{task.function}`"
    if run.outcome is not Outcome.RAISED:
        limit = {
            Outcome.TIMEOUT: f"The limit is {number(task.limits.cpu_seconds)} s for each call.",
            Outcome.MEMORY: f"The limit is {task.limits.memory_mb} MB.",
        }.get(run.outcome)
        rest = "The other cases of a family are skipped after this happens."
        return Finding(f"{name} {run.error_text}.", (limit, rest) if limit else (rest,))
    problem = {
        "SystemExit": f"{name} tried to exit the program, where it should return an answer.",
        "EOFError": f"{name} asked for keyboard input, and nobody is there to type.",
        "RecursionError": f"{name} kept calling itself without reaching a case that stops it.",
    }.get(run.error_type, f"{name} raised an exception.")
    causes = [
        f"`{bound}` is undefined because line {each.line} of `{each.file}` could not import it."
        for each in problems
        for bound in each.binds
        if run.error_type == "NameError" and (bound == "*" or f"'{bound}'" in run.error_text)
    ]
    return Finding(problem, tuple(cause.replace("`*` is", "A name may be") for cause in causes))
