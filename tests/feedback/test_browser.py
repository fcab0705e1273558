from dataclasses import replace

import pytest

from grader.feedback.dashboard import render_dashboard
from grader.feedback.page import render_page
from grader.results import Adjustment, Result, Student
from tests.feedback.examples import SCRIPT, about, entry, result_of
from tests.support import run_grader

PHONE = {"width": 320, "height": 640}


def page_of(name):
    return render_page(about(), Student("ada", "Ada"), result_of(name))


def hostile_page():
    adjustment = Adjustment(0, 5, (SCRIPT,), SCRIPT)
    return render_page(about(), Student(SCRIPT, SCRIPT), result_of("hostile"), adjustment)


def dashboard():
    missing = Result("missing", None, 100, reason="only a PDF")
    return render_dashboard(
        about(),
        [
            entry("s1", result_of("right"), "Zoë"),
            entry("s2", missing, "Ann"),
            entry("s10", result_of("never prunes"), "Émile"),
            entry("s11", result_of("right"), "Bo", score=9, attention=("Late, with no time.",)),
        ],
    )


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    file = tmp_path_factory.mktemp("lecture") / "tree.html"
    run_grader("explain", "[[3,12,8],[2,4,6],[14,5,2]]", "--out", file).check_returncode()
    return file.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def every_page(lecture):
    pages = [page_of(name) for name in ("never prunes", "one ply too deep", "queens")]
    return [*pages, hostile_page(), dashboard(), lecture]


def ids(page):
    return page.locator(".roster tbody td:nth-child(2)").all_inner_texts()


def test_keys_step_through_the_worked_tree_with_alpha_and_beta(visit, lecture):
    page = visit(lecture)
    headings, known_of_c = [], []
    for _ in range(9):
        page.keyboard.press("ArrowRight")
        headings.append(page.inner_text(".now b").partition(" · ")[2])
        known_of_c.append(page.text_content("[data-node=C] .backed"))
    windows = ["-∞ ∞", "-∞ 3", "-∞ 3", "3 ∞", "3 2", "3 ∞", "3 14", "3 5"]
    assert headings == ["α = {}, β = {}".format(*each.split()) for each in windows] + [""]
    assert known_of_c == [""] * 3 + ["≤2"] * 6
    page.keyboard.press("Home")
    assert page.get_attribute(".current", "data-node") == "E"
    assert not page.is_visible("[data-node=I] .mark")
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    assert "Read M (2)" in page.inner_text(".now")
    page.keyboard.press("Escape")
    assert page.text_content("[data-node=C] .backed") == "2"
    assert page.is_visible("[data-node=I] .mark")


def test_buttons_step_one_search_and_find_its_first_wrong_step(visit):
    page = visit(page_of("never prunes"))
    own, reference = page.locator(".search").all()[:2]
    assert own.bounding_box()["y"] == reference.bounding_box()["y"]
    own.get_by_role("button", name="Next").click()
    assert own.locator(".now").inner_text().startswith("Step 1 of")
    own.get_by_role("button", name="First wrong step").click()
    assert "could not matter" in own.locator(".now").inner_text()
    assert own.locator(".current .mark").text_content() == "wasted"
    own.get_by_role("button", name="Back").click()
    assert own.locator(".current .mark").text_content().startswith("read")
    assert reference.locator(".current").count() == 0
    own.get_by_role("button", name="Whole search").click()
    assert own.locator(".later").count() == 0


def test_copy_takes_the_snippet(visit):
    page = visit(page_of("never prunes"), permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").first.click()
    page.get_by_role("button", name="Copied").wait_for()
    snippet = result_of("never prunes").tasks[1].finding.snippet
    assert page.evaluate("navigator.clipboard.readText()") == snippet + "\n"


def test_without_javascript_every_step_can_be_read_and_no_button_is_dead(visit):
    page = visit(page_of("never prunes"), java_script_enabled=False)
    assert "First wrong step" in page.inner_text("main")
    page.click("summary")
    assert "could not matter" in page.inner_text(".steps .wrong")
    assert page.locator("button:visible").count() == 0
    page = visit(dashboard(), java_script_enabled=False)
    assert ids(page) == ["s1", "s2", "s10", "s11"]
    assert page.locator("button:visible, input:visible").count() == 0


def test_print_is_dark_on_light_with_every_step_and_no_buttons(visit):
    page = visit(page_of("never prunes"), color_scheme="dark")
    ink = "getComputedStyle(document.body).color"
    assert page.evaluate(ink) == "rgb(230, 234, 240)"
    page.emulate_media(media="print")
    assert page.evaluate(ink) == "rgb(27, 36, 48)"
    assert page.evaluate("document.querySelector('.steps').checkVisibility()")
    assert page.locator("button:visible").count() == 0


def test_markup_in_a_name_a_file_name_a_print_or_an_exception_stays_text(visit):
    # With the policy off, so that the escaping is tested by itself.
    page = visit(hostile_page(), bypass_csp=True)
    text = page.inner_text("main")
    assert page.inner_text("h1") == SCRIPT
    assert f"{SCRIPT} printed" in text
    assert f"ValueError: {SCRIPT} raised" in text
    assert "<img src=x onerror=window.pwned=1>.py, line 3" in text
    page.get_by_role("button", name="First wrong step").last.click()
    page.keyboard.press("End")
    assert "</script>" in page.locator(".now.wrong").last.inner_text()
    harm = "[window.pwned, document.images.length, document.scripts.length]"
    assert page.evaluate(harm) == [None, 0, 1]
    hostile = entry(SCRIPT, result_of("hostile"), SCRIPT, attention=(SCRIPT,))
    hostile = replace(hostile, student=replace(hostile.student, email='"' + SCRIPT))
    index = visit(render_dashboard(about(), [hostile]), bypass_csp=True)
    assert ids(index) == [SCRIPT]
    assert index.evaluate(harm) == [None, 0, 1]


def test_the_policy_stops_a_script_that_got_in(browser):
    page = browser.new_page()
    page.set_content(page_of("never prunes").replace("<main>", "<main><script>pwned=1</script>"))
    assert page.evaluate("window.pwned") is None
    assert page.is_visible(".controls")
    page.close()


def test_nothing_overflows_a_phone(visit, every_page):
    for html in every_page:
        page = visit(html, viewport=PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], page.title()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_pass_axe(visit, axe_source, every_page, scheme):
    for html in every_page:
        page = visit(html, color_scheme=scheme)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        page.evaluate("document.querySelector('[data-go=next]')?.click()")
        page.evaluate(axe_source)
        report = page.evaluate("axe.run({resultTypes: ['violations']})")
        found = {each["id"]: each["nodes"][0]["html"] for each in report["violations"]}
        assert found == {}, page.title()
        assert report["passes"]


def test_sorting_is_by_number_or_alphabet_and_no_score_comes_last(visit):
    page = visit(dashboard())
    page.get_by_role("button", name="Score").click()
    assert ids(page) == ["s11", "s10", "s1", "s2"]
    page.keyboard.press("Enter")
    assert ids(page) == ["s1", "s10", "s11", "s2"]
    assert page.inner_text("[aria-sort=descending]") == "Score"
    page.get_by_role("button", name="Student", exact=True).click()
    assert ids(page) == ["s2", "s11", "s10", "s1"]
    page.get_by_role("button", name="Id", exact=True).click()
    assert ids(page) == ["s1", "s2", "s10", "s11"]


def test_searching_ignores_case_and_accents_and_filters_by_mistake(visit):
    page = visit(dashboard())
    for query, found in {"EMILE": ["s10"], "zoë s1": ["s1"], "missing": ["s2"], "(": []}.items():
        page.get_by_label("Search", exact=True).fill(query)
        assert ids(page) == found
    page.get_by_role("button", name="List these students").click()
    assert ids(page) == ["s10"]
    page.select_option("select", "human")
    assert ids(page) == ["s2", "s11"]
    assert page.inner_text("[role=status]") == "2 of 4"


def test_a_class_of_five_thousand_is_sorted_and_searched_as_a_whole(visit):
    result = result_of("never prunes")
    entries = (entry(f"s{n}", result, score=n / 50) for n in range(5000))
    page = visit(render_dashboard(about(), entries))
    assert page.inner_text("[role=status]") == "5000 of 5000, showing the first 200"
    page.dblclick(".roster th:nth-child(3) button")
    assert ids(page)[:2] == ["s4999", "s4998"]
    page.fill("input", "s4")
    page.click(".more")
    assert page.locator(".roster tbody tr").count() == 1111
    page.fill("input", "s2718")
    assert page.get_attribute(".roster a", "href") == "feedback/s2718.html"
