from itertools import combinations, permutations

from hypothesis import given, settings
from hypothesis import strategies as st

from reference.queens import count_solutions, solve


def test_the_known_counts():
    assert [count_solutions(n) for n in range(1, 11)] == [1, 0, 0, 2, 10, 4, 40, 92, 352, 724]


@st.composite
def puzzles(draw):
    n = draw(st.integers(1, 7))
    places = st.integers(0, n - 1)
    return n, tuple(draw(st.dictionaries(places, places, max_size=3)).items())


@settings(derandomize=True, max_examples=120, deadline=None)
@given(puzzles())
def test_fixed_queens_against_trying_every_permutation(puzzle):
    n, fixed = puzzle
    boards = [
        list(board)
        for board in permutations(range(n))
        if all(board[row] == column for row, column in fixed)
        and all(abs(board[a] - board[b]) != b - a for a, b in combinations(range(n), 2))
    ]
    assert count_solutions(n, fixed) == len(boards)
    assert solve(n, fixed) == (boards[0] if boards else None)
