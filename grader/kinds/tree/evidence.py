"""Putting a failed tree search into words. A run's reads are nodes of the tree throughout."""

from __future__ import annotations

from collections.abc import Iterator

from grader.kinds.tree import proof
from grader.kinds.tree.convention import Convention
from grader.kinds.tree.proof import Breach, Knowledge
from grader.kinds.tree.shape import CHANCE, MAX, Expected, Tree
from grader.kinds.tree.steps import brief
from grader.results import Finding
from grader.suite import Run, Task
from grader.text import listing, number, plural, shown

_UNITS = {"nodes": ("node", ""), "leaves": ("leaf", "leaves"), "branches": ("branch", "branches")}


def finding(task: Task, expected: Expected, run: Run, criterion: str, reason: str) -> Finding:
    problem, evidence = _problem(task, expected, run, criterion, reason)
    legend = () if reason == "form" else _legend(task, expected.tree)
    return Finding(problem, (*legend, *evidence))


def _problem(
    task: Task, expected: Expected, run: Run, criterion: str, reason: str
) -> tuple[str, tuple[str, ...]]:
    tree, name, convention = expected.tree, f"`{task.function}`", Convention(task.options)
    answer = convention.answer(expected, run)
    if reason == "form":
        return _misshapen(name, convention, expected, run, criterion)
    if criterion == "pruning" and (breach := first_breach(task, tree, run)):
        return _broken_policy(name, expected, run, breach)
    if criterion == "count" and reason == "wrong":
        return _miscounted(task, expected, run, answer.pruned)
    if reason == "unearned" and convention.plain_list:
        return f"{name} gave a wrong answer, so its count earns nothing.", ()
    if reason in ("unproven", "unearned"):
        what = "move" if criterion == "move" or "value" not in task.points else "value"
        problem = f"{name} answered without reading enough of the tree to know the {what}."
        return problem, (*_off_limit(tree, run), *_skipped(tree, run))
    values = proof.backed_up_values(tree)
    choices = (*_under_its_move(task, tree, values, answer.move), *_choices(tree, values))
    evidence = (*choices, *_off_limit(tree, run), *_skipped(tree, run))
    if criterion == "value":
        at_depth = f" at depth {tree.depth}" if tree.depth else ""
        problem = (
            f"{name} returned the value {shown(answer.value)}, "
            f"but this tree is worth {brief(expected.value)}{at_depth}."
        )
        return problem, evidence
    chosen, best = (_move(convention, tree, move) for move in (answer.move, expected.move))
    child = tree.moves[0][str(answer.move)]
    if reason == "tie-break":
        problem = (
            f"{name} chose {chosen}, but among equally good moves this assignment "
            f"asks for the {task.options['tie_break']}."
        )
    else:
        problem = (
            f"{name} chose {chosen}, which is worth {brief(values[child])}, "
            f"but {best} is worth {brief(expected.value)}."
        )
    return problem, evidence


def right_counts(task: Task, expected: Expected, run: Run) -> range:
    if expected.counts:
        return expected.counts
    measured = expected.tree.pruned(run.reads, task.options["counts"])
    return range(measured, measured + 1)


def first_breach(task: Task, tree: Tree, run: Run) -> Breach | None:
    policy = task.options["pruning"]
    return proof.first_waste(tree, run.reads, policy) or proof.first_liberty(
        tree, run.reads, policy
    )


def breach_sentence(tree: Tree, breach: Breach) -> str:
    alpha, beta, alpha_at, beta_at = breach.window
    leaf = _leaf(tree, breach.leaf)
    if breach.reason == "order":
        return f"{leaf} was read out of turn: moves must be tried in the order given."
    if breach.reason == "skipped":
        return (
            f"{leaf} was skipped with α = {number(alpha)} and β = {number(beta)}, "
            "but this assignment does not allow a cut there."
        )
    at_max, at_min = tree.labels[alpha_at], tree.labels[beta_at]
    if alpha_at < beta_at:
        had = f"MAX already had {number(alpha)} at {at_max}"
        now = f"MIN node {at_min} was down to {number(beta)}"
    else:
        had = f"MIN already had {number(beta)} at {at_min}"
        now = f"MAX node {at_max} was up to {number(alpha)}"
    return f"{had}, and {now}, so {leaf} could not matter."


def needed_but_unread(tree: Tree, reads: tuple[int, ...]) -> list[int]:
    """The unread leaves that might still change the root's value."""
    known = Knowledge(tree, reads)
    if known.proves_value:
        return []
    unread = [leaf for leaf in tree.leaves_in_order() if leaf not in reads]
    windows = {leaf: known.narrowest_window(leaf) for leaf in unread}
    return [leaf for leaf, window in windows.items() if window.alpha < window.beta]


def _leaf(tree: Tree, leaf: int) -> str:
    return f"{tree.labels[leaf]} ({number(tree.values[leaf])})"


def _move(convention: Convention, tree: Tree, move: object) -> str:
    if convention.plain_list:
        return f"position {convention.move(tree, move)} (`{move}`)"
    return f"`{move}`"


def _legend(task: Task, tree: Tree) -> Iterator[str]:
    """What a reader must know to take the tree as the search met it."""
    if tree.agents and tree.depth:
        yield (
            f"There are {tree.agents} agents, so depth {tree.depth // tree.agents} "
            f"looks {tree.depth} moves ahead."
        )
    if task.options["deals"]:
        yield "In this tree, each move leads to a chance node with one branch for each deal."
    for state in sorted({state for node, state in enumerate(tree.states) if state != node}):
        copies = [node for node, same in enumerate(tree.states) if same == state]
        routes = {tree.states[tree.parents[node]] for node in copies}
        siblings = len({tree.parents[node] for node in copies}) < len(copies)
        if len(routes) > 1 or siblings:
            yield f"{listing([tree.labels[node] for node in copies])} are one and the same state."


def _misshapen(
    name: str, convention: Convention, expected: Expected, run: Run, criterion: str
) -> tuple[str, tuple[str, ...]]:
    tree, returned = expected.tree, f"It returned `{shown(run.answer)}`."
    if convention.answer(expected, run).form != "pair" or criterion == "count":
        return f"{name} must return {convention.shape}.", (returned,)
    if criterion == "value":
        return f"{name} returned a value that is not a number.", (returned,)
    if not tree.moves[0]:
        return f"{name} must return `None` for the move when the game is over.", (returned,)
    legal = listing([f"`{convention.move(tree, move)}`" for move in tree.moves[0]])
    return f"{name} did not return one of the root's moves.", (returned, f"The root has {legal}.")


def _miscounted(
    task: Task, expected: Expected, run: Run, reported: float | None
) -> tuple[str, tuple[str, ...]]:
    tree, unit, counts = expected.tree, task.options["counts"], right_counts(task, expected, run)
    who, reads = (
        ("alpha-beta prunes", expected.reads) if expected.counts else ("it pruned", run.reads)
    )
    least = f"{counts[0]} to " if counts[1:] else ""
    problem = (
        f"`{task.function}` reported {shown(reported)}, "
        f"but {who} {least}{plural(counts[-1], *_UNITS[unit])}."
    )
    reached = tree.reached(reads)
    skipped = [node for node in range(tree.size) if node not in reached]
    if unit != "nodes":
        counted = (
            tree.leaves if unit == "leaves" else {c for n in reached for c in tree.branches[n]}
        )
        skipped = [node for node in skipped if node in counted]
    names = listing([tree.labels[node] for node in skipped]) or "nothing"
    return problem, (f"What counts as pruned here: {names}.",)


def _broken_policy(
    name: str, expected: Expected, run: Run, breach: Breach
) -> tuple[str, tuple[str, ...]]:
    tree = expected.tree
    problem = {
        "wasted": f"{name} found the right answer, but read a leaf that it could have pruned.",
        "skipped": f"{name} pruned a leaf that this assignment requires it to read.",
        "order": f"{name} did not try the moves in the order given.",
    }[breach.reason]
    counts = (
        f"It pruned {plural(tree.pruned(run.reads), 'node')} of {tree.size}; "
        f"the reference prunes {tree.pruned(expected.reads)}."
    )
    return problem, (breach_sentence(tree, breach), counts)


def _choices(tree: Tree, values: list[float]) -> list[str]:
    sentences, end = _along_best_play(tree, values, 0)
    return sentences or [f"There is only one line of play, and it leads to {_leaf(tree, end)}."]


def _under_its_move(task: Task, tree: Tree, values: list[float], move: object) -> list[str]:
    """An average, or a value that is never returned, cannot be read off the leaves at a glance."""
    child = tree.moves[0].get(move) if isinstance(move, str) else None
    if child is None or values[child] == values[0]:
        return []
    hard_to_see = tree.tolerance or "value" not in task.points
    return _along_best_play(tree, values, child)[0] if hard_to_see else []


def _along_best_play(tree: Tree, values: list[float], node: int) -> tuple[list[str], int]:
    """The decisions along the line of best play, from the bottom up, and where the line ends."""
    sentences = []
    while below := tree.branches[node]:
        if len(below) > 1:
            sentences.append(_decision(tree, values, node))
        if tree.players[node] == CHANCE:
            node = max(below, key=lambda child: len(tree.branches[child]))
        else:
            node = next(child for child in below if values[child] == values[node])
    return sentences[::-1], node


def _decision(tree: Tree, values: list[float], node: int) -> str:
    below, at, worth = tree.branches[node], tree.labels[node], brief(values[node])
    if tree.players[node] == CHANCE:
        terms = " + ".join(f"{tree.weights[c]:.4g} × {brief(values[c])}" for c in below)
        return f"At {at}, luck decides, and the average is {terms} = {worth}."
    options = listing([brief(values[child]) for child in below])
    takes = "larger" if tree.players[node] == MAX else "smaller"
    takes = takes if len(below) == 2 else takes[:-1] + "st"
    return (
        f"At {at}, {tree.players[node]} chooses between {options}, and takes the {takes}, {worth}."
    )


def _off_limit(tree: Tree, run: Run) -> list[str]:
    if tree.depth is None:
        return []
    if beyond := [node for node in run.reads if tree.plies[node] > tree.depth]:
        return [f"Your search read {_leaf(tree, beyond[0])}, which lies below the depth limit."]
    if run.reads and not tree.leaves.intersection(run.reads):
        return [f"Your search stopped at {_leaf(tree, run.reads[0])}, above the depth limit."]
    return []


def _skipped(tree: Tree, run: Run) -> tuple[str, ...]:
    leaves = [_leaf(tree, leaf) for leaf in needed_but_unread(tree, run.reads)[:4]]
    if not leaves:
        return ()
    return (f"Your search never read {listing(leaves, 'or')}, which could change the answer.",)
