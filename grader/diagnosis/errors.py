"""Explaining a call that did not return: its exception or limit, and where the code was."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.contract.course_tests import CourseTestsJudge
from grader.contract.judge import AnyAssessment
from grader.core.case import Frame, Outcome, Run
from grader.core.lines import SourceLine
from grader.core.results import Finding
from grader.core.text import number
from grader.diagnosis.listing import Listing
from grader.diagnosis.python_mistakes import raised_in_the_grader
from grader.sandbox.messages import LoadProblem
from grader.sandbox.watch import Stop

_LONGEST_LOOP = 15

_WAITING = (
    "Nothing in this task needs a pause or a wait. Remove it, or move it under "
    '`if __name__ == "__main__":`.'
)
_GROWING = "Look for a list, set or table that grows and is never emptied."
_LOOP_ADVICE = {
    "while": "What must change for this loop to end? Check that every pass changes it.",
    "for": "Does this loop go through something that it adds to, or that is far too large?",
}
_SLOW = (
    "If it does end, it does too much. Look for a search that is repeated, a large copy at each "
    "step, or states that are visited again."
)


def _subject(assessment: AnyAssessment) -> str:
    """What is said to have raised an exception or run out of time."""
    judge = assessment.judge
    if isinstance(judge, CourseTestsJudge):
        return f"`{judge.test_name(assessment.case)}`"
    return f"`{judge.task.subject}`"


def only_hidden_cases_are_too_slow(assessment: AnyAssessment) -> Finding:
    limits = assessment.task.limits
    return Finding(
        f"{_subject(assessment)} needed over {number(limits.cpu_seconds)} s on a hidden case.",
        (
            "No public case that was tried takes it that long. After one call has timed out, each "
            f"has only {number(limits.cpu_seconds_after_timeout)} s, which some do break.",
        ),
    )


def unfinished(assessment: AnyAssessment, problems: Sequence[LoadProblem] = ()) -> Finding:
    return assessment.reworded(_unfinished(assessment, problems))


def _unfinished(assessment: AnyAssessment, problems: Sequence[LoadProblem]) -> Finding:
    task, run, name = assessment.task, assessment.run, _subject(assessment)
    if run.died:
        limit = {
            Outcome.TIMEOUT: f"The limit is {number(task.limits.cpu_seconds)} s for each call.",
            Outcome.MEMORY: f"The limit is {task.limits.memory_mb} MB.",
        }.get(run.outcome)
        rest = "The other cases of a family are skipped after this happens."
        return Finding(f"{name} {run.error_text}.", (limit, rest) if limit else (rest,))
    if raised_in_the_grader(assessment):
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
        f"{'A name may be' if bound == '*' else f'`{bound}` is'} undefined because line "
        f"{each.line} of `{each.file}` {'could not import it' if each.imports else 'was skipped'}."
        for each, bound in left_undefined(run, problems)
    ]
    return Finding(problem, tuple(causes))


def left_undefined(run: Run, problems: Sequence[LoadProblem]) -> list[tuple[LoadProblem, str]]:
    """Each skipped statement that would have defined the name that a run lacked, and the name."""
    if not run.error_line.startswith(("NameError", "AttributeError: module", "ImportError")):
        return []
    return [
        (each, bound)
        for each in problems
        for bound in each.binds
        if f"'{bound}'" in run.error_text or (bound == "*" and run.error_type == "NameError")
    ]


def with_where_it_stopped(finding: Finding, run: Run, listing: Listing) -> Finding:
    """For a run that died."""
    program = listing.program
    frames, stuck = (
        [frame for frame in each if frame[0] in program.origins] for each in (run.frames, run.stuck)
    )
    loop, kind = _loop_around(listing, stuck)
    if kind == "for" and run.outcome is Outcome.TIMEOUT and frames[-1:] and frames[-1] not in stuck:
        # A slow search starts in this loop, but spends its time elsewhere.
        loop, kind = [], ""
    waited = run.error_text in (Stop.ASLEEP.value, Stop.WAITED.value)
    advice = {
        Outcome.MEMORY: (_LOOP_ADVICE.get(kind), _GROWING),
        Outcome.TIMEOUT: (_WAITING,) if waited else (_LOOP_ADVICE.get(kind), _SLOW),
    }.get(run.outcome, ())
    lines = [listing[file].quoted(line, function) for file, line, function in frames[-1:]]
    if kind == "while" and not waited:
        # The line at which the time ran out is chance, so point at the loop itself.
        lines = [replace(loop[0], text=loop[0].text.strip())]
    return replace(
        finding,
        traceback=tuple(lines),
        loop=tuple(loop),
        limit_advice=tuple(filter(None, advice)),
        output_is_end=bool(run.output),
    )


def _loop_around(listing: Listing, stuck: Sequence[Frame]) -> tuple[list[SourceLine], str]:
    """The innermost loop that holds all these lines of one function, and its keyword."""
    if not stuck:
        return [], ""
    file, first, function = min(stuck)
    for heading in listing[file].headings_over(first):
        if heading.keyword in ("def", "class"):
            break
        end = listing[file].block_of(heading)[-1].last
        if heading.keyword in _LOOP_ADVICE and end >= max(line for _, line, _ in stuck):
            shown = range(heading.first, end + 1)[:_LONGEST_LOOP]
            return [listing[file].as_typed(line, function) for line in shown], heading.keyword
    return [], ""
