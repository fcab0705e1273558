"""A game made from a nested list, for trying out your search. You need not hand this file in.

    game = Game([4, {"chance": [0.25, 0.75], "children": [[9, 2], [8, 6]]}])
    print(expectiminimax(game, game.start), game.read)

A number is a finished game, and a list is a choice. MAX moves first and turns alternate.
A dict with "chance" is a roll of the dice, with each child's probability. It takes nobody's turn.
A choice can also be a dict: {"children": [1, 2], "estimate": 5, "player": "MIN"}.
States are named A, B, C, ... level by level, and the move "A-B" leads from A to B.
"""


def name_of(number):
    return (name_of(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


class State:
    def __init__(self, name, player, value):
        self.name, self.player, self._value, self._moves = name, player, value, {}
        self._odds = []

    def __repr__(self):
        return f"<state {self.name}>"

    def __lt__(self, other):
        return self.name < other.name

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


class Game:
    """`start` is the root, and `read` names the states whose value was asked for, in order."""

    def __init__(self, tree):
        self.read = []
        waiting = [(None, tree, "MAX")]
        for number, (parent, written, player) in enumerate(waiting):
            if isinstance(written, list):
                written = {"children": written}
            elif not isinstance(written, dict):
                written = {"children": [], "estimate": written}
            state = State(
                name_of(number), written.get("player", player), written.get("estimate", 0)
            )
            if parent is None:
                self.start = state
            else:
                parent._moves[f"{parent.name}-{state.name}"] = state
            following = "MIN" if state.player == "MAX" else "MAX"
            if "chance" in written:
                state.player, state._odds, following = "CHANCE", written["chance"], player
            waiting += [(state, child, following) for child in written["children"]]

    def deals(self):
        """For a tree whose every move leads to the same roll: that roll, taken as the deal."""
        rolls, deals = self.start._moves, []
        for deal, probability in enumerate(next(iter(rolls.values()))._odds):
            state = State(f"A in deal {deal + 1}", "MAX", 0)
            state._moves = {move: list(rolls[move]._moves.values())[deal] for move in rolls}
            deals.append((probability, state))
        return deals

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

    def probability(self, state, move):
        if state.player != "CHANCE":
            raise ValueError(f"{state.player} chooses in {state}, so nothing is rolled")
        return state._odds[self.actions(state).index(move)]

    def is_terminal(self, state):
        return not state._moves

    def utility(self, state):
        if state._moves:
            raise ValueError(f"{state} has no utility, as the game is not over there")
        return self.evaluate(state)

    def evaluate(self, state):
        if state.name not in self.read:
            self.read.append(state.name)
        return state._value
