"""Faulty `Rules` for a tree search. Each class gets one decision wrong."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf

from reference.game import MAX, Game, Move, State
from reference.mistakes.engine import Node, Rules, Style

# Backing values up.


class ReturnInsideLoop(Rules):
    def moves(self, game: Game, node: Node) -> Sequence[Move]:
        return super().moves(game, node)[:1]


class LastChildWins(Rules):
    def improves(self, node: Node, value: float) -> bool:
        return True


class MoveNotTracked(Rules):
    def consider(self, node: Node, move: Move, child: Node) -> None:
        super().consider(node, move, child)
        node.move = move


class CompareWithPrevious(Rules):
    def improves(self, node: Node, value: float) -> bool:
        previous, node.previous = node.previous, value
        if previous is None or (value == previous and self.style.last_best):
            return True
        return node.prefers(value, previous)


class AssumesAlternation(Rules):
    def child_maximises(self, game: Game, node: Node, child: State) -> bool:
        return not node.maximising


class SamePlayerTwice(Rules):
    """The root calls its own side's helper, and the helpers alternate from there."""

    def child_maximises(self, game: Game, node: Node, child: State) -> bool:
        return node.maximising if node.ply == 0 else not node.maximising


class AlwaysMaximise(Rules):
    def child_maximises(self, game: Game, node: Node, child: State) -> bool:
        return True


class MinKeepsLargest(Rules):
    """MIN has its own branch, with MAX's comparison pasted into it."""

    def first_best(self, node: Node) -> float:
        return -inf

    def improves(self, node: Node, value: float) -> bool:
        return value > node.best


class MinMaxSwapped(Rules):
    def root_maximises(self, game: Game, state: State) -> bool:
        return game.to_move(state) != MAX

    def child_maximises(self, game: Game, node: Node, child: State) -> bool:
        return game.to_move(child) != MAX


class RootAssumedMax(AssumesAlternation):
    def root_maximises(self, game: Game, state: State) -> bool:
        return True


class OnlyRootAssumedMax(Rules):
    def root_maximises(self, game: Game, state: State) -> bool:
        return True


class StartsAt(Rules):
    """The running best starts at -size for MAX and at +size for MIN, not at infinity."""

    def __init__(self, style: Style, size: float) -> None:
        super().__init__(style)
        self.size = size

    def first_best(self, node: Node) -> float:
        return -self.size if node.maximising else self.size


class ZeroIsFalsy(Rules):
    def improves(self, node: Node, value: float) -> bool:
        return not node.best or super().improves(node, value)


class Truncates(Rules):
    def __init__(self, style: Style, convert: Callable[[float], float]) -> None:
        super().__init__(style)
        self.convert = convert

    def leaf_value(self, game: Game, node: Node) -> float:
        value = super().leaf_value(game, node)
        return value if abs(value) == inf else self.convert(value)


class DeepMoveReturned(Rules):
    def consider(self, node: Node, move: Move, child: Node) -> None:
        super().consider(node, move if child.move is None else child.move, child)


# Counting depth, and stopping.


class DepthStep(Rules):
    """Going down a ply lowers the depth by `step`, not by 1."""

    def __init__(self, style: Style, step: int) -> None:
        super().__init__(style)
        self.step = step

    def child_depth(self, node: Node) -> float:
        return node.depth - self.step


class DepthStepPastZero(DepthStep):
    """Stops on `depth == 0`, which a long step can miss."""

    def stops(self, game: Game, node: Node) -> bool:
        return node.depth == 0 or game.is_terminal(node.state)


class StopsOnePlyEarly(Rules):
    def stops(self, game: Game, node: Node) -> bool:
        return node.depth <= 1 or game.is_terminal(node.state)


class StopsOnlyAtOne(Rules):
    def stops(self, game: Game, node: Node) -> bool:
        return node.depth == 1 or game.is_terminal(node.state)


class DepthIgnored(Rules):
    def stops(self, game: Game, node: Node) -> bool:
        return game.is_terminal(node.state)


class NoTerminalTest(Rules):
    def stops(self, game: Game, node: Node) -> bool:
        return node.depth <= 0


class UtilityAtCutoff(Rules):
    def leaf_value(self, game: Game, node: Node) -> float:
        return game.utility(node.state)


# Keeping and using alpha and beta.


class NeverCuts(Rules):
    def leaves_loop(self, node: Node, child: Node) -> bool:
        return False


class NeverNarrows(Rules):
    def narrow(self, node: Node, child: Node) -> None:
        """The bounds stay as they were inherited."""


class OnlyParentsBound(Rules):
    def child_window(self, node: Node) -> tuple[float, float]:
        own = node.worst if node.move is None else node.best
        return (own, inf) if node.maximising else (-inf, own)


class DropsOpponentsBound(Rules):
    def child_window(self, node: Node) -> tuple[float, float]:
        return (node.alpha, inf) if node.maximising else (-inf, node.beta)


class OverwritesBound(Rules):
    """`alpha = best` forgets a larger alpha from further up."""

    def narrow(self, node: Node, child: Node) -> None:
        if node.maximising:
            node.alpha = node.best
        else:
            node.beta = node.best


class TieTakesPrunedMove(Rules):
    def improves(self, node: Node, value: float) -> bool:
        return value == node.best or node.prefers(value, node.best)


class SharedBounds(Rules):
    def narrow(self, node: Node, child: Node) -> None:
        node.alpha, node.beta = child.alpha, child.beta
        super().narrow(node, child)


class SharedBoundsCutFirst(Rules):
    """Shared bounds, where a cut returns before the bound is narrowed."""

    def narrow(self, node: Node, child: Node) -> None:
        node.alpha, node.beta = child.alpha, child.beta
        if not self.leaves_loop(node, child):
            super().narrow(node, child)


class BoundsSwapped(Rules):
    def child_window(self, node: Node) -> tuple[float, float]:
        return node.beta, node.alpha


class CutAgainstOwnBound(Rules):
    """The test comes after narrowing. A strict one would never cut, which is another mistake."""

    def cuts(self, node: Node, child: Node) -> bool:
        return node.best == (node.alpha if node.maximising else node.beta)


class RemembersOwnBound(Rules):
    """For mistakes that use the node's own bound as it stood before the latest child."""

    def narrow(self, node: Node, child: Node) -> None:
        node.previous = node.alpha if node.maximising else node.beta
        super().narrow(node, child)

    def old_bound(self, node: Node) -> float:
        return node.worst if node.previous is None else node.previous


class CutAgainstOwnOldBound(RemembersOwnBound):
    def cuts(self, node: Node, child: Node) -> bool:
        value, bound = self.tested_value(node, child), self.old_bound(node)
        return self.reaches(value, bound) if node.maximising else self.reaches(bound, value)


class ReturnsWrongBound(RemembersOwnBound):
    def cut_value(self, node: Node) -> float:
        return self.old_bound(node)


class NarrowWindow(Rules):
    def __init__(self, style: Style, alpha: float, beta: float) -> None:
        super().__init__(style)
        self.window = alpha, beta

    def root_window(self) -> tuple[float, float]:
        return self.window


class UpdatesWrongBound(Rules):
    """`beta = min(beta, best)` at a MAX node."""

    def source(self, node: Node, child: Node) -> float:
        return node.best

    def narrow(self, node: Node, child: Node) -> None:
        if node.maximising:
            node.beta = min(node.beta, self.source(node, child))
        else:
            node.alpha = max(node.alpha, self.source(node, child))


class NarrowsFromOtherBound(Rules):
    """`beta = min(alpha, best)` at a MIN node."""

    def narrow(self, node: Node, child: Node) -> None:
        if node.maximising:
            node.alpha = max(node.beta, node.best)
        else:
            node.beta = min(node.alpha, node.best)


class NarrowsFromOtherBoundAndCuts(NarrowsFromOtherBound):
    """Also cuts on a tie, whether or not the assignment permits one."""

    def cuts(self, node: Node, child: Node) -> bool:
        return node.alpha >= node.beta


class UpdatesWrongBoundFromChild(UpdatesWrongBound):
    def source(self, node: Node, child: Node) -> float:
        return child.best


class AssignsWrongBound(Rules):
    """`beta = best` at a MAX node."""

    def narrow(self, node: Node, child: Node) -> None:
        if node.maximising:
            node.beta = node.best
        else:
            node.alpha = node.best


# Wrong only under some settings.


class MoversPayoff(Rules):
    """`utility(state, game.to_move(state))`, where the root's player was meant."""

    def leaf_value(self, game: Game, node: Node) -> float:
        value = super().leaf_value(game, node)
        return value if game.to_move(node.state) == self.player else -value

    def root_maximises(self, game: Game, state: State) -> bool:
        self.player = game.to_move(state)
        return super().root_maximises(game, state)


class CutsOnEquality(Rules):
    def reaches(self, larger: float, smaller: float) -> bool:
        return larger >= smaller


class NeverCutsOnEquality(Rules):
    def reaches(self, larger: float, smaller: float) -> bool:
        return larger > smaller


class KeepsEveryResult(Rules):
    """Whatever a search of a state returned is used as that state's value from then on."""

    def __init__(self, style: Style, keeps_cut_nodes: bool) -> None:
        super().__init__(style)
        self.keeps_cut_nodes = keeps_cut_nodes
        self.table: dict[State, float] = {}
        self.cut: set[State] = set()

    def stops(self, game: Game, node: Node) -> bool:
        return node.state in self.table or super().stops(game, node)

    def leaf_value(self, game: Game, node: Node) -> float:
        if node.state in self.table:
            return self.table[node.state]
        return super().leaf_value(game, node)

    def cut_value(self, node: Node) -> float:
        self.cut.add(node.state)
        return super().cut_value(node)

    def consider(self, node: Node, move: Move, child: Node) -> None:
        if self.keeps_cut_nodes or child.state not in self.cut:
            self.table[child.state] = child.best
        self.cut.discard(child.state)
        super().consider(node, move, child)
