"""Pictures as images, for Gradescope and PrairieLearn."""

import base64
import json
import sys
from dataclasses import replace
from html import escape
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from grader.core.results import Fault, Picture
from grader.figures import images
from grader.figures.pictures import picture_images
from grader.lms import prairielearn
from grader.lms.gradescope.results import gradescope_results
from tests.downloads import write_files
from tests.figures.examples import STORED, page_with
from tests.pages.examples import SCRIPT, about, result_of

# How each shape and word of each drawing is painted.
LOOKS = """svgs => svgs.map(svg =>
  [...svg.querySelectorAll("path, rect, circle, text")].map(
    each => [each.textContent, ...["fill", "stroke", "strokeWidth", "strokeDasharray", "display",
        ...(each.tagName == "text" ? ["fontSize", "fontWeight", "textAnchor"] : [])
    ].map(property => getComputedStyle(each)[property])]))"""


def with_finding(**changes):
    task = result_of("never prunes").tasks[1]
    task = replace(task, finding=replace(task.finding, **changes))
    return replace(result_of("never prunes"), tasks=(task,))


def failed_test(results):
    (test,) = [each for each in results["tests"] if each["output"]]
    return test


@pytest.mark.slow
def test_an_image_is_painted_as_the_page_paints_it(browser, visit):
    # A page draws a replay as a table, which its script can change.
    drawn = [each for each in STORED.values() if not each.data.get("replay")]
    page = visit(page_with(*drawn))
    on_the_page = page.locator(".drawing svg").evaluate_all(LOOKS)
    alone = []
    with browser.new_page(offline=True) as tab:
        for picture in drawn:
            for image in picture_images(picture).drawings:
                tab.goto(image.svg_url)
                alone.append(tab.locator("svg").evaluate_all(LOOKS)[0][1:])  # After the background.
    assert alone == on_the_page != []


def test_a_students_text_stays_text_in_and_around_an_image():
    hostile = f"{SCRIPT}]]>&\x00\uffff\ud800"
    picture = result_of("never prunes").tasks[1].finding.picture
    data = json.loads(json.dumps(picture.data).replace('"C"', json.dumps(hostile)))
    data["searches"][0]["title"] = hostile
    result = with_finding(problem=hostile, output=hostile, picture=Picture("tree", data))
    tags, words, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.handle_data = words.append
    parser.feed(failed_test(gradescope_results(about(), result))["output"])
    assert (set(tags), tags.count("img")) == ({"pre", "p", "b", "br", "img"}, 2)
    assert sum("<script>" in each for each in words) == 3
    for image in failed_test(prairielearn.results(about(), result))["images"]:
        svg = ElementTree.fromstring(base64.b64decode(image["url"].partition(",")[2]))
        assert SCRIPT in "".join(svg.itertext())
        assert not [each for each in svg.iter() if each.tag.endswith(("script", "img"))]


@pytest.mark.parametrize("results", [gradescope_results, prairielearn.results])
@pytest.mark.parametrize("reveal", ["hints", "evidence", "score"])
def test_a_picture_is_sent_only_where_evidence_is_revealed(results, reveal):
    written = json.dumps(results(about(reveal), result_of("never prunes")))
    assert ("data:image/" in written) == ("Reference search" in written) == (reveal != "score")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize(("status", "start"), [(0, "png;base64,UE5H"), (1, "svg+xml;base64,")])
def test_gradescope_gets_a_png_where_one_can_be_made(tmp_path, monkeypatch, status, start):
    write_files(tmp_path, {"rsvg-convert": f"#!/bin/sh\nprintf PNG\nexit {status}\n"})
    (tmp_path / "rsvg-convert").chmod(0o755)
    result = with_finding()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(images, "_rasterised", images._rasterised.__wrapped__)
    assert f'src="data:image/{start}' in failed_test(gradescope_results(about(), result))["output"]


def test_a_second_fault_is_sent_with_its_own_picture_and_hint():
    (task,), other = with_finding().tasks, result_of("one ply too deep").tasks[2]
    task = replace(task, other_faults=(Fault(other.diagnosis, other.lesson, {}, other.finding),))
    output = failed_test(gradescope_results(about(), replace(with_finding(), tasks=(task,))))[
        "output"
    ]
    first, second = output.split("Another problem")
    assert (first.count("<img"), second.count("<img")) == (2, 2)
    assert escape(task.lesson.title) in first
    assert escape(other.lesson.title) in second


def test_a_picture_that_cannot_be_drawn_leaves_the_text():
    result = with_finding(picture=Picture("gone", {}))
    assert failed_test(gradescope_results(about(), result))["output_format"] == "text"
    assert "images" not in failed_test(prairielearn.results(about(), result))


def test_images_do_not_take_prairielearns_results_past_its_limit():
    result = with_finding(snippet='"' * 4000)
    results = prairielearn.results(about(), replace(result, tasks=result.tasks * 150))
    assert 10 < sum("images" in test for test in results["tests"]) < 150
    assert len(json.dumps(results, ensure_ascii=False).encode()) <= 2**20
