# tasks: alphabeta alphabeta_cutoff
class Node:
    def __init__(self, game, state, depth, move=None):
        self.state, self.move = state, move
        self.is_max = game.to_move(state) == "MAX"
        moves = game.actions(state) if depth != 0 else []
        self.children = [Node(game, game.result(state, m), depth - 1, m) for m in moves]
        self.value = self.best = None

    def back_up(self, game, alpha=None, beta=None):
        """None stands for a bound that nobody has secured yet."""
        if not self.children:
            self.value = game.evaluate(self.state)
        for child in self.children:
            child.back_up(game, alpha, beta)
            if self.value is None or (child.value > self.value if self.is_max else child.value < self.value):
                self.value, self.best = child.value, child.move
            if self.is_max and (alpha is None or self.value > alpha):
                alpha = self.value
            if not self.is_max and (beta is None or self.value < beta):
                beta = self.value
            if alpha is not None and beta is not None and alpha >= beta:
                break
        return self.value, self.best


def minimax(game, state):
    return Node(game, state, -1).back_up(game)


def alphabeta(game, state):
    return Node(game, state, -1).back_up(game)


def alphabeta_cutoff(game, state, depth):
    return Node(game, state, depth).back_up(game)
