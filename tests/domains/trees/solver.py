"""One search, written out for any task's signature, with places at which to break it."""

from tests.domains.trees.tasks import assignment_of

BODY = """\
INF = float("inf")


def unit_count(game, state, depth):
    if UNIT in ("branches", None):
        return 1
    below = [] if depth == 0 else [game.result(state, m) for m in game.actions(state)]
    own = UNIT == "nodes" or not below
    return own + sum(unit_count(game, child, depth - 1) for child in below)


def search(game, state, depth, low, high, table):
    if depth == 0 or not game.actions(state):
        return game.evaluate(state), None, 0
    if state in table:
        return table[state], None, 0
    moves, player = game.actions(state), game.to_move(state)
    if player == "CHANCE":
        total = 0
        for move in moves:
            value = search(game, game.result(state, move), depth - 1, -INF, INF, table)[0]
            total += game.probability(state, move) * value
        return total, None, 0
    best, best_move, pruned = (-INF if player == "MAX" else INF), None, 0
    alpha, beta = low, high
    for move in moves:
        child = game.result(state, move)
        if alpha >= beta:
            pruned += unit_count(game, child, depth - 1)
            continue
        value, _, below = search(game, child, depth - 1, alpha, beta, table)
        pruned += below
        if value > best if player == "MAX" else value < best:
            best, best_move = value, move
        alpha, beta = (max(alpha, best), beta) if player == "MAX" else (alpha, min(beta, best))
    if low < best < high:
        table[state] = best
    return best, best_move, pruned


class Lists:
    def __init__(self, tree, maximizing):
        self.tree, self.first = tree, maximizing

    def evaluate(self, path):
        node = self.tree
        for step in path:
            node = node[step]
        return node

    def actions(self, path):
        node = self.evaluate(path)
        return list(range(len(node))) if isinstance(node, list) else []

    def result(self, path, move):
        return (*path, move)

    def to_move(self, path):
        return "MAX" if (len(path) % 2 == 0) == self.first else "MIN"
"""


def solver_for(name, *changes):
    """`changes` are (old, new) pairs, each of which must apply."""
    settings = assignment_of(name).tasks[0][1].settings
    lines = [f"def solve({', '.join(settings.arguments)}):"]
    if settings.interface == "list":
        first = "maximizing" if "maximizing" in settings.arguments else "True"
        lines.append(f"    game, state = Lists(tree, {first}), ()")
    depth = "depth" if settings.depth_limited else "INF"
    window = "alpha, beta" if "alpha" in settings.arguments else "-INF, INF"
    lines.append(f"    value, move, pruned = search(game, state, {depth}, {window}, {{}})")
    lines.append(f"    return {', '.join(settings.returns)}")
    unit = settings.counts if "pruned" in settings.returns else None
    source = f"UNIT = {unit!r}\n{BODY}\n\n" + "\n".join(lines) + "\n"
    for old, new in changes:
        assert old in source, old
        source = source.replace(old, new)
    return source
