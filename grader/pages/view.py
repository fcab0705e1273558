"""A result as a student is shown it: what is revealed, in what order, and in what words.

The page and the terminal both render this view, and decide only how it looks.
"""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from grader.core.lines import SourceLine
from grader.core.results import (
    Finding,
    Lesson,
    MatchScore,
    Note,
    Picture,
    Result,
    TaskResult,
    for_student,
)
from grader.core.tasks import Reveal
from grader.core.text import listing, number, percent, plural
from grader.pages.phrases import NOT_RUN, failed_families, match_summary, place
from grader.pages.walk import WalkView, numbered, walk_view, without_margin

_MOST_NOTES = 20


class Code(NamedTuple):
    """Some of a student's code, and where it is."""

    title: str
    text: str


class NoteView(NamedTuple):
    text: str
    where: Code | None
    error: str


class FindingView(NamedTuple):
    """`calls` is the traceback, if the call did not return. Backticks mark code in sentences."""

    problem: str
    evidence: tuple[str, ...]
    calls: list[Code]
    error: str
    loop: Code | None
    picture: Picture | None
    output: str
    output_title: str
    output_is_end: bool
    advice: tuple[str, ...]
    lesson: Lesson | None
    snippet: str
    how_to_run: str
    walk: WalkView | None


class CriterionView(NamedTuple):
    """`failed_families` is empty for a match, and if the assignment reveals only the score."""

    name: str
    score: str
    max_score: str
    passed: bool
    failed_families: list[str]
    families: int
    share: str


class TaskView(NamedTuple):
    """`not_run` says why there is nothing more to show, if the task never ran."""

    name: str
    score: str
    max_score: str
    fraction: float
    passed: bool
    state: str
    not_run: str
    criteria: list[CriterionView]
    effort: str
    refund: str
    findings: list[FindingView]


class ResultView(NamedTuple):
    """`more_notes` counts the notes that are left out, and `last_notes` follow the verdict."""

    verdict: str
    notes: list[NoteView]
    more_notes: int
    tasks: list[TaskView]
    last_notes: list[NoteView]


def result_view(result: Result, reveal: Reveal) -> ResultView:
    result = for_student(result, reveal)
    # First the tasks with something to explain, the costliest first, then any that never ran.
    tasks = sorted(
        result.tasks,
        key=lambda task: (task.passed, task.state != "run", task.score - task.max_score),
    )
    notes = [note for note in result.notes if not note.minor]
    return ResultView(
        verdict=_verdict(result),
        notes=[_note_view(note) for note in notes[:_MOST_NOTES]],
        more_notes=len(notes[_MOST_NOTES:]),
        tasks=[_task_view(task, reveal) for task in tasks],
        last_notes=[_note_view(note) for note in result.notes if note.minor],
    )


def finding_view(finding: Finding, lesson: Lesson | None = None) -> FindingView:
    # Deep recursion repeats one line many times.
    calls = [_line(line, len(list(run))) for line, run in groupby(finding.traceback)]
    if finding.walkthrough and not finding.error:
        calls = []
    output_title = "What your code printed"
    if finding.output_is_end:
        output_title = "The end of what your code printed"
    return FindingView(
        problem=finding.problem,
        evidence=finding.evidence,
        calls=calls,
        error=finding.error,
        loop=_loop(finding.loop) if finding.loop else None,
        picture=finding.picture,
        output=finding.output if finding.output.strip() else "",
        output_title=output_title,
        output_is_end=finding.output_is_end,
        advice=finding.limit_advice,
        lesson=lesson,
        snippet=finding.snippet,
        how_to_run=_how_to_run(finding),
        walk=walk_view(finding.walkthrough) if finding.walkthrough else None,
    )


def _verdict(result: Result) -> str:
    failed = sum(not task.passed for task in result.tasks)
    if not failed:
        return "Every case passed."
    if len(result.tasks) == 1:
        return "The task needs more work."
    return f"{failed} of {len(result.tasks)} tasks {'needs' if failed == 1 else 'need'} more work."


def _note_view(note: Note) -> NoteView:
    where = _line(note.where) if note.where else None
    if note.where and note.neighbours:
        where = Code(place(note.where), numbered(note.neighbours, marked=note.where.line))
    return NoteView(note.text, where, note.error)


def _task_view(task: TaskResult, reveal: Reveal) -> TaskView:
    criteria = []
    for name, criterion in task.criteria.items():
        failed, is_a_match = failed_families(criterion), isinstance(criterion, MatchScore)
        criteria.append(
            CriterionView(
                name=name,
                score=number(criterion.score),
                max_score=number(criterion.max_score),
                passed=not failed,
                failed_families=[] if reveal == "score" or is_a_match else failed,
                families=len(criterion.families),
                share=_share(task, name),
            )
        )
    return TaskView(
        name=task.name,
        score=number(task.score),
        max_score=number(task.max_score),
        fraction=task.score / (task.max_score or 1),
        passed=task.passed,
        state=task.state,
        not_run=NOT_RUN.get(task.state, ""),
        criteria=criteria,
        effort=_effort(task),
        refund=_refund(task),
        findings=[finding_view(fault.finding, fault.lesson) for fault in task.faults],
    )


def _share(task: TaskResult, criterion: str) -> str:
    """For a criterion that is judged by the share of its cases that are won."""
    if isinstance(score := task.criteria[criterion], MatchScore):
        return match_summary(score)
    if (halves := task.metrics.get(f"{criterion}_half_points")) is None:
        return ""
    won = f"{number(halves.student / 2)} of {halves.reference // 2}"
    share = percent(halves.student / halves.reference)
    return f"Your share is {share}: {won}, with a tie as half."


def _effort(task: TaskResult) -> str:
    """The search's work beside what is needed, over all cases."""
    if counts := task.pruned_nodes:
        worse = counts.student < counts.reference
        said = (
            f"Over {plural(task.cases, 'case')} you pruned {plural(counts.student, 'node')}; "
            f"the reference prunes {counts.reference}."
        )
        if worse and any(criterion != "pruning" for criterion, _ in task.losses):
            said += " Where an answer was wrong, its pruning may not be counted."
    elif counts := task.metrics.get("states_expanded"):
        worse = counts.student > counts.reference
        said = (
            f"Over the graphs on which you found a path, you expanded "
            f"{plural(counts.student, 'state')}. To be sure of the best path, a search has to "
            f"expand {counts.reference}"
        )
        too_few = counts.student < counts.reference
        said += ", so yours sometimes stopped too soon." if too_few else "."
    else:
        return ""
    if task.passed and worse:
        said += " Right searches can differ in this, and it costs you nothing."
    return said


def _refund(task: TaskResult) -> str:
    if not task.capped:
        return ""
    points = f"{number(task.capped)} point{' was' if task.capped == 1 else 's were'}"
    return f"{points} given back, because this assignment limits what this mistake can cost."


def _how_to_run(finding: Finding) -> str:
    names = listing([f"`{name.replace('`', '')}`" for name in finding.snippet_files])
    beside = names or "your files and the kit's"
    return f"Save this as `try_it.py` beside {beside}, and run it with Python."


def _line(line: SourceLine, times: int = 1) -> Code:
    return Code(f"{place(line)} ({times} times)" if times > 1 else place(line), line.code)


def _loop(loop: tuple[SourceLine, ...]) -> Code:
    return Code(f"The loop that was running, at {place(loop[0])}", numbered(without_margin(loop)))
