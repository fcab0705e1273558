"""The pictures that the bundled kinds of task store."""

import json

import pytest

from grader.core.results import Picture
from grader.figures.pictures import picture_html, picture_images, picture_text, read_figure
from tests.figures.examples import STORED, page_with


@pytest.mark.parametrize("name", STORED)
def test_each_is_drawn_the_same_when_stored_as_a_figure(name):
    picture = STORED[name]
    again = Picture("figure", json.loads(json.dumps(read_figure(picture).as_picture().data)))
    assert "<figure" in picture_html(picture) and picture_images(picture).drawings
    for draw in picture_html, picture_images, picture_text:
        assert draw(again) == draw(picture)


def test_queens_as_text():
    data = {
        "n": 4,
        "caption": "Yours",
        "queens": [[0, 1], [1, 3], [2, 2], [3, 0]],
        "fixed": [[0, 1], [2, 0]],
        "attack": [[1, 3], [2, 2]],
    }
    board = ["  0 1 2 3", "0 . F . .", "1 . . . X", "2 ? . X .", "3 Q . . ."]
    assert picture_text(Picture("queens", data)).splitlines()[1:6] == board


def test_a_maze_as_text_shows_the_path():
    panel = {"title": "Best", "rows": ["%P .%"], "path": [[1, 0], [2, 0], [3, 0]]}
    picture = Picture("squares", {"caption": "A maze", "tiles": False, "panels": [panel]})
    assert picture_text(picture) == "A maze:\nBest\n% P + . %"


def test_none_overflows_a_phone(visit):
    page = visit(page_with(*STORED.values()), viewport={"width": 320, "height": 640})
    page.click(".replay summary")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_pass_axe(visit, axe_source, scheme):
    page = visit(page_with(*STORED.values()), color_scheme=scheme)
    page.click(".replay summary")
    page.evaluate(axe_source)
    report = page.evaluate("axe.run({resultTypes: ['violations']})")
    assert {each["id"]: each["nodes"][0]["html"] for each in report["violations"]} == {}
