"""A game-tree search taken apart into the decisions that a student makes while writing one.

`Rules` makes every decision rightly. A mistake overrides one of them, at the nodes where it
applies. A `Style` holds the choices that are free, so that one mistake can be modelled
however the code around it is written. `Parts` puts up to two mistakes into one search.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from math import inf
from typing import Any, NamedTuple, cast

from reference.chance import Outcomes, UpToChance, expectation
from reference.game import MAX, Answer, Game, Move, State


@dataclass(frozen=True)
class Style:
    prunes: bool = True
    fail_hard: bool = False
    keeps_ties: bool = False
    # Cuts on `alpha >= beta` after narrowing, where the textbook tests `best >= beta`.
    # With `fail_hard`, the narrowed bound is then what a cut returns.
    compares_bounds: bool = False
    # The root is a loop of its own, which never cuts.
    separate_root: bool = False
    right_to_left: bool = False
    # Among equal moves the last is kept. That is only right without pruning.
    last_best: bool = False

    def __str__(self) -> str:
        words = ["right to left" if self.right_to_left else "left to right"]
        if self.prunes:
            words.append("fail-hard" if self.fail_hard else "fail-soft")
            words.append("keeps ties" if self.keeps_ties else "prunes ties")
        if self.last_best:
            words.append("last best move")
        return ", ".join(words)


@dataclass(slots=True)
class Node:
    """The local variables of one call."""

    state: State
    maximising: bool
    ply: int
    depth: float
    alpha: float
    beta: float
    best: float = 0
    move: Move = None
    previous: float | None = None

    @property
    def worst(self) -> float:
        return -inf if self.maximising else inf

    def prefers(self, value: float, other: float) -> bool:
        return value > other if self.maximising else value < other


class Rules:
    """The style is consulted only where it makes a difference. So one run can stand for all the
    styles that agree on what was consulted."""

    def __init__(self, style: Style) -> None:
        self.style = style

    def root_maximises(self, game: Game, state: State) -> bool:
        return game.to_move(state) == MAX

    def root_window(self) -> tuple[float, float]:
        return -inf, inf

    def stops(self, game: Game, node: Node) -> bool:
        return node.depth <= 0 or game.is_terminal(node.state)

    def leaf_value(self, game: Game, node: Node) -> float:
        return game.evaluate(node.state)

    def first_best(self, node: Node) -> float:
        bound, worst = (node.alpha, -inf) if node.maximising else (node.beta, inf)
        clamped = bound != worst and self.style.fail_hard and not self._is_own_loop(node)
        return bound if clamped else worst

    def moves(self, game: Game, node: Node) -> Sequence[Move]:
        moves = game.actions(node.state)
        return moves[::-1] if len(moves) > 1 and self.style.right_to_left else moves

    def child_maximises(self, game: Game, node: Node, child: State) -> bool:
        return game.to_move(child) == MAX

    def child_depth(self, node: Node) -> float:
        return node.depth - 1

    def child_window(self, node: Node) -> tuple[float, float]:
        return node.alpha, node.beta

    def improves(self, node: Node, value: float) -> bool:
        return node.prefers(value, node.best) or (value == node.best and self.style.last_best)

    def consider(self, node: Node, move: Move, child: Node) -> None:
        if self.improves(node, child.best):
            node.best, node.move = child.best, move

    def narrow(self, node: Node, child: Node) -> None:
        if node.maximising:
            node.alpha = max(node.alpha, node.best)
        else:
            node.beta = min(node.beta, node.best)

    def reaches(self, larger: float, smaller: float) -> bool:
        return larger > smaller or (larger == smaller and not self.style.keeps_ties)

    def cuts(self, node: Node, child: Node) -> bool:
        value, alpha, beta = self.tested_value(node, child), node.alpha, node.beta
        by_value = self.reaches(value, beta) if node.maximising else self.reaches(alpha, value)
        by_bounds = self.reaches(alpha, beta)
        return by_bounds if by_bounds == by_value or self.style.compares_bounds else by_value

    def tested_value(self, node: Node, child: Node) -> float:
        return child.best if child.best == node.best or self.style.fail_hard else node.best

    def leaves_loop(self, node: Node, child: Node) -> bool:
        return self.style.prunes and self.cuts(node, child) and not self._is_own_loop(node)

    def cut_value(self, node: Node) -> float:
        bound = node.beta if node.maximising else node.alpha
        clamped = bound != node.best and self.style.fail_hard and not self.style.compares_bounds
        return bound if clamped else node.best

    def _is_own_loop(self, node: Node) -> bool:
        return node.ply == 0 and self.style.separate_root


Where = Callable[[Node], bool]


def search(game: Game, state: State, depth: float, rules: Rules, where: Where) -> Answer:
    """Searches by `rules` at the nodes that `where` picks, and rightly elsewhere."""
    right = Rules(rules.style)
    return _search_by(game, state, depth, rules, lambda node: rules if where(node) else right)


def _search_by(
    game: Game, state: State, depth: float, start: Rules, rules_at: Callable[[Node], Rules]
) -> Answer:
    def visit(node: Node) -> Node:
        here = rules_at(node)
        if here.stops(game, node):
            node.best = here.leaf_value(game, node)
            return node
        node.best = here.first_best(node)
        for move in here.moves(game, node):
            state = game.result(node.state, move)
            maximising = here.child_maximises(game, node, state)
            window = here.child_window(node)
            child = visit(Node(state, maximising, node.ply + 1, here.child_depth(node), *window))
            here.consider(node, move, child)
            here.narrow(node, child)
            if here.leaves_loop(node, child):
                node.best = here.cut_value(node)
                break
        return node

    root = visit(Node(state, start.root_maximises(game, state), 0, depth, *start.root_window()))
    return root.best, root.move


# A whole search, which makes a mistake in one particular way.
Form = Callable[[Game, State, float, Style], Any]
# What a chance node is worth, given its outcomes.
Combine = Callable[[Outcomes], float]
# Takes the search that it wraps, and then that search's arguments.
Wrapper = Callable[[Form, Any, State, float, Style], Any]


class Fault(NamedTuple):
    """Faulty rules, their arguments, and the nodes at which they apply."""

    rules: type[Rules]
    arguments: tuple[Any, ...]
    where: Where


@dataclass(frozen=True, eq=False)
class Parts:
    """A `Form` that is kept in parts, so that `together` can join two of them.

    faults      at most two
    own_search  a search that is written another way, and so takes no faults
    combine     what a chance node makes of its outcomes, if the search starts afresh below one
    wrappers    mistakes in the game that is searched, or in the answer
    """

    faults: tuple[Fault, ...] = ()
    own_search: Form | None = None
    combine: Combine | None = None
    wrappers: tuple[Wrapper, ...] = ()

    def __call__(self, game: Any, state: State, depth: float, style: Style) -> Any:
        form = self.own_search or self._search
        if self.combine:
            form = partial(_search_through_chance, form, self.combine)
        for wrapper in self.wrappers:
            form = partial(wrapper, form)
        return form(game, state, depth, style)

    def _search(self, game: Game, state: State, depth: float, style: Style) -> Any:
        right = Rules(style)
        if not self.faults:
            return _search_by(game, state, depth, right, lambda node: right)
        rules = [fault.rules(style, *fault.arguments) for fault in self.faults]
        if len(rules) == 1:
            return search(game, state, depth, rules[0], self.faults[0].where)
        # Where both faults apply, so does a class with both as bases. All three share their state.
        first, second = rules
        both = object.__new__(_both(cast(type, type(first)), cast(type, type(second))))
        both.__dict__ = first.__dict__ = second.__dict__ = vars(first) | vars(second)
        has_first, has_second = (fault.where for fault in self.faults)

        def rules_at(node: Node) -> Rules:
            if has_first(node):
                return both if has_second(node) else first
            return second if has_second(node) else right

        return _search_by(game, state, depth, both, rules_at)


def _parts_of(form: Form) -> Parts:
    return form if isinstance(form, Parts) else Parts(own_search=form)


def around(form: Form, wrapper: Wrapper) -> Parts:
    parts = _parts_of(form)
    return replace(parts, wrappers=(*parts.wrappers, wrapper))


def through_chance(form: Form, combine: Combine = expectation) -> Parts:
    """A search for two players, started afresh under each chance node."""
    return replace(_parts_of(form), combine=combine)


def together(one: Form, other: Form) -> Parts | None:
    """None if no search can make both mistakes."""
    first, second = sorted(map(_parts_of, (one, other)), key=lambda parts: not parts.own_search)
    faults = first.faults + second.faults
    wrong_averages = {first.combine, second.combine} - {None, expectation}
    if second.own_search or (first.own_search and (faults or wrong_averages)):
        return None
    if len(wrong_averages) > 1 or (
        len(faults) > 1 and _are_related(faults[0].rules, faults[1].rules)
    ):
        return None
    combine = next(iter(wrong_averages), first.combine)
    return Parts(faults, first.own_search, combine, first.wrappers + second.wrappers)


def _are_related(one: type, other: type) -> bool:
    return issubclass(one, other) or issubclass(other, one)


@cache
def _both(*bases: type) -> type[Rules]:
    return type("Both", bases, {})


def _search_through_chance(
    form: Form, combine: Combine, game: Any, state: State, depth: float, style: Style
) -> Any:
    view = UpToChance(game, state, depth, lambda g, s, left: form(g, s, left, style), combine)
    return form(view, state, depth, style)


def negamax(
    game: Game,
    state: State,
    depth: float,
    style: Style,
    *,
    leaf_signs: tuple[int, int] = (1, -1),
    child_sign: int = -1,
    root_negates: bool = True,
    window: Callable[[float, float], tuple[float, float]] = lambda alpha, beta: (-beta, -alpha),
) -> Answer:
    """Negamax, with a parameter for each change of sign that can go wrong. `leaf_signs` multiply
    a leaf's value when MAX is to move there, and when MIN is."""

    def visit(
        state: State, depth: float, alpha: float, beta: float, sign: int = child_sign
    ) -> Answer:
        if depth <= 0 or game.is_terminal(state):
            leaf_sign = leaf_signs[0] if game.to_move(state) == MAX else leaf_signs[1]
            return leaf_sign * game.evaluate(state), None
        best, best_move = (alpha if style.fail_hard else -inf), None
        mover = game.to_move(state)
        moves = game.actions(state)
        for move in moves[::-1] if style.right_to_left else moves:
            child = game.result(state, move)
            if game.to_move(child) == mover:
                value = visit(child, depth - 1, alpha, beta)[0]
            else:
                value = sign * visit(child, depth - 1, *window(alpha, beta))[0]
            if value > best or (value == best and style.last_best):
                best, best_move = value, move
            alpha = max(alpha, best)
            reached = alpha if alpha == best or style.compares_bounds else best
            if style.prunes and (reached > beta or (reached == beta and not style.keeps_ties)):
                return (beta if style.fail_hard else best), best_move
        return best, best_move

    value, move = visit(state, depth, -inf, inf, child_sign if root_negates else 1)
    return (value if game.to_move(state) == MAX else -value), move
