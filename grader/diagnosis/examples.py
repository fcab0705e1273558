"""Choosing what to show a student about a task that lost points.

The child that ran the hidden cases could have remembered them, so whatever is shown, printed
output included, comes from a child that never saw one. Games are the exception: they hold no
answers, and may not go the same way twice.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from math import ceil

from grader.contract.course_tests import CourseTestsJudge
from grader.contract.judge import AnyAssessment
from grader.contract.suite import Attempt
from grader.core.case import Case, Outcome, Run
from grader.core.program import Program
from grader.core.recording import Recording
from grader.core.results import Fault, TaskResult
from grader.diagnosis import findings
from grader.diagnosis.findings import Example, fault_shown_by
from grader.diagnosis.listing import Listing
from grader.diagnosis.losses import Losses, cause_of, causes_told_by, failure_by
from grader.diagnosis.naming import Diagnosis, Witness, WitnessSearch
from grader.diagnosis.shrinking import Failure, failure_of, first_failure, gives_away, shrink
from grader.sandbox.session import Session

_EARLIER_CALLS_TRIED = 12
_CASES_TRIED_AFRESH = 4
_MOST_FAULTS = 3
_LARGER_CASES_TRIED = 2


class Explainer:
    """`session` must have a clean child, and is left with one. A picture or a snippet that
    cannot be made is left out, and logged in `faults`."""

    def __init__(
        self, session: Session, attempt: Attempt, program: Program, faults: list[str]
    ) -> None:
        self._session, self._attempt, self._code = session, attempt, Listing(program)
        self._faults, self._part = faults, attempt.part
        self._judge, self._diagnostics = attempt.part.judge, attempt.part.diagnostics
        lost = dict.fromkeys(criterion for criterion, _ in attempt.result.losses)
        # A course's test may be worth no points, and then the others come first.
        self._lost = sorted(lost, key=lambda name: not attempt.result.criteria[name].max_score)
        self._leaks_state = False

    @cached_property
    def _diagnosis(self) -> Diagnosis:
        return Diagnosis(self._part, self._assess(self._diagnostics.cases), self._lost)

    @cached_property
    def _losses(self) -> Losses:
        return Losses(self._attempt)

    def capped(self, result: TaskResult) -> TaskResult:
        """A cap applies only if its mistake accounts for every loss, on small and hidden cases."""
        for cap in self._part.caps:
            suspect = self._diagnosis.overall_suspect
            if (
                suspect is not None
                and suspect.names == (cap.mistake,)
                and self._diagnosis.is_complete
                and set(result.losses).issubset(self._part.losses_of(cap.mistake))
            ):
                return cap.applied_to(result)
        return result

    def explain(self, result: TaskResult) -> TaskResult:
        if self._attempt.ran_out_of_time and not result.passed:
            return replace(result, finding=findings.OUT_OF_TIME)
        faults = list(self._faults_shown(self._examples()))
        # If a concern holds the grade, a note says why the passes do not count.
        if not faults and (result.passed or any(each.holds for each in self._attempt.concerns)):
            return replace(result, finding=None)
        if not faults:
            return replace(result, finding=findings.NO_EXAMPLE)
        return replace(result, **vars(faults[0]), other_faults=tuple(faults[1:]))

    def _faults_shown(self, examples: Sequence[Example]) -> list[Fault]:
        """The costliest first, and among equals those with a name."""
        found: dict[object, tuple[float, Fault]] = {}
        for example in examples:
            causes = [cause_of(example.failure), *example.further_causes]
            shown = example._replace(
                costs=self._losses.criteria_of(causes),
                needs_stand_ins=self._needs_stand_ins(example),
            )
            fault = fault_shown_by(shown, self._attempt, self._code, self._faults)
            # One mistake often raises in several places, so one unnamed exception is enough.
            is_new = fault.lesson or not any(each.finding.error for _, each in found.values())
            if is_new or not fault.finding.error:
                cost = sum(map(self._losses.cost_of, causes))
                found.setdefault(fault.diagnosis or len(found), (cost, fault))
        ranked = sorted(found.values(), key=lambda e: (-e[0], not e[1].diagnosis, not e[1].lesson))
        faults = [fault for _, fault in ranked]
        left = self._losses.criteria_left_by(_told(examples))
        has_hung = any(each.failure.run.died for each in examples)
        if faults and left and self._judge.repeats and not has_hung:
            faults[-1] = findings.with_losses_not_shown(faults[-1], left)
        return faults

    def _needs_stand_ins(self, example: Example) -> bool:
        """Whether it goes otherwise with the student's own functions, which a snippet would use."""
        run = example.failure.run
        if not self._attempt.consulted or run.died:
            return False
        if not self._session.load(self._part.task).attempted:
            return True
        case = example.failure.case
        own = self._session.run([*example.earlier, case], one_family=True)[-1]
        with_theirs, with_ours = (
            (self._judge.assess(case, each).observed, each.error_line)
            for each in (own, run._replace(recording=Recording(), fingerprint=None))
        )
        return with_theirs != with_ours

    def _examples(self) -> list[Example]:
        if not self._judge.repeats:
            return list(islice(self._graded_examples(), _MOST_FAULTS))
        examples = list(islice(self._diagnostic_examples(), _MOST_FAULTS))
        if not examples and (example := self._example_from_other_cases()):
            examples.append(example)
        if not examples or self._leaks_state:
            return examples
        examples = self._with_further_causes(examples)
        told = _told(examples)
        for cause in islice(self._losses.causes_left_by(told), _MOST_FAULTS):
            failures = (failure_by(cause, each) for each in self._cases_to_show())
            failure = next(filter(None, failures), None)
            if failure and not failure.run.died and (example := self._example(Witness(failure))):
                examples.append(example)
                told |= {cause: failure.criterion} | causes_told_by(example.failure)
        return examples

    def _with_further_causes(self, examples: Sequence[Example]) -> list[Example]:
        """A named mistake also explains each cause that shows only on cases which its model fails.
        If it accounts for every failure, that is all of them."""
        diagnosis, result = self._diagnosis, []
        left = [cause for cause in self._losses.causes if cause not in _told(examples)]
        for example in examples:
            own = diagnosis.failed_by_a_model_of(example.names) if left else []
            others = [each for each in diagnosis.assessments if each not in own]
            further = [c for c in left if failure_by(c, own) and not failure_by(c, others)]
            if own and diagnosis.is_complete:
                further = left
            left = [cause for cause in left if cause not in further]
            result.append(example._replace(further_causes=further))
        return result

    def _cases_to_show(self) -> Iterator[Sequence[AnyAssessment]]:
        """Each lot is run only when those before it have not been enough."""
        yield self._diagnosis.assessments
        yield self._public_assessments
        yield self._spare_assessments

    @cached_property
    def _spare_assessments(self) -> Sequence[AnyAssessment]:
        """For code that did not hang on the graded cases, which these are like."""
        if isinstance(self._judge, CourseTestsJudge) or any(r.died for r in self._attempt.runs):
            return []
        graded = {repr(self._judge.describe(case)) for case in self._part.cases}
        spare = self._diagnostics.spare_cases
        return self._assess([c for c in spare if repr(self._judge.describe(c)) not in graded])

    def _graded_examples(self) -> Iterator[Example]:
        for assessment, criterion in self._judge.examples(self._attempt.assessments):
            name, failure = self._judge.recognise([assessment]), Failure(assessment, criterion)
            # A forfeit mostly happens again, but a game that was merely lost has no wrong line.
            is_forfeit = failure.mark.conclusive and not failure.run.died
            example = self._traced(failure) if is_forfeit else Example(failure)
            yield example._replace(names=[name] if name else [])

    def _diagnostic_examples(self) -> Iterator[Example]:
        """Named mistakes come first, then state that leaks, and then each way of crashing."""
        diagnosis, leak = self._diagnosis, None
        self._leaks_state = self._depends_on_earlier_calls(diagnosis)
        if self._leaks_state:
            fresh = Diagnosis(self._part, self._assess_each_afresh(), self._lost)
            leak, diagnosis = self._leak(diagnosis, fresh), fresh
        witnesses = {s: WitnessSearch(self._part, diagnosis, s).best() for s in diagnosis.suspects}
        named = [self._example(each, s.names) for s, each in witnesses.items() if each]
        yield from sorted(filter(None, named), key=lambda example: example.is_masked)
        if leak:
            yield leak
        by_ending: dict[object, list[int]] = {}
        for index, run in enumerate(diagnosis.runs):
            if run.returned and not diagnosis.suspects:
                by_ending.setdefault(None, []).append(index)
            elif run.died or not (run.returned or diagnosis.is_accounted_for(index)):
                by_ending.setdefault((run.ending, run.frames[-1:]), []).append(index)
        failures = filter(None, map(diagnosis.first_failure, by_ending.values()))
        for failure in sorted(failures, key=lambda each: self._diagnostics.cases.index(each.case)):
            died = failure.run.died
            if example := self._overrun(failure) if died else self._example(Witness(failure)):
                yield example

    @cached_property
    def _public_assessments(self) -> Sequence[AnyAssessment]:
        cases = self._diagnostics.public_cases
        public = self._attempt.assessments if cases is self._part.cases else self._assess(cases)
        if isinstance(self._judge, CourseTestsJudge):
            # A public test is graded as it is, so one that cost nothing explains nothing.
            lost = {family for _, family in self._attempt.result.losses}
            return [each for each in public if each.case.family in lost]
        return public

    def _example_from_other_cases(self) -> Example | None:
        """For code that passes the diagnostic cases."""
        cases, public = self._diagnostics.public_cases, self._public_assessments
        if (failure := first_failure(public, self._lost)) is None:
            spare = first_failure(self._spare_assessments, self._lost)
            if spare and not spare.run.died and (example := self._example(Witness(spare))):
                return example
            if (failure := self._shrunk_from_a_hidden_case()) is None:
                return None
            return self._overrun(failure) if failure.run.died else self._traced(failure)
        if failure.run.outcome is Outcome.TIMEOUT:
            return self._overrun(failure)
        return self._example(Witness(failure)) or self._after_another_call(failure, cases)

    def _run(self, cases: Sequence[Case], *, traced: bool = False) -> list[Run]:
        """On a freshly imported file, as a snippet will meet it."""
        if not self._session.load(self._part.task, self._attempt.stand_ins).attempted:
            return [Run(Outcome.SKIPPED)] * len(cases)
        outline = next(filter(None, map(self._judge.tracing_for, cases)), False)
        return self._session.run(cases, one_family=True, traced=traced or outline)

    def _assess(self, cases: Sequence[Case], *, traced: bool = False) -> list[AnyAssessment]:
        return self._judge.assess_all(cases, self._run(cases, traced=traced))

    def _repeat(self, failure: Failure) -> Failure | None:
        return failure_of(self._assess([failure.case])[0], failure.criterion)

    def _example(self, witness: Witness, names: Sequence[str] = ()) -> Example | None:
        """None if the failure does not repeat."""
        if (alone := self._repeat(witness.failure)) is None:
            return None
        example = self._traced(self._shrunk(alone, witness.shows_mistake) or alone)
        names = names and example.failure.assessment.refined(names, self._some_failures_traced)
        return example._replace(names=names, is_masked=witness.is_masked)

    def _some_failures_traced(self) -> list[AnyAssessment]:
        failing = [e.case for e in self._diagnosis.assessments if e.run.returned and e.failed]
        return self._assess(failing[:: ceil(len(failing) / _CASES_TRIED_AFRESH) or 1], traced=True)

    def _shrunk(
        self,
        failure: Failure,
        shows_mistake: Callable[[AnyAssessment], bool] | None = None,
        *,
        restart: bool = False,
    ) -> Failure | None:
        """A smaller failure that repeats, if there is one."""

        def run(case: Case) -> Run:
            if self._leaks_state:
                return self._run([case])[0]
            traced = shows_mistake is not None and self._judge.tracing_for(case)
            return self._session.run([case], traced=traced)[0]

        smaller = shrink(self._diagnostics.shrinker, failure, run, shows_mistake)
        if restart:
            self._session.restart()
        return None if smaller.case is failure.case else self._repeat(smaller)

    def _traced(self, failure: Failure) -> Example:
        """Tracing takes a little time and stack, so a run that it changes is not shown."""
        criterion, case = failure.criterion, failure.case
        part = failure.assessment.about(criterion).case_to_trace()
        run = self._run([part], traced=True)[0]
        if part is not case and run.ending == failure.run.ending:
            run = failure.run._replace(recording=run.recording, made=run.made, clues=run.clues)
        again = failure_of(self._judge.assess(case, run), criterion)
        is_same_ending = run.ending == failure.run.ending
        if not (again and is_same_ending and cause_of(again) == cause_of(failure)):
            again = failure
        return Example(Failure(again.assessment.about(criterion), criterion))

    def _overrun(self, failure: Failure) -> Example | None:
        """After one timeout, calls get less time. So the example is confirmed under the whole
        limit. If it keeps within that, the largest public cases are tried."""
        cases = self._diagnostics.public_cases
        largest = sorted(cases, key=lambda case: len(repr(case.visible)), reverse=True)
        for case in (failure.case, *largest[:_LARGER_CASES_TRIED]):
            again = failure_of(self._assess([case], traced=True)[0], failure.criterion)
            if again and again.run.died:
                return Example(again)
        graded = {run.outcome for run in self._attempt.runs}
        if failure.run.outcome is Outcome.TIMEOUT and Outcome.TIMEOUT in graded:
            return Example(failure, is_within_limit=True)
        return None

    def _depends_on_earlier_calls(self, diagnosis: Diagnosis) -> bool:
        """Whether some failing case goes otherwise when it is the first call."""
        failing = [each for each in diagnosis.assessments if not each.run.died and each.failed]
        tried = 1 if diagnosis.is_complete else _CASES_TRIED_AFRESH
        step = ceil(len(failing) / tried) or 1
        return any(
            self._assess([each.case])[0].observed != each.observed for each in failing[::step]
        )

    def _assess_each_afresh(self) -> list[AnyAssessment]:
        runs: list[Run] = []
        for case in self._diagnostics.cases:
            runs.append(Run(Outcome.SKIPPED) if runs and runs[-1].died else self._run([case])[0])
        return self._judge.assess_all(self._diagnostics.cases, runs)

    def _leak(self, in_a_row: Diagnosis, fresh: Diagnosis) -> Example | None:
        right_when_first = [
            index
            for index, each in enumerate(fresh.assessments)
            if each.run.returned and not each.failed
        ]
        failure = in_a_row.first_failure(right_when_first)
        return failure and self._after_another_call(failure, self._diagnostics.cases)

    def _after_another_call(self, failure: Failure, cases: Sequence[Case]) -> Example | None:
        """Looks for one earlier call that brings the failure about, or else takes them all."""
        before = list(cases[: cases.index(failure.case)])
        singles = [[case] for case in (failure.case, *before[::-1][:_EARLIER_CALLS_TRIED])]
        for earlier in (*singles, before):
            *calls, last = self._assess([*earlier, failure.case], traced=True)
            if again := failure_of(last, failure.criterion):
                return Example(again, earlier={each.case: each.run for each in calls})
        return None

    def _shrunk_from_a_hidden_case(self) -> Failure | None:
        failure = first_failure(self._attempt.assessments, self._lost)
        if failure is None or not (smaller := self._shrunk(failure, restart=True)):
            return None
        return None if gives_away(self._part, smaller.case, failure.case) else smaller


def _told(examples: Sequence[Example]) -> dict[str, str]:
    """The causes that these explain, each with a criterion that an example shows."""
    told: dict[str, str] = {}
    for example in examples:
        told |= dict.fromkeys(example.further_causes, example.failure.criterion)
        told |= causes_told_by(example.failure)
    return told
