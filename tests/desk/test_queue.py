import re
import shutil
from random import Random

from grader.course.publishing import catch_up
from grader.desk.index import key_of
from tests.course.solutions import disguised, solution
from tests.desk.classroom import CRASH, TYPO
from tests.lms.commands import run
from tests.support import RIGHT_SEARCH, ROOT

MARK = "mark/written.q1"


def act(sam, do, *students, status=200):
    sam.open("/")
    flags = [re.search(rf'"({key_of(each)}:\w+)"', sam.html)[1] for each in students]
    return sam.send("/flags", {"do": do, "flag": flags}, status)


def test_a_settled_flag_stays_settled_until_its_facts_change(room, sam):
    assert sam.open("/").count("lost to AttributeError") == 1
    act(sam, "settle", "s005", "s006", "s007")
    assert "Eun-ji" not in (summary := room.grade(points=30)) and "Goran" not in summary
    assert room.results()["s005"]["attention"] == []
    room.write("class/s005/search.py", CRASH + "# Another try\n")
    room.grade(points=30)
    open_, _, settled = sam.open("/").partition("Settled")
    assert "Eun-ji" in open_ and "Farah" in settled and "Goran" in settled
    act(sam, "reopen", "s006")
    assert sam.entry("s006").attention


def test_zero_is_given_only_when_staff_say_so_and_a_report_still_counts(sam):
    sam.decide("s003", {MARK: "9"})
    assert sam.entry("s003").score is None
    act(sam, "zero", "s003", "s007")
    assert [(e.score, e.flags) for e in map(sam.entry, ("s003", "s007"))] == [(9, ()), (0, ())]


def test_a_fix_regrades_one_student_shows_its_diff_and_survives_a_regrade(room, sam):
    assert "SyntaxError: expected ':'" in sam.open("s001")
    sam.decide("s001", {MARK: "10"})
    sam.decide("s001/fix", {"source": RIGHT_SEARCH.replace("\n", "\r\n"), "deduction": "5"})
    entry = sam.entry("s001")
    assert (entry.score, entry.flags) == (45, ())
    changed = [line for line in entry.marking.diff.split("\n")[2:] if line[0] in "+-"]
    assert changed == ["-def minimax(game, state)", "+def minimax(game, state):"]
    assert "(0 graded now" in room.grade()
    assert "+def minimax(game, state):" in sam.desk.folder.page("s001").read_text()
    room.grade(points=30)
    assert room.results()["s001"]["score"] == 65
    sam.undo()
    assert (sam.entry("s001").score, sam.entry("s001").marking.diff) == (10, "")


def test_a_fix_and_its_deduction_never_apply_to_a_new_upload(room, sam):
    sam.decide("s001", {MARK: "10"})
    sam.decide("s001/fix", {"source": RIGHT_SEARCH, "deduction": "5"})
    room.write("class/s001/search.py", "# Fixed by myself\n" + RIGHT_SEARCH)
    room.grade()
    assert room.results()["s001"]["pending"] == ["written.q1"]  # The code was all that was sent.
    sam.decide("s001", {MARK: "10"})
    assert sam.entry("s001").score == 50
    assert "The files have changed since they were" in sam.open("/")


def test_a_fix_that_cannot_be_graded_changes_nothing_and_keeps_what_was_typed(room, sam, staff):
    assert "The code is as it was" in sam.decide("s001/fix", {"source": TYPO}, 422)
    assert "leaves nothing to grade" in sam.decide("s001/fix", {"source": ""}, 422)
    room.write("hw/helper.py", "")
    assert "has changed since the class" in sam.decide("s001/fix", {"source": "# Mine"}, 422)
    assert "# Mine</textarea>" in sam.html and sam.desk.ledger.latest() == 0


def test_a_second_fix_from_an_older_page_is_a_conflict(sam, staff):
    kim = staff("Kim")
    kim.open("s001/fix")
    sam.decide("s001/fix", {"source": RIGHT_SEARCH})
    assert "with search.py fixed, by Sam" in kim.send("s001/fix", {"source": CRASH}, 409)
    assert sam.entry("s001").result.score == 40


def test_either_of_two_rival_files_can_be_chosen(room, sam):
    for choice, score in ((0, 0), (1, 40)):
        sam.decide("s002/regrade", {"choose": choice})
        assert sam.entry("s002").result.score == score
    assert "final.py ✓ Graded" in sam.open("s002")
    room.grade(points=30)
    assert room.results()["s002"]["raw_score"] == 60
    sam.decide("s002/regrade", {"restore": ""})
    assert sam.entry("s002").result.status == "missing"


def test_two_entries_with_one_id_can_be_chosen_between(room, sam):
    room.write("class/s004.py", RIGHT_SEARCH)
    room.write("class/s004/search.py", CRASH)
    room.grade()
    paths = re.findall(r"Grade this one: (entry \d/\S+\.py)", sam.open("s004"))
    sam.send("s004/regrade", {"choose": [path.endswith("s004.py") for path in paths].index(True)})
    room.grade(points=30)
    assert room.results()["s004"]["raw_score"] == 60


def test_an_extension_lifts_the_late_penalty(sam):
    assert "Grade 45 / 50" in sam.decide("s008", {MARK: "10"})
    assert "Grade 50 / 50" in sam.decide("s008", {"extension": "2 days"})
    assert 'value="2026-03-04 23:59"' in sam.html


def test_a_partner_gets_the_grade_through_every_change_but_not_a_private_reason(room, sam):
    sam.decide("s004/partner", {"who": "Hana Abara"})
    sam.decide("s008", {MARK: "10", "reason": "In hospital"})
    assert "did you mean s010" in sam.decide("s009/partner", {"who": "s0100"}, 422)
    assert "Both have work" in sam.decide("s009/partner", {"who": "s010"}, 422)
    sam.decide("s008/partner", {"who": "zed@example.edu", "name": "Zed Invented"})
    assert "s004401045" in sam.open("/students")
    room.grade(points=30)
    results = room.results()
    assert [results[each]["score"] for each in ("s008", "s004", "zed@example.edu")] == [63] * 3
    page = sam.desk.folder.page("s004").read_text()
    assert "with Hana Abara" in page and "hospital" not in page
    room.write("class/s004/search.py", CRASH)
    room.grade(points=30)
    assert room.results()["s004"]["raw_score"] == 0
    assert "credit for the work of s008 no longer counts" in sam.open("/")


def test_a_partner_s_deduction_adds_to_the_work_s_and_nothing_personal_is_shared(sam):
    personal = {"comment": "See me", "comment/written.q1": "As we said", "extension": "2 days"}
    sam.decide("s008", {MARK: "10", "adjust": "-20", "line/1/search.py": "Tidy"} | personal)
    sam.decide("s004/partner", {"who": "Abara, Hana"})
    sam.decide("s004", {"adjust": "-5"})
    assert (sam.entry("s008").score, sam.entry("s004").score) == (30, 25)
    page = sam.get("s004/page").text.partition("<main")[2]
    assert "Tidy" in page and not re.search("See me|As we said|extension", page)
    sam.decide("s008", {"score": "44"})
    assert sam.entry("s004").score == 39


def test_undoing_the_credit_of_a_mistyped_partner_takes_them_off_the_list(room, sam):
    sam.decide("s009/partner", {"who": "zde@example.edu", "name": "Zed Invented"})
    catch_up(sam.desk.folder)
    sam.undo()
    assert "Zed" not in sam.open("/students") and catch_up(sam.desk.folder) == []
    assert len(room.results()) == 10 and not sam.desk.folder.page("zde@example.edu").exists()
    sam.undo()
    assert "Zed Invented" in sam.open("/students")


def test_undo_on_one_screen_takes_back_only_that_student_s_zero(sam):
    act(sam, "zero", "s004", "s007")
    sam.open("s004")
    sam.send("/undo", sam.form("student") | {"action": 1})
    assert (sam.entry("s004").score, sam.entry("s007").score) == (None, 0)
    sam.undo(1)
    assert sam.entry("s007").score is None


def test_an_absent_student_with_an_extension_waits_for_it(sam):
    sam.decide("s004", {"extension": "2099-01-01"})
    assert "Has an extension until 2099-01-01" in sam.open("/")
    assert not re.search(rf'{key_of("s004")}:\w+" checked', sam.html)
    assert "waits for it" in act(sam, "zero", "s004", "s007", status=422)
    act(sam, "zero", "s007")
    sam.decide("s007", {"extension": "2099-01-01"})
    assert (sam.entry("s004").score, sam.entry("s007").score) == (None, None)


def test_an_edit_says_when_it_lowers_the_score_and_its_deduction_is_bounded(sam):
    told = sam.decide("s009/fix", {"source": CRASH, "deduction": "500"}, 422)
    assert "500 is more than the 50 points" in told
    assert "score fell from 40 to 0" in sam.decide("s009/fix", {"source": CRASH})


def test_the_edit_page_opens_the_helper_that_failed(room, sam):
    helper, _, rest = CRASH.partition("def minimax")
    room.write("class/s009/engine.py", helper)
    room.write("class/s009/search.py", f"import math\nfrom engine import search\ndef minimax{rest}")
    room.grade()
    sam.open("s009/fix")
    assert "game.moves(state)" in sam.form("source")["source"][0]


def test_the_class_is_sorted_without_regard_to_accents(room, staff):
    roster = (room.path / "roster.csv").read_text("utf-8")
    room.write("roster.csv", roster.replace("Jun Abara", "Ångström Abara"))
    room.grade()
    assert re.search("Amara.*Ångström.*Bao", staff("Sam").open("/students"))
    assert "Bao Abara (s002)" in run("show", room.out, "abara, bao").out


def test_a_folder_of_the_first_release_opens_whole_and_takes_decisions(room, staff):
    shutil.rmtree(room.out)
    shutil.copytree(ROOT / "tests/compatibility/format-1/out", room.out)
    sam = staff("Sam")
    for path in ("/", "/students", "/rubric", "/history", "ada", "cy"):
        sam.open(path)
    told = sam.open("bo")
    for fact in ("Grade 30 / 50", "alphabeta = minimax", "Largest first", "Students never see"):
        assert fact in told
    assert "could not be drawn" not in told
    assert "run grader grade again" in sam.decide("bo/fix", {"source": "x"}, 422)
    sam.decide("ada", {"adjust": "-5"})
    catch_up(sam.desk.folder)
    assert [each["score"] for each in room.results().values()] == [45, 30, 33]


def test_a_damaged_record_costs_nobody_else_their_screen(room, staff):
    (room.out / "staff/records/s009.json").write_text("{")
    sam = staff("Sam")
    assert "s009.json is damaged" in sam.open("/") and "is damaged" in sam.open("s009")
    assert "Grade 47" in sam.decide("s010", {MARK: "7"})


def test_a_renamed_copy_is_shown_side_by_side_and_costs_nothing(room, staff):
    own = solution(Random(1))
    room.write("class/s009/search.py", own)
    room.write("class/s010/search.py", disguised(own, Random(1)))
    room.grade()
    sam = staff("Sam")
    assert "Iker Abara and Jun Abara" in sam.open("/similar")
    pages = (sam.open(f"/similar/{rank}") for rank in range(1, 9))
    assert re.search(r"≈ \d+ ?if thing_\d", next(each for each in pages if "Jun Abara" in each))
    assert (sam.entry("s010").result.score, sam.entry("s010").flags) == (40, ())
    sam.send("/similar", sam.form("pair") | {"verdict": "copied"})
    assert "Similar code: copied" in sam.open("/history") and "copied" in sam.open("/similar")
    sam.undo()
    assert "copied" not in sam.open("/similar")


def test_the_pairs_follow_a_change_of_the_file_that_is_graded(room, staff):
    own = solution(Random(1))
    room.write("class/s009/search.py", own)
    room.write("class/s002/final.py", own)
    room.grade()
    sam = staff("Sam")
    assert "Bao Abara and Iker Abara" not in sam.open("/similar")
    sam.decide("s002/regrade", {"choose": 1})
    assert "Bao Abara and Iker Abara" in sam.open("/similar")
