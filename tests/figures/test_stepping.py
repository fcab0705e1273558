"""Stepping, Back and print, in Chromium and in Firefox."""

import base64

import pypdfium2
import pytest
from selenium.webdriver import ActionChains, Keys

from grader.pages.dashboard import render_dashboard
from tests.pages.examples import (
    GRAPH,
    TREE,
    about,
    entry,
    lecture_of,
    page_of,
    result_of,
)

_SEEN = """[...document.querySelectorAll(%r)]
    .filter((each) => each.getClientRects().length)
    .filter((each) => getComputedStyle(each).visibility == "visible")
    .map((each) => (each.innerText ?? each.textContent).trim().replace(/\\s+/g, " "))
    .filter(Boolean)"""


class Chromium:
    def __init__(self, page):
        self._page = page
        self.open, self.go_back, self.value = page.goto, page.go_back, page.evaluate
        self.press, self.pdf = page.keyboard.press, page.pdf

    def click(self, selector):
        self._page.locator(selector).first.click(force=True)
        self._page.wait_for_load_state()


class Firefox:
    def __init__(self, session):
        self._session, self.open, self.go_back = session, session.get, session.back

    def value(self, expression):
        return self._session.execute_script(f"return {expression}")

    def click(self, selector):
        self._session.find_element("css selector", selector).click()

    def press(self, key):
        name = key.replace("Arrow", "").replace("Page", "Page_").upper()
        ActionChains(self._session).send_keys(getattr(Keys, name)).perform()

    def pdf(self):
        return base64.b64decode(self._session.print_page())


@pytest.fixture(
    scope="module", params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)]
)
def tab(request):
    if request.param == "firefox":
        yield Firefox(request.getfixturevalue("firefox"))
    else:
        with request.getfixturevalue("browser").new_context(offline=True) as context:
            yield Chromium(context.new_page())


@pytest.fixture
def show(tab, tmp_path):
    """Opens the page, and returns a function that lists the texts that a selector finds in view."""

    def open_page(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        tab.open((tmp_path / "page.html").as_uri())
        return lambda selector: tab.value(_SEEN % selector)

    return open_page


def printed(tab):
    pages = pypdfium2.PdfDocument(tab.pdf())
    return " ".join(" ".join(page.get_textpage().get_text_bounded() for page in pages).split())


def test_a_lecture_reveals_each_thing_as_it_is_reached(tab, show):
    seen = show(lecture_of(TREE))
    assert seen(".now b") == ["Step 0 of 9"]
    assert seen(".answer, .backed, .alpha, .beta, .mark, .steps td") == []
    assert len(seen(".value")) == 9
    roots, at_c, cuts, answers = [], [], [], []
    for _ in range(9):
        tab.press("ArrowRight")
        roots.append(" ".join(seen("[data-node='0'] text[class]")))
        # Nodes are numbered depth first, so C follows B's three leaves.
        at_c.append(" ".join(seen("[data-node='5'] text[class]")))
        cuts.append(seen(".mark").count("cut"))
        answers.append(bool(seen(".answer")))
    assert roots == ["α=-∞ β=∞"] * 2 + ["≥3 α=3 β=∞"] * 3 + [
        f"{known} α=3 β=∞" for known in ("3…14", "3…5", "3", "3")
    ]
    assert at_c == [""] * 3 + ["≤2 α=3 β=2"] * 6
    assert (cuts, answers) == ([0] * 4 + [2] * 5, [False] * 8 + [True])
    assert "Value 3" in seen(".answer")[0]
    tab.press("Home")
    assert seen(".answer, .backed, .alpha, .beta, .mark") == []


def test_a_graphs_lecture_opens_unsolved_and_keeps_a_second_expansion_for_later(tab, show):
    seen = show(lecture_of(*GRAPH))
    thickest = """Math.max(...[...document.querySelectorAll(".edge")].map(
        (edge) => parseFloat(getComputedStyle(edge).strokeWidth)))"""
    assert seen(".answer, .turns") == [] and tab.value(thickest) < 2
    for _ in range(2):
        tab.press("Space")
    assert seen(".turns") == ["#1", "#2"]
    tab.press("End")
    assert "#2, 4" in seen(".turns") and tab.value(thickest) > 2
    assert "S → A → B → G" in seen(".answer")[0]


@pytest.mark.parametrize("written", [[TREE], GRAPH], ids=["tree", "graph"])
def test_a_lectures_keys_work_wherever_the_focus_is_and_never_wrap(tab, show, written):
    seen = show(lecture_of(*written))

    def after(*keys):
        for key in keys:
            tab.press(key)
        return int(seen(".now b")[0].split()[1])

    last = after("End")
    for focused in ("h1", "[data-go=back]", "summary"):
        tab.click(focused)
        assert after("Home", "ArrowLeft", "PageUp", "Escape") == 0
        forwards = "Space", "PageDown", "ArrowRight", "ArrowDown"
        assert [after(key) for key in forwards] == [1, 2, 3, 4]
        assert [after(key) for key in ("PageUp", "ArrowLeft", "ArrowUp")] == [3, 2, 1]
        assert after("End", "Space", "ArrowRight") == last
    assert tab.value("document.querySelector('details').open")


def test_next_and_back_move_from_the_step_shown(tab, show):
    seen = show(page_of("never prunes"))
    (wrong, reference), own = seen("#task-1 .now b"), "#task-1 .search:first-child"
    at, last = map(int, wrong.removeprefix("First wrong step, ").split(" of "))

    def after(*buttons):
        for button in buttons:
            tab.click(f"{own} [data-go={button}]")
        return seen(f"{own} .now b")[0]

    assert after("next") == f"Step {at + 1} of {last}"
    assert after("whole") == wrong and seen(".later") == []
    assert after("back") == f"Step {at - 1} of {last}" and "wasted" not in seen(f"{own} .mark")
    assert after("wrong") == wrong and seen(".current .mark") == ["wasted"]
    assert after("start", "back") == f"Step 0 of {last}" and seen(f"{own} .mark") == []
    tab.press("End")
    assert after("next") == f"Step {last} of {last}"
    assert seen("#task-1 .now b")[1] == reference


def test_a_printed_page_has_every_step_and_no_buttons(tab, show):
    show(page_of("never prunes"))
    text = printed(tab)
    for search in result_of("never prunes").tasks[1].finding.picture.data["searches"]:
        assert all(step["text"][:25] in text for step in search["steps"])
    assert "wasted" in text and "Whole search" not in text and "Copy" not in text


def test_a_printed_lecture_gives_away_no_more_than_the_screen(tab, show):
    show(lecture_of(TREE))
    assert not any(word in printed(tab) for word in ("Best move", "Prune I"))
    tab.press("End")
    assert all(word in printed(tab) for word in ("Best move", "Prune I"))


def test_back_returns_to_the_sorted_class_and_print_has_everyone(tab, show, tmp_path):
    (tmp_path / "feedback").mkdir()
    (tmp_path / "feedback/s209.html").write_text("<p>A page")
    entries = (entry(f"s{n}", result_of("right"), score=n / 3) for n in range(210))
    seen = show(render_dashboard(about(), entries))
    for _ in range(2):
        tab.click(".roster th:nth-child(3) button")
    tab.click(".roster a")
    assert seen("p") == ["A page"]
    tab.go_back()
    assert seen(".roster tbody tr:first-child a") == ["s209"]
    assert "s0" not in seen(".roster a") and " s0 " in printed(tab)
