"""Real results to render, from programs with one mistake each."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.cli.commands import explain
from grader.core.results import Entry, Fault, Student
from grader.grading.runner import grade
from grader.pages.page import render_page
from tests.support import RIGHT_SEARCH, grade_source, suite_of

SCRIPT = "</pre></title></script><script>window.pwned=1</script><img src=x onerror=window.pwned=1>"

TREE = "[[3,12,8],[2,4,6],[14,5,2]]"
GRAPH = "S->A 1; S->B 4; A->B 1; B->G 5; h(A)=5", "a_star"

_SOURCES = {
    "right": RIGHT_SEARCH,
    "never prunes": RIGHT_SEARCH.replace("prune and alpha >= beta", "False"),
    "one ply too deep": RIGHT_SEARCH.replace("state, depth, -math", "state, depth + 1, -math"),
    "first child only": RIGHT_SEARCH.replace("prune and alpha >= beta", "True"),
    "syntax error": "def minimax(game, state)\n    return 0\n",
    "only minimax": RIGHT_SEARCH.partition("def alphabeta(")[0],
}

_ONE_DIAGONAL = """\
from itertools import permutations

def solve(n, fixed=()):
    for board in permutations(range(min(n, 6))):
        if len({r - c for r, c in enumerate(board)}) == n and all(board[r] == c for r, c in fixed):
            return list(board)
"""


def about(reveal="hints"):
    return replace(suite_of().about, reveal=reveal)


@cache
def result_of(name):
    if name == "queens":
        return grade_source(_ONE_DIAGONAL, "n-queens")
    if name == "hostile":
        source = (
            f"def minimax(game, state):\n"
            f"    print({SCRIPT!r}, 'printed \\x1b[2J\\n::error::forged')\n"
            f"    raise ValueError({SCRIPT!r} + ' raised \\x1b]0;title\\x07')\n"
            f"def alphabeta(game, state):\n"
            f"    return 1, {SCRIPT!r}\n"
        )
        return grade(suite_of(), {"<img src=x onerror=window.pwned=1>.py": source.encode()})
    return grade_source(_SOURCES[name])


def with_two_faults():
    """One task, which never prunes and also searches too deep."""
    result, deep = result_of("never prunes"), result_of("one ply too deep").tasks[2]
    other = Fault(deep.diagnosis, deep.lesson, deep.counterexample, deep.finding)
    task = replace(result.tasks[2], other_diagnoses=(deep.diagnosis,), other_faults=(other,))
    return replace(result, tasks=(task,))


def page_of(name):
    return render_page(about(), Student("ada", "Ada"), result_of(name))


def lecture_of(written, search=None, **options):
    with TemporaryDirectory() as folder:
        explain.command(str(written), Path(folder, "page.html"), search=search, **options)
        return Path(folder, "page.html").read_text(encoding="utf-8")


def entry(student_id, result, name="", **fields):
    fields.setdefault("score", result.score)
    return Entry(
        Student(student_id, name), result, feedback=f"feedback/{student_id}.html", **fields
    )
