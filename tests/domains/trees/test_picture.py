import json
from itertools import product

import pytest

from grader.assignment.loading import load_assignment
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.core.recording import QUESTION, CallState, Moment, Recording, Value
from grader.core.results import Picture
from grader.domains.trees.proof import backed_up_values, best_children
from grader.domains.trees.shape import Expected, Tree
from grader.domains.trees.worlds.notation import from_notation
from grader.figures.pictures import picture_html, picture_text
from tests.support import suite_of

MINIMAX, ALPHABETA, CUTOFF = range(3)


def searched(written, read, answer, reference="", seen=None, **shape):
    """`read` and `reference` are node labels, and an answer of None is an exception. `seen` is
    what a close look adds to the run."""
    tree = Tree(from_notation(written), **shape)
    reads, ideal = (tuple(map(tree.labels.index, labels)) for labels in (read, reference or read))
    move = f"A-{tree.labels[best_children(tree)[0]]}"
    expected = Expected(tree, backed_up_values(tree)[0], move, ideal, frozenset(ideal))
    run = Run(Outcome.RETURNED, answer, reads)
    if answer is None:
        run = Run(Outcome.RAISED, None, reads, error_type="KeyError")
    return Case("", None, expected=expected), run._replace(**seen or {})


def picture(written, read, answer, task=ALPHABETA, reference="", **options):
    case, run = searched(written, read, answer, reference, **options)
    return suite_of().tasks[task].judge.assess(case, run).picture().data


def as_html(data):
    return picture_html(Picture("tree", data))


def as_text(data):
    return picture_text(Picture("tree", data))


def told(data):
    return [step["text"].partition(" Now ")[0] for step in data["searches"][0]["steps"]]


def wrong_steps(data):
    return [step["text"] for step in data["searches"][0]["steps"] if "wrong" in step]


def test_a_wasted_leaf_beside_the_references_cut():
    data = picture([[3], [2, 9, 8]], "DEFG", [3, "A-B"], reference="DE")
    assert as_text(data).splitlines() == [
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
        ("DEFG", [2, 1], "Return [2, 1], which names none of the root's moves."),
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
    assert "depth limit</text>" in as_html(data)


def test_what_lies_under_an_estimate_is_skipped_after_it_and_before_the_next_read():
    written = [{"estimate": 7, "children": [2]}, {"estimate": 8, "children": [3]}, 1]
    assert told(picture(written, "BCD", [8, "A-C"], CUTOFF, "EFD", depth=2)) == [
        "Take the estimate of B (7), and search no deeper.",
        "Skip E (2), though it could change the answer.",
        "Take the estimate of C (8), and search no deeper.",
        "Skip F (3), though it could change the answer.",
        "Read D (1).",
        "Return the value 8 and the move A-C, but the tree is worth 3.",
    ]


def test_a_leaf_is_skipped_once_the_search_has_gone_below_it():
    data = picture([[5], 1], "DC", [5, "A-B"], CUTOFF, "BC", depth=1)
    assert [text[:6] for text in told(data)] == ["Read D", "Skip B", "Read C", "Return"]


def test_only_the_deepest_estimate_is_said_to_end_the_search():
    marks = picture([[[5]]], "BC", [0, "A-B"], CUTOFF, "D", depth=3)["searches"][0]["marks"]
    assert marks == {"B": "estimated", "C": "too shallow", "D": "skipped"}


def test_an_estimate_that_was_read_and_a_wrong_value_stand_beside_the_true_value():
    data = picture({"estimate": 7, "children": [1]}, "A", [7, None], CUTOFF, "B", depth=1)
    own, reference = as_html(data).split("Reference search</p>")
    assert all(f">{label}</text>" in own for label in ("1", "yours: 7", "est. 7"))
    assert "yours" not in reference
    assert "A MAX 1 (estimate 7)    TOO SHALLOW, RETURNED 7" in as_text(data)
    assert "yours" not in as_html(picture([1], "B", [1, "A-B"]))


def test_proven_bounds_stand_beside_the_students_own_variables():
    call = CallState(1, "search.py", 1, "low", (("a", Value("-inf")), ("b", Value("1"))))
    seen = {"recording": Recording([Moment(QUESTION, Value("4"), (call,), 1, 0)] * 3)}
    case, run = searched([3, [1, 2]], "BDE", [3, "A-B"], "BD", seen)
    judge = suite_of().tasks[ALPHABETA].judge
    said = (
        "the earlier reads had proven α = 3 and β = 1. Your variables held `a` = -inf and `b` = 1"
    )
    assert said in judge.assess(case, run).finding("pruning").evidence[1]
    drawn = as_html(judge.assess(case, run).picture().data)
    assert "Earlier reads prove α = 3, β = 1." in drawn


@pytest.mark.parametrize(
    ("answer", "printed"),
    [([1, "A-B", 0], "(1, 'A-B', 0)"), ([1, {"repr": "x"}], "(1, <state B of game 1>)")],
)
def test_an_odd_answer_is_shown_as_it_was(answer, printed):
    case, run = searched([1], "B", answer, seen={"answer_text": printed})
    judge = suite_of().tasks[ALPHABETA].judge
    said = judge.assess(case, run).finding("move").evidence[0]
    assert said.startswith(f"It returned `{printed}`.")
    assert ("is a state" in said) == ("state" in printed)
    assert told(judge.assess(case, run).picture().data)[-1].startswith(f"Return {printed}, ")


def test_chance_nodes_are_circles_with_probabilities_on_their_edges():
    written = [{"chance": [0.1, 0.9], "children": [3, 1]}, 1]
    data = picture(written, "DEC", [1.2000000000001, "A-B"], MINIMAX)
    drawn = as_html(data)
    assert wrong_steps(data) == []
    assert drawn.count('rx="17"') == 2 and ">0.9</text>" in drawn and ">1.2</text>" in drawn
    assert "p=0.1 D 3" in as_text(data)


def test_a_shared_state_is_known_wherever_it_stands():
    data = picture([[1, 2], [1, 2]], "DE", [1, "A-B"], MINIMAX, shared=True)
    assert data["searches"][0]["marks"] == {"D": "read", "E": "read", "F": "known", "G": "known"}
    assert wrong_steps(data) == []
    assert "C MIN 1 (same state as B)" in as_text(data)


@pytest.mark.parametrize("task", [MINIMAX, ALPHABETA, CUTOFF])
def test_on_real_cases_the_reference_is_faultless(task):
    part = suite_of().tasks[task]
    for case in part.cases:
        expected, tree = case.expected, case.expected.tree
        run = Run(Outcome.RETURNED, [expected.value, expected.move], expected.reads)
        data = json.loads(json.dumps(part.judge.assess(case, run).picture().data, allow_nan=False))
        own, reference = data["searches"]
        assert own["marks"] == reference["marks"] and wrong_steps(data) == []
        assert list(own["marks"].values()).count("pruned") == tree.pruned(expected.reads)


@pytest.mark.parametrize("assignment", ["game-search", "chance", "berkeley-multiagent"])
def test_a_search_has_a_wrong_step_when_the_judge_fails_it(assignment):
    failures = 0
    for domain in load_assignment(assignment).kinds():
        judge, cases = (
            domain.judge(),
            sorted(domain.cases(Dice("pictures")), key=domain.shrinker().size)[:40:5],
        )
        for model, case in product([m for m in domain.models().wrong() if m.usual], cases):
            run = model.run(case)
            if not all(mark.passed for mark in judge.assess(case, run).verdict.marks.values()):
                failures += 1
                data = judge.assess(case, run).picture().data
                assert wrong_steps(data), (model.name, judge.describe(case))
                assert "First wrong step" in as_text(data)
    assert failures > 20
