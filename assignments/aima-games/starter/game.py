"""A game made from a nested list, for trying out your search. You need not hand this file in.

    game = Game([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    print(minmax_decision(game.initial, game), game.read)

A number is a finished game, and a list is a choice. MAX moves first and turns alternate.
A choice can also be a dict: {"children": [1, 2], "estimate": 5, "player": "MIN"}.
States are named A, B, C, ... level by level, and the move "A-B" leads from A to B.
With `shared=True`, equal choices on one level are a single state, named after the first.
"""


def name_of(number):
    return (name_of(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


class State:
    def __init__(self, name, player, value):
        self.name, self.player, self._value, self._moves = name, player, value, {}

    def __repr__(self):
        return f"<state {self.name}>"

    def __lt__(self, other):
        return self.name < other.name

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


class Game:
    """`initial` is the root, and `read` names the states whose value was asked for, in order."""

    def __init__(self, tree, shared=False, utility_estimates=False):
        self.read, self._utility_estimates = [], utility_estimates
        waiting, first = [(None, tree, "MAX", 0)], {}
        for number, (parent, written, player, level) in enumerate(waiting):
            if isinstance(written, list):
                written = {"children": written}
            elif not isinstance(written, dict):
                written = {"children": [], "estimate": written}
            state = State(
                name_of(number), written.get("player", player), written.get("estimate", 0)
            )
            key = level, state.player, state._value, repr(written["children"])
            same = first.setdefault(key, state) if shared and written["children"] else state
            if parent is None:
                self.initial = state
            else:
                parent._moves[f"{parent.name}-{state.name}"] = same
            opponent = "MIN" if state.player == "MAX" else "MAX"
            waiting += [(state, child, opponent, level + 1) for child in written["children"]]

    def __deepcopy__(self, memo):
        return self

    def to_move(self, state):
        return state.player

    def actions(self, state):
        return list(state._moves)

    def result(self, state, move):
        if move not in self.actions(state):
            raise ValueError(f"{move!r} is not a move in {state}")
        return state._moves[move]

    def terminal_test(self, state):
        return not state._moves

    is_terminal = terminal_test

    def display(self, state):
        print(state)

    def utility(self, state, player):
        if player not in ("MAX", "MIN"):
            raise ValueError(f"{player!r} is not a player")
        if state._moves and not self._utility_estimates:
            raise ValueError(f"{state} has no utility, as the game is not over there")
        return self.evaluate(state) if player == "MAX" else -self.evaluate(state)

    def evaluate(self, state):
        """An estimate for MAX, from which to make an `eval_fn`."""
        if state.name not in self.read:
            self.read.append(state.name)
        return state._value
