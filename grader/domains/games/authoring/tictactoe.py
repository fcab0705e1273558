"""Choosing tic-tac-toe positions, and running the reference's models on them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from math import inf
from typing import Any

from grader.contract.domain import Domain
from grader.contract.models import Model
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.domains.games.authoring.solving import (
    read_board,
    solved,
    unfinished,
    with_a_choice,
)
from grader.domains.games.conventions.game import GameConvention, report
from grader.domains.games.settings import TicTacToeSettings
from grader.domains.games.tictactoe.judge import (
    O_CUTS,
    ROOT_CUTS,
    X_CUTS,
    Expected,
    Pruning,
    SearchJudge,
)
from grader.domains.games.worlds.tictactoe import MOVES, Game
from reference import tictactoe
from reference.alphabeta import alphabeta
from reference.mistakes import trees
from reference.mistakes.catalogue import possible_mistakes
from reference.mistakes.choosing import CompareWithPrevious
from reference.mistakes.engine import Rules, Style, search
from reference.mistakes.features import Feature
from reference.mistakes.negamax import negamax
from reference.mistakes.pruning import NeverNarrows
from reference.programs import program

# A right search in an arbitrary order cuts on more than half of these boards.
_BOARDS_PER_CUT, _HIDDEN_BOARDS_PER_CUT = 24, 4
# There are twelve times as many public positions after the opening.
_PUBLIC_SHARE = 4
_BOARDS_TRIED_AS_TRAPS = 250
# The models take seconds on an opening, so there they are all taken to be right.
_MOST_EMPTY_SQUARES_MODELLED = 6
# Values are -1, 0 and 1, and a cut's cause is not seen.
_HARMLESS_HERE = {"truncates-values", "no-deep-cutoff"}
_TEXTBOOK = [Style(), Style(right_to_left=True)]
_WEAKEST = [replace(style, fail_hard=True, keeps_ties=True) for style in _TEXTBOOK]
# Every model is run on every probe when a kit is made, so both are kept few.
_PRUNING_STYLES = [*_TEXTBOOK, Style(separate_root=True), Style(fail_hard=True), _WEAKEST[0]]
_PROBES_PER_FAMILY = 8


def _plies(kind: str, board: str) -> tuple[int, ...]:
    if kind == ROOT_CUTS:
        return (1,)
    first = int((kind == X_CUTS) != (tictactoe.player(board) == "X"))
    return tuple(range(first, board.count(".") - 1, 2))


@cache
def _pruning(kind: str, board: str, root_window: str) -> Pruning | None:
    """None unless the weakest right search and the textbook's both make this kind of cut, from
    either end of the list of moves. The textbook's must make a side's cuts without the root's
    bound too, so that each family tests one thing."""
    plies = _plies(kind, board)
    weakest_root = Rules if root_window == "shared" else NeverNarrows
    textbook_roots = (Rules,) if kind == ROOT_CUTS else (Rules, NeverNarrows)
    searches = [weakest_root(style) for style in _WEAKEST]
    searches += [root(style) for root in textbook_roots for style in _TEXTBOOK]
    for rules in searches:
        game = Game(board)
        search(game, game.start, inf, rules, trees.PLACES["root"])
        if game.cuts().isdisjoint(plies):
            return None
    game = Game(board)
    alphabeta(game, game.start)
    return Pruning(kind, plies, len(tictactoe.reachable(board)), len(game.visited))


def make_case(family: str, board: str, pruning: Pruning | None = None) -> Case:
    return Case(family, board, expected=Expected(solved(board), pruning))


def _evenly(dice: Dice, boards: Sequence[str], count: int) -> list[str]:
    """Wins, draws and losses in turn, as draws are few and most mistakes show on them."""
    boards = dice.shuffled(boards)
    by_value = [[b for b in boards if tictactoe.value(b) == value] for value in (0, 1, -1)]
    ranked = [(rank, board) for alike in by_value for rank, board in enumerate(alike)]
    return [board for _, board in sorted(ranked, key=lambda pair: pair[0])[:count]]


def _traps(dice: Dice, style: Style) -> Iterator[str]:
    """Comparing each move with its neighbour shows only where all three values meet, which
    boards drawn blindly can miss. So one is sought for each form of that mistake."""
    boards = dice.shuffled(with_a_choice(5, 6))[:_BOARDS_TRIED_AS_TRAPS]
    for place in trees.PLACES.values():
        for board in boards:
            game = Game(board)
            value, move = search(game, game.start, inf, CompareWithPrevious(style), place)
            if value != tictactoe.value(board) or MOVES.index(move) not in solved(board).best:
                yield board
                break


class TicTacToe(Domain[TicTacToeSettings]):
    settings_class = TicTacToeSettings
    unmodelled_families = ("openings",)

    def judge(self) -> SearchJudge:
        return SearchJudge(GameConvention(self.task))

    @property
    def _cuts(self) -> Sequence[str]:
        if "pruning" not in self.task.points:
            return ()
        return (X_CUTS, O_CUTS, ROOT_CUTS)[: 2 + (self.settings.root_window == "shared")]

    def public_cases(self, dice: Dice) -> list[Case]:
        """The openings come first, before a timeout elsewhere can shorten their time."""
        openings = [tictactoe.EMPTY_BOARD] if self.settings.empty_board else []
        openings += _evenly(dice, with_a_choice(7), 2)
        cases = self._positions(dice, openings, _PUBLIC_SHARE, _BOARDS_PER_CUT)
        traps = _traps(dice, Style(prunes=bool(self._cuts)))
        return [*cases, *(make_case(f"{tictactoe.player(b)}'s middle game", b) for b in traps)]

    def cases(self, dice: Dice) -> list[Case]:
        openings = [dice.pick(with_a_choice(8)), *_evenly(dice, with_a_choice(7), 3)]
        return self._positions(dice, openings, self.settings.cases // 12, _HIDDEN_BOARDS_PER_CUT)

    def _positions(self, dice: Dice, openings: list[str], share: int, per_cut: int) -> list[Case]:
        families = {
            "openings": openings,
            "O's middle game": _evenly(dice, with_a_choice(6), share),
            "X's middle game": _evenly(dice, with_a_choice(5), 4 * share),
            "O's endings": _evenly(dice, unfinished(4), 3 * share)
            + _evenly(dice, unfinished(2), share),
            "X's endings": _evenly(dice, unfinished(3), 2 * share)
            + _evenly(dice, unfinished(1), share),
        }
        cases = [make_case(name, board) for name, boards in families.items() for board in boards]
        for kind in self._cuts:
            boards = dice.shuffled(unfinished(4, 5)) + dice.shuffled(unfinished(6))
            cases += islice(self._showing(kind, boards), per_cut)
        return cases

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        """For the value and the move. A right search need not cut on any one board."""
        board = read_board(written)
        if not tictactoe.children(board):
            raise ValueError("this game is over, and a search is given only unfinished ones")
        if board == tictactoe.EMPTY_BOARD and not self.settings.empty_board:
            raise ValueError("the task has `empty_board = false`; make a move on this board")
        return make_case(family, board)

    def _showing(self, kind: str, boards: Sequence[str]) -> Iterator[Case]:
        for board in boards:
            if pruning := _pruning(kind, board, self.settings.root_window):
                yield make_case(kind, board, pruning)

    def rules(self) -> Sequence[str]:
        start = "the empty board" if self.settings.empty_board else "the second move"
        rules = [
            f"You may be given any unfinished position from {start} on, with either side to move.",
            "**Value.** It is X's payoff under best play, whoever is to move: 1, 0 or -1.",
            "**Move.** It is one of `game.actions(state)` that keeps that value. Any such move "
            "will do, and a slow win is as good as a quick one.",
            "Your function is called many times, each with a new game, whose states equal no "
            "earlier game's. No call may affect the next.",
        ]
        if "pruning" in self.task.points:
            root = ", and one move below the root, using what the root's earlier moves secured"
            rules += [
                "**Pruning.** You *visit* a position by making a move from it or asking for its "
                "payoff, and *cut* there by leaving one of its children unvisited. You must cut "
                "at X's turn and at O's turn"
                f"{root if ROOT_CUTS in self._cuts else ''}. Each kind of cut has a family of "
                f"{_BOARDS_PER_CUT} public boards and a few more, and needs the right value on all "
                "and a cut on one.",
                "When α equals β you may cut or go on. You may try moves in any order and keep a "
                "cache, though a cache alone cuts nothing. Fail-soft and fail-hard are both right.",
            ]
        return rules

    def right_program(self) -> str:
        style = {"prunes_ties": True, "takes_ties": False, "backwards": False}
        return program("trees", arguments=("game", "state"), returns=("value", "move"), **style)

    def right_styles(self) -> Sequence[Model]:
        styles = list(trees.styles(prunes=bool(self._cuts)))
        plain = [style for style in styles if not (style.compares_bounds or style.separate_root)]
        models = [Model(str(style), partial(_run, trees.right, style)) for style in plain]
        return [*models, Model("negamax", partial(_run, negamax, styles[0]))]

    def mistakes(self) -> Sequence[Model]:
        features, points = Feature.MIN_ROOT, self.task.points
        if "move" in points:
            features |= Feature.MOVE | (Feature.PAIR if "value" in points else Feature.NOTHING)
        if self._cuts:
            features |= Feature.PRUNING | (
                Feature.PRUNED_TIES if "move" in points else Feature.NOTHING
            )
        if ROOT_CUTS in self._cuts:
            features |= Feature.SHARED_ROOT_WINDOW
        styles = _PRUNING_STYLES if self._cuts else list(trees.styles(prunes=False))
        return [
            Model(m.name, partial(_run, form, style), form is m.forms[0] and style == styles[0])
            for m in possible_mistakes(features)
            if m.name not in _HARMLESS_HERE
            for form in m.forms
            for style in styles
        ]

    def size(self, case: Case) -> Any:
        """One side's missing cuts can hide those below the root, so they are shown first."""
        return case.family == ROOT_CUTS, case.visible.count("."), case.visible

    def simpler(self, case: Case) -> Iterator[Case]:
        later = [b for b in tictactoe.reachable(case.visible)[:0:-1] if tictactoe.children(b)]
        if pruning := case.expected.pruning:
            return self._showing(pruning.kind, later)
        return (make_case("example", board) for board in later)

    def probes_in(self, family: Sequence[Case]) -> Sequence[Case]:
        return [case for case in family if case.visible.count(".") <= 5][:_PROBES_PER_FAMILY]


def _run(form: trees.Form, style: Style, case: Case) -> Run:
    game, position = Game(case.visible), case.expected.solved
    if len(position.sequels) > _MOST_EMPTY_SQUARES_MODELLED:
        return Run(Outcome.RETURNED, [*report(game, [position.value, MOVES[position.best[0]]])])
    answer = form(game, game.start, inf, style)
    answer = list(answer) if type(answer) is tuple else answer
    return Run(Outcome.RETURNED, [*report(game, answer)])
