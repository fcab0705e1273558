"""Real results to render, from programs with one mistake each."""

from dataclasses import replace
from functools import cache

from grader.results import Entry, Student
from grader.runner import grade
from tests.support import RIGHT_SEARCH, grade_source, suite_of

SCRIPT = "</pre></title></script><script>window.pwned=1</script><img src=x onerror=window.pwned=1>"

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


def entry(student_id, result, name="", **fields):
    fields.setdefault("score", result.score)
    return Entry(
        Student(student_id, name), result, feedback=f"feedback/{student_id}.html", **fields
    )
