"""Which mistakes a tree task leaves room for: those in `trees`, and those that need chance, rounds
of several agents, shared states or a rule on ties."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

from reference.chance import CHANCE, ChanceGame, Outcomes, WeightedTreeGame, expectation
from reference.game import MAX, MIN, Answer, Game, Move, State
from reference.minimax import minimax
from reference.mistakes import trees_rules as faulty
from reference.mistakes.engine import Combine, Form, Style, around, search, through_chance
from reference.mistakes.features import Feature
from reference.mistakes.trees import MISTAKES, Mistake, at, right

_OF_CUTS = (Feature.PRUNING, Feature.PRUNED_TIES, Feature.SHARED_ROOT_WINDOW)
_NEGAMAX = ("negamax-sign", "negamax-window-not-flipped")
# The mistakes that a feature leaves no room for, or turns into others.
_RULED_OUT: dict[Feature, Collection[str]] = {
    Feature.PAYOFF_BY_PLAYER: ("negamax-sign",),
    Feature.MOVES_BY_POSITION: ("index-for-move", "deep-move-returned"),
    Feature.ROUNDS: (*_NEGAMAX, "same-player-twice"),
    Feature.RANDOM_GHOSTS: ("always-maximise", "deep-move-returned", "prunes-chance-nodes"),
    Feature.DICE: _NEGAMAX,
    Feature.DEALS: ("prunes-chance-nodes", "deep-move-returned"),
}


def right_search(features: Feature) -> Form:
    return through_chance(right) if features & (Feature.CHANCE | Feature.DEALS) else right


def possible_mistakes(features: Feature) -> Iterator[Mistake]:
    known = [
        *MISTAKES,
        # Each of these is right, unless the assignment asks for the other.
        Mistake("cuts-on-equality", at("all", faulty.CutsOnEquality), Feature.TIES_KEPT),
        Mistake("no-cut-on-equality", at("all", faulty.NeverCutsOnEquality), Feature.TIES_PRUNED),
    ]
    if Feature.ROUNDS in features:
        known = [mistake for mistake in known if mistake.needs != Feature.DEPTH]
        # Values in these games stay below 9999, which is therefore a sound infinity.
        sentinels = at("all", faulty.StartsAt, 999) + at("all", faulty.StartsAt, 1000)
        known.append(Mistake("no-terminal-test", at("all", faulty.NoTerminalTest)))
        known.append(Mistake("sentinel-too-small", sentinels))
    if Feature.PAYOFF_BY_PLAYER in features:
        known.append(Mistake("utility-for-wrong-player", at("all", faulty.MoversPayoff)))
    if Feature.SHARED_STATES in features:
        known += _WITH_SHARED_STATES
    if features & (Feature.CHANCE | Feature.DEALS):
        known = [*map(_with_chance_nodes, known), *_WITH_CHANCE]
    if Feature.ROUNDS in features:
        known += _in_rounds(right_search(features))
    ruled_out = {name for each, names in _RULED_OUT.items() if each in features for name in names}
    for mistake in known:
        of_unseen_cuts = mistake.needs in _OF_CUTS and Feature.UNSEEN_CUTS in features
        if (mistake.needs in features or of_unseen_cuts) and mistake.name not in ruled_out:
            yield mistake


def must_fail(mistake: Mistake, features: Feature, textbook: Style) -> bool:
    """Where reads are not judged, a mistake in pruning may cost nothing but time."""
    if mistake.name == "move-not-tracked":
        return Feature.MOVE in features
    if mistake.needs == Feature.PRUNED_TIES and textbook.keeps_ties:
        return False
    return mistake.needs in features


# Shared states.


def _cached(keeps_cut_nodes: bool, game: Game, state: State, depth: float, style: Style) -> Answer:
    rules = faulty.KeepsEveryResult(style, keeps_cut_nodes)
    return search(game, state, depth, rules, lambda node: True)


# The second stores only nodes that tried every move, but a cut below them still makes a bound.
_WITH_SHARED_STATES = [
    Mistake("cache-bound-as-exact", [partial(_cached, True)]),
    Mistake("cache-bound-as-exact", [partial(_cached, False)]),
]


# Chance.


def _truncating(convert: Callable[[float], float]) -> Form:
    def run(form: Form, game: Any, *rest: Any) -> Any:
        exact = game.evaluate
        game.evaluate = lambda state: convert(exact(state))
        return form(game, *rest)

    return around(through_chance(right), run)


def _with_chance_nodes(mistake: Mistake) -> Mistake:
    """A mistake from `trees`, as it looks in a game of chance."""
    if mistake.name == "truncates-values":
        # Its usual forms would take chance nodes for leaves, and round averages too.
        return replace(mistake, forms=[_truncating(each) for each in (int, round, math.floor)])
    return replace(mistake, forms=list(map(through_chance, mistake.forms)))


def _values(outcomes: Outcomes) -> list[float]:
    return [value for _, value in outcomes]


def _total(outcomes: Outcomes) -> float:
    return sum(_values(outcomes))


def _combining(*combines: Combine) -> list[Form]:
    return [through_chance(right, combine) for combine in combines]


def _keeps_window(cuts: bool, game: Any, root: State, depth: float, style: Style) -> Answer:
    """Outcomes are searched within the window from above, so bounds are averaged as if they
    were values. With `cuts`, a chance node also stops at an outcome that looks too bad."""

    def visit(state: State, depth: float, alpha: float, beta: float) -> Answer:
        if depth == 0 or game.is_terminal(state):
            return game.evaluate(state), None
        player, best_move = game.to_move(state), None
        best = {MAX: -inf, MIN: inf, CHANCE: 0.0}[player]
        moves = game.actions(state)
        for move in moves[::-1] if style.right_to_left else moves:
            value = visit(game.result(state, move), depth - 1, alpha, beta)[0]
            if player == CHANCE:
                best += game.probability(state, move) * value
                if cuts and not alpha < best < beta:
                    break
                continue
            if value > best if player == MAX else value < best:
                best, best_move = value, move
            alpha, beta = (max(alpha, best), beta) if player == MAX else (alpha, min(beta, best))
            if alpha > beta or (alpha == beta and not style.keeps_ties):
                break
        return best, best_move

    return visit(root, depth, -inf, inf)


def _deal_by_deal(game: ChanceGame, root: State) -> list[tuple[float, dict[Move, float]]]:
    """Each deal's probability, and what each move is worth in it. Deals are given as a tree in
    which every move leads to a chance node, with one outcome for each deal."""
    rolls = {move: game.result(root, move) for move in game.actions(root)}
    first = next(iter(rolls.values()))

    def worth(roll: State, deal: int) -> float:
        return minimax(game, game.result(roll, game.actions(roll)[deal]))[0]

    return [
        (game.probability(first, outcome), {move: worth(rolls[move], deal) for move in rolls})
        for deal, outcome in enumerate(game.actions(first))
    ]


def _best_in_each_deal(pick: str, game: Any, root: State, depth: float, style: Style) -> Answer:
    """Each deal is solved by itself, and the move is then picked by vote or by its winnings."""
    deals = _deal_by_deal(game, root)
    tally: dict[Move, float] = {}
    for probability, worth in deals:
        move = max(worth, key=worth.__getitem__)
        tally[move] = tally.get(move, 0) + probability * (worth[move] if pick == "winnings" else 1)
    move = max(tally, key=tally.__getitem__)
    if pick == "vote":
        return expectation([(probability, worth[move]) for probability, worth in deals]), move
    if pick == "winnings":
        return tally[move], move
    return expectation([(probability, max(worth.values())) for probability, worth in deals]), move


_WITH_CHANCE = [
    Mistake("sum-not-average", _combining(_total)),
    Mistake(
        "ignores-probabilities", _combining(lambda o: _total(o) / len(o)), Feature.UNEQUAL_ODDS
    ),
    Mistake("double-normalised", _combining(lambda o: expectation(o) / len(o))),
    Mistake(
        "integer-division",
        _combining(
            lambda o: math.floor(round(expectation(o), 9)),
            lambda o: int(round(expectation(o), 9)),
            lambda o: _total(o) // len(o),
            lambda o: sum(value // len(o) for value in _values(o)),
        ),
    ),
    Mistake(
        "min-at-chance",
        _combining(lambda o: min(_values(o)), lambda o: min(p * value for p, value in o)),
    ),
    Mistake(
        "one-outcome-only",
        _combining(
            lambda o: o[-1][0] * o[-1][1],
            lambda o: o[0][0] * o[0][1],
            lambda o: o[0][1],
            lambda o: o[-1][1],
            lambda o: max(o, key=lambda outcome: outcome[0])[1],
        ),
    ),
    Mistake("prunes-chance-nodes", [partial(_keeps_window, True)]),
    Mistake("prunes-chance-nodes", [partial(_keeps_window, False)], Feature.DICE),
    Mistake(
        "best-move-per-deal",
        [partial(_best_in_each_deal, pick) for pick in ("clairvoyant", "vote", "winnings")],
        Feature.DEALS,
    ),
]


# Rounds of several agents.


class OutOfTurn(ValueError):
    """An agent was made to move when it was another's turn."""


class RoundNotOver(OutOfTurn):
    """Agent 0 was made to move before the last of the others had."""


class RoundsGame(WeightedTreeGame):
    """Agents move in turn, from agent 0. `claims` gives the agent that the search moves at a
    ply, and the game refuses a wrong one. With `flat_scores`, an unfinished game's score is 0."""

    def __init__(self, *tables: Any, plies: Sequence[int], agents: int, flat_scores: bool) -> None:
        super().__init__(*tables)
        self.plies, self.agents, self.flat_scores = plies, agents, flat_scores
        self.claims: Callable[[int], int] = lambda ply: ply % agents

    def result(self, state: int, move: Move) -> int:
        ply = self.plies[state]
        claimed, due = self.claims(ply), ply % self.agents
        if claimed != due:
            raise RoundNotOver if claimed == 0 and due > 1 else OutOfTurn
        return super().result(state, move)


def _in_rounds(right: Form) -> list[Mistake]:
    """Ways of miscounting rounds and agents, around a search that is otherwise `right`."""

    def looking(plies: Callable[[int, int], float]) -> Form:
        def run(form: Form, game: Any, state: State, limit: float, style: Style) -> Any:
            reach = limit if limit == inf else plies(int(limit) // game.agents, game.agents)
            return form(game, state, reach, style)

        return around(right, run)

    def moving(claims: Callable[[int, int], int], base: Form) -> Form:
        def run(form: Form, game: Any, *rest: Any) -> Any:
            game.claims = lambda ply: claims(ply, game.agents)
            return form(game, *rest)

        return around(base, run)

    def by_score(form: Form, game: Any, *rest: Any) -> Any:
        evaluate = game.evaluate
        if game.flat_scores:
            game.evaluate = lambda state: evaluate(state) if game.is_terminal(state) else 0
        return form(game, *rest)

    return [
        Mistake("ignores-evaluation-function", [around(right, by_score)]),
        Mistake(
            "depth-off-by-one",
            [
                looking(lambda rounds, agents: (rounds + 1) * agents),
                looking(lambda rounds, agents: (rounds - 1) * agents),
                looking(lambda rounds, agents: (rounds - 1) * agents or 1),
                looking(lambda rounds, agents: (rounds - 1) * agents or inf),
                looking(lambda rounds, agents: (rounds - 1) * agents + 1),
                looking(lambda rounds, agents: rounds * agents + 1),
                looking(lambda rounds, agents: rounds * agents - 1),
            ],
        ),
        Mistake(
            "depth-in-rounds",
            [
                looking(lambda rounds, agents: rounds),
                looking(lambda rounds, agents: rounds + 1),
                looking(lambda rounds, agents: 2 * rounds),
                # The depth falls after every move but agent 0's.
                looking(lambda rounds, agents: rounds + 1 + (rounds - 1) // (agents - 1)),
            ],
        ),
        Mistake("depth-ignored", [looking(lambda rounds, agents: inf)]),
        Mistake(
            "skips-an-agent",
            [moving(lambda ply, agents: ply % 2, looking(lambda rounds, agents: 2 * rounds))],
        ),
        Mistake("wrong-agent", [moving(lambda ply, agents: min(ply % agents, 1), right)]),
    ]
