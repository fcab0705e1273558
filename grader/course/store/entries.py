"""From a record and what staff decided to its entry: the grade to report, and its flags."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from grader.core.files import digest_of, file_stem
from grader.core.results import Comment, Entry, Flag, Marking
from grader.course.decisions.facts import Facts
from grader.course.decisions.fixes import Fix
from grader.course.decisions.ledger import CLASS, Values, under
from grader.course.decisions.scores import Decision, apply_decisions, marking_of
from grader.course.decisions.standing import Standing, partner_terms, standing, standing_flags
from grader.course.store.flags import (
    class_flags,
    holding_flags,
    record_flags,
    settled_key,
    untimed_flag,
)
from grader.course.store.folder import OutputFolder
from grader.course.store.history import facts_of, later_report, upload_name
from grader.course.store.records import Record, RunSettings

_NO_DECISION = Decision()
_FIXED = "Staff corrected your code before it was graded."


class Entries:
    """Makes entries from the desk's decisions as they were after `action`, the latest when this was
    made. With `whole_class` all are read at once, and otherwise each student's on demand."""

    def __init__(
        self, folder: OutputFolder, settings: RunSettings, *, whole_class: bool = True
    ) -> None:
        self._folder, self.settings = folder, settings
        if whole_class:
            folder.open_ledger(settings)
        self._whole_class = whole_class
        self.action = folder.ledger.latest()
        self.decided = folder.ledger.everything(self.action) if whole_class else {}
        self.rubric = dict(sorted(under("item", self.desk(CLASS)).items()))

    def desk(self, subject: str) -> Values:
        if not self._whole_class and subject not in self.decided:
            self.decided[subject] = self._folder.ledger.values(subject, self.action)
        return self.decided.get(subject, {})

    def class_flags(self) -> list[Flag]:
        """The flags about the whole class that are not settled."""
        flags = class_flags(self.settings.shared)
        return [flag for flag in flags if settled_key(flag) not in self.desk(CLASS)]

    def filed(self, student_id: str) -> Decision:
        """The student's row of the adjustments file."""
        return self.settings.decisions.get(student_id, _NO_DECISION)

    def uploader(self, record: Record) -> Record | None:
        return self._folder.uploader(record, self.desk(record.student.id))

    def facts(self, record: Record) -> Facts:
        student_id = record.student.id
        extension = self.desk(student_id).get("extension") or self.filed(student_id).extension
        return facts_of(self.uploader(record) or record, self.settings, extension)

    def standing(self, record: Record) -> Standing:
        student_id = record.student.id
        made_on = self.settings.made_on.get(student_id, {})
        desk = self.desk(student_id)
        return standing(self.filed(student_id), made_on, desk, self.rubric, self.facts(record))

    def of(self, record: Record) -> Entry:
        settings, uploader = self.settings, self.uploader(record)
        own = self.standing(record)
        work, shared, terms, values, reasons = record, own, own.terms(), own.values, []
        if uploader:
            work, shared = uploader, self.standing(uploader)
            terms, values = partner_terms(shared, own), _values_for_partner(shared, own)
            name = work.student.name or work.student.id
            reasons.append(f"This is the work that you did with {name}, who handed it in.")
        fix = applied_fix(work, shared.desk)
        marking = self._marking(work, values, fix)
        if work.replacement or (fix and fix.dropped):
            reasons.append("Your instructor chose or corrected the file that was graded.")
        untimed = untimed_flag(work, settings, terms, shared.lapsed)
        if untimed:
            terms = replace(terms, waiting=(*terms.waiting, "submitted"))
        is_held = any(shared.desk.keys().isdisjoint(each.settles) for each in holding_flags(work))
        if is_held and terms.decision.score is None:
            terms = replace(terms, waiting=(*terms.waiting, "doubt"))
        ruling = apply_decisions(work.student, work.result, terms, marking, settings.late, reasons)
        if uploader:
            flags = list(standing_flags(own, settings.late))
        else:
            flags = list(record_flags(record, settings, terms.decision, zero=terms.zero))
            if untimed:
                flags.append(untimed)
            flags += ruling.flags
            flags += _final_score_flags(own, terms.decision, ruling.earned)
            flags += standing_flags(own, settings.late)
            flags += _unapplied_decision_flags(record, own.desk, fix)
        settled = [f for f in flags if settled_key(f, record.upload) in own.desk]
        flags = [flag for flag in flags if flag not in settled]
        return Entry(
            record.student,
            work.result,
            ruling.score,
            f"feedback/{file_stem(record.student.id)}.html",
            ruling.adjustment,
            tuple(flag.sentence for flag in flags if flag.kind != "absent"),
            replace(marking, pending=ruling.pending),
            tuple(flags),
            tuple(settled),
            record.is_absence,
            report.submitted_at if (report := later_report(record)) else None,
        )

    def _marking(self, work: Record, values: Values, fix: Fix | None) -> Marking:
        upload_of = partial(_upload_of, work)
        marking = marking_of(self.settings.about.manual, values, self.rubric, upload_of)
        if not (fix and fix.edits):
            return marking
        points = -fix.deduction + 0  # Adding 0 turns -0.0 into 0.0.
        comments = (Comment(_FIXED, points), *marking.comments)
        return replace(marking, comments=comments, diff=fix.diff())


def applied_fix(record: Record, desk: Values) -> Fix | None:
    fix = Fix.among(desk)
    return fix if fix and digest_of(fix.effect) == record.mend else None


def _upload_of(work: Record, line_comment: Values) -> str:
    return upload_name(work, line_comment["upload"]) if line_comment["upload"] else ""


def _values_for_partner(uploader: Standing, partner: Standing) -> dict[str, object]:
    """The work's marks, rubric and line comments. A comment on a question is for one student."""
    shared = {k: value for k, value in uploader.values.items() if not k.startswith("comment/")}
    personal = ("mark/", "comment/")
    return shared | {
        key: value for key, value in partner.values.items() if key.startswith(personal)
    }


def _final_score_flags(own: Standing, decision: Decision, earned: float | None) -> Iterator[Flag]:
    """A number in a file may be a typo. At the desk, its effect shows as it is typed."""
    if decision.score is None:
        return
    if "score" not in own.desk and decision.score < (earned or 0):
        cause = "The score set in the adjustments is below the computed one."
        yield Flag("points", cause, facts=decision.score)
    if decision.adjust:
        yield Flag("points", "A final score is set, so the adjustment does not count.")


def _unapplied_decision_flags(record: Record, desk: Values, applied: Fix | None) -> Iterator[Flag]:
    fix = Fix.among(desk)
    if fix and fix.code != record.code:
        # Staff may have settled this flag by these exact words.
        cause = "The files have changed since they were mended or chosen, so that no longer counts."
        yield Flag("code", cause, facts=record.code)
    elif (fix or record.mend) and not applied:
        yield Flag("error", "A change to the files has not been graded yet.", "Grade again.")
    if "partner" in desk:
        yield Flag("points", f"The credit for the work of `{desk['partner']}` no longer counts.")
