import json
from itertools import pairwise, product

import pytest

from grader.assignment.loading import load_assignment
from grader.dice import Dice
from grader.feedback.painters import tree as painter
from grader.feedback.tree_layout import lay_out
from grader.kinds.tree.proof import backed_up_values, best_children
from grader.kinds.tree.shape import Expected, Tree, from_notation
from grader.suite import Case, Outcome, Run
from tests.support import suite_of

MINIMAX, ALPHABETA, CUTOFF = range(3)


def picture(written, read, answer, task=ALPHABETA, reference="", **shape):
    """`read` and `reference` are node labels, and an answer of None is an exception."""
    tree = Tree(from_notation(written), **shape)
    reads, ideal = (tuple(map(tree.labels.index, labels)) for labels in (read, reference or read))
    move = f"A-{tree.labels[best_children(tree)[0]]}"
    expected = Expected(tree, backed_up_values(tree)[0], move, ideal, frozenset(ideal))
    run = Run(Outcome.RETURNED, answer, reads)
    if answer is None:
        run = Run(Outcome.RAISED, None, reads, error_type="KeyError")
    return suite_of().tasks[task].judge.picture(Case("", None, expected=expected), run).data


def wrong_steps(data):
    return [step["text"] for step in data["searches"][0]["steps"] if "wrong" in step]


def test_a_wasted_leaf_beside_the_references_cut():
    data = picture([[3], [2, 9, 8]], "DEFG", [3, "A-B"], reference="DE")
    assert painter.text(data).splitlines() == [
        "              Your search    Reference search",
        "A MAX 3",
        "├─ B MIN 3    chosen         chosen",
        "│  └─ D 3     read 1st       read 1st",
        "└─ C MIN 2",
        "   ├─ E 2     read 2nd       read 2nd",
        "   ├─ F 9     WASTED         pruned",
        "   └─ G 8     WASTED         pruned",
        "",
        "First wrong step: Read F (9). MAX already had 3 at A, and MIN node C was down to 2, "
        "so F (9) could not matter.",
    ]
    assert [(step["text"], step.get("window")) for step in data["searches"][1]["steps"]] == [
        ("Read D (3). Now B is worth 3 and A is worth at least 3.", ["-∞", "∞"]),
        ("Read E (2). Now C is worth at most 2 and A is worth 3.", ["3", "∞"]),
        ("Prune F and G: MAX already has 3 at A, and MIN node C is down to 2.", ["3", "2"]),
        ("Return the value 3 and the move A-B.", None),
    ]


@pytest.mark.parametrize(
    ("read", "answer", "first_wrong"),
    [
        ("DFG", [3, "A-B"], "Skip E (1), though it could change the answer."),
        ("DE", [1, "A-B"], "Skip the leaves under C, though they could change the answer."),
        ("DEFG", [9, "A-C"], "Return the value 9 and the move A-C, but the tree is worth 2."),
        ("DEFG", [2, "A-B"], "Return the value 2 and the move A-B, but that move is worth 1."),
        (
            "DEFG",
            [2, 1],
            "Return the value 2 and the move 1, which names none of the root's moves.",
        ),
        ("DEFG", 2, "Return 2, but the answer must be a pair, (value, move), in that order."),
        ("D", None, "Raise KeyError, with no answer."),
    ],
)
def test_the_first_wrong_step(read, answer, first_wrong):
    assert wrong_steps(picture([[3, 1], [2, 9]], read, answer))[0] == first_wrong


def test_what_a_crash_never_reached_is_not_called_skipped_or_pruned():
    assert picture([[3, 1], [2, 9]], "D", None)["searches"][0]["marks"] == {"D": "read"}


def test_a_search_from_the_right_is_shown_in_its_own_order():
    data = picture([[9, 2], [3]], "FE", [3, "A-C"])
    assert [step["nodes"] for step in data["searches"][0]["steps"]] == [["F"], ["E"], ["D"], ["A"]]
    assert wrong_steps(data) == []


def test_minimax_has_no_windows_and_no_waste():
    search = picture([[3], [2, 9]], "DEF", [3, "A-B"], MINIMAX)["searches"][0]
    assert set(search["marks"].values()) == {"read"}
    assert not any("window" in step for step in search["steps"])


@pytest.mark.parametrize(
    ("read", "marks"),
    [("D", {"D": "too deep", "C": "skipped"}), ("B", {"B": "too shallow", "C": "skipped"})],
)
def test_reading_on_the_wrong_side_of_the_depth_limit(read, marks):
    written = [{"estimate": 1, "children": [{"estimate": 2, "children": [3]}]}]
    data = picture(written, read, [7, "A-B"], CUTOFF, "C", depth=2)
    assert data["searches"][0]["marks"] == marks
    assert f" {read} (" in wrong_steps(data)[0]
    assert "depth limit</text>" in painter.html(data)


def test_chance_nodes_are_circles_with_probabilities_on_their_edges():
    written = [{"chance": [0.1, 0.9], "children": [3, 1]}, 1]
    data = picture(written, "DEC", [1.2000000000001, "A-B"], MINIMAX)
    drawn = painter.html(data)
    assert wrong_steps(data) == []
    assert drawn.count("<circle") == 2 and ">0.9</text>" in drawn and ">1.2</text>" in drawn
    assert "p=0.1 D 3" in painter.text(data)


def test_a_shared_state_is_known_wherever_it_stands():
    data = picture([[1, 2], [1, 2]], "DE", [1, "A-B"], MINIMAX, shared=True)
    assert data["searches"][0]["marks"] == {"D": "read", "E": "read", "F": "known", "G": "known"}
    assert wrong_steps(data) == []
    assert "C MIN 1 (same state as B)" in painter.text(data)


@pytest.mark.parametrize("task", [MINIMAX, ALPHABETA, CUTOFF])
def test_on_real_cases_the_reference_is_faultless_and_nothing_is_drawn_over_anything(task):
    part = suite_of().tasks[task]
    for case in part.cases:
        expected, tree = case.expected, case.expected.tree
        run = Run(Outcome.RETURNED, [expected.value, expected.move], expected.reads)
        data = json.loads(json.dumps(part.judge.picture(case, run).data, allow_nan=False))
        own, reference = data["searches"]
        assert own["marks"] == reference["marks"] and wrong_steps(data) == []
        assert list(own["marks"].values()).count("pruned") == tree.pruned(expected.reads)
        layout = lay_out(data["nodes"], data["depth"], wide_marks=False)
        spots = sorted(layout.spots, key=lambda spot: (spot.y, spot.x))
        for left, right in pairwise(spots):
            assert left.y < right.y or left.x + left.half_width < right.x - right.half_width
        assert all(0 < spot.x < layout.width and 0 < spot.y < layout.height for spot in spots)


@pytest.mark.parametrize("assignment", ["game-search", "chance", "berkeley-multiagent"])
def test_a_search_has_a_wrong_step_when_the_judge_fails_it(assignment):
    failures = 0
    for maker in load_assignment(assignment).makers():
        judge, cases = maker.judge(), sorted(maker.cases(Dice("pictures")), key=maker.size)[:40:5]
        for model, case in product([m for m in maker.mistakes() if m.usual], cases):
            run = model.run(case)
            if not all(mark.passed for mark in judge.verdict(case, run).marks.values()):
                failures += 1
                data = judge.picture(case, run).data
                assert wrong_steps(data), (model.name, judge.describe(case))
                assert "First wrong step" in painter.text(data)
    assert failures > 20
