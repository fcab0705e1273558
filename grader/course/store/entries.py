"""From a record and what staff decided to its entry: the grade to report, and its flags."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from grader.core.files import digest_of, file_stem
from grader.core.results import Comment, Entry, Flag, Marking
from grader.course.decisions.applying import Decision, ruled
from grader.course.decisions.facts import Facts
from grader.course.decisions.keys import under
from grader.course.decisions.ledger import CLASS, Values
from grader.course.decisions.marking import marking_of
from grader.course.decisions.mends import Mend
from grader.course.decisions.standing import Standing, partner_terms, standing, standing_flags
from grader.course.store.concerns import class_flags
from grader.course.store.facts import facts_of
from grader.course.store.flags import fingerprint, holding_flags, record_flags
from grader.course.store.folder import OutputFolder
from grader.course.store.history import later_report, upload_name
from grader.course.store.records import Record, RunSettings
from grader.course.store.untimed import untimed_flag
from grader.course.store.upgrading import open_ledger

_NO_DECISION = Decision()
_MENDED = "Staff corrected your code before it was graded."


class Entries:
    """The desk's decisions are taken as they were after `action`. With `whole_class` they are
    read at once, and otherwise for each student who is asked about."""

    def __init__(
        self, folder: OutputFolder, settings: RunSettings, *, whole_class: bool = True
    ) -> None:
        self._folder, self.settings = folder, settings
        if whole_class:
            open_ledger(folder, settings)
        self.action = action = folder.ledger.latest()
        self.decided = decided = folder.ledger.everything(action) if whole_class else {}

        def desk(subject: str) -> Values:
            if not whole_class and subject not in decided:
                decided[subject] = folder.ledger.values(subject, action)
            return decided.get(subject, {})

        self.desk: Callable[[str], Values] = desk
        self.rubric = dict(sorted(under("item", desk(CLASS)).items()))

    def class_flags(self) -> list[Flag]:
        """Those that are not settled."""
        flags = class_flags(self.settings.shared)
        return [flag for flag in flags if f"settled/{fingerprint(flag)}" not in self.desk(CLASS)]

    def filed(self, student_id: str) -> Decision:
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
        mend = applied_mend(work, shared.desk)
        marking = self._marking(work, values, mend)
        if work.replacement or (mend and mend.dropped):
            reasons.append("Your instructor chose or corrected the file that was graded.")
        untimed = untimed_flag(work, settings, terms, shared.lapsed)
        if untimed:
            terms = replace(terms, waiting=(*terms.waiting, "submitted"))
        is_held = any(shared.desk.keys().isdisjoint(each.settles) for each in holding_flags(work))
        if is_held and terms.decision.score is None:
            terms = replace(terms, waiting=(*terms.waiting, "doubt"))
        ruling = ruled(work.student, work.result, terms, marking, settings.late, reasons)
        flags = [*standing_flags(own, settings.late)]
        if not uploader:
            flags = [
                *record_flags(record, settings, terms.decision, zero=terms.zero),
                *([untimed] if untimed else []),
                *ruling.flags,
                *_of_the_final_score(own, terms.decision, ruling.earned),
                *flags,
                *_of_idle_decisions(record, own.desk, mend),
            ]
        settled = [f for f in flags if f"settled/{fingerprint(f, record.upload)}" in own.desk]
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

    def _marking(self, work: Record, values: Values, mend: Mend | None) -> Marking:
        upload_of = partial(_upload_of, work)
        marking = marking_of(self.settings.about.manual, values, self.rubric, upload_of)
        if not (mend and mend.edits):
            return marking
        comments = (Comment(_MENDED, -mend.deduction + 0), *marking.comments)
        return replace(marking, comments=comments, diff=mend.diff())


def applied_mend(record: Record, desk: Values) -> Mend | None:
    mend = Mend.among(desk)
    return mend if mend and digest_of(mend.effect) == record.mend else None


def _upload_of(work: Record, line_comment: Values) -> str:
    return upload_name(work, line_comment["upload"]) if line_comment["upload"] else ""


def _values_for_partner(uploader: Standing, partner: Standing) -> dict[str, object]:
    """The work's marks, rubric and line comments. A comment on a question is for one student."""
    shared = {k: value for k, value in uploader.values.items() if not k.startswith("comment/")}
    personal = ("mark/", "comment/")
    return shared | {
        key: value for key, value in partner.values.items() if key.startswith(personal)
    }


def _of_the_final_score(own: Standing, decision: Decision, earned: float | None) -> Iterator[Flag]:
    """A number in a file may be a slip. At the desk, its effect is seen as it is typed."""
    if decision.score is None:
        return
    if "score" not in own.desk and decision.score < (earned or 0):
        cause = "The score set in the adjustments is below the computed one."
        yield Flag("points", cause, facts=decision.score)
    if decision.adjust:
        yield Flag("points", "A final score is set, so the adjustment does not count.")


def _of_idle_decisions(record: Record, desk: Values, applied: Mend | None) -> Iterator[Flag]:
    mend = Mend.among(desk)
    if mend and mend.code != record.code:
        cause = "The files have changed since they were mended or chosen, so that no longer counts."
        yield Flag("code", cause, facts=record.code)
    elif (mend or record.mend) and not applied:
        yield Flag("error", "A change to the files has not been graded yet.", "Grade again.")
    if "partner" in desk:
        yield Flag("points", f"The credit for the work of `{desk['partner']}` no longer counts.")
