from math import inf


class Frame:
    def __init__(self, game, state, alpha, beta):
        self.state, self.alpha, self.beta = state, alpha, beta
        self.is_max = game.to_move(state) == "MAX"
        self.todo = game.actions(state)[::-1]
        self.best = -inf if self.is_max else inf
        self.move = self.trying = None

    def receive(self, value):
        if value > self.best if self.is_max else value < self.best:
            self.best, self.move = value, self.trying
        if self.is_max:
            self.alpha = max(self.alpha, value)
        else:
            self.beta = min(self.beta, value)


def loop(game, state, depth, prune):
    stack = [Frame(game, state, -inf, inf)]
    while True:
        top = stack[-1]
        if not top.todo or (prune and top.alpha >= top.beta):
            stack.pop()
            if not stack:
                return top.best, top.move
            stack[-1].receive(top.best)
            continue
        top.trying = top.todo.pop()
        child = game.result(top.state, top.trying)
        if len(stack) == depth or game.is_terminal(child):
            top.receive(game.evaluate(child))
        else:
            stack.append(Frame(game, child, top.alpha, top.beta))


def minimax(game, state):
    return loop(game, state, inf, False)


def alphabeta(game, state):
    return loop(game, state, inf, True)


def alphabeta_cutoff(game, state, depth):
    return loop(game, state, depth, True)
