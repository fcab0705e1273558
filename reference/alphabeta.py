"""Alpha-beta, with or without a depth limit.

alpha is the most that MAX is already sure of on the path from the root, and beta the least
that MIN is. Once they cross, nobody would let play reach this node.
"""

from math import inf

from reference.game import MAX, Answer, Game, State


def alphabeta(
    game: Game,
    state: State,
    depth: float = inf,
    *,
    fail_hard: bool = False,
    prune_ties: bool = True,
    shared_root_window: bool = True,
) -> Answer:
    """The value of `state` looking `depth` plies ahead, and a best move.

    fail_hard           a node reports its value clamped to the window, not its best bound
    prune_ties          cut when alpha == beta too, not only when alpha > beta
    shared_root_window  what one root move secures narrows the search of the next
    """

    def search(state: State, depth: float, alpha: float, beta: float, narrows: bool) -> Answer:
        if game.is_terminal(state):
            return game.utility(state), None
        if depth == 0:
            return game.evaluate(state), None

        maximising = game.to_move(state) == MAX
        floor, ceiling = alpha, beta
        best, best_move = (-inf if maximising else inf), None
        for move in game.actions(state):
            value, _ = search(game.result(state, move), depth - 1, alpha, beta, True)
            if value > best if maximising else value < best:
                best, best_move = value, move
            if narrows and maximising:
                alpha = max(alpha, best)
            elif narrows:
                beta = min(beta, best)
            if alpha > beta or (prune_ties and alpha == beta):
                break
        return (min(max(best, floor), ceiling) if fail_hard else best), best_move

    return search(state, depth, -inf, inf, shared_root_window)
