# tasks: minimax
class Best:
    value = move = None

    def offer(self, value, move, sign):
        if self.value and sign * value < sign * self.value:
            return
        self.value, self.move = value, move


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    best = Best()
    for m in game.actions(state):
        best.offer(minimax(game, game.result(state, m))[0], m, 1 if game.to_move(state) == "MAX" else -1)
    return best.value, best.move
