"""Problems that are large in one way, for code that has a bound of its own: on the passes that it
makes, or as a number that stands for infinity. Each has a public form at the handout's bounds, and
a smaller hidden one."""

from __future__ import annotations

from itertools import islice, pairwise, product
from string import ascii_uppercase

from grader.core.dice import Dice
from grader.domains.csp.convention import Problem
from grader.domains.csp.conventions.crossword import slots

# The heuristics only count values. The other steps try pairs of them, and get fewer.
MOST_VALUES, MOST_PAIRED_VALUES = 1100, 110
LONGEST_CHAIN = 26
_LONG_WORD = 12


def chain(length: int, dice: Dice) -> Problem:
    """Each equals the next. One end lacks a value, which must go from them all, one by one."""
    names = dice.shuffled([f"V{number}" for number in range(length)])
    domains = {x: [1] if x == names[0] else [1, 2] for x in sorted(names)}
    constraints = dice.shuffled([[x, "==", y] for x, y in pairwise(names)])
    return {"domains": domains, "constraints": constraints}


def forced_chain(length: int, dice: Dice) -> Problem:
    """The same with no choice left, as a search with no inference must finish it in any order."""
    problem = chain(length, dice)
    return problem | {"domains": {x: [1] for x in problem["domains"]}}


def star(size: int, dice: Dice) -> Problem:
    """One variable borders on all the others, and only one of those rules out a value of it."""
    hub, *others = dice.shuffled([f"V{number}" for number in range(size)])
    domains = {x: [1, 2, 3] for x in sorted([hub, *others])} | {others[len(others) // 2]: [2]}
    return {"domains": domains, "constraints": [[hub, "!=", y] for y in others]}


def big_domains(size: int, dice: Dice) -> Problem:
    """The middle one has the fewest values."""
    first = size - dice.between(2, 5)
    domains = {"A": range(first + 1), "B": range(first), "C": range(size)}
    return {"domains": {x: list(each) for x, each in domains.items()}, "constraints": []}


def big_neighbour(size: int, dice: Dice) -> Problem:
    """Each value of A rules out most of B's, and finds any support only among the last. The
    smallest has none."""
    own = [0, *sorted(dice.shuffled(range(1, 9))[:3])]
    pairs = [[a, size - 1 - step] for a in own for step in range(a)]
    return {"domains": {"A": own, "B": list(range(size))}, "constraints": [["A", pairs, "B"]]}


def staircase(length: int, dice: Dice) -> Problem:
    """Words of three letters, each of which ends where the next begins. One variable lacks a word
    that starts and ends with E, so those must go from all the others, one by one."""
    squares = set()
    for step in range(length):
        row, column = step // 2 * 2, (step + 1) // 2 * 2
        squares |= {(row + k, column) if step % 2 else (row, column + k) for k in range(3)}
    height, width = (max(line) + 1 for line in zip(*squares, strict=True))
    grid = ["".join("_" if (i, j) in squares else "#" for j in range(width)) for i in range(height)]
    names, middles = list(slots(*grid)), dice.shuffled(ascii_uppercase)
    lacking = dice.pick(names)
    domains = {
        x: [f"{end}{middle}{end}" for end in ("A" if x == lacking else "AE")]
        for x, middle in zip(names, middles, strict=False)
    }
    return {"domains": domains, "grid": grid}


def open_staircase(length: int, dice: Dice) -> Problem:
    """The same grid, for a search. Any word fits anywhere, so no order of words is slow."""
    problem = staircase(length, dice)
    domains = {x: words[:1] for x, words in problem["domains"].items()}
    return problem | {"domains": domains, "assignment": {}}


def long_words(sizes: tuple[int, int], dice: Dice) -> Problem:
    """Two long words that cross at their last letters, with so many to choose from for each."""
    grid = ["#" * (_LONG_WORD - 1) + "_"] * (_LONG_WORD - 1) + ["_" * _LONG_WORD]
    middles = map("".join, product(ascii_uppercase, repeat=3))
    domains = {}
    for x, size, endings in zip(dice.shuffled(list(slots(*grid))), sizes, _ENDINGS, strict=True):
        own = islice(middles, size)
        words = (f"LONGWORD{m}{endings[n % len(endings)]}" for n, m in enumerate(own))
        domains[x] = sorted(words)
    return {"domains": dict(sorted(domains.items())), "grid": grid}


# The last letters of the two variables' words, in turn. S has no partner, and E the most.
_ENDINGS = "DSE", "EEEEEEEEEEEEEEEEEEED"
