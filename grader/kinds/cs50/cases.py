"""Making cases for the CS50 convention: the rules on every reachable board, and `minimax` on
every board up to symmetry."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, Literal

from pydantic import model_validator

from grader.assignment.settings import TaskSettings
from grader.dice import Dice
from grader.kinds.cs50 import driver, models
from grader.kinds.cs50.checks import Facts
from grader.kinds.cs50.move_judge import Excuse, Expected, MoveJudge
from grader.kinds.cs50.rules_judge import RulesJudge
from grader.kinds.judge import Judge
from grader.kinds.maker import Maker, Model
from grader.kinds.tictactoe.solving import every_board, solved, with_a_choice
from grader.sandbox.child.plain import plain
from grader.suite import Case, Outcome, Run
from grader.text import listing
from reference import tictactoe
from reference.mistakes.tictactoe import FAULTY_RULES, RULES_OF_THUMB, Rules, searcher

Role = Literal[
    "initial_state", "player", "actions", "result", "winner", "terminal", "utility", "minimax"
]

BOARDS_PER_CASE = 200
_CRITERIA = {
    "actions": ("answer", "type"),
    "result": ("answer", "copy", "taken", "outside"),
    "minimax": ("move", "finished"),
}
_RULES = {
    ("initial_state", "answer"): "Return an empty board, on which a move marks only one square.",
    ("player", "answer"): 'Return `"X"` or `"O"`. X moves first. Finished boards are not tested.',
    ("actions", "answer"): "Return each empty square once. Finished boards are not tested.",
    ("actions", "type"): "**Type.** Return them as a `set` of `(i, j)` tuples.",
    ("result", "answer"): "Return the board with the mover's mark on the square. Finished boards "
    "are not tested.",
    ("result", "copy"): "**Copy.** Leave the board that you were given exactly as it was.",
    ("result", "taken"): "**Taken.** Raise an exception, of any type, if the square is taken.",
    ("result", "outside"): "**Outside.** Raise one too if `i` or `j` is not 0, 1 or 2. That "
    "includes -1.",
    ("winner", "answer"): 'Return `"X"` or `"O"` for three in a row, and otherwise `None`.',
    ("terminal", "answer"): "Return whether someone has won or the board is full.",
    ("utility", "answer"): "Return 1 if X has won, -1 if O has, and 0 for a draw. Only finished "
    "boards are tested.",
    ("minimax", "move"): "**Move.** Return a best move for whoever is to move, even on a board "
    "that good play would never reach. Any move that keeps the board's value will do, and a slow "
    "win is as good as a quick one. Pruning and caching are allowed, but not needed.",
    ("minimax", "finished"): "**Finished.** Return `None` if the game is over.",
}


class Cs50Settings(TaskSettings):
    criteria = ("answer", "type", "copy", "taken", "outside", "move", "finished")

    # Which function of the convention this is. By default, the one that the task is named after.
    role: Role
    follow_through: bool = False

    @model_validator(mode="before")
    @classmethod
    def _role_from_name(cls, table: dict[str, Any]) -> dict[str, Any]:
        return {"role": table.get("function", table.get("name")), **table}

    @model_validator(mode="after")
    def _criteria_fit_the_role(self) -> Cs50Settings:
        own = _CRITERIA.get(self.role, ("answer",))
        if not set(self.points) <= set(own):
            choices = listing([f"`{name}`" for name in own], "or")
            raise ValueError(f"for `{self.role}`, give points only to {choices}")
        return self


@cache
def _facts(board: str) -> Facts:
    moves = {driver.SQUARES[square]: after for square, after in tictactoe.children(board).items()}
    winner, three = tictactoe.winner(board), tictactoe.completed_line(board) or ()
    return Facts(board, tictactoe.player(board), moves, winner, three, tictactoe.PAYOFFS[winner])


def _batch(family: str, boards: Sequence[str]) -> Case:
    return Case(family, tuple(boards), expected=tuple(map(_facts, boards)))


def _rule_families(role: str) -> dict[str, list[str]]:
    """Each family calls for more than one answer, so that no constant passes it."""
    if role == "initial_state":
        return {"the start": [tictactoe.EMPTY_BOARD]}
    playing = [board for board in every_board() if tictactoe.children(board)]
    if role in ("player", "actions", "result"):
        stages = {"openings": (7, 8, 9), "middle game": (4, 5, 6), "endings": (1, 2, 3)}
        return {name: [b for b in playing if b.count(".") in free] for name, free in stages.items()}
    lines = {"rows": tictactoe.ROWS, "columns": tictactoe.COLUMNS, "diagonals": tictactoe.DIAGONALS}
    ended = [board for board in every_board() if not tictactoe.children(board)]
    families = {"full boards": [board for board in ended if "." not in board]}
    for index, (name, alike) in enumerate(lines.items()):
        won = [b for b in ended if "." in b and tictactoe.completed_line(b) in alike]
        families[name] = won + ([] if role == "utility" else playing[index::4])
    families["full boards"] += [] if role == "utility" else playing[3::4]
    return families


@cache
def _known_faults() -> list[tuple[tuple[str, str], Any, Callable[[str], tuple[int, ...]]]]:
    """For each: a question that shows it, the faulty reply, and the search under those rules."""
    faults = []
    for rules in FAULTY_RULES:
        faulty, right = getattr(rules, rules.function), getattr(Rules(), rules.function)
        board = next(board for board in every_board() if faulty(board) != right(board))
        faults.append(((rules.function, board), faulty(board), searcher(rules)))
    return faults


@cache
def _orientations() -> list[list[str]]:
    """Each board's rotations and reflections, less those on which a rule of thumb gets lucky."""

    def fooled(board: str) -> int:
        best = tictactoe.best_moves(board)
        return sum(rule(board) not in best for rule in RULES_OF_THUMB) if best else 0

    groups = []
    for group in tictactoe.up_to_symmetry():
        counts = {board: fooled(board) for board in group} if group[0].count(".") > 5 else {}
        groups.append([b for b in group if counts.get(b) == max(counts.values(), default=None)])
    return groups


def _move_family(board: str) -> str:
    free = len(tictactoe.children(board))
    if free in (5, 6):
        return f"{tictactoe.player(board)}'s middle game"
    return "openings" if free > 6 else "endings" if free else "finished boards"


class Cs50Maker(Maker):
    settings = Cs50Settings

    @property
    def _role(self) -> str:
        return str(self.task.options["role"])

    def judge(self) -> Judge:
        return MoveJudge(self.task) if self._role == "minimax" else RulesJudge(self.task)

    def cases(self, dice: Dice) -> list[Case]:
        if self._role != "minimax":
            return [
                _batch(family, boards[start : start + BOARDS_PER_CASE])
                for family, boards in _rule_families(self._role).items()
                for start in range(0, len(boards), BOARDS_PER_CASE)
            ]
        # The empty board goes last, because a search of it may be broken off.
        empty, *boards = (dice.pick(group) for group in _orientations())
        return [
            self._move_case(board)
            for board in (*boards, empty)
            if ("move" if tictactoe.children(board) else "finished") in self.task.points
        ]

    def _move_case(self, board: str) -> Case:
        faults = _known_faults() if self.task.options["follow_through"] else []
        excuses = tuple(Excuse(reply, search(board)) for _, reply, search in faults)
        visible = board, tuple(question for question, _, _ in faults)
        return Case(_move_family(board), visible, expected=Expected(solved(board), excuses))

    def rules(self) -> Sequence[str]:
        rules = [
            "Every board can be reached by legal play, and is a new list of three new lists. No "
            "call may affect the next.",
            *(_RULES[self._role, criterion] for criterion in self.task.points),
        ]
        if self._role not in ("minimax", "initial_state"):
            rules.append(f"Up to {BOARDS_PER_CASE} boards count as one call, and share its time.")
        return rules

    def right_styles(self) -> Sequence[Model]:
        return [Model(name, partial(self._run, f)) for name, f in models.right_styles(self._role)]

    def mistakes(self) -> Sequence[Model]:
        return [
            Model(name, partial(self._run, function), usual)
            for name, criterion, function, usual in models.mistakes(self._role)
            if criterion in self.task.points
        ]

    def _run(self, function: models.Function, case: Case) -> Run:
        module = models.module_with(self._role, function)
        # A model's other functions are right, so there is nothing to follow through.
        task = {"function": self._role, "options": {"role": self._role, "follow_through": False}}
        return Run(Outcome.RETURNED, plain(driver.call(module, task, case.visible, float)))

    def size(self, case: Case) -> Any:
        """A search is easiest to follow near the end of a game, and a rule near its start."""
        if self._role == "minimax":
            return len(case.expected.solved.sequels), case.visible[0]
        return len(case.visible), -case.visible[0].count("."), case.visible

    def simpler(self, case: Case) -> Iterator[Case]:
        if self._role != "minimax" and (half := len(case.visible) // 2):
            yield _batch(case.family, case.visible[:half])
            yield _batch(case.family, case.visible[half:])

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        if self._role == "minimax":
            telling = set(with_a_choice(2, 3, 4, 5))
            over = [case for case in public_cases if not case.expected.solved.sequels]
            return [case for case in public_cases if case.visible[0] in telling][::5] + over[::30]
        boards = [board for case in public_cases for board in case.visible]
        ended = [board for board in boards if not tictactoe.children(board)]
        playing = [board for board in boards if tictactoe.children(board)]
        return [_batch("example", [b]) for b in (*playing[:2], *playing[2::97], *ended[::7])]


MAKER = Cs50Maker
