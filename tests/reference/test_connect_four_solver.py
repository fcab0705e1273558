"""The bitboard solver and the students' game module share no code, and must agree."""

from functools import reduce
from random import Random

from grader.domains.games.worlds.connect_four import LINES, WIN, Game
from reference.alphabeta import alphabeta
from reference.connect_four import Position, solve

GAME = Game()


class Undecided(Game):
    def evaluate(self, state):
        return 0


def unfinished_games(count, lengths):
    """Random play that passes over its wins, so that it can last."""
    chance = Random(0)
    while count:
        moves, state = [], GAME.start
        for _ in range(chance.choice(lengths)):
            quiet = [m for m in GAME.actions(state) if not GAME.is_terminal(GAME.result(state, m))]
            if quiet:
                moves.append(chance.choice(quiet))
                state = GAME.result(state, moves[-1])
        count -= 1
        yield state, reduce(Position.play, moves, Position())


def winner_by_lines(state):
    fours = {"".join(state[row][column] for row, column in line) for line in LINES}
    return "X" if "XXXX" in fours else "O" if "OOOO" in fours else None


def test_there_are_69_lines():
    assert len(set(LINES)) == 69


def test_three_ways_of_finding_a_win_agree():
    wins = 0
    for state, position in unfinished_games(150, range(42)):
        children = {move: GAME.result(state, move) for move in GAME.actions(state)}
        assert position.moves() == list(children)
        assert position.winning_moves() == [m for m in children if winner_by_lines(children[m])]
        assert all(GAME.winner(child) == winner_by_lines(child) for child in children.values())
        wins += len(position.winning_moves())
    assert wins > 50


def test_proofs_agree_with_a_plain_search():
    seen = set()
    for state, position in unfinished_games(120, [*range(6, 16), *range(34, 42)]):
        sign = 1 if GAME.to_move(state) == "MAX" else -1
        for turns in (1, 2, 3):
            value = sign * alphabeta(Undecided(), state, 2 * turns)[0] // WIN
            assert solve(position, turns) == value
            seen.add((turns, value))
    assert len(seen) == 9
