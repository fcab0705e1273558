"""Diagnostic problems that tell a mistake from other code which fails the graded cases alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product
from string import ascii_uppercase

from grader.core.dice import Dice
from grader.domains.csp.authoring import problems
from grader.domains.csp.convention import Problem, StepConvention, slots
from grader.domains.csp.ranking_signs import ENOUGH, last_by_degree

_MOST_DRAWS = 1500
_TIES_FOR_EACH_DEGREE = 16
_WORDS_OF_A_LENGTH = 6


def forcing_each(
    drawn: Iterator[Problem], forced_to_fail: Callable[[Problem], Sequence[bool]]
) -> Iterator[Problem]:
    """Problems until each fault is forced to fail more than enough of them, and has been set apart
    from each other fault. `forced_to_fail` has an answer for every fault."""
    failures, differences = Counter[int](), Counter[tuple[int, int]]()
    for problem in islice(drawn, _MOST_DRAWS):
        answers = forced_to_fail(problem)
        forced = {fault for fault, is_forced in enumerate(answers) if is_forced}
        pairs = list(product(forced, set(range(len(answers))) - forced))
        is_wanted = any(failures[fault] < 2 * ENOUGH for fault in forced)
        if is_wanted or any(differences[pair] < 2 for pair in pairs):
            failures.update(forced)
            differences.update(pairs)
            yield problem


def in_several_sizes(
    convention: StepConvention, drawn: Iterator[Problem], dice: Dice
) -> Iterator[Problem]:
    """Ties in which one variable is the last by degree, each also with domains of other sizes."""
    for counts_assigned in (False, True):
        ties = (
            problem
            for problem in islice(drawn, _MOST_DRAWS)
            if last_by_degree(convention.network(problem), problem, counts_assigned)
        )
        for problem in islice(ties, _TIES_FOR_EACH_DEGREE):
            yield problem
            yield resized(problem, dice)


def tied(problem: Problem) -> Problem:
    """With every domain cut to the same size."""
    fewest = min(map(len, problem["domains"].values()))
    return _cut(problem, dict.fromkeys(problem["domains"], fewest))


def resized(problem: Problem, dice: Dice) -> Problem:
    """With each domain cut to a size of its own. Few sizes are used, so that some tie."""
    return _cut(problem, {x: dice.pick([1, 2, 2, 3, 3, 4]) for x in problem["domains"]})


def _cut(problem: Problem, sizes: dict[str, int]) -> Problem:
    """An assigned variable keeps its value."""
    assignment, domains = problem["assignment"], {}
    for x, values in problem["domains"].items():
        own = [assignment[x]] if x in assignment else []
        domains[x] = sorted([*own, *(a for a in values if a not in own)][: sizes[x]])
    return problem | {"domains": domains}


def with_words_in_common(convention: StepConvention, dice: Dice) -> Iterator[Problem]:
    """Endless crosswords whose domains share many words. The variable `x` has several neighbours,
    and one of them may be assigned."""
    while True:
        problem = problems.crossword(dice.pick(problems.CROSSING_SHAPES), dice)
        words, domains = dice.shuffled(problems.WORDS), {}
        for name, variable in slots(*problem["grid"]).items():
            fitting = [word for word in words if len(word) == variable.length]
            domains[name] = sorted(
                dice.shuffled(fitting[:_WORDS_OF_A_LENGTH])[: dice.between(1, 4)]
            )
        csp = convention.network(problem)
        x = dice.pick([x for x in domains if len(csp.neighbors(x)) > 1])
        y = dice.pick(list(csp.neighbors(x)))
        spare = [word for word in domains[y] if word not in domains[x]]
        assignment = {y: spare[0]} if spare and dice.chance(0.5) else {}
        yield problem | {"domains": domains, "assignment": assignment, "x": x}


def with_a_settled_hub(dice: Dice) -> Problem:
    """The hub has the most neighbours, but they are all assigned. The other three form a chain."""
    hub, left, middle, right, *leaves = dice.shuffled(ascii_uppercase[:7])
    value = dice.pick([0, 3])
    domains = {x: [value, 4] if x in leaves else [1, 2] for x in ascii_uppercase[:7]}
    edges = [(left, middle), (middle, right), *((hub, leaf) for leaf in leaves)]
    constraints = [[x, "!=", y] for x, y in edges]
    assignment = dict.fromkeys(leaves, value)
    return {"domains": domains, "constraints": constraints, "assignment": assignment}


def too_few_words() -> Iterator[Problem]:
    """Crosswords in which nothing crosses, with two words too few. So a word must be repeated
    before the last variable is reached, and while there is still a choice."""
    for count in (2, 3):
        grid = " ### ".join(["___"] * (count + 2)).split()
        domains = dict.fromkeys(slots(*grid), problems.WORDS[:count])
        yield {"domains": domains, "grid": grid, "assignment": {}}
