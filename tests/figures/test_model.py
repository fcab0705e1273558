"""Figures that a judge makes itself."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from grader.core.results import Picture
from grader.figures.model import (
    Cell,
    Change,
    Edge,
    Figure,
    Graph,
    Grid,
    Highlight,
    Label,
    Mark,
    Node,
    Ply,
    Replay,
    Search,
    Step,
    Table,
    Term,
    Tree,
)
from grader.figures.pictures import UNDRAWABLE, picture_html, picture_images, picture_text
from tests.figures.examples import page_with
from tests.pages.examples import SCRIPT


def stored(figure):
    picture = figure.as_picture()
    return Picture(picture.painter, json.loads(json.dumps(picture.data, allow_nan=False)))


def test_a_grid_and_a_table_take_a_few_lines():
    board = Grid([["X", "O"], ["", 7]], highlights=[Highlight("ring", [(0, 1)])])
    scores = Table([["X", 2], ["O", float("inf")]], ["Player", "Discs"], marked_rows=[1])
    picture = stored(Figure("Your board", [board, scores], key=["A ring marks your move."]))
    assert picture_text(picture).splitlines() == [
        "Your board:",
        "X O",
        ". 7",
        "",
        "  Player   Discs",
        "  X        2",
        "* O        inf",
    ]
    html = picture_html(picture)
    assert ">7</text>" in html and html.count("<circle") == 1 and "<td>inf" in html
    images = picture_images(picture)
    assert images.legend == "Your board · A ring marks your move."
    (image,) = images.drawings
    assert [each.text for each in ElementTree.fromstring(image.svg).findall("{*}text")] == list(
        "XO7"
    )


def test_a_tree_and_a_graph_need_no_search_and_no_costs():
    tree = Tree(Node("+", [Node("1"), Node("1", [None, Node("2", labels=[Label("odd")])])]))
    graph = Graph([Node("a"), Node("b")], [Edge("a", "b")])
    picture = stored(Figure("", [tree, graph]))
    outline = ["+", "├─ 1", "└─ 1", "   ├─ (none)", "   └─ 2 odd"]
    assert picture_text(picture).splitlines() == [*outline, "", "  a → b", "  b"]
    html = picture_html(picture)
    assert html.count("<svg") == 2 and "<button" not in html


def test_steps_work_with_any_names(visit):
    root = Node("the root", [Node("a: b")], labels=[Label("at most: 3", "backed")])
    steps = [
        Step("Look.", ["a: b"], changes=[Change("the root", "backed", "at most: 5")]),
        Step("Stop.", ["the root"], wrong=True),
    ]
    page = visit(page_with(stored(Figure("", [Tree(root, [Search("Yours", steps)])]))))
    assert page.text_content(".backed") == "at most: 3"
    page.click("[data-go=back]")
    assert page.text_content(".backed") == "at most: 5"
    assert page.text_content(".current") == "a: b"


def test_any_text_may_be_a_students():
    text = f'"{SCRIPT}\n::error::\x1b\u202e\uffff\ud800'
    node = Node(text, labels=[Label(text)], weight=text)
    step = Step(text, [text], True, [text], [(text, text)], [Change(text, "turns", text)])
    searches = [Search(text, [step], [Mark(text, labels=[Label(text, "turns")])])]
    grid = Grid([[text, Cell(text, "solid", text)]], text)
    parts = [
        Tree(Node("root", [node]), searches),
        Graph([node], [Edge(text, text, text)], searches, heading=text),
        grid,
        Table([[text, text]], [text, text]),
    ]
    replay = Replay([[text, ""]], [Ply(text, [(0, 1, text)], wrong=True)])
    picture = stored(Figure(text, [*parts, replay], [text, Term(text, text)], [text]))
    html, plain = picture_html(picture), picture_text(picture)
    assert UNDRAWABLE not in html + plain
    assert "<script" not in html and "<img" not in html
    assert "\n::error" not in plain
    assert not set("\x1b\u202e\ud800") & set(html + plain)
    images = picture_images(picture).drawings
    assert len(images) == 4
    for image in images:
        assert SCRIPT in "".join(ElementTree.fromstring(image.svg).itertext())


@pytest.mark.parametrize(
    "picture",
    [
        Picture("figure", {"type": "Hologram"}),
        Figure("", [Grid([])]).as_picture(),
        Picture("tree", {"nodes": []}),
        Picture("gone", {}),
    ],
)
def test_a_picture_that_cannot_be_drawn_raises_nothing(picture):
    assert UNDRAWABLE in picture_html(picture) and picture_text(picture) == UNDRAWABLE
    assert picture_images(picture).drawings == ()


def test_the_model_loads_no_drawing_code():
    program = "import sys, grader.figures.model; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert [name for name in loaded if "figures." in name or "jinja" in name] == [
        "grader.figures.model"
    ]


def test_a_name_as_wide_as_the_terminal_is_still_drawn():
    long = "x" * 80
    figure = Figure("Caption", [Graph([Node(long), Node(" b")], [Edge(long, " b")])])
    assert long in picture_text(figure.as_picture())
