"""Words for what can go wrong in any kind of task: exceptions and limits."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from grader.contract.judge import Judge
from grader.core.case import Case, Outcome, Run
from grader.core.program import Program
from grader.core.results import Finding, SourceLine
from grader.core.text import listing, number, printable
from grader.core.verdicts import Lesson
from grader.diagnosis.slips import is_the_graders
from grader.sandbox.messages import LoadProblem

NO_EXAMPLE = Finding(
    "Some hidden cases failed, and no public case was found that fails in the same way.",
    ("The names of the families that failed say what kind of case to try.",),
)
NOT_EXPLAINED = Finding(
    "Some cases failed, and the grader could not make an example of it.",
    ("That does not affect your score, and the course staff have been told.",),
)
NO_TIME_TO_EXPLAIN = Finding(
    "Some cases failed, and the submission had no time left in which to look for an example.",
    NO_EXAMPLE.evidence,
)
OUT_OF_TIME = Finding(
    "The time for the whole submission ran out before this task's cases were finished.",
    ("The families that were finished keep their points. Look for work that is done twice.",),
)
SAME_ANSWER = Finding(
    "The function gives the same answer whatever it is asked, which earns nothing."
)

_MOST_CANDIDATES = 4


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


def only_hidden_cases_are_too_slow(judge: Judge[Any], case: Case) -> Finding:
    limits = judge.task.limits
    return Finding(
        f"`{judge.subject(case)}` needed over {number(limits.cpu_seconds)} s on a hidden case.",
        (
            "No public case that was tried takes it that long. After one call has timed out, each "
            f"has only {number(limits.cpu_seconds_after_timeout)} s, which some do break.",
        ),
    )


def unfinished(
    judge: Judge[Any], case: Case, run: Run, problems: Sequence[LoadProblem] = ()
) -> Finding:
    """For a run that did not return."""
    task, name = judge.task, f"`{judge.subject(case)}`"
    if run.died:
        limit = {
            Outcome.TIMEOUT: f"The limit is {number(task.limits.cpu_seconds)} s for each call.",
            Outcome.MEMORY: f"The limit is {task.limits.memory_mb} MB.",
        }.get(run.outcome)
        rest = "The other cases of a family are skipped after this happens."
        return Finding(f"{name} {run.error_text}.", (limit, rest) if limit else (rest,))
    if is_the_graders(run) and not judge.convention.runs_course_code:
        return Finding(
            f"The grader could not use what {name} gave it.",
            (
                "The error below was raised in the grader, and not in your code. Check that all "
                "that you return has the form that the handout asks for. If it has, tell staff.",
            ),
        )
    problem = {
        "SystemExit": f"{name} tried to exit the program, where it should return an answer.",
        "EOFError": f"{name} asked for keyboard input, and nobody is there to type.",
        "RecursionError": f"{name} kept calling itself without reaching a case that stops it.",
    }.get(run.error_type, f"{name} raised an exception.")
    if task.adapter and run.adapter and not run.frames:
        line = "".join(task.adapter.source.splitlines()[run.adapter.line - 1 : run.adapter.line])
        lack = "be called" if run.adapter.stage == "calling" else "be used"
        return Finding(
            f"{name} could not {lack} as the handout says.",
            (f"The course's code failed at `{line.strip().replace('`', '')}`.",),
        )
    causes = [
        f"`{bound}` is undefined because line {each.line} of `{each.file}` "
        f"{'could not import it' if each.imports else 'was skipped'}."
        for each in problems
        for bound in each.binds
        if run.error_type == "NameError" and (bound == "*" or f"'{bound}'" in run.error_text)
    ]
    return Finding(problem, tuple(cause.replace("`*` is", "A name may be") for cause in causes))
