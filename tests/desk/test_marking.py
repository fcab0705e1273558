import re

import pytest

from grader.course.publishing import catch_up
from tests.support import RIGHT_SEARCH

MARK, RUBRIC = "mark/written.q1", "rubric/written.q1"


def new_comment(sam, student, points="-2"):
    sam.decide(student, {"new/written.q1": "Vague", "points/written.q1": points})
    return re.search(rf'name="{RUBRIC}" value="(\w+)"', sam.html)[1]


def test_a_mark_comments_and_a_deduction_reach_the_page_without_the_download(room, sam):
    (room.path / "class").rename(room.path / "gone")
    fields = {MARK: "7,5", "adjust": "\u22125", "reason": "No name", "line/4/search.py": "Split it"}
    assert "Grade 42.5 / 50" in sam.decide("s009", fields)
    catch_up(sam.desk.folder)
    assert room.results()["s009"]["score"] == 42.5
    page = sam.desk.folder.page("s009").read_text()
    for words in ("search.py, line 4", "def search(game", "Split it", "by -5", "No name"):
        assert words in page


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        (MARK, "11", "11 is not between 0 and 10"),
        (MARK, "nan", "nan is not a number"),
        ("score", "-5", "the final grade cannot be -5"),
        ("extension", "2", "has no unit"),
        ("line/999/search.py", "Hm", "no such line"),
        ("mark/written.q9", "1", "no longer has this question"),
        ("points/written.q1", "-2", "a rubric comment needs"),
        ("adjust", "-500", "more than the 50 points"),
        ("mend", "x", "no such field"),
    ],
)
def test_a_faulty_field_saves_nothing_and_loses_nothing_typed(sam, field, text, cause):
    assert cause in sam.decide("s009", {field: text, "comment": "Long words"}, 422)
    assert sam.desk.ledger.latest() == 0 and "Long words</textarea>" in sam.html


def test_changing_a_rubric_comment_changes_everyone_who_has_it(sam):
    item = new_comment(sam, "s009")
    sam.decide("s010", {MARK: "6", RUBRIC: ["", item]})
    assert "2 students" in sam.open("/rubric")
    edit = {"question": "written.q1", "item": item, "text": "Too vague", "points": "-3"}
    sam.send("/rubric", edit)
    assert (sam.entry("s009").score, sam.entry("s010").score) == (47, 43)
    assert "s00940747" in sam.open("/students") and "Too vague" in sam.get("s010/page").text
    sam.open("/rubric")
    sam.send("/rubric", edit | {"delete": item})
    assert (sam.entry("s009").score, sam.entry("s010").score) == (None, 46)
    sam.undo()
    assert sam.entry("s009").score == 47


def test_a_rubric_keeps_its_starting_point_and_says_whose_marks_move(sam):
    item = new_comment(sam, "s009", "+1")
    assert "the rubric starts from zero" in sam.open("s010") and sam.entry("s009").score == 41
    new_comment(sam, "s009", "-0.5")
    assert sam.entry("s009").score == 40.5
    sam.open("/rubric")
    fields = sam.form("item")
    fields["points"][0] = "0"
    assert "Iker Abara: written.q1 goes from 0.5 to 0" in sam.send("/rubric", fields)
    sam.send("/rubric", sam.form("item") | {"start/written.q1": "full"})
    sam.decide("s010", {RUBRIC: item})
    assert (sam.entry("s009").score, sam.entry("s010").score) == (40, 50)
    sam.open("/rubric")
    told = sam.send("/rubric", sam.form("item") | {"delete": item})
    assert "moved 1 mark: Jun Abara: written.q1 goes from 10 to not marked" in told


def test_a_first_comment_with_no_points_marks_nobody(sam):
    new_comment(sam, "s009", "")
    new_comment(sam, "s010", "-2")
    assert (sam.entry("s009").score, sam.entry("s010").score) == (None, 48)


def test_saving_one_row_of_the_rubric_saves_every_edit_and_a_refusal_keeps_them(sam):
    new_comment(sam, "s009"), new_comment(sam, "s010")
    sam.open("/rubric")
    fields = sam.form("item") | {"text": ["One", "Two", "", ""], "points": ["-1", "x", "", ""]}
    sam.send("/rubric", fields, 422)
    assert sam.form("item")["text"][:2] == ["One", "Two"]
    sam.send("/rubric", sam.form("item") | {"points": ["-1", "-3", "", ""]})
    assert (sam.entry("s009").score, sam.entry("s010").score) == (49, 47)


def test_saving_again_gives_the_mark_that_the_screen_promised(sam, staff):
    kim = staff("Kim")
    item = new_comment(sam, "s010", "-1")
    kim.open("s009")
    sam.decide("s009", {MARK: "3"})
    sam.decide("s009", {"adjust": "-1", "comment/written.q1": "Thin"})
    told = kim.save("s009", {RUBRIC: ["", item]}, 409)
    for value in ("Mark for written.q1: 3, by Sam", "Adjustment: -1", "written.q1: Thin"):
        assert value in told
    assert "<output>9</output>" in kim.html and sam.entry("s009").score == 42
    kim.save("s009")
    assert sam.entry("s009").score == 40 + 9 - 1


def test_typing_again_what_another_has_changed_is_a_conflict(sam, staff):
    sam.decide("s009", {MARK: "3"})
    staff("Kim").decide("s009", {MARK: "1"})
    assert "1 (was 3), by Kim" in sam.save("s009", {MARK: "3"}, 409)
    sam.save("s009")
    assert sam.entry("s009").score == 43


def test_a_change_to_a_ticked_comment_is_a_conflict(sam, staff):
    item = new_comment(sam, "s010", "-1")
    sam.open("s009")
    kim = staff("Kim")
    kim.open("/rubric")
    kim.send("/rubric", kim.form("item") | {"points": ["-4", "", ""]})
    assert "-4 (was “Vague” -1)" in sam.save("s009", {RUBRIC: ["", item]}, 409)


def test_a_page_from_before_a_regrade_is_refused(room, sam):
    sam.open("s009")
    room.grade(written=20)
    told = sam.save("s009", {MARK: "9"}, 409)
    assert "Points possible for written.q1: 20 (was 10)" in told
    assert (sam.desk.ledger.latest(), sam.form(MARK)[MARK]) == (0, ["9"])


def test_a_line_comment_stays_with_the_code_that_was_seen(room, sam):
    sam.open("s009")
    room.write("class/s009/search.py", "# A\n# B\n" + RIGHT_SEARCH)
    room.grade()
    assert "The files have changed" in sam.save("s009", {"line/4/search.py": "Split it"}, 409)
    sam.save("s009")
    (key,) = [name for name in sam.form(MARK) if name.startswith("line/")]
    sam.save("s009", {key: "Split this", "line/4/search.py": "Blank"})
    page = " ".join(re.sub("<[^>]*>", " ", sam.get("s009/page").text).split())
    assert (
        "line 4, in upload 1 of 2 def search(game, state, depth, alpha, beta, prune): Split this"
        in page
    )
    assert "line 4, in upload 2 of 2 Blank" in page


def test_a_form_that_is_sent_twice_is_saved_once(sam):
    sam.open("/rubric")
    add = sam.hidden | {"question": "written.q1", "item": "", "text": "Vague", "points": "-1"}
    undo = {"seen": 1, "action": 1}
    for path, fields, words in (("/rubric", add, "✓ Saved"), ("/undo", undo, "✓ Undone")):
        assert all(words in sam.send(path, fields) for _ in range(2))
    assert sam.desk.ledger.latest() == 2


def test_a_refusal_tells_of_a_conflict_too(sam, staff):
    kim = staff("Kim")
    kim.open("s009")
    sam.decide("s009", {MARK: "7"})
    assert "written.q1: 7, by Sam" in kim.send("s009", {MARK: "8", "adjust": "oops"}, 409)


def test_history_says_who_and_when_and_undo_takes_back_only_what_still_stands(sam, staff):
    sam.decide("s009", {MARK: "7"})
    staff("Kim").decide("s009", {MARK: "8"})
    told = sam.open("/history")
    assert re.search(r"Kim 20\d\d-\d\d-\d\d \d\d:\d\d UTC ?Iker Abara: Mark.*: 8 \(was 7\)", told)
    assert "Kim has changed or undone this since" in sam.undo(1, 422)
    assert sam.html.count('name="action"') == 0 and sam.open("/history").count("Undo") == 1
    sam.undo(2)
    assert sam.entry("s009").score == 47
    sam.undo(1)
    assert sam.entry("s009").marking.pending == ("written.q1",)


def test_undoing_the_first_use_of_a_comment_leaves_it_to_the_others(sam):
    item = new_comment(sam, "s009")
    sam.decide("s010", {RUBRIC: item})
    sam.undo(1)
    assert (sam.entry("s009").score, sam.entry("s010").score) == (None, 48)


def test_two_who_mark_one_question_are_handed_different_students(sam):
    first = sam.get("/start", question="written.q1").location
    sam.client.get(first)
    sam.client.set_cookie("grader-who", "Kim")
    assert sam.get("/start", question="written.q1").location != first


def test_a_marker_with_no_name_is_asked_for_one(sam):
    sam.client.delete_cookie("grader-who")
    assert "Who is marking?" in sam.open("/start", question="written.q1")
    sam.hidden = {}
    back = re.search(r'name="back" value="(/start[^"]*)"', sam.html)[1].replace("&amp;", "&")
    assert "left to mark" in sam.send("/preferences", {"who": "Kim", "back": back})
