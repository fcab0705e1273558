"""Alpha-beta with a transposition table, for games that reach one state by several routes."""

from math import inf

from reference.game import MAX, Answer, Game, State


def alphabeta_with_table(game: Game, state: State, depth: float = inf) -> Answer:
    """A search within a window may learn only a bound, so the table holds a range per state."""
    table: dict[tuple[State, float], tuple[float, float]] = {}

    def search(state: State, depth: float, alpha: float, beta: float) -> Answer:
        if game.is_terminal(state):
            return game.utility(state), None
        if depth == 0:
            return game.evaluate(state), None
        low, high = table.get((state, depth), (-inf, inf))
        if low == high or low >= beta:
            return low, None
        if high <= alpha:
            return high, None

        maximising = game.to_move(state) == MAX
        best, best_move = (-inf if maximising else inf), None
        for move in game.actions(state):
            window = (max(alpha, best), beta) if maximising else (alpha, min(beta, best))
            value, _ = search(game.result(state, move), depth - 1, *window)
            if value > best if maximising else value < best:
                best, best_move = value, move
            if best >= beta if maximising else best <= alpha:
                break
        table[state, depth] = (best if best > alpha else low), (best if best < beta else high)
        return best, best_move

    return search(state, depth, -inf, inf)
