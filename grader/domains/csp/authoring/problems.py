"""Drawing problems at random. Each function gives a problem without a step's arguments."""

from __future__ import annotations

from itertools import combinations, islice, pairwise, permutations, product
from string import ascii_uppercase
from typing import Any

from grader.core.dice import Dice
from grader.domains.csp.convention import Problem, slots

GROUPS = 14
# From five letters, so that words often agree where they cross.
_VOCABULARY = """
ARE ART ATE EAR EAT ERA ERE ERR RAT SAT SEA SEE SET TAR TAT TEA TEE
AREA ARTS EARS EASE EAST EATS ERAS RARE RATE RATS REAR REST SEAT SEER SEES SETS STAR TART TEAR
TEAS TEST TREE AREAS ASSET EATER ERASE RARER RATES RESET RESTS SEATS STARE STARS START STATE
STEER TASTE TEARS TEASE TERSE TESTS TREAT TREES"""
WORDS = _VOCABULARY.split()
_STAIRS = "___#### ##_#### ##____# #####_# ###___# ###_### ###____"
_GRIDS = {
    "chains": ("___## ##_## ##___", "_#### _____ _###_ ####_", "____ _### ___# ##_# ##_#", _STAIRS),
    "combs": ("_____ _#_#_ _#_#_ _####", "#_#_ ____ #_#_ #_##", "_#_ ___ _#_ ___ _##"),
    "rings": ("___ _#_ ___", "____ _##_ _##_ ____", "_____ _#_#_ _____", "___ _#_ ___ _#_ ___"),
    "lone words": ("___ ### ___", "____ #### ___# #### ____", "___#_ _###_ _###_"),
}


def colouring(dice: Dice) -> Problem:
    names = dice.shuffled(ascii_uppercase[: dice.between(3, 8)])
    borders = [
        [x, "!=", y]
        for position, x in enumerate(names)
        for y in dice.shuffled(names[max(0, position - 4) : position])[: dice.between(1, 3)]
    ]
    return _problem(sorted(names), ["blue", "green", "red"], borders)


def queens(dice: Dice) -> Problem:
    rows = range(dice.between(4, 6))
    constraints = [
        [f"Q{i}", [[a, b] for a, b in permutations(rows, 2) if abs(a - b) != j - i], f"Q{j}"]
        for i, j in combinations(rows, 2)
    ]
    return _problem([f"Q{i}" for i in rows], rows, constraints)


def sudoku(dice: Dice) -> Problem:
    squares = {f"r{i}c{j}": (i, j, (i // 2, j // 2)) for i, j in product(range(4), repeat=2)}
    constraints = [
        [x, "!=", y]
        for x, y in combinations(squares, 2)
        if any(m == n for m, n in zip(squares[x], squares[y], strict=True))
    ]
    problem = _problem(list(squares), range(1, 5), constraints)
    givens = dice.shuffled(list(squares))[: dice.between(3, 5)]
    problem["domains"] |= {x: [dice.between(1, 4)] for x in givens}
    return problem


def orderings(dice: Dice) -> Problem:
    """A removal at one end of a chain has to travel to the other, against any order of arcs."""
    names = dice.shuffled(ascii_uppercase[: dice.between(3, 6)])
    chain = [[x, dice.pick(["<", "<", "<="]), y] for x, y in pairwise(names)]
    between_the_ends = [names[0], dice.pick(["!=", "<", ">"]), names[-1]]
    if dice.chance(0.3):
        chain.append(between_the_ends)
    return _problem(sorted(names), range(len(names) + 1), dice.shuffled(chain))


def tables(dice: Dice) -> Problem:
    names, values = ascii_uppercase[: dice.between(3, 6)], range(dice.between(3, 4))
    density, looseness = dice.pick([0.5, 0.7, 1]), dice.pick([0.5, 0.6, 0.7])
    constraints = [
        [x, [[a, b] for a, b in product(values, values) if dice.chance(looseness)], y]
        for x, y in combinations(names, 2)
        if dice.chance(density)
    ]
    return _problem(names, values, constraints)


def loose_variables(dice: Dice) -> Problem:
    """Most have no neighbour, and sometimes all."""
    names = ascii_uppercase[: dice.between(2, 5)]
    x, y, *_ = dice.shuffled(names)
    constraints = [[x, dice.pick(["<", "!="]), y]] if dice.chance(0.6) else []
    return _problem(names, range(3), constraints)


def late_clashes(dice: Dice) -> Problem:
    """Groups A - Z - B, in which few pairs of A and B leave Z a value. The Zs come last and have
    the most values, so plain backtracking tries every later A and B before it changes a bad pair.
    Each group is an arc consistent path, so forward checking never backs up, in any order.

    A ring of constraints that always hold joins the As and Bs. So the groups cannot be solved one
    by one as unconnected parts, and no Z comes first for its degree.
    """
    early: dict[str, Any] = {}
    late, constraints = {}, []
    for group in range(GROUPS):
        late[f"Z{group}"] = list(range(5))
        first, second = [0], [0]
        while (0, 0) in zip(first, second, strict=True):
            first, second = (dice.shuffled([*range(4), dice.between(0, 3)]) for _ in "AB")
        least = 4 * (group % 2)
        for x, partners in ((f"A{group}", first), (f"B{group}", second)):
            early[x] = list(range(least, least + 4))
            pairs = sorted([least + a, z] for z, a in enumerate(partners))
            constraints.append([x, pairs, f"Z{group}"])
    ring = [f"{letter}{group}" for letter in "AB" for group in range(GROUPS)]
    constraints += [[x, "!=", y] for x, y in pairwise([*ring, ring[0]])]
    return {"domains": early | late, "constraints": constraints}


def _problem(names: Any, values: Any, constraints: list[Any]) -> Problem:
    return {"domains": {x: list(values) for x in names}, "constraints": constraints}


def crossword(shape: str, dice: Dice) -> Problem:
    """No word is in two domains."""
    grid, words = dice.pick(_GRIDS[shape]).split(), dice.shuffled(WORDS)
    if dice.chance(0.5):
        grid = ["".join(column) for column in zip(*grid, strict=True)]
    domains = {}
    for name, variable in slots(*grid).items():
        fitting = [word for word in words if len(word) == variable.length]
        domains[name] = sorted(fitting[: dice.between(2, 5 if len(fitting) > 9 else 2)])
        words = [word for word in words if word not in domains[name]]
    return {"domains": domains, "grid": grid}


def shared_words(dice: Dice) -> Problem:
    """Two variables that cross have a word in common, which agrees with itself there."""
    problem = crossword(dice.pick(CROSSING_SHAPES), dice)
    domains = problem["domains"]
    for (x, first), (y, second) in dice.shuffled(
        [*combinations(slots(*problem["grid"]).items(), 2)]
    ):
        for square in set(first.cells) & set(second.cells):
            m, n = first.cells.index(square), second.cells.index(square)
            if first.length == second.length:
                domains[y] = sorted(domains[y] + [w for w in domains[x] if w[m] == w[n]][:2])
                return problem
    return problem


def dead_ends(dice: Dice) -> Problem:
    """A ring of four words, in which most words have a partner at both ends and yet are in no
    solution. Going across swaps two corner letters and going down rotates three, so the two ways
    round the ring never meet. Only the corners a, b, c and d fit."""
    p, q, r, a, b, c, d, middle = dice.shuffled(ascii_uppercase)[:8]
    grid = ["___", "_#_", "_#_", "___"]
    across = [(p, q), (q, p), (r, r), (a, b), (c, d)]
    down = [(p, q), (q, r), (r, p), (a, c), (b, d)]
    words = [first + middle + last for first, last in across]
    words += [first + 2 * middle + last for first, last in down]
    return {"domains": dict.fromkeys(slots(*grid), sorted(words)), "grid": grid}


CSP_FAMILIES = {
    "map colouring": colouring,
    "queens": queens,
    "sudoku": sudoku,
    "orderings": orderings,
    "random tables": tables,
    "loose variables": loose_variables,
}
SHAPES = tuple(_GRIDS)
CROSSING_SHAPES = SHAPES[:-1]


# The rest are large in one way, for code that has a bound of its own: on the passes that it makes,
# or as a number that stands for infinity. Each has a public form at the handout's bounds, and a
# smaller hidden one.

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
    """A `chain` with no choice left, as a search with no inference must finish it in any order."""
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
    """Two long words that cross at their last letters, with `sizes` words to choose from."""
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
