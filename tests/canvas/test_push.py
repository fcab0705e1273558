import json
from dataclasses import replace
from datetime import datetime

import pytest

from grader.canvas.address import parse_address
from grader.canvas.push import Push
from grader.canvas.records import FAILED
from grader.canvas.service import Service
from grader.errors import InputError
from grader.exports import summary as headings
from tests.canvas.server import TEACHER, TOKEN
from tests.downloads import ADA, CLASS, JO, MARY, MING, NOOR, OTHER_SAM, SAM, TEAM, write_files
from tests.exports.commands import run
from tests.exports.gradebooks import ABOUT, entry
from tests.support import run_grader

EXPECTED = {person: person.score / 4 for person in CLASS}


def graded(person, **changes):
    time = f"{person.submitted_at.isoformat()}+00:00"
    details = {"score": person.score, "lms": "canvas", "submitted_at": time} | changes
    return entry(person.canvas_id, **details)


@pytest.fixture
def push(canvas, tmp_path):
    write_files(tmp_path, {f"feedback/{p.canvas_id}.html": f"<p>{p.login}" for p in CLASS})

    def push(entries=(), apply=True, **options):
        entries = entries or list(map(graded, CLASS))
        pusher = Push(Service(parse_address(canvas.url), TOKEN), ABOUT, tmp_path, **options)
        return pusher.run(entries, apply=apply, progress=lambda done, total: None)

    return push


def scores(canvas):
    given = {person: canvas.of(person)["entered_score"] for person in (*CLASS, NOOR)}
    return {person: score for person, score in given.items() if score is not None}


def pages(canvas, person):
    return [canvas.files[id] for each in canvas.comments(person) for id in each["files"]]


def assert_complete(canvas):
    assert scores(canvas) == EXPECTED
    for person in CLASS:
        assert pages(canvas, person) == [f"<p>{person.login}".encode()]
        assert len(canvas.comments(person)) == 1


def test_pull_grade_and_push_as_an_instructor_types_them(canvas, tmp_path):
    work, results = tmp_path / "work", tmp_path / "results"
    assert run_grader("canvas", "pull", canvas.url, "--out", work).returncode == 0
    grade = "grade", "game-search", work, "--roster", work / "roster.csv", "--out", results
    assert run_grader(*grade).returncode == 0
    students = json.loads((results / "results.json").read_bytes())["submissions"]
    assert [each["name"] for each in students if each["late"]] == [MING.name]
    assert students[0]["submitted_at"] == f"{ADA.submitted_at.isoformat()}+00:00"

    push = "canvas", "push", results, canvas.url
    assert "Dry run: would send 6 scores" in run(*push).out
    assert canvas.writes() == []
    assert run(*push, "--apply").status == 0
    assert run_grader(*grade).returncode == 0
    assert "6 already up to date" in run(*push, "--apply").out
    assert scores(canvas) == EXPECTED
    for person in CLASS:
        assert pages(canvas, person) == [
            (results / f"feedback/{person.canvas_id}.html").read_bytes()
        ]
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert not any(TOKEN.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize("upload_ends", [201, 302])
def test_each_page_is_uploaded_in_three_steps_and_only_once(canvas, push, upload_ends):
    canvas.upload_ends = upload_ends
    assert headings.CHANGED not in push().lists
    writes = len(canvas.writes())
    assert "Sent 0 scores" in str(push())
    assert len(canvas.writes()) == writes == 3 * len(CLASS)
    assert_complete(canvas)
    assert canvas.comments(ADA)[0]["attempt"] == 2


def test_a_dry_run_lists_what_would_change(canvas, push):
    canvas.of(SAM)["entered_score"] = 3
    summary = push(apply=False)
    assert summary.lists[headings.CHANGED] == ["Sam Lee (4022): 3 -> 17.5"]
    assert summary.lists[headings.ABSENT] == ["Noor Haddad (4027)"]
    assert canvas.writes() == []


def test_throttled_writes_are_repeated_without_a_second_comment(canvas, push, waits):
    def throttle(request, serve):
        answers = [(429, b"", {}), (403, b"403 Forbidden (Rate Limit Exceeded)", {})]
        turn = len(canvas.writes()) % 3
        return answers[turn - 1] if request.method != "GET" and turn else serve(request)

    canvas.interfere = throttle
    push()
    assert_complete(canvas)
    assert waits == [1, 2] * 3 * len(CLASS)


@pytest.mark.parametrize("carried_out", [False, True])
@pytest.mark.parametrize("answer", [None, (500, b"", {})], ids=["dropped", "500"])
@pytest.mark.parametrize("failing_write", [7, 8, 9], ids=["slot", "upload", "grade"])
def test_a_push_that_fails_midway_is_finished_by_the_next(
    canvas, push, failing_write, answer, carried_out
):
    def fail(request, serve):
        if request.method == "GET" or len(canvas.writes()) != failing_write:
            return serve(request)
        if carried_out:
            serve(request)
        return answer

    canvas.interfere = fail
    (failure,) = push().lists[FAILED]
    assert failure.startswith(f"Sam Lee ({OTHER_SAM.canvas_id}): ")
    assert scores(canvas)[JO] == EXPECTED[JO]
    assert FAILED not in push().lists
    assert_complete(canvas)


def test_a_push_gives_up_on_a_service_that_is_down(canvas, push):
    canvas.interfere = lambda request, serve: serve(request) if request.method == "GET" else None
    assert len(push().lists[FAILED]) == len(CLASS)
    assert len(canvas.writes()) == 3


def test_a_score_that_canvas_did_not_record_is_a_failure(canvas, push):
    canvas.interfere = lambda request, serve: (
        (200, canvas.of(SAM), {}) if request.method == "PUT" else serve(request)
    )
    assert "did not record 17.5" in push([graded(SAM)]).lists[FAILED][0]


def test_the_excused_the_resubmitted_and_the_ungraded_are_left_alone(canvas, push):
    canvas.of(ADA)["excused"] = True
    canvas.hand_in([SAM], datetime(2026, 3, 9), SAM.files)
    entries = [graded(ADA), graded(SAM), graded(MARY, score=None, status="error"), graded(JO)]
    summary = push([*entries, graded(MING, submitted_at="2026-04-01T00:00:00Z")])
    assert scores(canvas) == {JO: 7.5}
    assert summary.lists[headings.LEFT_ALONE] == [
        "Ada Núñez (4021): excused in Canvas",
        "Sam Lee (4022): has a newer attempt in Canvas; pull and grade again",
        "明 李 (4025): Canvas does not have the attempt that was graded; is this the assignment?",
    ]
    assert "the grader failed" in summary.lists[headings.UNGRADED][0]


def test_an_attempt_that_arrives_during_the_push_is_noticed(canvas, push):
    def resubmit(request, serve):
        if request.method == "PUT":
            canvas.hand_in([JO], datetime(2026, 3, 9), JO.files)
        return serve(request)

    canvas.interfere = resubmit
    assert "newer attempt" in push([graded(SAM), graded(JO)]).lists[headings.LEFT_ALONE][0]
    assert scores(canvas) == {SAM: 17.5}


def test_results_with_no_time_are_trusted_only_for_a_sole_attempt(canvas, push):
    entries = [graded(person, submitted_at=None) for person in (ADA, SAM)]
    assert "--assume-latest" in push(entries).lists[headings.LEFT_ALONE][0]
    assert scores(canvas) == {SAM: 17.5}
    push(entries, assume_latest=True)
    assert scores(canvas) == {ADA: 25, SAM: 17.5}


def test_a_regrade_is_sent_and_a_change_made_in_canvas_stands(canvas, push):
    push([graded(SAM), graded(JO)])
    canvas.of(JO)["entered_score"] = 20
    for score in (80, 70):
        summary = push([graded(SAM, score=score), graded(JO)])
        assert scores(canvas) == {SAM: score / 4, JO: 20}
        assert f" {score / 4:g} / 25." in canvas.comments(SAM)[-1]["comment"]
    assert "changed in Canvas to 20" in summary.lists[headings.LEFT_ALONE][0]
    assert (len(canvas.comments(SAM)), len(canvas.comments(JO))) == (3, 1)


def test_a_students_comment_cannot_pass_for_ours(canvas, push):
    push([graded(SAM)])
    reply = {"id": 10**6, "author_id": int(SAM.canvas_id), "comment": "[search-grader 0123456789]"}
    canvas.comments(SAM).append(reply)
    push([graded(SAM)])
    assert [each["author_id"] for each in canvas.comments(SAM)].count(TEACHER) == 1


@pytest.fixture
def team(canvas):
    canvas.assignment["group_category_id"] = 3
    for person in (*TEAM, NOOR):
        canvas.of(person)["group"] = {"id": 88, "name": "Team_7"}
    canvas.hand_in(TEAM, ADA.submitted_at, ADA.files)


def test_each_member_of_a_group_gets_its_score_and_one_comment(canvas, push, team):
    push([graded(ADA)])
    push([graded(ADA)])
    assert scores(canvas) == {ADA: 25, MARY: 25, NOOR: 25}
    assert [pages(canvas, person) for person in (ADA, MARY, NOOR)] == [[b"<p>anunez"]] * 3


def test_two_results_for_one_group_are_reported(canvas, push, team):
    summary = push([graded(ADA), graded(MARY), graded(JO)])
    assert scores(canvas) == {JO: 7.5}
    assert len(summary.lists[headings.UNMATCHED]) == 3


@pytest.mark.parametrize(
    "setting",
    [
        {"published": False},
        {"moderated_grading": True},
        {"anonymize_students": True},
        {"grading_type": "pass_fail"},
        {"points_possible": 0},
    ],
    ids=str,
)
def test_an_assignment_that_cannot_take_points_is_refused(canvas, push, setting):
    canvas.assignment |= setting
    with pytest.raises(InputError, match="`HW 3`"):
        push()
    assert canvas.writes() == []


def test_a_missing_page_stops_the_push_before_it_starts(canvas, push):
    with pytest.raises(InputError, match="is missing"):
        push([graded(SAM), replace(graded(JO), feedback="feedback/gone.html")])
    assert canvas.writes() == []
