"""CS50's kind of task. The rules are tried on every reachable board, and `minimax` on every board
up to symmetry."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial, reduce
from typing import Any

from grader.contract.diagnostics import Shrinker
from grader.contract.judge import Judge
from grader.contract.kind import Kind
from grader.contract.models import Model, Models
from grader.core.case import Case, Lookup, Outcome, Run
from grader.core.dice import Dice
from grader.core.text import listing
from grader.domains.games.authoring.boards import every_board, read_board, with_a_choice
from grader.domains.games.cs50.convention import SQUARES, WATCHED, BoardRules, Cs50Rule, Cs50Search
from grader.domains.games.cs50.judge import Facts, RulesAssessment, RulesCase, RulesJudge
from grader.domains.games.cs50.mistakes import MISTAKES
from grader.domains.games.cs50.search import (
    BestPlay,
    Expected,
    MoveAssessment,
    MoveJudge,
    SearchCase,
    Solved,
)
from grader.domains.games.cs50.signs import share_wrong
from grader.domains.games.settings import Cs50Settings
from grader.sandbox.child.plain import plain
from grader.sandbox.child.world import World
from reference import tictactoe
from reference.mistakes import cs50 as models
from reference.mistakes.tictactoe import RULES_OF_THUMB, choices, past_the_end
from reference.programs import program

BOARDS_PER_CASE = 200
# Enough for play to go on after a win, and few enough that watching costs little.
_MOVES_ON_WATCHED_BOARDS = (3, 4)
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
    "win is as good as a quick one. Pruning and caching are allowed, but not needed. "
    "A family that fails still earns up to half of its points, if you are right on over "
    f"{MoveJudge.scoring['move'].nothing:.0%} of its boards on which a mistake is possible.",
    ("minimax", "finished"): "**Finished.** Return `None` if the game is over.",
}
_TURNED_BOARDS = 150


@cache
def _facts(board: str) -> Facts:
    moves = {SQUARES[square]: after for square, after in tictactoe.children(board).items()}
    winner, three = tictactoe.winner(board), tictactoe.completed_line(board) or ()
    empty_line = any(all(board[square] == "." for square in line) for line in tictactoe.LINES)
    mover, utility = tictactoe.player(board), tictactoe.PAYOFFS[winner]
    return Facts(board, mover, moves, winner, three, utility, empty_line)


def _batch(family: str, boards: Sequence[str]) -> RulesCase:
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
    for name, alike in lines.items():
        families[name] = [b for b in ended if "." in b and tictactoe.completed_line(b) in alike]
    if role != "utility":
        for index, name in enumerate([*lines, "full boards"]):
            families[name] += playing[index::4]
    return families


@cache
def _rule_book() -> Lookup:
    """For stand-ins: each board's `BoardRules`, as a plain tuple. They are asked for by their top
    row, since a round trip for each board would take longer than the search."""
    book = Lookup()
    for board in every_board():
        facts, free = _facts(board), tuple(SQUARES[each] for each in tictactoe.empty_squares(board))
        book.setdefault(board[:3], {})[board] = tuple(
            BoardRules(facts.mover, free, facts.winner, not facts.moves, facts.utility)
        )
    return book


@cache
def _orientations() -> list[list[str]]:
    """Each board's rotations and reflections, less those on which a rule of thumb gets lucky."""

    def fooled(board: str) -> int:
        best = tictactoe.best_moves(board)
        return sum(rule(board) not in best for rule in RULES_OF_THUMB) if best else 0

    def hardest(group: list[str]) -> list[str]:
        counts = {board: fooled(board) for board in group}
        return [board for board in group if counts[board] == max(counts.values())]

    groups = tictactoe.up_to_symmetry()
    return [hardest(group) if group[0].count(".") > 5 else group for group in groups]


@cache
def solved(board: str) -> Solved:
    moves = {}
    for square, child in tictactoe.children(board).items():
        line = tictactoe.best_line(child)
        three = tictactoe.completed_line(reduce(tictactoe.result, line, child))
        moves[square] = BestPlay(tictactoe.value(child), (square, *line), three or ())
    return Solved(board, tictactoe.player(board), tictactoe.value(board), moves)


def make_case(family: str, board: str) -> SearchCase:
    return Case(family, board, expected=Expected(solved(board)))


def _move_family(board: str) -> str:
    free = len(tictactoe.children(board))
    if free > 6:
        return "openings"
    if free > 4:
        return f"{tictactoe.player(board)}'s middle game"
    return "endings" if free else "finished boards"


@cache
def _choices(board: str) -> tuple[tuple[str, tuple[int, ...]], ...]:
    return tuple(choices(board)) if tictactoe.children(board) else ()


def _diagnostic_case(board: str) -> SearchCase:
    expected = Expected(solved(board), wrong_choices=_choices(board))
    if len(expected.solved.moves) not in _MOVES_ON_WATCHED_BOARDS:
        return Case(_move_family(board), board, expected=expected)
    expected = expected._replace(past_the_end=past_the_end(board))
    return Case(_move_family(board), board + WATCHED, expected=expected)


def _search_probes(boards: Sequence[str]) -> list[str]:
    """A sample of small boards, and for each form of mistake those where it most often errs."""
    with_choice = set(with_a_choice(2, 3, 4, 5))
    telling = [board for board in boards if board in with_choice]
    over = [board for board in boards if not tictactoe.children(board)]
    # Where every move is as good as another, a search may come back with none.
    level = [b for b in boards if 2 <= len(tictactoe.children(b)) <= 4 and b not in with_choice]
    chosen = telling[::5] + level[::6] + over[::15]
    for mover in "XO":
        own = [board for board in telling if tictactoe.player(board) == mover]
        for form in zip(*map(_choices, own), strict=True):
            shares = {b: share_wrong(s, solved(b)) for b, (_, s) in zip(own, form, strict=True)}
            worst = sorted(own, key=lambda board: (-shares[board], board not in chosen))[:4]
            chosen += [board for board in worst if shares[board] and board not in chosen]
    return chosen


class Cs50TicTacToe(Kind[Cs50Settings]):
    settings_class = Cs50Settings

    @property
    def _role(self) -> str:
        return self.settings.role

    def problems(self) -> Iterator[str]:
        own = _CRITERIA.get(self._role, ("answer",))
        if not set(self.task.points) <= set(own):
            names = listing([f"`{name}`" for name in own], "or")
            yield f"for `{self._role}`, give points only to {names}"

    def judge(self) -> Judge[Any]:
        if self._role == "minimax":
            return MoveJudge(Cs50Search(self.task), MoveAssessment, MISTAKES)
        return RulesJudge(Cs50Rule(self.task), RulesAssessment, MISTAKES)

    def models(self) -> Cs50Models:
        return Cs50Models(self.task)

    def shrinker(self) -> Shrinker[Any]:
        return SearchShrinker() if self._role == "minimax" else BatchShrinker()

    def stand_in(self) -> Lookup | None:
        return None if self._role == "minimax" else _rule_book()

    @property
    def uses_stand_ins(self) -> bool:
        return self.settings.follow_through

    def _is_searched(self, board: str) -> bool:
        """Whether `minimax` can earn points on this board."""
        return ("move" if tictactoe.children(board) else "finished") in self.task.points

    def cases(self, dice: Dice) -> list[Case]:
        if self._role != "minimax":
            return [
                _batch(family, boards[start : start + BOARDS_PER_CASE])
                for family, boards in _rule_families(self._role).items()
                for start in range(0, len(boards), BOARDS_PER_CASE)
            ]
        # The empty board goes last, because a search of it may be stopped early.
        empty, *boards = (dice.pick(group) for group in _orientations())
        searched = filter(self._is_searched, [*boards, empty])
        return [make_case(_move_family(board), board) for board in searched]

    def graded_cases(self, dice: Dice, public: Sequence[Case]) -> list[Case]:
        """The public cases have every board already, those of `minimax` up to symmetry. Some of
        the quick ones are tried again, turned as the seed decides."""
        if self._role != "minimax":
            return list(public)
        known = {case.visible for case in public}
        turned = [
            case
            for case in dice.shuffled(self.cases(dice))
            if case.visible not in known and case.visible.count(".") <= 5
        ]
        return [*turned[:_TURNED_BOARDS], *public]

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        board = read_board(written)
        if self._role == "minimax":
            if self._is_searched(board):
                return make_case(family, board)
        elif any(board in boards for boards in _rule_families(self._role).values()):
            return _batch(family, [board])
        raise ValueError(f"the handout does not say what `{self._role}` gives on this board")

    def rules(self) -> Sequence[str]:
        rules = [
            "Every board can be reached by legal play, and is a new list of three new lists. No "
            "call may affect the next.",
            "A function that always gives the same answer earns nothing.",
            *(_RULES[self._role, criterion] for criterion in self.task.points),
        ]
        if self._role not in ("minimax", "initial_state"):
            rules.append(f"Up to {BOARDS_PER_CASE} boards count as one call, and share its time.")
        return rules

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        if self._role == "minimax":
            return list(
                map(_diagnostic_case, _search_probes([case.visible for case in public_cases]))
            )
        boards = [board for case in public_cases for board in case.visible]
        ended = [board for board in boards if not tictactoe.children(board)]
        playing = [board for board in boards if tictactoe.children(board)]
        return [_batch("example", [b]) for b in (*playing[:2], *playing[2::97], *ended[::7])]


class SearchShrinker(Shrinker[SearchCase]):
    def size(self, case: SearchCase) -> Any:
        """A search is easiest to follow near the end of a game."""
        return len(case.expected.solved.moves), case.visible


class BatchShrinker(Shrinker[RulesCase]):
    def size(self, case: RulesCase) -> Any:
        """A rule is easiest to follow near the start of a game."""
        return len(case.visible), -case.visible[0].count("."), case.visible

    def simpler(self, case: RulesCase) -> Iterator[RulesCase]:
        if half := len(case.visible) // 2:
            yield _batch(case.family, case.visible[:half])
            yield _batch(case.family, case.visible[half:])


class Cs50Models(Models[Cs50Settings]):
    def right_program(self) -> str:
        return program("cs50_tictactoe", role=self.settings.role)

    def right(self) -> Sequence[Model]:
        styles = models.right_styles(self.settings.role)
        return [Model(name, partial(self._run, function)) for name, function in styles]

    def wrong(self) -> Sequence[Model]:
        return [
            Model(name, partial(self._run, function), usual)
            for name, criterion, function, usual in models.mistakes(self.settings.role)
            if criterion in self.task.points
        ]

    def _run(self, function: models.Function, case: Case) -> Run:
        module = models.module_with(self.settings.role, function)
        if self.settings.role == "minimax":
            # The board goes without `WATCHED`, as a model's own calls would say nothing.
            answer = Cs50Search(self.task).call(function, World(module, case.expected.solved.board))
        else:
            answer = Cs50Rule(self.task).call(function, World(module, case.visible))
        return Run(Outcome.RETURNED, plain(answer))
