import contextlib
import csv
from random import Random
from urllib.parse import urlsplit

import pytest

from grader.desk.index import key_of
from tests.course.solutions import solution
from tests.desk.classroom import Classroom, pdf
from tests.desk.conftest import Staff
from tests.lms.commands import run
from tests.pages.examples import SCRIPT
from tests.support import RIGHT_SEARCH

pytestmark = pytest.mark.slow


class Tab:
    def __init__(self, page, address):
        self.page, self.address = page, urlsplit(address)

    def go(self, path, query=""):
        student, slash, rest = path.partition("/")
        path = f"/students/{key_of(student)}{slash}{rest}" if student else path
        self.page.goto(self.address._replace(path=path).geturl() + query)

    def click(self, name, within=None):
        scope = self.page.locator("form", has_text=within) if within else self.page
        roles = (scope.get_by_role(role, name=name) for role in ("button", "link"))
        with self.page.expect_navigation():
            next(roles).or_(next(roles)).first.click()

    def press(self, *keys):
        """The last key leads to another page."""
        for key in keys[:-1]:
            self.page.keyboard.press(key)
        with self.page.expect_navigation():
            self.page.keyboard.press(keys[-1])

    @property
    def text(self):
        return self.page.inner_text("main")


@contextlib.contextmanager
def desk_in(browser, room, **options):
    """The test fails on a script's error, a dialog, or a request to anywhere else."""
    with room.served() as (process, address):
        page, problems = browser.new_page(**options), []
        ours = address.partition("?")[0]
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: (problems.append(dialog.type), dialog.accept()))
        page.on("request", lambda sent: sent.url.startswith(ours) or problems.append(sent.url))
        page.goto(address)
        yield Tab(page, address)
        page.close()
    assert (problems, process.returncode) == ([], 0)


@pytest.mark.timeout(600)
def test_a_class_of_60_goes_from_flags_to_an_empty_queue_and_the_gradebook(browser, tmp_path):
    room = Classroom(tmp_path).make(60)
    with desk_in(browser, room) as tab:
        page = tab.page
        tab.click("Fix", within="SyntaxError")
        page.keyboard.type(":")  # The caret waits at the end of the failing line.
        page.get_by_label("Deduction").fill("3")
        tab.click("Save and regrade")
        assert "Code 40 / 40" in tab.text
        tab.go("/")
        tab.click("Look at the files", within="could each be")
        tab.click("Grade this one : final.py")
        tab.go("/")
        tab.click("Give 0 for the code")
        tab.click("Settle as it is", within="AttributeError")
        tab.click("Credit a partner", within="nothing was handed in")
        page.get_by_label("id, email or name").fill("s009")
        tab.press("Enter")
        tab.go("/")
        tab.click("Give 0")
        assert "Needs a human" not in tab.text and "The queue is empty" not in tab.text

        # A page takes Chromium a third of a second, so a colleague sends most marks without it.
        colleague, theirs = Staff(room, "Sam"), {f"s{n:03}": n % 11 for n in range(21, 61)}
        for student, mark in theirs.items():
            colleague.decide(student, {"mark/written.q1": str(mark)})
        tab.click("Mark written.q1")
        page.keyboard.type("Kim")  # The desk asks who is marking.
        tab.press("Enter")
        page.get_by_label("Points of the new rubric comment").fill("-2")
        page.get_by_placeholder("New rubric comment").fill("No bound is named")
        tab.press("Enter")
        marks = {}
        while "question=" in page.url:
            turn = len(marks) % 3 if marks else None
            keys, mark = {None: ("", 6), 0: ("a", 6), 1: ("10", 10), 2: ("7.5a", 3.5)}[turn]
            marks[page.inner_text(".strip > .muted")] = mark
            tab.press(*keys, "Enter")
        assert len(marks) == 18 and "The queue is empty" in tab.text
        tab.go("/rubric")
        page.get_by_label("Points", exact=True).fill("-4")
        tab.press("Enter")
        tab.go("s010")
        page.get_by_label("Adjustment").fill("-5")
        tab.press("Enter")

        room.grade(points=30)
        tab.go("/")
        assert "The queue is empty" in tab.text

    expected = {student: 60 + mark for student, mark in (marks | theirs).items()}
    for student, change in {"s001": 3, "s003": 60, "s005": 60, "s006": 60, "s008": 7}.items():
        expected[student] -= change
    expected |= {"s004": expected["s009"], "s007": 0, "s010": expected["s010"] - 5}
    heading = "Last Name,First Name,Username,Homework 3 [Total Pts: 70 Score] |1\n"
    book = room.write("book.csv", heading + "".join(f",,{each},\n" for each in expected))
    options = "--to", "blackboard", "--gradebook", book, "--out", tmp_path / "up.csv"
    assert "Wrote 60 scores" in run("export", room.out, *options).out
    with (tmp_path / "up.csv").open(encoding="utf-8-sig") as file:
        assert {row[2]: float(row[3]) for row in list(csv.reader(file))[1:]} == expected
    assert {student: each["score"] for student, each in room.results().items()} == expected


def test_keys_save_before_they_move_and_a_line_takes_a_comment(browser, room):
    with desk_in(browser, room) as tab:
        tab.go("s009")
        tab.page.locator(".lines i").nth(3).click()
        tab.page.keyboard.type("jk: split this")
        tab.page.get_by_label("Mark for written.q1").fill("9")
        assert "Not saved" in tab.text
        tab.press("j")
        assert tab.page.inner_text("h1") == "Jun Abara"
        tab.press("ArrowLeft")
        assert tab.page.get_by_label("Comment on line 4").input_value() == "jk: split this"
        tab.page.keyboard.press("]")
        assert "It is the same" in tab.text and "def search" not in tab.text
    assert room.results()["s009"]["score"] == 49


def test_what_was_typed_survives_a_restart_of_the_desk(browser, room):
    context = browser.new_context()
    page = context.new_page()
    with room.served() as (_, address):
        tab = Tab(page, address)
        tab.go("s009")
    page.get_by_label("Mark for written.q1").fill("9")
    page.keyboard.press("Enter")
    page.get_by_text("the desk has stopped").wait_for()
    with room.served() as (_, new_address):
        context.new_page().goto(new_address)
        tab.press("Enter")
        assert "Grade 49 / 50" in tab.text and new_address != address
        room.write("class/s009/answers.txt", "Q1. I have thought again.")
        room.grade()
        page.reload()
        page.get_by_label("Mark for written.q1").fill("9")
        tab.press("Enter")
        assert "confirmed" in tab.text and "Grade 49 / 50" in tab.text
    context.close()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 1280), ("light", 360)])
def test_every_screen_passes_axe_and_runs_nothing_handed_in(
    browser, axe_source, room, scheme, width
):
    room.write("class/s006/report.pdf", pdf("An answer"))
    room.write("class/s006/<img src=x onerror=window.pwned=1>.html", SCRIPT)
    wrong = RIGHT_SEARCH.replace("if maximising else value", "if True else value")
    room.write("class/s006/search.py", f"{wrong}print({SCRIPT!r})\n")
    for student in ("s008", "s010"):
        room.write(f"class/{student}/search.py", solution(Random(1)))
    room.grade()
    options = {"color_scheme": scheme, "viewport": {"width": width, "height": 800}}
    with desk_in(browser, room, bypass_csp=True, **options) as tab:
        page = tab.page

        def check():
            page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
            page.evaluate(axe_source)
            report = page.evaluate("axe.run({resultTypes: ['violations']})")
            found = {each["id"]: each["nodes"][0]["html"] for each in report["violations"]}
            harm = page.evaluate("[window.pwned, document.documentElement.scrollWidth]")
            assert (found, harm, bool(report["passes"])) == ({}, [None, width], True), page.url

        tab.click("Settle as it is", within="AttributeError")
        check()
        tab.go("s006")
        page.get_by_label("New rubric comment for written.q1", exact=True).fill(SCRIPT)
        page.locator(".lines i").first.click()
        page.keyboard.type(SCRIPT)
        tab.press("Enter")
        for each in page.get_by_role("tab").all():
            each.click()
            check()
        page.get_by_label("Adjustment").fill("much")
        tab.press("Enter")
        check()
        page.evaluate("delete document.getElementById('marks').dataset.unsaved")
        tab.go("s006", "&question=written.q1")
        check()
        paths = (
            "s002 s001/fix s009/partner s006/page /rubric /students /history /similar /similar/1"
        )
        for path in paths.split():
            tab.go(path)
            page.wait_for_selector("[data-reload]", state="detached")
            check()
