"""Pairs of students whose code is unusually alike. Nothing here is a flag, or costs a point."""

from __future__ import annotations

import importlib.util
import sys
from concurrent.futures import wait
from dataclasses import dataclass

from flask import Blueprint, abort, request
from werkzeug.wrappers import Response

from grader.core.decoding import decode
from grader.core.errors import InputError
from grader.core.files import digest_of
from grader.course.decisions.ledger import CLASS
from grader.course.pairs import Comparison, Pair, Sources
from grader.course.store.folder import OutputFolder
from grader.course.store.records import Record
from grader.desk.listings import html_lines
from grader.desk.visit import Visit, redirect_back

routes = Blueprint("similar", __name__, url_prefix="/similar")

_MOST_PAIRS, _WAIT_SECONDS = 50, 8


@dataclass(frozen=True)
class Match:
    """`sides` has each student's files that matter: name, text, and the lines in common.
    `key` is where staff's verdict is kept. It changes with either student's code."""

    pair: Pair
    sides: list[list[tuple[str, str, set[int]]]]
    key: str


def _closest_pairs(folder: OutputFolder, starter: Sources) -> list[Match]:
    def sources(record: Record | None) -> Sources:
        return record.result.staff.sources if record and record.result.staff else {}

    def side(own: Sources, other: Sources) -> list[tuple[str, str, set[int]]]:
        files = ((name, own[name], comparison.lines_in_common(own[name], other)) for name in own)
        return [each for each in files if each[2]]

    graded = ((r.student.id, sources(r)) for r in folder.records() if sources(r))
    comparison, matches = Comparison(graded, starter), []
    for pair in comparison.ranked(_MOST_PAIRS):
        first, second = (sources(folder.record(each)) for each in (pair.first, pair.second))
        compared = pair.first, pair.second, sorted(first.items()), sorted(second.items())
        key = f"pair/{digest_of(compared)[:16]}"
        matches.append(Match(pair, [side(first, second), side(second, first)], key))
    return matches


def _matches(visit: Visit) -> list[Match] | None:
    """The class is compared again whenever anyone has been graded. None while that goes on."""
    desk, state = visit.desk, (visit.index, visit.desk.regrades)
    compared, found = desk.comparison or (None, None)
    if found is None or compared != state or (found.done() and found.exception()):
        given = desk.assignment.starter if desk.assignment else {}
        starter = {name: decode(given[name]) for name in given if name.endswith(".py")}
        found = desk.comparer.run_in_background(_closest_pairs, desk.folder, starter)
        desk.comparison = state, found
    return found.result() if wait([found], _WAIT_SECONDS).done else None


@routes.get("")
def show() -> Response:
    visit, installed = Visit(), importlib.util.find_spec("copydetect") is not None
    matches = _matches(visit) if installed else None
    return visit.page(
        "similar.html",
        installed=installed,
        matches=matches,
        python=sys.executable,
        verdicts=visit.entries.desk(CLASS),
    )


@routes.get("/<int:rank>")
def pair(rank: int) -> Response:
    visit = Visit()
    if (matches := _matches(visit)) is None:
        return show()
    if not 1 <= rank <= len(matches):
        abort(404)
    match = matches[rank - 1]
    return visit.page(
        "pair.html",
        match=match,
        rank=rank,
        count=len(matches),
        html_lines=html_lines,
        settled=visit.entries.desk(CLASS).get(match.key),
    )


@routes.post("")
def settle() -> Response:
    visit, verdict = Visit(), request.form["verdict"]
    match = next((each for each in _matches(visit) or () if each.key == request.form["pair"]), None)
    if match is None:
        raise InputError("the code of one of these two has changed; look at the pairs again")
    if verdict not in ("copied", "innocent", ""):
        abort(400)
    students = [match.pair.first, match.pair.second]
    value = {"students": students, "verdict": verdict} if verdict else None
    return redirect_back(visit.desk.save(visit.who, {(CLASS, match.key): value}, visit.seen))
