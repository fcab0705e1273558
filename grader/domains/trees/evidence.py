"""Putting a failed tree search into words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from grader.core.results import Finding
from grader.core.text import listing, plural, shown
from grader.domains.trees import proof
from grader.domains.trees.proof import Breach
from grader.domains.trees.search import A_STATE, Search, bounds_among
from grader.domains.trees.shape import Tree
from grader.domains.trees.steps import brief, named, why_closed
from grader.domains.trees.worlds.notation import CHANCE, MAX

_UNITS = {"nodes": ("node", ""), "leaves": ("leaf", "leaves"), "branches": ("branch", "branches")}


def finding(search: Search, criterion: str) -> Finding:
    reason = search.verdict.marks[criterion].reason
    if reason == "form":
        return Finding(*_wrong_form(search, criterion))
    problem, evidence = _problem(search, criterion, reason)
    return Finding(problem, (*_legend(search), *evidence))


def _problem(search: Search, criterion: str, reason: str) -> tuple[str, tuple[str, ...]]:
    expected, answer, tree, name = search.expected, search.answer, search.tree, _name(search)
    if criterion == "pruning" and search.first_breach:
        return _broken_policy(search, search.first_breach)
    if criterion == "count" and reason == "wrong":
        return _miscounted(search)
    if reason == "unearned" and not search.convention.sees_reads:
        return f"{name} gave a wrong answer, so its count earns nothing.", ()
    if reason in ("unproven", "unearned"):
        what = "move" if criterion == "move" or "value" not in search.task.points else "value"
        problem = f"{name} answered without reading enough of the tree to know the {what}."
        return problem, tuple(_faulty_reads(search))
    values = proof.backed_up_values(tree)
    evidence = (*_under_its_move(search, values), *_choices(tree, values), *_faulty_reads(search))
    if criterion == "value":
        at_depth = f" at depth {tree.depth}" if tree.depth else ""
        problem = (
            f"{name} returned the value {shown(answer.value)}, "
            f"but this tree is worth {brief(expected.value)}{at_depth}."
        )
    elif reason == "tie-break":
        problem = (
            f"{name} chose {_move(search, answer.move)}, but among equally good moves this "
            f"assignment asks for the {search.settings.tie_break}."
        )
    else:
        worth = values[tree.moves[0][str(answer.move)]]
        problem = (
            f"{name} chose {_move(search, answer.move)}, which is worth {brief(worth)}, "
            f"but {_move(search, expected.move)} is worth {brief(expected.value)}."
        )
    return problem, evidence


def breach_sentence(tree: Tree, breach: Breach) -> str:
    alpha, beta, *_ = breach.window
    if breach.reason == "walked":
        label = tree.labels[breach.node]
        return f"It made moves from {label}, though it pruned {label} and read nothing below it."
    leaf = named(tree, breach.node)
    if breach.reason == "order":
        return f"{leaf} was read out of turn: moves must be tried in the order given."
    if breach.reason == "skipped":
        return (
            f"{leaf} was skipped when the reads had proven α = {brief(alpha)} and "
            f"β = {brief(beta)}, but this assignment does not allow a cut there."
        )
    return f"{why_closed(tree, breach.window, past=True)}, so {leaf} could not matter."


def _move(search: Search, move: object) -> str:
    if not search.convention.names_moves:
        return f"position {search.convention.move(search.tree, move)} (`{move}`)"
    return f"`{move}`"


def _name(search: Search) -> str:
    return f"`{search.task.function}`"


def _legend(search: Search) -> Iterator[str]:
    """What the drawing of the tree does not show, and a reader needs to know."""
    tree = search.tree
    if tree.agents and tree.depth:
        yield (
            f"There are {tree.agents} agents, so depth {tree.depth // tree.agents} "
            f"looks {tree.depth} moves ahead."
        )
    if search.expected.flat_scores:
        yield (
            "The numbers are what `self.evaluationFunction` says. In this game `getScore` says 0 "
            "until the game is over."
        )
    if search.settings.deals:
        yield "In this tree, each move leads to a chance node with one branch for each deal."
    for state in tree.shared_states() if tree.shared else ():
        copies = tree.unfolded([state])
        routes = {tree.states[tree.parents[node]] for node in copies}
        siblings = len({tree.parents[node] for node in copies}) < len(copies)
        if len(routes) > 1 or siblings:
            yield f"{listing([tree.labels[node] for node in copies])} are one and the same state."


def _wrong_form(search: Search, criterion: str) -> tuple[str, tuple[str, ...]]:
    tree, convention, name = search.tree, search.convention, _name(search)
    returned = f"It returned `{search.run.as_returned}`."
    if state := A_STATE.search(returned):
        returned += f" `{state[0]}` is a {state['noun']}, which is neither a value nor a move."
    if search.answer.form != "whole" or criterion == "count":
        return f"{name} must return {convention.shape}.", (returned,)
    if criterion == "value":
        return f"{name} returned a value that is not a number.", (returned,)
    if not tree.moves[0]:
        return f"{name} must return `None` for the move when the game is over.", (returned,)
    legal = listing([f"`{convention.move(tree, move)}`" for move in tree.moves[0]])
    return f"{name} did not return one of the root's moves.", (returned, f"The root has {legal}.")


def _miscounted(search: Search) -> tuple[str, tuple[str, ...]]:
    tree, unit, counts = search.tree, search.settings.counts, search.right_counts
    who, reads = "it pruned", search.reads
    if search.expected.counts:
        who, reads = "alpha-beta prunes", search.expected.reads
    least = f"{counts[0]} to " if len(counts) > 1 else ""
    problem = (
        f"{_name(search)} reported {shown(search.answer.pruned)}, "
        f"but {who} {least}{plural(counts[-1], *_UNITS[unit])}."
    )
    reached = tree.reached(reads)
    skipped = [node for node in range(tree.size) if node not in reached]
    if unit == "leaves":
        skipped = [node for node in skipped if node in tree.leaves]
    elif unit == "branches":
        skipped = [node for node in skipped if tree.parents[node] in reached]
    names = listing([tree.labels[node] for node in skipped]) or "nothing"
    return problem, (f"What counts as pruned here: {names}.",)


def _broken_policy(search: Search, breach: Breach) -> tuple[str, tuple[str, ...]]:
    tree, name, expected, reads = search.tree, _name(search), search.expected, search.reads
    problem = {
        "wasted": f"{name} found the right answer, but read a leaf that it could have pruned.",
        "skipped": f"{name} pruned a leaf that this assignment requires it to read.",
        "walked": f"{name} found the right answer, but walked on into a part that it pruned.",
        "order": f"{name} did not try the moves in the order given.",
    }[breach.reason]
    if breach.reason == "walked":
        why = "In a real game, making those states is most of the work that pruning saves."
        return problem, (breach_sentence(tree, breach), why)
    counts = (
        f"It pruned {plural(tree.pruned(reads), 'node')} of {tree.size}; "
        f"the reference prunes {tree.pruned(expected.reads)}."
    )
    return problem, (
        breach_sentence(tree, breach),
        *_bounds_beside_variables(search, breach),
        counts,
    )


def _bounds_beside_variables(search: Search, breach: Breach) -> Iterator[str]:
    tree, (alpha, beta, *_) = search.tree, breach.window
    if breach.reason != "wasted":
        return
    moment = search.run.recording.question(search.run.trace.index(tree.states[breach.node]))
    variables = [dict(call.variables) for call in reversed(moment.stack)] if moment else []
    if own := next(filter(bounds_among, variables), None):
        held = listing([f"`{name}` = {own[name].text(24)}" for name in bounds_among(own)])
        yield (
            f"When it read {tree.labels[breach.node]}, the earlier reads had proven "
            f"α = {brief(alpha)} and β = {brief(beta)}. Your variables held {held}."
        )


def _choices(tree: Tree, values: Sequence[float]) -> list[str]:
    sentences, end = _along_best_play(tree, values, 0)
    return sentences or [f"There is only one line of play, and it leads to {named(tree, end)}."]


def _under_its_move(search: Search, values: Sequence[float]) -> list[str]:
    """An average, or a value that is never returned, cannot be read off the leaves at a glance."""
    tree, child = search.tree, search.chosen
    if child is None or values[child] == values[0]:
        return []
    hard_to_see = tree.tolerance or "value" not in search.task.points
    return _along_best_play(tree, values, child)[0] if hard_to_see else []


def _along_best_play(tree: Tree, values: Sequence[float], node: int) -> tuple[list[str], int]:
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


def _decision(tree: Tree, values: Sequence[float], node: int) -> str:
    below, at, worth = tree.branches[node], tree.labels[node], brief(values[node])
    if tree.players[node] == CHANCE:
        terms = " + ".join(f"{tree.weights[c]:.4g} × {brief(values[c])}" for c in below)
        return f"At {at}, luck decides, and the average is {terms} = {worth}."
    options = listing([brief(values[child]) for child in below])
    player = tree.players[node]
    if len(below) == 2:
        takes = "larger" if player == MAX else "smaller"
    else:
        takes = "largest" if player == MAX else "smallest"
    return f"At {at}, {player} chooses between {options}, and takes the {takes}, {worth}."


def _faulty_reads(search: Search) -> Iterator[str]:
    """Reads on the wrong side of the depth limit, and leaves that should have been read."""
    tree, reads = search.tree, search.reads
    if tree.depth is not None:
        if beyond := [node for node in reads if tree.plies[node] > tree.depth]:
            yield f"Your search read {named(tree, beyond[0])}, which lies below the depth limit."
        elif reads and not tree.leaves.intersection(reads):
            yield f"Your search stopped at {named(tree, reads[0])}, above the depth limit."
    if leaves := [named(tree, leaf) for leaf in search.needed_but_unread[:4]]:
        yield f"Your search never read {listing(leaves, 'or')}, which could change the answer."
