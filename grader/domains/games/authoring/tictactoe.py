"""Tic-tac-toe's kind of task: solving positions, choosing them, and running models on them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial, reduce
from itertools import islice
from math import inf
from typing import Any

from grader.contract.diagnostics import Shrinker
from grader.contract.kind import Kind, by_family
from grader.contract.models import Model, Models
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.core.tasks import Task
from grader.domains.games.settings import TicTacToeSettings
from grader.domains.games.tictactoe.convention import GameConvention, report
from grader.domains.games.tictactoe.judge import (
    O_CUTS,
    ROOT_CUTS,
    X_CUTS,
    BestPlay,
    Expected,
    Pruning,
    SearchAssessment,
    SearchCase,
    SearchJudge,
    Solved,
)
from grader.domains.games.tictactoe.mistakes import MISTAKES
from grader.domains.games.worlds.tictactoe import MOVES, Game
from reference import tictactoe
from reference.alphabeta import alphabeta
from reference.mistakes import trees
from reference.mistakes.catalogue import possible_mistakes
from reference.mistakes.engine import Form, Rules, Style, negamax, search
from reference.mistakes.features import Feature
from reference.mistakes.trees_rules import CompareWithPrevious, NeverNarrows
from reference.programs import program

# A right search in an arbitrary order cuts on more than half of these boards.
_BOARDS_PER_CUT, _HIDDEN_BOARDS_PER_CUT = 24, 4
# The positions after the opening come in twelve shares. Each public share has this many.
_PUBLIC_SHARE = 4
_BOARDS_TRIED_AS_TRAPS = 250
# The models take seconds on an opening, so there they are all taken to be right.
_MOST_EMPTY_SQUARES_MODELLED = 6
# These mistakes cannot show, as values are -1, 0 and 1, and a cut's cause is not seen.
_HARMLESS_HERE = {"truncates-values", "no-deep-cutoff"}
_TEXTBOOK = [Style(), Style(right_to_left=True)]
_WEAKEST = [replace(style, fail_hard=True, keeps_ties=True) for style in _TEXTBOOK]
# Every model is run on every probe when a kit is made, so both are kept few.
_PRUNING_STYLES = [*_TEXTBOOK, Style(separate_root=True), Style(fail_hard=True), _WEAKEST[0]]
_PROBES_PER_FAMILY = 8


@cache
def every_board() -> list[str]:
    return tictactoe.reachable()


@cache
def _unfinished(*empty_squares: int) -> list[str]:
    """The boards still in play that have any of these numbers of empty squares."""
    return [
        b for count in empty_squares for b in every_board() if len(tictactoe.children(b)) == count
    ]


def with_a_choice(*empty_squares: int) -> list[str]:
    """The unfinished boards with these numbers of empty squares where some move is a mistake."""
    boards = _unfinished(*empty_squares)
    return [board for board in boards if len(tictactoe.best_moves(board)) < board.count(".")]


@cache
def solved(board: str) -> Solved:
    moves = {}
    for square, child in tictactoe.children(board).items():
        line = tictactoe.best_line(child)
        three = tictactoe.completed_line(reduce(tictactoe.result, line, child))
        moves[square] = BestPlay(tictactoe.value(child), (square, *line), three or ())
    return Solved(board, tictactoe.player(board), tictactoe.value(board), moves)


def read_board(written: Mapping[str, Any]) -> str:
    """An instructor's board, written as text such as "XO. ... ..X" or as rows of marks."""
    text = re.sub(r"None|'\s?'", ".", str(written.get("board")))
    board = re.sub(r"[^XO.]", "", re.sub(r"[-_]", ".", text.upper()))
    if written.keys() - {"board", "to_move", "looking_for"} or len(board) != 9:
        raise ValueError('give `board`, with its nine squares, as in "XO. ... ..X"')
    if board not in every_board():
        raise ValueError("no game reaches this board, as X moves first and play stops at a win")
    if written.get("to_move", mover := tictactoe.player(board)) != mover:
        raise ValueError(f"{mover} is to move on this board; remove `to_move`")
    return board


def _plies(kind: str, board: str) -> tuple[int, ...]:
    """How far below this board a cut of this kind can be made."""
    if kind == ROOT_CUTS:
        return (1,)
    cutter = "X" if kind == X_CUTS else "O"
    first = 0 if tictactoe.player(board) == cutter else 1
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


def make_case(family: str, board: str, pruning: Pruning | None = None) -> SearchCase:
    return Case(family, board, expected=Expected(solved(board), pruning))


def _cases_showing(kind: str, boards: Sequence[str], root_window: str) -> Iterator[SearchCase]:
    for board in boards:
        if pruning := _pruning(kind, board, root_window):
            yield make_case(kind, board, pruning)


def _kinds_of_cut(task: Task[TicTacToeSettings]) -> Sequence[str]:
    if "pruning" not in task.points:
        return ()
    if task.settings.root_window == "shared":
        return X_CUTS, O_CUTS, ROOT_CUTS
    return X_CUTS, O_CUTS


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


class TicTacToe(Kind[TicTacToeSettings]):
    settings_class = TicTacToeSettings

    def judge(self) -> SearchJudge:
        return SearchJudge(GameConvention(self.task), SearchAssessment, MISTAKES)

    def models(self) -> SearchModels:
        return SearchModels(self.task)

    def shrinker(self) -> BoardShrinker:
        return BoardShrinker(self.settings.root_window)

    def public_cases(self, dice: Dice) -> list[Case]:
        """The openings come first, before a timeout elsewhere can shorten their time."""
        openings = [tictactoe.EMPTY_BOARD] if self.settings.empty_board else []
        openings += _evenly(dice, with_a_choice(7), 2)
        cases = self._positions(dice, openings, _PUBLIC_SHARE, _BOARDS_PER_CUT)
        traps = _traps(dice, Style(prunes="pruning" in self.task.points))
        return [*cases, *(make_case(f"{tictactoe.player(b)}'s middle game", b) for b in traps)]

    def cases(self, dice: Dice) -> list[Case]:
        openings = [dice.pick(with_a_choice(8)), *_evenly(dice, with_a_choice(7), 3)]
        return self._positions(dice, openings, self.settings.cases // 12, _HIDDEN_BOARDS_PER_CUT)

    def _positions(self, dice: Dice, openings: list[str], share: int, per_cut: int) -> list[Case]:
        families = {
            "openings": openings,
            "O's middle game": _evenly(dice, with_a_choice(6), share),
            "X's middle game": _evenly(dice, with_a_choice(5), 4 * share),
            "O's endings": _evenly(dice, _unfinished(4), 3 * share)
            + _evenly(dice, _unfinished(2), share),
            "X's endings": _evenly(dice, _unfinished(3), 2 * share)
            + _evenly(dice, _unfinished(1), share),
        }
        cases = [make_case(name, board) for name, boards in families.items() for board in boards]
        for kind in _kinds_of_cut(self.task):
            boards = dice.shuffled(_unfinished(4, 5)) + dice.shuffled(_unfinished(6))
            cases += islice(_cases_showing(kind, boards, self.settings.root_window), per_cut)
        return cases

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        """For the value and the move. A right search need not cut on any one board."""
        board = read_board(written)
        if not tictactoe.children(board):
            raise ValueError("this game is over, and a search is given only unfinished ones")
        if board == tictactoe.EMPTY_BOARD and not self.settings.empty_board:
            raise ValueError("the task has `empty_board = false`; make a move on this board")
        return make_case(family, board)

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        probes = []
        for family in by_family(public_cases):
            probes += [case for case in family if case.visible.count(".") <= 5][:_PROBES_PER_FAMILY]
        return probes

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
            root = ""
            if self.settings.root_window == "shared":
                root = ", and one move below the root, using what the root's earlier moves secured"
            rules += [
                "**Pruning.** You *visit* a position by making a move from it or asking for its "
                "payoff, and *cut* there by leaving one of its children unvisited. You must cut "
                f"at X's turn and at O's turn{root}. Each kind of cut has a family of "
                f"{_BOARDS_PER_CUT} public boards and a few more, and needs the right value on all "
                "and a cut on one.",
                "When α equals β you may cut or go on. You may try moves in any order and keep a "
                "cache, though a cache alone cuts nothing. Fail-soft and fail-hard are both right.",
            ]
        return rules


class BoardShrinker(Shrinker[SearchCase]):
    def __init__(self, root_window: str) -> None:
        self._root_window = root_window

    def size(self, case: SearchCase) -> Any:
        """One side's missing cuts can hide those below the root, so they are shown first."""
        return case.family == ROOT_CUTS, case.visible.count("."), case.visible

    def simpler(self, case: SearchCase) -> Iterator[SearchCase]:
        _, *following = tictactoe.reachable(case.visible)
        later = [board for board in reversed(following) if tictactoe.children(board)]
        if pruning := case.expected.pruning:
            return _cases_showing(pruning.kind, later, self._root_window)
        return (make_case("example", board) for board in later)


class SearchModels(Models[TicTacToeSettings]):
    unmodelled_families = ("openings",)

    def right_program(self) -> str:
        style = {"prunes_ties": True, "takes_ties": False, "backwards": False}
        return program("trees", arguments=("game", "state"), returns=("value", "move"), **style)

    def right(self) -> Sequence[Model]:
        styles = list(trees.styles(prunes="pruning" in self.task.points))
        plain = [style for style in styles if not (style.compares_bounds or style.separate_root)]
        models = [Model(str(style), partial(_run, trees.right, style)) for style in plain]
        return [*models, Model("negamax", partial(_run, negamax, styles[0]))]

    def wrong(self) -> Sequence[Model]:
        points, cuts = self.task.points, _kinds_of_cut(self.task)
        features = Feature.MIN_ROOT
        if "move" in points:
            features |= Feature.MOVE
        if "move" in points and "value" in points:
            features |= Feature.PAIR
        if cuts:
            features |= Feature.PRUNING
        if cuts and "move" in points:
            features |= Feature.PRUNED_TIES
        if ROOT_CUTS in cuts:
            features |= Feature.SHARED_ROOT_WINDOW
        styles = _PRUNING_STYLES if cuts else list(trees.styles(prunes=False))
        return [
            Model(m.name, partial(_run, form, style), form is m.forms[0] and style == styles[0])
            for m in possible_mistakes(features)
            if m.name not in _HARMLESS_HERE
            for form in m.forms
            for style in styles
        ]


def _run(form: Form, style: Style, case: Case) -> Run:
    game, position = Game(case.visible), case.expected.solved
    if len(position.moves) > _MOST_EMPTY_SQUARES_MODELLED:
        return Run(Outcome.RETURNED, list(report(game, [position.value, MOVES[position.best[0]]])))
    answer = form(game, game.start, inf, style)
    answer = list(answer) if type(answer) is tuple else answer
    return Run(Outcome.RETURNED, list(report(game, answer)))
