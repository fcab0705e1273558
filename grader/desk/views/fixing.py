"""Changing what is graded for a student: a fixed file, a chosen one, or a partner's work."""

from __future__ import annotations

from dataclasses import replace

from flask import Blueprint, abort, request
from markupsafe import escape
from werkzeug.wrappers import Response

from grader.core.errors import InputError
from grader.core.results import Student
from grader.course.decisions.fixes import Edit, Fix, with_chosen_file
from grader.course.decisions.ledger import Conflict, Place
from grader.course.decisions.scores import Decision
from grader.course.decisions.sheet import SheetRow, match_rows
from grader.course.store.entries import applied_fix
from grader.course.store.records import Record
from grader.desk.fields import bounded_points, one_line, snapshot_of, text_of
from grader.desk.files import File, files_of, lines_of
from grader.desk.index import CREDITED_BY
from grader.desk.listings import failing_lines, likeliest_faulty
from grader.desk.views.student import rivals_of
from grader.desk.visit import STALE, Visit, Walk, redirect_to

routes = Blueprint("fixing", __name__, url_prefix="/students/<key>")


def _fix_of(visit: Visit, record: Record) -> Fix:
    return applied_fix(record, visit.entries.desk(record.student.id)) or Fix(record.code)


def _to_screen(visit: Visit, record: Record, action: int) -> Response:
    arguments = Walk.requested(visit).arguments
    return redirect_to(visit.link(record.student.id, "student.screen", **arguments), action)


def _apply(visit: Visit, record: Record, fix: Fix | None) -> Response:
    _, changed = visit.snapshot(record)
    if changed:
        raise Conflict(STALE)
    if fix and not (fix.edits or fix.dropped):
        fix = None
    return _to_screen(visit, record, visit.desk.fix(visit.who, record, fix, visit.seen))


@routes.route("/fix", methods=["GET", "POST"])
def edit(key: str) -> Response:
    visit = Visit()
    record = visit.record(key)
    files = [f for f in files_of(record, visit.desk.folder.uploads) if f.kind == "python"]
    files = [each for each in files if each.graded] or files
    if not files:
        raise InputError("this student has no Python file to fix")
    fix = _fix_of(visit, record)
    faulty, mask = likeliest_faulty(files, record.result), visit.mask(record.student.id)
    file = files[request.args.get("file", files.index(faulty), type=int) % len(files)]
    source = mask.editable(file.text)
    deduction = text_of("", fix.deduction or None, visit.settings)
    error, differences = None, []
    if request.method == "POST":
        source, deduction = request.form["source"], request.form.get("deduction", "")
        try:
            edited = _edited(visit, fix, file, mask.restored(source, [file.text]), deduction)
            return _apply(visit, record, edited)
        except InputError as refusal:
            visit, error = Visit(), refusal
            _, changed = visit.snapshot(record)
            differences = changed + visit.changed_since_seen(record.student.id, "mend")
    return visit.page(
        "fix.html",
        error,
        differences,
        shown=snapshot_of(record, visit.entries).encoded(),
        mask=mask,
        record=record,
        files=files,
        file=file,
        # Escaped here, as the templates would spell out a control character, and change the code.
        source=escape(source),
        deduction=deduction,
        failing=failing_lines(file, record.result),
        fix=fix,
        walk=Walk.requested(visit),
    )


def _edited(visit: Visit, fix: Fix, file: File, source: str, deduction: str) -> Fix:
    try:
        points = abs(bounded_points(deduction, visit.about.total) or 0)
    except ValueError as error:
        raise InputError(f"Deduction: {error}") from None
    earlier = next(
        (e for name, e in fix.edits.items() if file.name == name or file.origin == e.origin),
        Edit(file.origin, "\n".join(lines_of(file.text)), ""),
    )
    edits = {name: edit for name, edit in fix.edits.items() if edit is not earlier}
    if (after := "\n".join(lines_of(source))) != earlier.before:
        edits[file.name] = replace(earlier, after=after)
    if not edits and not fix.edits:
        raise InputError("the code is as it was; to change only the points, use an adjustment")
    return replace(fix, edits=edits, deduction=points if edits else 0)


@routes.post("/regrade")
def regrade(key: str) -> Response:
    """Grades again: with the chosen file, as it was handed in, or with any fix that it has."""
    visit = Visit()
    record = visit.record(key)
    if (chosen := request.form.get("choose", type=int)) is not None:
        candidates = list(rivals_of(visit, record).items())
        if not 0 <= chosen < len(candidates):
            abort(404)
        path, others = candidates[chosen]
        return _apply(visit, record, with_chosen_file(path, others, _fix_of(visit, record)))
    kept = None if "restore" in request.form else Fix.among(visit.entries.desk(record.student.id))
    return _apply(visit, record, kept)


@routes.route("/partner", methods=["GET", "POST"])
def partner(key: str) -> Response:
    visit = Visit()
    record, error = visit.record(key), None
    typed = {name: one_line(request.form.get(name, "")) for name in ("who", "name")}
    if request.method == "POST":
        try:
            return _to_screen(visit, record, _credit(visit, record, typed["who"], typed["name"]))
        except InputError as refusal:
            visit, error = Visit(), refusal
    return visit.page("partner.html", error, record=record, typed=typed, walk=Walk.requested(visit))


def _credit(visit: Visit, record: Record, who: str, name: str) -> int:
    """Whichever has no work, this student or the one named, is credited with the other's."""
    students = {student_id: row.student for student_id, row in visit.index.rows.items()}
    if not who:
        raise InputError("name the partner")
    matched, unknown = match_rows([SheetRow("Partner", who, Decision())], students)
    if matched:
        other = visit.desk.record(next(iter(matched))) or abort(404)
        absent, uploader = sorted((record, other), key=lambda each: each.result.status != "missing")
        partners = visit.index.members(CREDITED_BY + absent.student.id)
        if absent.result.status != "missing" or partners:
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
