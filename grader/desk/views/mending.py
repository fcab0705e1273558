"""Changing what is graded for a student: a mended file, a chosen one, or a partner's work."""

from __future__ import annotations

from dataclasses import replace

from flask import Blueprint, abort, request
from markupsafe import escape
from werkzeug.wrappers import Response

from grader.core.errors import InputError
from grader.core.results import Student
from grader.course.decisions.applying import Decision
from grader.course.decisions.ledger import Conflict, Place
from grader.course.decisions.matching import match_rows
from grader.course.decisions.mends import Edit, Mend
from grader.course.decisions.rivals import choosing
from grader.course.decisions.sheet import SheetRow
from grader.course.store.entries import applied_mend
from grader.course.store.records import Record
from grader.desk.files import File, failing_lines, files_of, most_to_blame
from grader.desk.form import bounded_points, text_of, tidy
from grader.desk.highlighting import lines_of
from grader.desk.index import CREDITED_BY
from grader.desk.shown import shown_now
from grader.desk.views.student import rivals_of
from grader.desk.visit import STALE, Visit, onward
from grader.desk.walks import Walk

routes = Blueprint("mending", __name__, url_prefix="/students/<key>")


def _mend_of(visit: Visit, record: Record) -> Mend:
    return applied_mend(record, visit.entries.desk(record.student.id)) or Mend(record.code)


def _to_screen(visit: Visit, record: Record, action: int) -> Response:
    arguments = Walk.requested(visit).arguments
    return onward(visit.link(record.student.id, "student.screen", **arguments), action)


def _apply(visit: Visit, record: Record, mend: Mend | None) -> Response:
    if visit.shown(record)[1]:
        raise Conflict(STALE)
    mend = mend if mend and (mend.edits or mend.dropped) else None
    return _to_screen(visit, record, visit.desk.mend(visit.who, record, mend, visit.seen))


@routes.route("/mend", methods=["GET", "POST"])
def edit(key: str) -> Response:
    visit = Visit()
    record = visit.record(key)
    files = [f for f in files_of(record, visit.desk.folder.uploads) if f.kind == "python"]
    files = [each for each in files if each.graded] or files
    if not files:
        raise InputError("this student has no Python file to mend")
    mend = _mend_of(visit, record)
    blamed, mask = most_to_blame(files, record.result), visit.mask(record.student.id)
    file = files[request.args.get("file", files.index(blamed), type=int) % len(files)]
    source = mask.editable(file.text)
    deduction = text_of("", mend.deduction or None, visit.settings)
    error, differences = None, []
    if request.method == "POST":
        source, deduction = request.form["source"], request.form.get("deduction", "")
        try:
            edited = _edited(visit, mend, file, mask.restored(source, [file.text]), deduction)
            return _apply(visit, record, edited)
        except InputError as refusal:
            visit, error = Visit(), refusal
            _, changed = visit.shown(record)
            differences = changed + visit.changed_since_seen(record.student.id, "mend")
    return visit.page(
        "mend.html",
        error,
        differences,
        shown=shown_now(record, visit.entries).encoded(),
        mask=mask,
        record=record,
        files=files,
        file=file,
        # Escaped here, as the templates would spell out a control character, and change the code.
        source=escape(source),
        deduction=deduction,
        failing=failing_lines(file, record.result),
        mend=mend,
        walk=Walk.requested(visit),
    )


def _edited(visit: Visit, mend: Mend, file: File, source: str, deduction: str) -> Mend:
    try:
        points = abs(bounded_points(deduction, visit.about.total) or 0)
    except ValueError as error:
        raise InputError(f"Deduction: {error}") from None
    first = next(
        (e for name, e in mend.edits.items() if file.name == name or file.origin == e.origin),
        Edit(file.origin, "\n".join(lines_of(file.text)), ""),
    )
    edits = {name: edit for name, edit in mend.edits.items() if edit is not first}
    if (after := "\n".join(lines_of(source))) != first.before:
        edits[file.name] = replace(first, after=after)
    if not edits and not mend.edits:
        raise InputError("the code is as it was; to change only the points, use an adjustment")
    return replace(mend, edits=edits, deduction=points if edits else 0)


@routes.post("/regrade")
def regrade(key: str) -> Response:
    """With the chosen file, or as handed in, or with whatever mend there is."""
    visit = Visit()
    record = visit.record(key)
    if (chosen := request.form.get("choose", type=int)) is not None:
        path, rivals = dict(enumerate(rivals_of(visit, record).items())).get(chosen) or abort(404)
        return _apply(visit, record, choosing(path, rivals, _mend_of(visit, record)))
    kept = None if "restore" in request.form else Mend.among(visit.entries.desk(record.student.id))
    return _apply(visit, record, kept)


@routes.route("/partner", methods=["GET", "POST"])
def partner(key: str) -> Response:
    visit = Visit()
    record, error = visit.record(key), None
    typed = {name: " ".join(tidy(request.form.get(name, "")).split()) for name in ("who", "name")}
    if request.method == "POST":
        try:
            return _to_screen(visit, record, _credit(visit, record, typed["who"], typed["name"]))
        except InputError as refusal:
            visit, error = Visit(), refusal
    return visit.page("partner.html", error, record=record, typed=typed, walk=Walk.requested(visit))


def _credit(visit: Visit, record: Record, who: str, name: str) -> int:
    """Of this student and the one named, whoever has no work gets the other's."""
    students = {student_id: row.student for student_id, row in visit.index.rows.items()}
    if not who:
        raise InputError("name the partner")
    matched, unknown = match_rows([SheetRow("Partner", who, Decision())], students)
    if matched:
        other = visit.desk.record(next(iter(matched))) or abort(404)
        absent, uploader = sorted((record, other), key=lambda each: each.result.status != "missing")
        if absent.result.status != "missing" or visit.index.members(
            CREDITED_BY + absent.student.id
        ):
            raise InputError("both have work of their own; set a final score for one of them")
        student = absent.student
    elif name:
        student = Student(who, name, email=who if "@" in who else "", lms=record.student.lms)
        uploader = record
    else:
        raise InputError(unknown[0].removesuffix(". The row will apply once their work is graded."))
    if uploader.result.status != "graded":
        raise InputError("neither has work that was graded")
    changes: dict[Place, object] = {(student.id, "partner"): uploader.student.id}
    if not matched:
        changes[student.id, "added"] = vars(student)
    return visit.desk.save(visit.who, changes, visit.seen)
