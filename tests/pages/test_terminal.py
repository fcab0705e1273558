import io
import os

import pytest

from grader.core.results import Result
from grader.pages.terminal import in_encoding, print_text, render_text
from tests.pages.examples import about, result_of
from tests.support import RIGHT_SEARCH, run_grader


def test_the_verdict_has_scores_the_problem_the_tree_a_hint_and_a_snippet_to_paste():
    result = result_of("never prunes")
    task, text = result.tasks[1], render_text(about(), result)
    parts = ["alphabeta: 24 / 40", "FAILED", "Problem:", "A MAX", "WASTED", "pruned\n", "Hint:"]
    position = 0
    for part in [*parts, f"\n{task.finding.snippet}\n"]:
        position = text.index(part, position)
    assert text.endswith("Game search: 74 / 100. 2 of 3 tasks need more work.")


def test_score_only():
    text = render_text(about("score"), result_of("never prunes"))
    assert "FAILED\n" in text
    assert "Problem" not in text and "Hint" not in text and "pruned" not in text


def test_a_students_text_cannot_act_on_the_terminal_or_pass_for_ours():
    text = render_text(about(), result_of("hostile"))
    assert "\x1b" not in text and "\x07" not in text
    assert r"printed \x1b[2J" in text
    assert [line for line in text.splitlines() if line.startswith("  │ ::error::forged")]
    assert not [line for line in text.splitlines() if line.lstrip().startswith("::")]


def test_a_traceback_has_only_the_students_lines():
    places = [
        line for line in render_text(about(), result_of("hostile")).splitlines() if " At " in line
    ]
    assert [line for line in places if ".py" in line] == [
        "  At <img src=x onerror=window.pwned=1>.py, line 5, in alphabeta:",
        "  At <img src=x onerror=window.pwned=1>.py, line 3, in minimax:",
    ]


def test_no_score_is_not_zero():
    text = render_text(about(), Result("error", None, 100, reason="no room"))
    assert text.startswith("Game search: no score") and text.endswith("Reason: no room")


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("ascii", r"|- `- alpha = -inf <= Zoe... \u674e"),
        ("cp1252", r"|- `- alpha = -inf <= Zoë… \u674e"),
        ("cp437", r"├─ └─ α = -∞ ≤ Zoë... \u674e"),
        ("utf-8", "├─ └─ α = -∞ ≤ Zoë… 李"),
    ],
)
def test_what_a_console_lacks_is_spelled_out(encoding, expected):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, newline="\n")
    print_text("├─ └─ α = -∞ ≤ Zoë… 李", stream)
    stream.seek(0)
    assert stream.read() == expected + "\n"


@pytest.mark.parametrize("name", ["never prunes", "one ply too deep", "syntax error", "queens"])
def test_our_own_words_need_no_escapes_in_ascii(name):
    assert "\\" not in in_encoding(render_text(about(), result_of(name)), "ascii")


def test_check_on_an_ascii_console_writes_its_page_and_spares_other_files(tmp_path):
    (tmp_path / "search.py").write_text(RIGHT_SEARCH.replace("prune and alpha >= beta", "False"))
    page, command = (
        tmp_path / "feedback.html",
        ("check", "game-search", tmp_path, "--out", tmp_path),
    )
    page.write_text("mine")
    assert (run_grader(*command).returncode, page.read_text()) == (2, "mine")
    page.unlink()
    done = run_grader(*command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (1, "")
    assert "`- " in done.stdout and "WASTED" in done.stdout
    assert "Reference search" in page.read_text(encoding="utf-8")
