"""A tree and the searches made of it, as data for the tree painter."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from grader.kinds.tree import proof
from grader.kinds.tree.answers import read_answer
from grader.kinds.tree.convention import Convention
from grader.kinds.tree.evidence import breach_sentence, first_breach, needed_but_unread
from grader.kinds.tree.proof import Breach, Knowledge
from grader.kinds.tree.shape import Expected, Tree
from grader.kinds.tree.steps import Fault, Search, backed_up, brief, named, steps_of
from grader.results import Picture
from grader.suite import Outcome, Run, Task
from grader.text import shown

# In a larger tree, what lies below the depth limit is drawn only where it was read.
_DRAWN_WHOLE = 24


def draw(task: Task, expected: Expected, run: Run) -> Picture:
    """`run.reads` are nodes of the tree: every node, where a state stands at several."""
    searches = [_students(task, expected, run), solved("Reference search", expected)]
    return draw_searches(expected.tree, searches, prunes="pruning" in task.points)


def solved(title: str, expected: Expected) -> Search:
    move = f" and the move {expected.move}" if expected.move else ""
    ending = f"Return the value {brief(expected.value)}{move}."
    return Search(title, expected.reads, ending, expected.move)


def draw_searches(tree: Tree, searches: Sequence[Search], *, prunes: bool) -> Picture:
    values = [*proof.backed_up_values(tree), *tree.values[tree.size :]]
    drawn = _drawn(tree, searches)
    nodes = [_node(tree, node, values[node], drawn) for node in sorted(drawn)]
    walks = [steps_of(tree, search, prunes=prunes) for search in searches]
    return Picture("tree", {"nodes": nodes, "depth": tree.depth, "searches": walks})


def _node(tree: Tree, node: int, value: float, drawn: set[int]) -> dict[str, Any]:
    """Only a node that is searched has a player. Any other is drawn as a box with its value."""
    data = {
        "label": tree.labels[node],
        "player": tree.players[node] if node < tree.size and node not in tree.leaves else "",
        "value": brief(value) if node in tree.leaves else backed_up(tree, value),
        "children": [tree.labels[child] for child in tree.children[node] if child in drawn],
    }
    if (weight := tree.weights[node]) is not None:
        data["weight"] = f"{weight:.3g}"
    if tree.states[node] != node:
        data["same_as"] = tree.labels[tree.states[node]]
    return data


def _drawn(tree: Tree, searches: Sequence[Search]) -> set[int]:
    if len(tree.labels) <= _DRAWN_WHOLE:
        return set(range(len(tree.labels)))
    drawn = set(range(tree.size))
    for search in searches:
        for node in search.reads:
            while node not in drawn:
                drawn.add(node)
                node = tree.parents[node]
    return drawn


def _students(task: Task, expected: Expected, run: Run) -> Search:
    tree, title = expected.tree, "Your search"
    faults = {
        node: Fault("too deep", f"Read {named(tree, node)}, which lies below the depth limit.")
        for node in run.reads
        if node >= tree.size
    }
    if run.outcome is not Outcome.RETURNED:
        ending = "Stop, with no answer."
        if run.error_type:
            ending = f"Raise {run.error_type}, with no answer."
        return Search(title, run.reads, ending, None, False, True, faults)

    answer = read_answer(run.answer)
    move = answer.move if isinstance(answer.move, str) and answer.move in tree.moves[0] else None
    complaint = _complaint(task, expected, run, move)
    if complaint or "value" in task.points or not _proves_move(tree, run, move):
        for leaf in needed_but_unread(tree, run.reads):
            sentence = f"Skip {named(tree, leaf)}, though it could change the answer."
            faults[leaf] = Fault("skipped", sentence)
    faults |= _stopped_short(tree, run.reads, faults)
    if "pruning" in task.points and not (complaint or faults):
        faults = _breaches(task, tree, run)
    returned = shown(run.answer, 60)
    if answer.form == "pair":
        value = shown(run.answer[0], 30)
        returned = f"the value {value} and the move {move or shown(run.answer[1], 30)}"
    elif answer.form == "move" and move:
        returned = f"the move {move}"
    ending = f"Return {returned}{complaint}."
    return Search(title, run.reads, ending, move, True, bool(complaint), faults)


def _proves_move(tree: Tree, run: Run, move: str | None) -> bool:
    return move is not None and Knowledge(tree, run.reads).proves_best(tree.moves[0][move])


def _complaint(task: Task, expected: Expected, run: Run, move: str | None) -> str:
    tree, answer = expected.tree, read_answer(run.answer)
    convention = Convention(task.options)
    if answer.form != ("pair" if convention.parts[1:] else convention.parts[0]):
        return f", but the answer must be {convention.shape.replace('`', '')}"
    least, most = expected.value - tree.tolerance, expected.value + tree.tolerance
    if "value" in task.points and (answer.value is None or not least <= answer.value <= most):
        return f", but the tree is worth {brief(expected.value)}"
    if "move" not in task.points or not tree.moves[0]:
        return ""
    if move is None:
        return ", which names none of the root's moves"
    values = proof.backed_up_values(tree)
    best = [name for name, child in tree.moves[0].items() if child in proof.best_children(tree)]
    if move not in best:
        return f", but that move is worth {brief(values[tree.moves[0][move]])}"
    rule = task.options["tie_break"]
    if move != {"first": best[0], "last": best[-1]}.get(rule, move):
        return f", but the {rule} of the equally good moves was asked for"
    return ""


def _stopped_short(tree: Tree, reads: Sequence[int], faults: dict[int, Fault]) -> dict[int, Fault]:
    """Estimating an inner node is free, unless the estimate stood in for a needed search."""
    short = {}
    for node in reads:
        if node < tree.size and node not in tree.leaves:
            below = tree.leaves_in_order(node)
            if set(below).isdisjoint(reads) and not faults.keys().isdisjoint(below):
                sentence = f"Take the estimate of {named(tree, node)}, and search no deeper."
                short[node] = Fault("too shallow", sentence)
    return short


def _breaches(task: Task, tree: Tree, run: Run) -> dict[int, Fault]:
    """The judge stops at the first; every later waste is marked as well."""
    first = first_breach(task, tree, run)
    if first is None:
        return {}
    if first.reason != "wasted":
        mark = "out of turn" if first.reason == "order" else first.reason
        return {first.leaf: Fault(mark, breach_sentence(tree, first))}
    policy, known, faults = task.options["pruning"], Knowledge(tree), {}
    for leaf in proof.leaf_reads(tree, run.reads):
        window = known.window(leaf, use_root=policy["root_window"] == "shared")
        tie_wasted = policy["ties"] == "prune" and window.alpha == window.beta
        if window.alpha > window.beta + tree.tolerance or tie_wasted:
            reason = breach_sentence(tree, Breach("wasted", leaf, window))
            faults[leaf] = Fault("wasted", f"Read {named(tree, leaf)}. {reason}")
        known.learn(leaf)
    return faults
