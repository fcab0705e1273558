import json
from dataclasses import replace
from datetime import datetime

import pytest

from grader.core.errors import InputError
from grader.core.results import Student
from grader.lms import exporting
from grader.lms.canvas.address import parse_address
from grader.lms.canvas.push import Push
from grader.lms.canvas.records import FAILED
from grader.lms.canvas.service import Service
from tests.downloads import (
    ADA,
    CLASS,
    JO,
    MARY,
    MING,
    NOOR,
    OTHER_SAM,
    SAM,
    TEAM,
    quick_assignment,
    write_files,
)
from tests.lms.canvas.server import TEACHER, TOKEN
from tests.lms.commands import run
from tests.lms.gradebooks import ABOUT, entry, penalised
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


@pytest.mark.slow
def test_pull_grade_and_push_as_an_instructor_types_them(canvas, tmp_path):
    work, results = tmp_path / "work", tmp_path / "results"
    assert run_grader("canvas", "pull", canvas.url, "--out", work).returncode == 0
    assignment = quick_assignment(tmp_path)
    grade = "grade", assignment, work, "--roster", work / "roster.csv", "--out", results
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
    assert exporting.CHANGED not in push().lists
    writes = len(canvas.writes())
    assert "Sent 0 scores" in str(push())
    assert len(canvas.writes()) == writes == 3 * len(CLASS)
    assert_complete(canvas)
    assert canvas.comments(ADA)[0]["attempt"] == 2


def test_a_dry_run_lists_what_would_change(canvas, push):
    canvas.of(SAM)["entered_score"] = 3
    summary = push(apply=False)
    assert summary.lists[exporting.CHANGED] == ["Sam Lee (4022): 3 -> 17.5"]
    assert summary.lists[exporting.ABSENT] == ["Noor Haddad (4027)"]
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
    assert summary.lists[exporting.LEFT_ALONE] == [
        "Ada Núñez (4021): excused in Canvas",
        "Sam Lee (4022): has a newer attempt in Canvas; pull and grade again",
        "明 李 (4025): Canvas does not have the attempt that was graded; is this the assignment?",
    ]
    assert "the grader failed" in summary.lists[exporting.UNGRADED][0]


def test_an_attempt_that_arrives_during_the_push_is_noticed(canvas, push):
    def resubmit(request, serve):
        if request.method == "PUT":
            canvas.hand_in([JO], datetime(2026, 3, 9), JO.files)
        return serve(request)

    canvas.interfere = resubmit
    assert "newer attempt" in push([graded(SAM), graded(JO)]).lists[exporting.LEFT_ALONE][0]
    assert scores(canvas) == {SAM: 17.5}


def test_a_later_attempt_that_was_only_a_report_is_the_one_that_was_graded(canvas, push):
    canvas.hand_in([JO], datetime(2026, 3, 9), JO.files)
    push([replace(graded(JO), report_at="2026-03-09T00:00:00+00:00")])
    assert scores(canvas) == {JO: JO.score / 4}


def test_results_with_no_time_are_trusted_only_for_a_sole_attempt(canvas, push):
    entries = [graded(person, submitted_at=None) for person in (ADA, SAM)]
    assert "--assume-latest" in push(entries).lists[exporting.LEFT_ALONE][0]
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
    assert "changed in Canvas to 20" in summary.lists[exporting.LEFT_ALONE][0]
    assert (len(canvas.comments(SAM)), len(canvas.comments(JO))) == (3, 1)


def test_a_students_comment_cannot_pass_for_ours(canvas, push):
    push([graded(SAM)])
    reply = {"id": 10**6, "author_id": int(SAM.canvas_id), "comment": "[search-grader 0123456789]"}
    canvas.comments(SAM).append(reply)
    push([graded(SAM)])
    assert [each["author_id"] for each in canvas.comments(SAM)].count(TEACHER) == 1


@pytest.fixture
def team(canvas):
    """Noor joins after the work is in, and so has no attempt."""
    canvas.join(7, *TEAM)
    canvas.hand_in(TEAM, ADA.submitted_at, ADA.files)
    canvas.join(7, NOOR)


def test_each_member_of_a_group_gets_its_score_and_one_comment(canvas, push, team):
    assert "Sent 3 scores" in str(push([graded(ADA)]))
    assert "3 already up to date" in str(push([graded(ADA)]))
    assert scores(canvas) == {ADA: 25, MARY: 25, NOOR: 25}
    assert [pages(canvas, person) for person in (ADA, MARY, NOOR)] == [[b"<p>anunez"]] * 3


def test_a_group_graded_individually_shares_neither_scores_nor_pages(canvas, push, team):
    canvas.assignment["grade_group_students_individually"] = True
    push([graded(ADA), graded(MARY, submitted_at=graded(ADA).student.submitted_at)])
    assert scores(canvas) == {ADA: 25, MARY: 21}
    assert [len(pages(canvas, person)) for person in (ADA, MARY, NOOR)] == [1, 1, 0]


def test_an_excused_member_stays_excused(canvas, push, team):
    canvas.of(ADA)["excused"] = True
    push([graded(ADA)])
    assert (scores(canvas), canvas.of(ADA)["excused"]) == ({MARY: 25, NOOR: 25}, True)


def test_a_new_member_does_not_undo_a_change_made_in_canvas(canvas, push, team):
    canvas.join(None, NOOR)
    push([graded(ADA)])
    for person in TEAM:
        canvas.of(person)["entered_score"] = 20
    canvas.join(7, NOOR)
    assert "changed in Canvas to 20" in str(push([graded(ADA)]))
    assert scores(canvas) == {ADA: 20, MARY: 20}


@pytest.fixture
def two_teams(canvas):
    """Their results, worth 25 and 21."""
    results = []
    for group, people in ((7, (ADA, SAM)), (8, (MARY, JO))):
        canvas.join(group, *people)
        canvas.hand_in(people, people[0].submitted_at, people[0].files)
        members = tuple(Student(each.canvas_id, each.name, lms="canvas") for each in people)
        results.append(graded(people[0], members=members))
    return results


def test_someone_who_changed_groups_overwrites_no_score(canvas, push, two_teams):
    push(two_teams[:1])
    canvas.join(7, JO)
    left_alone = push(two_teams).lists[exporting.LEFT_ALONE]
    assert scores(canvas) == {ADA: 25, SAM: 25, MARY: 21}
    assert [pages(canvas, each) for each in (ADA, JO)] == [[b"<p>anunez"], []]
    assert [f"{JO.name} (4026) has changed groups" in line for line in left_alone] == [True] * 3
    # The way out that is offered.
    assert "individually" in str(push(two_teams))
    canvas.assignment["grade_group_students_individually"] = True
    push(two_teams)
    assert scores(canvas) == {ADA: 25, SAM: 25, MARY: 21, JO: 21}


@pytest.mark.parametrize("new_group", [7, 9, None])
def test_someone_who_changed_groups_gives_and_takes_no_score(canvas, push, two_teams, new_group):
    canvas.join(9, NOOR)
    canvas.join(new_group, JO)
    assert f"{JO.name} (4026) has changed groups" in str(push(two_teams))
    assert scores(canvas) == {MARY: 21} | ({} if new_group == 7 else {ADA: 25, SAM: 25})


def test_a_move_is_seen_after_a_comment_has_renamed_the_submissions_group(canvas, push, two_teams):
    canvas.join(7, JO)
    canvas.of(JO)["group"] = canvas.of(ADA)["group"]
    assert "hold different work" in str(push(two_teams))
    assert scores(canvas) == {MARY: 21}


def test_a_move_during_the_push_is_noticed(canvas, push, two_teams):
    def move(request, serve):
        answer = serve(request)
        if request.method == "PUT":
            canvas.join(8, SAM)
        return answer

    canvas.interfere = move
    assert "changed during" in str(push(two_teams))
    assert scores(canvas) == {ADA: 25, SAM: 25}


def test_nobody_is_told_that_a_posted_grade_is_hidden(canvas, push):
    canvas.assignment["post_manually"] = True
    assert "see nothing until you post" in str(push([graded(SAM), graded(JO)]))
    canvas.of(SAM)["posted_at"] = "2026-03-10T12:00:00Z"
    summary = push([graded(SAM, score=60), graded(JO, score=60)], apply=False)
    assert "see nothing" not in str(summary)
    assert summary.lists["Already posted, so they see the change at once"] == ["Sam Lee (4022)"]


@pytest.mark.parametrize("canvas_deducts", [False, True])
@pytest.mark.parametrize("apply", [False, True])
def test_lateness_is_not_charged_twice(canvas, push, canvas_deducts, apply):
    canvas.late_policy = {"late_submission_deduction_enabled": canvas_deducts}
    summary = push([penalised(graded(MING)), graded(SAM)], apply=apply)
    assert ("late policy" in str(summary)) == canvas_deducts
    assert canvas.of(MING)["score"] == (7.5 if apply and not canvas_deducts else None)


def test_canvas_alone_may_charge_for_lateness(canvas, push):
    canvas.late_policy = {"late_submission_deduction_enabled": True}
    assert "late policy" not in str(push([graded(MING)]))
    assert "1 already up to date" in str(push([graded(MING)]))
    assert canvas.of(MING)["score"] == 8


def test_a_second_charge_is_listed_where_the_policy_cannot_be_read(canvas, push):
    canvas.late_policy = {"late_submission_deduction_enabled": True}
    canvas.interfere = lambda request, serve: (
        (403, b"", {}) if request.path.endswith("late_policy") else serve(request)
    )
    for _ in range(2):
        assert "明 李 (4025): Canvas took off 2 more" in str(push([penalised(graded(MING))]))


def test_points_are_not_read_as_a_schemes_grade(canvas, push):
    canvas.assignment["grading_type"] = "letter_grade"
    canvas.scheme = {7: 100, 6: 84}
    push([graded(SAM, score=28)])
    assert scores(canvas) == {SAM: 7}


def test_two_results_for_one_group_are_reported(canvas, push, team):
    summary = push([graded(ADA), graded(MARY), graded(JO)])
    assert scores(canvas) == {JO: 7.5}
    assert len(summary.lists[exporting.UNMATCHED]) == 3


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


@pytest.mark.slow
def test_a_pulled_groups_page_is_not_left_to_a_zip_to_deliver(canvas, two_teams, tmp_path):
    """Canvas would give Ada's old group's page to her new one."""
    canvas.join(8, ADA)
    work, results = tmp_path / "work", tmp_path / "results"
    run("canvas", "pull", canvas.url, "--out", work)
    assert run_grader("grade", quick_assignment(tmp_path), work, "--out", results).returncode == 0
    said = run("export", results, "--to", "canvas-feedback", "--out", tmp_path / "f.zip").out
    assert "Wrote 2 feedback pages" in said
    assert "Team_7 (4021): a group from `grader canvas pull`" in said
