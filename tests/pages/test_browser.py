from dataclasses import replace

import pypdfium2
import pytest

from grader.core.results import Adjustment, Result, Student
from grader.grading.runner import grade
from grader.pages.dashboard import render_dashboard
from grader.pages.page import render_page
from grader.submission.reading import read_submission
from tests.pages.examples import (
    GRAPH,
    SCRIPT,
    TREE,
    about,
    entry,
    lecture_of,
    page_of,
    result_of,
    with_two_faults,
)
from tests.support import ROOT, suite_of

PHONE = {"width": 320, "height": 640}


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
def every_page():
    pages = [page_of(name) for name in ("never prunes", "one ply too deep", "queens")]
    return [*pages, hostile_page(), dashboard(), lecture_of(TREE), lecture_of(*GRAPH)]


def ids(page):
    return page.locator(".roster tbody td:nth-child(2)").all_inner_texts()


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


def test_long_output_is_folded_and_keeps_its_end(visit):
    result, output = result_of("never prunes"), "".join(f"line {n}.\n" for n in range(1000))
    finding = replace(result.tasks[1].finding, output=output, output_is_end=True)
    result = replace(result, tasks=(replace(result.tasks[1], finding=finding),))
    page = visit(render_page(about(), Student("ada"), result))
    folded = page.inner_text(".output")
    assert "line 999." in folded and folded.count("line") == 8
    page.click(".output summary")
    unfolded = page.inner_text(".output")
    assert unfolded.count("line 999.") == 1 and "line 800." in unfolded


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
    page.get_by_role("button", name="First wrong step").first.click()
    page.keyboard.press("End")
    assert "</script>" in page.locator(".now.wrong").first.inner_text()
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
@pytest.mark.slow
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
    for query, found in {"EMILE": ["s10"], "zoë s1": ["s1"], "missing": [], "(": []}.items():
        page.get_by_label("Search", exact=True).fill(query)
        assert ids(page) == found
    page.get_by_role("button", name="List these students").click()
    assert ids(page) == ["s10"]
    page.select_option("select", "human")
    assert ids(page) == ["s2", "s11"]
    assert page.inner_text("[role=status]") == "2 of 4"


def test_searching_finds_people_and_titles_of_mistakes_and_no_status(visit):
    names = ["Ed Park", "Łucja Møller", "Sinéad O’Neil"]
    people = [entry(f"s{n}", result_of("right"), name) for n, name in enumerate(names)]
    wrong = entry("s3", result_of("never prunes"), "Kim", attention=("Late.",))
    page = visit(render_dashboard(about(), [*people, wrong]))
    title = result_of("never prunes").tasks[1].lesson.title.replace("`", "")
    queries = {"Ed": 0, "lucja moller": 1, "ŁUCJA": 1, "o'neil": 2, "oneil": 2, title: 3}
    for query, found in queries.items():
        page.get_by_label("Search", exact=True).fill(query)
        assert ids(page) == [f"s{found}"], query


def test_a_second_mistake_is_counted_shown_searched_and_filtered(visit):
    entries = [entry("s1", with_two_faults()), entry("s2", result_of("never prunes"))]
    page = visit(render_dashboard(about(), entries))
    assert page.locator(".mistake .share").all_inner_texts() == ["2 students", "1 student"]
    assert "below the depth limit" in page.locator(".mistake").last.text_content()
    page.select_option("select", "depth-off-by-one")
    assert ids(page) == ["s1"]
    page.select_option("select", "")
    page.get_by_label("Search", exact=True).fill("depth is off")
    assert ids(page) == ["s1"]


def test_unnamed_failures_are_listed_and_a_print_names_its_filter(visit):
    entries = [entry("s1", result_of("hostile"), "Zoë"), entry("s2", result_of("right"), "Zoe")]
    page = visit(render_dashboard(about(), entries))
    page.get_by_role("button", name="List those with no named mistake in minimax").click()
    assert ids(page) == ["s1"]
    page.get_by_label("Search", exact=True).fill("zo")
    page.emulate_media(media="print")
    assert "No named mistake in minimax, matching “zo”" in page.inner_text("#students")


def test_back_keeps_the_sort_and_the_place_and_headings_stay_in_view(browser, tmp_path):
    entries = (
        entry(f"s{n}", result_of("right"), score=n / 3, attention=("Late.",) if n > 290 else ())
        for n in range(300)
    )
    (tmp_path / "index.html").write_text(render_dashboard(about(), entries), encoding="utf-8")
    (tmp_path / "feedback").mkdir()
    (tmp_path / "feedback/s20.html").write_text("<p>A page")
    page = browser.new_page(viewport={"width": 500, "height": 700})
    page.goto((tmp_path / "index.html").as_uri())
    page.dblclick(".roster th:nth-child(3) button")
    page.click("#human summary")
    page.click(".more")
    link = page.get_by_role("link", name="s20", exact=True)
    link.scroll_into_view_if_needed()
    page.eval_on_selector(".roster", "frame => frame.scrollLeft = 200")
    place, frame = link.bounding_box(), page.locator(".roster").bounding_box()
    heading = page.locator(".roster th").first.bounding_box()
    assert (heading["x"], heading["y"]) == pytest.approx((place["x"], frame["y"]), abs=1)
    link.click()
    page.wait_for_url("**/s20.html")
    page.go_back()
    assert ids(page)[0] == "s299" and link.bounding_box() == pytest.approx(place, abs=1)
    assert page.locator("#human details[open]").count() == 1
    page.close()


def test_a_scrolled_table_prints_every_row_under_a_heading_on_each_page(visit):
    entries = [entry(f"s{n}", result_of("right"), f"Name{n}.") for n in range(90)]
    page = visit(render_dashboard(about(), entries))
    page.eval_on_selector(".roster", "frame => frame.scrollTop = 900")
    sheets = [each.get_textpage().get_text_bounded() for each in pypdfium2.PdfDocument(page.pdf())]
    with_rows = [text for text in sheets if "Name" in text]
    assert len(with_rows) > 1 and all(
        text.index("Mistakes") < text.index("Name") for text in with_rows
    )
    assert all(f"Name{n}." in "".join(sheets) for n in range(90))


@pytest.mark.slow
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


def test_the_code_and_the_picture_step_together(visit):
    page = visit(page_of("never prunes"), viewport={"width": 1280, "height": 720})
    task = page.locator("#task-1")

    def seen():
        parts = ".told p:visible", ".here", ".stack:visible", ".search .now"
        return [task.locator(part).first.inner_text() for part in parts]

    told, line, variables, _ = seen()
    assert told.startswith("First wrong step") and "read leaf E" in told
    assert "game.evaluate(state)" in line and "state = <state E>" in variables
    box = task.locator(".here").bounding_box()
    assert box["y"] + box["height"] <= 720
    task.get_by_role("button", name="Step back").click()
    told, _, variables, picture = seen()
    assert "read leaf D" in told and "state = <state D>" in variables and "Read D" in picture
    task.locator("[data-go=back]").first.click()
    assert "read leaf B" in seen()[0]
    task.get_by_role("button", name="Where it goes wrong").click()
    assert "read leaf E" in seen()[0] and "Read E" in seen()[3]


def test_without_javascript_the_code_is_shown_at_its_first_wrong_step(visit):
    page = visit(page_of("never prunes"), java_script_enabled=False)
    assert "game.evaluate(state)" in page.inner_text("#task-1 .here")
    assert page.locator("#task-1 .told p:visible, #task-1 .stack:visible").count() == 2


@pytest.mark.slow
@pytest.mark.parametrize("student", ["cs50-crossword/chiara", "csp/hyun", "csp/dmitri"])
def test_a_table_of_domains_fits_a_phone(visit, student):
    suite = suite_of(student.partition("/")[0])
    result = grade(suite, read_submission(ROOT / "submissions" / student))
    html = render_page(suite.about, Student("s"), result)
    page = visit(html, viewport={"width": 360, "height": 640})
    edges = page.eval_on_selector_all("td", "all => all.map(e => e.getBoundingClientRect().right)")
    assert page.locator("figure td").count() and max(edges) <= 360
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
