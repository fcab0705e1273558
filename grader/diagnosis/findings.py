"""Turning an example into words, a picture, a lesson and a snippet."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.contract.judge import AnyAssessment
from grader.contract.suite import Attempt
from grader.core.case import Case, Run
from grader.core.faults import logged_in
from grader.core.program import Program
from grader.core.recording import QUESTION, Stop
from grader.core.results import Fault, Finding, Lesson
from grader.core.scoring import CONSTANT
from grader.core.text import as_code, listing, listing_of_first
from grader.diagnosis import errors, python_mistakes
from grader.diagnosis.crashes import about_the_crash
from grader.diagnosis.listing import Listing
from grader.diagnosis.losses import causes_told_by
from grader.diagnosis.shrinking import Failure
from grader.diagnosis.snippets import files_needed, is_importable, snippet
from grader.diagnosis.walkthrough import walkthrough
from grader.sandbox.messages import Loaded, LoadProblem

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

_MOST_CANDIDATES, _MOST_CRITERIA_LISTED = 4, 6


class Example(NamedTuple):
    """
    names            the mistake that it shows, or several that behave alike
    is_masked        see `Witness`
    earlier          the calls that must come first for it to fail
    is_within_limit  it is slow, but only hidden cases break the time limit
    further_causes   other ways of failing that its mistake explains; see `losses`
    costs            the criteria on which failures like it lost points
    needs_stand_ins  it goes otherwise with the student's own faulty functions
    """

    failure: Failure
    names: Sequence[str] = ()
    is_masked: bool = False
    earlier: Mapping[Case, Run] = {}
    is_within_limit: bool = False
    further_causes: Sequence[str] = ()
    costs: Sequence[str] = ()
    needs_stand_ins: bool = False


def fault_shown_by(example: Example, attempt: Attempt, code: Listing, faults: list[str]) -> Fault:
    name, lesson = _name_and_lesson(example, code)
    described = attempt.part.judge.describe(example.failure.case)
    return Fault(name, lesson, described, _finding(example, name, attempt, code, faults))


def with_losses_not_shown(fault: Fault, criteria: Sequence[str]) -> Fault:
    """For criteria that lost points in another way than any that has an example."""
    names = listing_of_first([f"`{name}`" for name in criteria], _MOST_CRITERIA_LISTED)
    said = f"No example here shows why you also lost points for {names}. The cause may be the same."
    return replace(fault, finding=replace(fault.finding, evidence=(*fault.finding.evidence, said)))


def _name_and_lesson(example: Example, code: Listing) -> tuple[str | None, Lesson | None]:
    assessment, run = example.failure.assessment, example.failure.run
    if printing := python_mistakes.printing_in(example.failure, code):
        return printing.name, printing.lesson
    if example.earlier:
        leak = python_mistakes.leak_in([*example.earlier.values(), run])
        return leak.name, leak.lesson
    mistake = python_mistakes.mistake_in(run, has_wrong_form=example.failure.mark.reason == "form")
    # A function with no `return` gives None as some models do, but for its own reason.
    only_returned = run.returned and not run.output
    if mistake and (only_returned or not example.names):
        return mistake.name, mistake.lesson
    names, lessons = example.names, assessment.judge.lessons
    lesson = _joint_lesson([lessons[name] for name in names if name in lessons])
    return names[0] if len(names) == 1 else None, lesson


def _joint_lesson(candidates: Sequence[Lesson]) -> Lesson | None:
    """Some different mistakes make a search do exactly the same. Then none is singled out."""
    if not 1 < len(candidates) <= _MOST_CANDIDATES:
        return candidates[0] if len(candidates) == 1 else None
    titles = listing([f"“{each.title}”" for each in candidates], "or")
    return Lesson(
        f"One of {len(candidates)} mistakes that look alike from outside",
        f"Your code acts exactly as it would with {titles}.",
        " ".join(f"({count}) {each.hint}" for count, each in enumerate(candidates, 1)),
    )


def _finding(
    example: Example, name: str | None, attempt: Attempt, code: Listing, faults: list[str]
) -> Finding:
    failure, loaded = example.failure, attempt.loaded or Loaded()
    assessment, run, program = failure.assessment, failure.run, code.program
    if example.is_within_limit:
        finding = errors.only_hidden_cases_are_too_slow(assessment)
    elif run.returned:
        finding = assessment.finding(failure.criterion)
    else:
        finding = errors.unfinished(assessment, loaded.problems)
    frames = (frame for frame in run.frames if frame[0] in program.origins)
    finding = replace(
        finding,
        criterion=failure.criterion,
        traceback=tuple(code[file].quoted(line, function) for file, line, function in frames),
        error=run.error_line,
        output=run.output,
    )
    if broken := _syntax_error_behind(run, loaded, program):
        finding = _blamed_on(broken, finding, assessment, code)
        loaded = replace(loaded, problems=())
    elif not example.is_within_limit:
        finding = _with_the_real_call(finding, assessment)
        with logged_in(faults):
            finding = replace(finding, picture=assessment.picture())
        with logged_in(faults):
            finding = _in_their_code(finding, name, assessment, loaded, code)
    if not (example.is_within_limit or example.needs_stand_ins):
        with logged_in(faults):
            script = snippet(failure, list(example.earlier), program, loaded)
            needed = files_needed(script, assessment.convention, program)
            finding = replace(finding, snippet=script, snippet_files=needed)
    finding = replace(finding, evidence=(*finding.evidence, *_remarks(example, attempt)))
    return errors.with_where_it_stopped(finding, run, code) if run.died else finding


def _syntax_error_behind(run: Run, loaded: Loaded, program: Program) -> LoadProblem | None:
    """The error for which a name is missing, if Python would stop at that very error."""
    broken = [each for each in loaded.problems if each.is_syntax_error]
    causes = [each for each, _ in errors.left_undefined(run, broken)]
    is_the_only_one = len(broken) == 1 and causes and not loaded.repairs
    return causes[0] if is_the_only_one and is_importable(causes[0].file, program) else None


def _blamed_on(
    problem: LoadProblem, finding: Finding, assessment: AnyAssessment, code: Listing
) -> Finding:
    subject, needed = assessment.task.subject, problem.binds[0]
    return replace(
        finding,
        problem=f"`{subject}` needs `{needed}`, which has a syntax error.",
        evidence=("The note about your files shows the lines around it.",),
        traceback=(code[problem.file].quoted(problem.line),),
        error=problem.error_line,
    )


def _in_their_code(
    finding: Finding, name: str | None, assessment: AnyAssessment, loaded: Loaded, code: Listing
) -> Finding:
    """Adds what the tracer saw."""
    run = assessment.run
    if finding.error and not errors.left_undefined(run, loaded.problems):
        modules = [file.removesuffix(".py") for file in assessment.convention.snippet_files]
        facts = about_the_crash(run, code, modules)
        finding = replace(finding, evidence=(*finding.evidence, *facts))
    own = code.program.origins
    stops = [s for s in assessment.stops() if all(call.file in own for call in s.moment.stack)]
    if not stops:
        return finding
    if name == python_mistakes.PRINTING:
        stops = [_at_the_print(stop, code) for stop in stops]
    steps = walkthrough(stops, run.recording, code)
    stack = next((stop.moment.stack for stop in stops if stop.wrong), ())
    calls = tuple(code[each.file].quoted(each.line, each.function) for each in stack)
    return replace(finding, walkthrough=steps, traceback=finding.traceback or calls)


def _at_the_print(stop: Stop, code: Listing) -> Stop:
    moment = python_mistakes.up_to_a_print(stop.moment, code)
    if moment is None or moment.kind != QUESTION:
        return stop
    return stop._replace(moment=moment, did=f"is a print that {stop.did}")


def _with_the_real_call(finding: Finding, assessment: AnyAssessment) -> Finding:
    """A kind words a finding for its own form of call, which an adapter or the task may change."""
    task, run, convention = assessment.task, assessment.run, assessment.convention
    if not ((task.adapter or convention.has_own_call) and run.made.text) or task.call.script:
        return finding
    call = f"`{as_code(run.made.text, 600)}`"
    sentence = f"The call was {call}"
    if run.made.number > 1:
        sentence = f"The last of {run.made.number} calls was {call}"
    is_ignored = convention.has_own_call and convention.form.is_printed
    if run.returned and run.made.returned and not is_ignored:
        sentence += f", which returned `{as_code(run.made.returned, 300)}`"
    problem = finding.problem
    if task.adapter:
        problem = re.sub(rf"^`{re.escape(task.function)}\(.*?`", f"`{task.function}`", problem)
    return replace(finding, problem=problem, evidence=(f"{sentence}.", *finding.evidence))


def _remarks(example: Example, attempt: Attempt) -> Iterator[str]:
    yield from _other_losses(example)
    if example.is_masked:
        yield "Both of your mistakes act on this case. With the other fixed, it would still fail."
    if example.earlier:
        yield "This happens only after an earlier call, which the snippet makes first."
    if any(CONSTANT in verdict.marks.values() for verdict in attempt.verdicts):
        yield SAME_ANSWER.problem
    if names := attempt.replaced_functions:
        yield f"This is with a right {names} in place of yours."
        if example.needs_stand_ins:
            yield "Fix that first: until then, this case goes differently on your machine."


def _other_losses(example: Example) -> Iterator[str]:
    """The criteria that it explains beside its own."""
    failure, problems = example.failure, dict[str, str]()
    for name in causes_told_by(failure).values() if failure.run.returned else ():
        problem = failure.assessment.finding(name).problem
        if problem not in problems.values():
            problems[name] = problem
            if name != failure.criterion:
                yield f"It also fails `{name}` here: {problem}"
    if others := [f"`{n}`" for n in example.costs if n not in (failure.criterion, *problems)]:
        names = listing_of_first(others, _MOST_CRITERIA_LISTED)
        yield f"Failures like this one also cost you points for {names}."
