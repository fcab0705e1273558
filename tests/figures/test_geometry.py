"""Drawings as a browser lays them out."""

from itertools import pairwise
from random import Random

import pytest

from grader.assignment.loading import load_assignment
from grader.core.dice import Dice
from grader.core.results import Picture
from tests.figures.examples import page_with
from tests.pages.examples import lecture_of

_CLASHES = """[...document.querySelectorAll(".drawing svg")].flatMap((svg) => {
  const boxes = (selector) => [...svg.querySelectorAll(selector)]
    .map((each) => ({ name: each.textContent || "arrowhead", box: each.getBoundingClientRect() }))
    .filter(({ box }) => box.width);
  const holds = (box, { x, y }) => x > box.left && x < box.right && y > box.top && y < box.bottom;
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const labels = boxes("text"), frame = svg.getBoundingClientRect(), found = new Set();
  for (const path of svg.querySelectorAll(".edge, .stem, .head, path.limit")) {
    const matrix = path.getScreenCTM(), length = path.getTotalLength();
    for (let along = 0; along <= length; along += 3) {
      const point = path.getPointAtLength(along).matrixTransform(matrix);
      if (!holds(frame, point) && !path.matches(".limit")) found.add("an edge is cut off");
      for (const { name, box } of labels) {
        if (holds(box, point)) found.add(`${path.classList} crosses ${name}`);
      }
    }
  }
  labels.forEach(({ name, box }, index) => {
    if (box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1
      || box.bottom > frame.bottom + 1) found.add(`${name} is cut off`);
    for (const other of labels.slice(0, index)) {
      if (meet(box, other.box)) found.add(`${name} meets ${other.name}`);
    }
  });
  return [...found];
})"""
_SMALLEST_LABEL = """Math.min(...[...document.querySelectorAll("svg text")].map(
  (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""


def random_tree(random, plies):
    if not plies or random.random() < 0.2:
        return random.choice([0, 7, -12, 0.25, 12345])
    children = [random_tree(random, plies - 1) for _ in range(random.randint(1, 3))]
    odds = {1: [1], 2: [0.125, 0.875], 3: [0.2, 0.3, 0.5]}[len(children)]
    return {"chance": odds, "children": children} if random.random() < 0.2 else children


def random_graph(random):
    states = ["S", "G", *random.sample(["A", "B", "C", "D", "E", "Arad", "Rimnicu Vilcea"], 5)]
    edges = {(random.choice(states), random.choice(states)) for _ in range(11)} | {("S", "G")}
    items = [f"{a} -> {b} {random.choice([1, 2, 2.5, 140])}" for a, b in sorted(edges)]
    named = sorted({state for edge in edges for state in edge})
    return "; ".join([*items, *(f"h({state}) = {random.choice([0, 3, 366])}" for state in named)])


def test_the_check_finds_an_edge_across_a_label(visit):
    page = visit(lecture_of("[1, 2]"))
    page.eval_on_selector(
        "[data-node='1'] .edge", "(edge) => edge.setAttribute('d', edge.getAttribute('d') + 'v50')"
    )
    assert "edge crosses B" in page.evaluate(_CLASHES)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 6))]
)
def test_nothing_crosses_a_label_in_a_lecture(visit, seed):
    random = Random(seed)
    tree = [random_tree(random, 3), random_tree(random, 2)]
    pages = [
        lecture_of(tree, depth=random.choice([None, 2])),
        lecture_of(random_graph(random), "a_star"),
    ]
    for html in pages:
        page = visit(html)
        page.keyboard.press("End")
        assert page.evaluate(_CLASHES) == []


def test_an_upright_edge_keeps_clear_of_both_notes(visit):
    page = visit(lecture_of("S->A 1; S->B 3; A->B 1; B->G 2; h(A)=1", "a_star"))
    page.keyboard.press("End")
    assert page.evaluate(_CLASHES) == []
    # It breaks off for its own cost, and for nothing else.
    lines = page.eval_on_selector_all(".edge", "all => all.map(each => each.getAttribute('d'))")
    assert [line.count("M") for line in lines] == [2] * 4


@pytest.mark.slow
@pytest.mark.parametrize("name", ["game-search", "chance", "berkeley-multiagent", "graph-search"])
def test_nothing_crosses_a_label_in_a_failed_search(visit, name):
    pictures, random = [], Random(0)
    for domain in load_assignment(name).kinds():
        cases = sorted(domain.cases(Dice("geometry")), key=domain.shrinker().size)[:30]
        for model in random.choices(domain.models().wrong(), k=6):
            case = random.choice(cases)
            pictures.append(domain.judge().assess(case, model.run(case)).picture())
    page = visit(page_with(*pictures))
    assert page.locator(".search").count() == 2 * len(pictures)
    assert page.evaluate(_CLASHES) == []


@pytest.mark.parametrize("shape", [(3, 3, 3), (9, 3), (27,), (2, 2, 2, 2, 2)], ids=str)
def test_a_lecture_on_27_leaves_fits_a_slide(visit, shape):
    values = iter(Random(0).sample(range(-99, 100), 27))

    def grown(widths):
        if not widths:
            return next(values, None)
        return [tree for _ in range(widths[0]) if (tree := grown(widths[1:])) not in (None, [])]

    page = visit(lecture_of(grown(shape)), viewport={"width": 1280, "height": 720})
    for key in ("Home", "End"):
        page.keyboard.press(key)
        assert page.locator(".value").count() == 27 and page.evaluate(_SMALLEST_LABEL) >= 14
        for part in ("svg", ".now", ".controls"):
            box = page.locator(part).bounding_box()
            assert box["x"] + box["width"] <= 1280 and box["y"] + box["height"] <= 720
        assert page.eval_on_selector(".drawing", "e => e.scrollHeight - e.clientHeight") == 0


_STATES = "ABCDEFHIJKLMNO"


@pytest.mark.parametrize(
    "graph",
    [
        "S->A:1, S->G:5, A->G:2, h(A)=6",
        ", ".join(f"{a}->{b}:2" for a, b in pairwise(f"S{_STATES}G")) + ", h(B)=99",
        ", ".join(f"S->{state}:2, {state}->G:3" for state in _STATES) + ", h(B)=99",
    ],
    ids=["3 states", "16 in a line", "16 in a fan"],
)
def test_a_lecture_on_a_graph_fits_a_slide_with_its_verdict(visit, graph):
    page = visit(lecture_of(graph, "a_star"), viewport={"width": 1280, "height": 720})
    page.keyboard.press("End")
    assert "not admissible" in page.inner_text(".verdict")
    for part in ("svg", ".now", ".verdict", "figcaption"):
        box = page.locator(part).bounding_box()
        assert box["x"] + box["width"] <= 1280 and box["y"] + box["height"] <= 720
    hidden = "e => [e.scrollHeight - e.clientHeight, e.scrollWidth - e.clientWidth]"
    assert page.eval_on_selector(".drawing", hidden) == [0, 0]


def test_large_boards_stay_legible_on_a_phone_and_open_at_the_fault(visit):
    queens = [[row, 2 * row % 31] for row in range(30)]
    board = {"n": 30, "caption": "Yours", "queens": queens, "fixed": [], "attack": queens[12:14]}
    maze = {"title": "Maze", "rows": ["%" * 30, "%" + " " * 27 + "P%"], "path": []}
    leaf = {"label": "1", "fill": "red", "marked": False, "children": []}
    nodes = [leaf | {"children": list(range(1, 20))}, *[leaf] * 18, leaf | {"marked": True}]
    for picture in (
        Picture("queens", board),
        Picture("squares", {"caption": "A maze", "tiles": False, "panels": [maze]}),
        Picture("diagram", {"nodes": nodes}),
    ):
        page = visit(page_with(picture), viewport={"width": 320, "height": 640})
        assert 11 <= round(page.evaluate(_SMALLEST_LABEL), 1) < 20
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert 0 < page.locator(".culprit").last.bounding_box()["x"] < 300
