"""The guide's files, put together as it says, make an assignment that passes `verify`."""

import re

import pytest

from tests.support import ROOT, run_grader, write_files

GUIDE = (ROOT / "docs/own-game.md").read_text(encoding="utf-8")
FUNCTIONS = "alphabeta", "max_node", "compute_utility", "legal_moves"
MORE = """
from othello import legal_moves

def compute_utility(board, colour):
    return board_lead(board) * (1 if colour == othello.DARK else -1)

def board_lead(board):
    return "".join(board).count(othello.DARK) - "".join(board).count(othello.LIGHT)

def max_node(board, colour, depth):
    if depth == 0 or othello.is_over((board, colour)):
        return None, compute_utility(board, colour)
    after = {move: othello.play((board, colour), move) for move in legal_moves((board, colour))}
    values = {move: -max_node(*state, depth - 1)[1] for move, state in after.items()}
    return max(values.items(), key=lambda each: each[1])
"""


@pytest.mark.slow
def test_the_guide_gives_a_verified_assignment(tmp_path):
    files = {
        "starter/othello.py": (ROOT / "assignments/othello/starter/othello.py").read_text("utf-8"),
        "starter/search.py": "".join(f"def {name}(*arguments): ...\n" for name in FUNCTIONS),
        "solution/search.py": (ROOT / "submissions/othello/amara/search.py").read_text("utf-8")
        + MORE,
    }
    for name, text in re.findall(r"(?s)```\w+\n# (?:more of )?(\S+)\n(.*?)```", GUIDE):
        files[name] = files.get(name, "") + "\n" + text
    ran = run_grader("verify", write_files(tmp_path, files))
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert ran.stdout.count("your solution earns every point") == 3


@pytest.mark.slow
def test_the_guide_to_agents_gives_a_verified_assignment(tmp_path):
    guide, othello = (ROOT / "docs/agents.md").read_text("utf-8"), ROOT / "assignments/othello"
    solution = (ROOT / "submissions/othello/gita/search.py").read_text("utf-8")
    files = {name: (othello / name).read_bytes() for name in ("rules.py", "starter/othello.py")}
    files["assignment.toml"] = re.search(r"(?s)```toml\n(.*?)```", guide)[1]
    files["starter/player.py"] = "def choose(game, state): ...\n"
    files["solution/player.py"] = solution + "choose = lambda _, state: choose_move(state, None)\n"
    ran = run_grader("verify", write_files(tmp_path, files), "--seed", "test")
    assert ran.returncode == 0 and "warning" not in ran.stdout, ran.stdout + ran.stderr
