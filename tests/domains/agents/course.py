"""A course that plays Domineering on four by four, which is small enough to solve."""

from grader.assignment.building import build_suite
from grader.grading.runner import grade
from tests.support import assignment_of

RULES = """\
from grader.custom import Game

class Domineering(Game):
    start = 0, "MAX"

    def to_move(self, state):
        return state[1]

    def actions(self, state):
        taken, side = state
        if side == "MAX":
            return [(a, a + 4) for a in range(12) if not taken & 17 << a]
        return [(a, a + 1) for a in range(15) if a % 4 < 3 and not taken & 3 << a]

    def result(self, state, move):
        return state[0] | 1 << move[0] | 1 << move[1], "MIN" if state[1] == "MAX" else "MAX"

    def is_terminal(self, state):
        return not self.actions(state)

    def utility(self, state):
        return 1 if state[1] == "MIN" else -1

    def evaluate(self, state):
        return len(self.actions((state[0], "MAX"))) - len(self.actions((state[0], "MIN")))

    def draw(self, state):
        return [["#" * (state[0] >> 4 * row + at & 1) for at in range(4)] for row in range(4)]
"""
TASK = """\
[[tasks]]
name = "player"
kind = "agent"
file = "player.py"
game = "rules.py"
"""
USUAL = {
    "function": '"choose"',
    "move_seconds": "0.5",
    "points": "{ easy = 10 }",
    "opponents": '{ easy = { plays = "random", share = 0.7 } }',
}

GOOD = """\
def choose(game, state):
    sign = 1 if state[1] == "MAX" else -1
    def worth(move):
        child = game.result(state, move)
        replies = [game.result(child, reply) for reply in game.actions(child)]
        return min((sign * game.evaluate(each) for each in replies), default=99)
    return max(game.actions(state), key=worth)
"""
WORST = GOOD.replace("return max(", "return min(")
RANDOM = "import random\ndef choose(game, state):\n    return random.choice(game.actions(state))\n"


def settings(top="", **keys):
    return top + TASK + "".join(f"{key} = {value}\n" for key, value in (USUAL | keys).items())


def course(folder, files=None, top="", **keys):
    return assignment_of(folder, settings(top, **keys), {"rules.py": RULES, **(files or {})})


def graded(assignment, source, seed="test"):
    return grade(build_suite(assignment, seed), {"player.py": source.encode()})


def task_of(assignment, source, seed="test"):
    result = graded(assignment, source, seed)
    assert result.status == "graded" and not result.staff.faults, result.reason
    return result.tasks[0]


def before_each_move(*lines):
    """The good agent, which first runs these lines."""
    return GOOD.replace("    sign =", "".join(f"    {line}\n" for line in lines) + "    sign =")
