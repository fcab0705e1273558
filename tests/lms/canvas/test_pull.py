import sys
import threading
from datetime import datetime

import pytest

from grader.core.errors import InputError
from grader.course.intake.discovery import discover, open_download
from grader.lms.canvas.address import is_private, parse_address
from grader.lms.canvas.download import pulled_uploads
from grader.lms.downloads import Clues
from tests.downloads import ADA, CLASS, MARY, MING, NOOR, SAM, TEAM
from tests.lms.canvas.server import TOKEN
from tests.lms.commands import run

THROTTLED = (403, b"403 Forbidden (Rate Limit Exceeded)", {}), (429, b"", {"Retry-After": "9"})


def pull(canvas, out):
    done = run("canvas", "pull", canvas.url, "--out", out)
    assert TOKEN not in done.out + done.err
    return done


def pulled(out):
    uploads = pulled_uploads(open_download(out, []), Clues(expected=["search.py"]))
    return {
        each.student.id: (each.student, {item.name: item.read() for item in each.items})
        for each in uploads
    }


def downloads(canvas):
    return sum(request.site == "store" for request in canvas.requests)


def test_every_page_of_the_class_is_fetched_with_its_details(canvas, tmp_path):
    done = pull(canvas, tmp_path)
    assert (done.status, NOOR.name in done.out, canvas.writes()) == (0, True, [])
    found = pulled(tmp_path)
    assert len(found) == len(CLASS)
    for person in CLASS:
        student, files = found[person.canvas_id]
        assert files == person.files
        assert (student.name, student.sis_id, student.late) == (
            person.name,
            person.sis_id,
            person.late,
        )
        assert student.submitted_at == f"{person.submitted_at.isoformat()}+00:00"
    assert not any(TOKEN.encode() in path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize("individually", [False, True])
def test_a_group_is_one_submission_unless_graded_individually(canvas, tmp_path, individually):
    canvas.assignment["grade_group_students_individually"] = individually
    canvas.join(7, *TEAM)
    canvas.hand_in(TEAM, datetime(2026, 3, 3), MARY.files)
    pull(canvas, tmp_path)
    found = {each.student.id: each for each in discover(tmp_path, tmp_path / "roster.csv")}
    members = [member.id for member in found[ADA.canvas_id].student.members]
    assert members == ([] if individually else [ADA.canvas_id, MARY.canvas_id])
    assert (MARY.canvas_id in found, found[NOOR.canvas_id].absent) == (individually, True)
    assert dict(found[ADA.canvas_id].load()) == MARY.files


@pytest.mark.parametrize("commented_on_since", [False, True])
def test_someone_who_changed_groups_stays_with_their_own_work(canvas, tmp_path, commented_on_since):
    canvas.join(7, *TEAM)
    canvas.join(8, SAM, MING)
    canvas.hand_in([SAM, MING], datetime(2026, 3, 3), SAM.files)
    canvas.hand_in(TEAM, datetime(2026, 3, 4), MARY.files)
    canvas.join(8, MARY)
    canvas.join(7, NOOR)
    if commented_on_since:
        canvas.of(MARY)["group"] = canvas.of(SAM)["group"]
    assert "Team_8" in pull(canvas, tmp_path).out
    teams = {
        student.name: ([member.login for member in student.members], files)
        for student, files in pulled(tmp_path).values()
    }
    assert teams["Team_7"] == ([ADA.login, MARY.login, NOOR.login], MARY.files)
    assert teams["Team_8"] == ([SAM.login, MING.login], SAM.files)


def test_each_member_of_a_group_with_no_work_is_listed_by_name(canvas, tmp_path):
    canvas.enrol(SAM)
    canvas.join(9, SAM, NOOR)
    said = pull(canvas, tmp_path).out
    assert f"Handed in nothing (2):\n  {SAM.name} (4022)\n  {NOOR.name} (4027)" in said


def test_a_second_pull_fetches_only_new_attempts_and_drops_the_old(canvas, tmp_path):
    pull(canvas, tmp_path)
    before = downloads(canvas)
    canvas.hand_in([MARY], datetime(2026, 3, 5), {"../search-1.py": b"new"}, late=True)
    canvas.hand_in([SAM], datetime(2026, 3, 5), {"search-1.py": b"newer"})
    pull(canvas, tmp_path)
    assert downloads(canvas) == before + 2
    assert [path.read_bytes() for path in tmp_path.glob(f"*_{MARY.canvas_id}_*")] == [b"new"]
    assert pulled(tmp_path)[SAM.canvas_id][1] == {"search.py": b"newer"}


def test_half_an_attempt_is_never_left_to_be_graded(canvas, tmp_path):
    helper = canvas.of(MARY)["attachments"][1]["id"]
    whole, canvas.files[helper] = canvas.files[helper], b"cut short"
    done = pull(canvas, tmp_path)
    assert (done.status, f"{MARY.name} (4024): my_engine.py came as 9" in done.out) == (3, True)
    assert not list(tmp_path.glob(f"*_{MARY.canvas_id}_*"))
    assert len(pulled(tmp_path)) == len(CLASS) - 1
    canvas.files[helper] = whole
    assert pull(canvas, tmp_path).status == 0
    assert pulled(tmp_path)[MARY.canvas_id][1] == MARY.files


def test_a_pull_that_was_cut_short_cannot_be_read(canvas, tmp_path):
    def expire(request, serve):
        if request.path.startswith("/files/") and downloads(canvas) == 2:
            request.headers = {}
        return serve(request)

    canvas.interfere = expire
    assert pull(canvas, tmp_path).status == 2
    with pytest.raises(InputError, match="cut short"):
        pulled(tmp_path)


def test_a_huge_file_is_listed_and_not_fetched(canvas, tmp_path):
    canvas.of(MING)["attachments"].append({"id": 1, "display_name": "demo.mp4", "size": 2**31})
    assert "demo.mp4" in pull(canvas, tmp_path).out
    assert pulled(tmp_path)[MING.canvas_id][1] == MING.files


def test_throttling_and_passing_faults_are_waited_out(canvas, tmp_path, waits):
    answers = [*THROTTLED, THROTTLED[0], (502, b"", {}), None, (200, b"[", {"Content-Length": 9})]
    canvas.interfere = lambda request, serve: (
        answers.pop(0) if answers and "page" in request.query else serve(request)
    )
    assert pull(canvas, tmp_path).status == 0
    assert waits == [1, 9, 4, 1, 2, 4]
    assert len(pulled(tmp_path)) == len(CLASS)


@pytest.mark.parametrize(
    ("answer", "status", "message", "tries"),
    [
        (THROTTLED[0], 3, "still throttling", 8),
        (THROTTLED[1], 3, "still throttling", 8),
        ((403, f"no, {TOKEN}\x1b[2J".encode(), {}), 3, "Canvas refused: no, [token]\\x1b", 1),
        ((404, b"", {}), 2, "no assignment at", 1),
        ((401, {"status": "unauthorized"}, {}), 2, "teacher", 1),
        ((200, b"<html>Log in</html>", {}), 3, "did not answer as Canvas does", 1),
        (None, 3, "connection", 4),
    ],
)
def test_a_lasting_failure_is_explained(canvas, tmp_path, answer, status, message, tries):
    canvas.interfere = lambda request, serve: answer
    done = pull(canvas, tmp_path / "new")
    assert (done.status, len(canvas.requests)) == (status, tries)
    assert message in done.err
    assert not (tmp_path / "new").exists()


def test_a_server_that_never_answers_times_out(canvas, tmp_path, monkeypatch):
    monkeypatch.setattr("grader.lms.canvas.service.READ_SECONDS", 0.05)
    released = threading.Event()
    canvas.interfere = lambda request, serve: released.wait(10) and None
    done = pull(canvas, tmp_path)
    released.set()
    assert (done.status, done.err) == (3, "error: Canvas did not answer in time\n")


def test_the_token_does_not_follow_a_link_to_another_site(canvas, tmp_path):
    (attachment,) = canvas.of(SAM)["attachments"]
    attachment["url"] = f"{canvas.sites['store']}/{attachment['id']}"
    pull(canvas, tmp_path)
    assert pulled(tmp_path)[SAM.canvas_id][1] == SAM.files
    assert {r.site for r in canvas.requests if TOKEN in str(r.headers)} == {"canvas"}


@pytest.mark.parametrize(
    ("token", "message"),
    [("", "set the environment"), ("in\nvented", "stray character"), ("old", "does not accept")],
)
def test_a_bad_token_is_explained(canvas, tmp_path, monkeypatch, token, message):
    monkeypatch.setenv("CANVAS_TOKEN", token)
    done = pull(canvas, tmp_path)
    assert (done.status, message in done.err, "vented" in done.err) == (2, True, False)


def test_without_the_extra_the_message_says_what_to_install(canvas, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "grader.lms.canvas.service", raising=False)
    monkeypatch.setitem(sys.modules, "canvasapi", None)
    done = pull(canvas, tmp_path)
    assert (done.status, "pip install canvasapi" in done.err) == (2, True)


def test_a_folder_that_is_not_this_assignments_is_refused(canvas, tmp_path):
    (tmp_path / "roster.csv").write_text("mine")
    assert pull(canvas, tmp_path).status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    "typed",
    [
        "Canvas.Example.edu/courses/12/assignments/812",
        " https://canvas.example.edu:443/courses/12/assignments/812/edit?module_item_id=5#x",
    ],
)
def test_an_address_is_read_as_a_browser_shows_it(typed):
    assert str(parse_address(typed)) == "https://canvas.example.edu/courses/12/assignments/812"


@pytest.mark.parametrize(
    "typed",
    [
        "http://canvas.example.edu/courses/12/assignments/812",
        "https://secret@canvas.example.edu/courses/12/assignments/812",
        "https://canvas.example.edu/courses/12?access_token=secret",
        "https://canvas.example.edu:secret/courses/12/assignments/812",
    ],
)
def test_an_unsafe_or_incomplete_address_is_refused_without_being_repeated(typed):
    with pytest.raises(InputError) as refusal:
        parse_address(typed)
    assert "secret" not in str(refusal.value)


def test_plain_http_is_only_for_this_machine():
    assert is_private("http://127.0.0.1:3000/")
    assert not is_private("http://127.0.0.1.example.edu/")
