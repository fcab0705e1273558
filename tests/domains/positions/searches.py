"""Right and wrong searches, in the calls that `games.program` provides."""

from tests.domains.positions.games import ALPHABETA, edited

LOOP, CUT = "for move in moves(state):", "if alpha >= beta:"
SORTED = (
    "for move in sorted(moves(state), key=lambda m: below(state, m, worth), reverse=maximising):"
)
LEAF = "    if depth == 0 or over(state):\n"
CACHED = """
table, plain = {}, ab
def ab(state, depth, alpha, beta, ply=0):
    place = key(state), depth, alpha, beta
    if place not in table or not ply:
        table[place] = plain(state, depth, alpha, beta, ply)
    return table[place]
"""
FAIL_HARD = """\
from math import inf

def ab(state, depth, alpha, beta):
    if depth == 0 or over(state):
        return worth(state), None
    choice = None
    for move in moves(state)[::-1]:
        value = below(state, move, lambda child: ab(child, depth - 1, alpha, beta))[0]
        if is_max(state):
            if value > beta:
                return beta, move
            if value > alpha:
                alpha, choice = value, move
        else:
            if value < alpha:
                return alpha, move
            if value < beta:
                beta, choice = value, move
    return (alpha if is_max(state) else beta), choice

def run(state, depth):
    return ab(state, depth, -inf, inf)
"""
BOUNDS = """
table, plain = {}, ab
def ab(state, depth, alpha, beta, ply=0):
    low, high = table.get((key(state), depth), (-inf, inf))
    if ply and (low == high or low >= beta or high <= alpha) and (low, high) != (-inf, inf):
        return (high if high <= alpha else low), None
    value, move = plain(state, depth, alpha, beta, ply)
    exact = depth == 0 or over(state)
    low = value if exact or value > alpha else low
    high = value if exact or value < beta else high
    table[key(state), depth] = low, high
    return value, move
"""
SCOUT = edited(
    ALPHABETA,
    "        value = below(",
    """\
        edge = alpha if maximising else beta
        if choice is not None and abs(edge) < inf:
            window = (edge, nextafter(edge, inf)) if maximising else (nextafter(edge, -inf), edge)
            value = below(state, move, lambda child: ab(child, depth - 1, *window, ply + 1))[0]
            if value <= edge if maximising else value >= edge:
                best = max(best, value) if maximising else min(best, value)
                continue
        value = below(""",
    "import inf",
    "import inf, nextafter",
)
DEEPENING = (
    "def run(state, depth):\n    return [ab(state, d + 1, -inf, inf) for d in range(depth)][-1]\n"
)

RIGHT = {
    "the textbook's": ALPHABETA,
    "keeps ties": edited(ALPHABETA, CUT, "if alpha > beta:"),
    "fail-hard from the right, and keeps ties": FAIL_HARD,
    "fail-hard in random order": "import random\n"
    + edited(FAIL_HARD, "moves(state)[::-1]", "random.sample(moves(state), len(moves(state)))"),
    "sorted": edited(ALPHABETA, LOOP, SORTED),
    "sorted for MAX alone": edited(
        ALPHABETA, LOOP, SORTED.replace("):", ") if maximising else moves(state):")
    ),
    "a cache by window that is never emptied": ALPHABETA + CACHED,
    "a table of bounds, sorted and deepening": edited(ALPHABETA, LOOP, SORTED) + BOUNDS + DEEPENING,
    "deepening": ALPHABETA + DEEPENING,
    "null windows": SCOUT,
    "looks ahead in the real game": edited(
        ALPHABETA,
        LOOP,
        "for move in sorted(moves(state), key=lambda m: below(state, m, lambda c: len(moves(c)))):",
    ),
}
WRONG = {
    "never-prunes": edited(ALPHABETA, CUT, "if False:"),
    "one-sided-pruning": edited(ALPHABETA, CUT, "if maximising and alpha >= beta:"),
    "root-bound-not-passed": edited(
        ALPHABETA, "alpha, beta, ply + 1))", "*((alpha, beta) if ply else (-inf, inf)), ply + 1))"
    ),
    "no-deep-cutoff": edited(
        ALPHABETA,
        "alpha, beta, ply + 1))",
        "*((best, inf) if maximising else (-inf, best)), ply + 1))",
    ),
    "always-maximise": edited(ALPHABETA, "maximising = is_max(state)", "maximising = True"),
    "min-max-swapped": edited(
        ALPHABETA, "maximising = is_max(state)", "maximising = not is_max(state)"
    ),
    "root-assumed-max": edited(
        ALPHABETA, "maximising = is_max(state)", "maximising = is_max(state) or not ply"
    ),
    "best-starts-at-zero": edited(ALPHABETA, "(-inf if maximising else inf), None", "0, None"),
    "tie-takes-pruned-move": edited(
        ALPHABETA,
        "value > best if maximising else value < best",
        "value >= best if maximising else value <= best",
    ),
    "move-not-tracked": edited(
        ALPHABETA, "best, choice = value, move", "best = value\n        choice = move"
    ),
    "truncates-values": edited(
        ALPHABETA,
        "return worth(state), None",
        "return worth(state) if over(state) else int(worth(state)), None",
    ),
    "depth-off-by-one": edited(ALPHABETA, "if depth == 0", "if depth < 0"),
    "depth-in-rounds": edited(ALPHABETA, "depth - 1, alpha", "depth - (ply % 2), alpha"),
    "depth-ignored": edited(ALPHABETA, "if depth == 0 or", "if"),
    "bad-initial-window": edited(ALPHABETA, "depth, -inf, inf)", "depth, 0, inf)"),
}
