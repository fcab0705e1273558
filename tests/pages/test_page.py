import html
import re
from dataclasses import replace

import pytest

from grader.assignment.loading import load_assignment
from grader.core.case import Outcome, Run
from grader.core.lines import SourceLine
from grader.core.results import Adjustment, Count, Note, Picture, Result, Student
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import from_notation
from grader.figures.pictures import TOO_LARGE, UNDRAWABLE
from grader.pages.page import render_page
from grader.pages.terminal import render_text
from tests.pages.examples import about, result_of, with_two_faults
from tests.support import suite_of

ADA = Student("ada", "Ada")


def words(result, adjustment=None, reveal="hints", student=ADA, **options):
    page = render_page(about(reveal), student, result, adjustment, **options)
    body = page.partition("<main>")[2].partition("</main>")[0]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def with_findings(result, **changes):
    finding = replace(result.tasks[1].finding, **changes)
    return replace(result, tasks=tuple(replace(task, finding=finding) for task in result.tasks))


def test_the_problem_comes_first_then_the_evidence_then_a_guess():
    task, text = result_of("never prunes").tasks[1], words(result_of("never prunes"))
    parts = [
        "alphabeta 24 / 40",
        "read a leaf that it could have pruned",
        "read leaf E (2), which could not matter",
        "Your variables at search.py",
        "Reference search",
        f"Our best guess, from how your code behaves: {task.lesson.title}",
        "beside search.py and game.py",
        "from game import Game",
        "pruning 0 / 16 ✗ Failed",
        "MIN cuts",
        f"you pruned 0 nodes; the reference prunes {task.pruned_nodes.reference}.",
    ]
    positions = [text.index(part) for part in parts]
    assert positions == sorted(positions)


@pytest.mark.parametrize(
    ("reveal", "shown"),
    [("score", [0, 0, 0, 0]), ("evidence", [1, 1, 1, 0]), ("hints", [1, 1, 1, 1])],
)
def test_only_what_the_assignment_reveals_is_shown(reveal, shown):
    result = result_of("never prunes")
    text = words(result, reveal=reveal)
    secrets = ["MIN cuts", "Your search", "Game(", result.tasks[1].lesson.title]
    assert [secret in text for secret in secrets] == shown
    assert "pruning 0 / 16 ✗ Failed" in text


def test_the_page_does_not_depend_on_staff_evidence():
    result = result_of("never prunes")
    assert result.staff.failures
    assert render_page(about(), ADA, result) == render_page(
        about(), ADA, replace(result, staff=None)
    )


def test_a_right_submission_is_told_nothing_else():
    text = words(result_of("right"))
    assert "Every case passed. 100 / 100" in text
    assert "problem" not in text


def test_a_syntax_error_is_said_once_with_its_line():
    text = words(result_of("syntax error"))
    assert text.count("syntax error") == 1
    assert "search.py, line 1 > 1 def minimax(game, state)" in text and "SyntaxError" in text
    assert text.count("Not loaded") == 1


def test_an_absent_function_reads_not_attempted():
    assert words(result_of("only minimax")).count("Not attempted") == 2


@pytest.mark.parametrize(("status", "said"), [("missing", "Nothing"), ("error", "not your fault")])
def test_no_score_is_never_shown_as_zero(status, said):
    text = words(Result(status, None, 100, reason="a full disk"))
    assert "No score" in text and said in text
    assert ("a full disk" in text) == (status == "missing")
    assert "/ 100" not in text


def test_raw_score_adjustment_reason_and_comment():
    text = words(result_of("right"), Adjustment(100, -10.1, ("One day late.",), "Tidy code."))
    assert "89.9 / 100" in text
    assert "Raw score 100 Adjustment -10.1 Final score 89.9 One day late. Tidy code." in text


def test_a_score_given_to_a_missing_submission():
    missing, decision = Result("missing", None, 100), Adjustment(None, None, ("Set to 80.",))
    assert "80 / 100" in words(missing, decision, score=80)
    assert "no score yet" not in words(missing, decision)


def test_a_refund_is_explained():
    result = result_of("never prunes")
    capped = replace(result, tasks=(replace(result.tasks[1], capped=11),))
    assert "11 points were given back" in words(capped)


def test_backticks_become_code_after_escaping():
    result = replace(result_of("right"), notes=(Note("`<b>` & `x`, and one ` alone"),))
    expected = "<code>&lt;b&gt;</code> &amp; <code>x</code>, and one ` alone"
    assert expected in render_page(about(), ADA, result)


def test_control_characters_in_a_name_are_spelled_out_and_any_script_is_kept():
    text = words(result_of("right"), student=Student("a", "李 مریم\u202e\0\udc80"))
    assert r"李 مریم\u202e\x00\udc80" in text


def test_a_repeated_traceback_line_is_shown_once():
    line = SourceLine("search.py", 7, "value", "return value(state)")
    text = words(with_findings(result_of("never prunes"), traceback=(line,) * 9, walkthrough=None))
    assert "search.py, line 7, in value (9 times) return value(state)" in text


def test_a_board_shows_the_attacking_pair():
    page = render_page(about(), ADA, result_of("queens"))
    assert page.count('class="ring culprit"') == 2
    assert "game.py" not in page


def test_a_picture_from_another_version_costs_only_the_picture():
    text = words(with_findings(result_of("never prunes"), picture=Picture("gone", {})))
    assert UNDRAWABLE in text and "could not matter" in text


@pytest.mark.parametrize(("plies", "drawn"), [(3, 3), (4, 1), (6, 0)])
def test_a_page_stays_small_with_large_trees_and_floods_of_text(plies, drawn):
    written = 123456789
    for _ in range(plies):
        written = [written] * 3
    tree = Tree(from_notation(written))
    reads = tuple(tree.leaves_in_order())
    case = load_assignment("game-search").kinds()[1].case(tree)
    picture = (
        suite_of().tasks[1].judge.assess(case, Run(Outcome.RETURNED, [0, "A-B"], reads)).picture()
    )
    flood = "x" * 300_000
    result = with_findings(result_of("never prunes"), picture=picture, output=flood, error=flood)
    page = render_page(about(), ADA, replace(result, notes=(Note(flood, error=flood),) * 500))
    assert len(page.encode()) < 200_000
    assert (page.count("<figure"), page.count(TOO_LARGE)) == (drawn, 3 - drawn)


def test_failed_tasks_come_first_in_the_tiles_and_below():
    result = result_of("never prunes")
    unattempted = replace(result.tasks[0], name="untried", state="not attempted")
    result = replace(result, tasks=(unattempted, *result.tasks))
    page = render_page(about(), ADA, result)
    order = ["alphabeta", "alphabeta_cutoff", "untried", "minimax"]
    tiles = re.findall(r'href="#(task-\d)".*?<code>(\w+)', page)
    assert tiles == re.findall(r'id="(task-\d)">\s*<h2><code>(\w+)', page)
    assert [name for _, name in tiles] == order
    assert re.findall(r"── (\w+):", render_text(about(), result)) == order


@pytest.mark.parametrize("reveal", ["score", "evidence", "hints"])
def test_a_further_fault_has_its_own_example_and_hint(reveal):
    result = with_two_faults()
    for text in words(result, reveal=reveal), " ".join(render_text(about(reveal), result).split()):
        second = text.partition("Another problem in this task")[2]
        assert ("below the depth limit" in second) == (reveal != "score")
        assert ("Reference search" in second) == (reveal != "score")
        assert ("The depth is off by one" in second) == (reveal == "hints")


def test_a_broken_limit_shows_the_loop_the_end_of_the_output_and_advice():
    loop = [
        SourceLine("s.py", 9, "f", "    while x:"),
        SourceLine("s.py", 10, "f", "        y = 1"),
    ]
    output = "".join(f"line {n}.\n" for n in range(40))
    told = {"loop": tuple(loop), "limit_advice": ("Change `x`.",), "output_is_end": True}
    result = with_findings(result_of("never prunes"), output=output, walkthrough=None, **told)
    page, text = render_page(about(), ADA, result), render_text(about(), result)
    assert " 9  while x:\n10      y = 1" in page and "│  9  while x:\n  │ 10      y = 1" in text
    assert "Change <code>x</code>." in page and "What to try:\n  - Change `x`." in text
    for each in page, text:
        assert "The loop that was running, at s.py, line 9" in each
        assert "The end of what your code printed" in each
    assert "line 39." in text and "line 0." not in text


@pytest.mark.parametrize(
    ("metrics", "said"),
    [
        ({"value_half_points": Count(1999, 5000)}, "Your share is 39.9%: 999.5 of 2500"),
        ({"states_expanded": Count(90, 70)}, "you expanded 90 states. To be sure of the best path"),
    ],
)
def test_metrics_are_put_into_words(metrics, said):
    result = result_of("right")
    result = replace(result, tasks=(replace(result.tasks[0], metrics=metrics),))
    assert said in words(result) and said in " ".join(render_text(about(), result).split())
    assert said not in words(result, reveal="score")
