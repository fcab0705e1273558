"""A tree and the searches made of it, as data for the tree painter."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from grader.core.results import Picture
from grader.core.scoring import PASS, Mark
from grader.core.text import shown
from grader.domains.trees import proof
from grader.domains.trees.evidence import breach_sentence, needed_but_unread, own_variables
from grader.domains.trees.search import Search
from grader.domains.trees.shape import Expected, Tree
from grader.domains.trees.steps import Fault, Story, backed_up, brief, named, steps_of
from grader.domains.trees.windows import add_windows

# In a larger tree, what lies below the depth limit is drawn only where it was read.
_DRAWN_WHOLE = 24


def draw(search: Search, marks: Mapping[str, Mark]) -> Picture:
    stories = [solved("Reference search", search.expected)]
    if search.convention.sees_reads:
        stories.insert(0, _students(search, marks))
    points = search.convention.task.points
    return draw_searches(search.tree, stories, prunes="pruning" in points or "count" in points)


def solved(title: str, expected: Expected) -> Story:
    move = f" and the move {expected.move}" if expected.move else ""
    ending = f"Return the value {brief(expected.value)}{move}."
    return Story(title, expected.reads, ending, expected.move)


def draw_searches(tree: Tree, searches: Sequence[Story], *, prunes: bool) -> Picture:
    values = [*proof.backed_up_values(tree), *tree.values[tree.size :]]
    drawn = _drawn(tree, searches)
    read = {node for search in searches for node in search.reads}
    nodes = [_node(tree, node, values[node], drawn, node in read) for node in sorted(drawn)]
    walks = [steps_of(tree, search, prunes=prunes) for search in searches]
    return Picture("tree", {"nodes": nodes, "depth": tree.depth, "searches": walks})


def draw_lecture(solution: Expected) -> Picture:
    picture = draw_searches(solution.tree, [solved("Alpha-beta", solution)], prunes=True)
    add_windows(solution.tree, solution.reads, picture.data["searches"][0]["steps"])
    return Picture("tree", picture.data | {"lecture": True})


def _node(tree: Tree, node: int, value: float, drawn: set[int], is_read: bool) -> dict[str, Any]:
    """Only a node that is searched has a player. Any other is drawn as a box with its value."""
    data = {
        "label": tree.labels[node],
        "player": tree.players[node] if node < tree.size and node not in tree.leaves else "",
        "value": brief(value) if node in tree.leaves else backed_up(tree, value),
        "children": [tree.labels[child] for child in tree.children[node] if child in drawn],
    }
    if is_read and data["player"]:
        data["estimate"] = brief(tree.values[node])
    if (weight := tree.weights[node]) is not None:
        data["weight"] = f"{weight:.3g}"
    if tree.states[node] != node:
        data["same_as"] = tree.labels[tree.states[node]]
    return data


def _drawn(tree: Tree, searches: Sequence[Story]) -> set[int]:
    if len(tree.labels) <= _DRAWN_WHOLE:
        return set(range(len(tree.labels)))
    drawn = set(range(tree.size))
    for search in searches:
        for node in search.reads:
            while node not in drawn:
                drawn.add(node)
                node = tree.parents[node]
    return drawn


def _students(search: Search, marks: Mapping[str, Mark]) -> Story:
    tree, reads, run, title = search.tree, search.reads, search.run, "Your search"
    faults = {
        node: Fault("too deep", f"Read {named(tree, node)}, which lies below the depth limit.")
        for node in reads
        if node >= tree.size
    }
    variables = own_variables(search)
    if not run.returned:
        ending = f"Raise {run.error_type}" if run.error_type else "Stop"
        ending += ", with no answer."
        return Story(title, reads, ending, None, False, True, faults, variables=variables)

    points, complaint = search.convention.task.points, _complaint(search, marks)
    if complaint or "value" in points or not marks["move"].passed:
        for leaf in needed_but_unread(tree, reads):
            sentence = f"Skip {named(tree, leaf)}, though it could change the answer."
            faults[leaf] = Fault("skipped", sentence)
    faults |= _stopped_short(tree, reads, faults)
    if "pruning" in points and not (complaint or faults):
        faults = _breaches(search)
    move = None if search.chosen is None else str(search.answer.move)
    value, returned = search.answer.value, run.as_returned
    is_pair = search.answer.form == "whole" and search.convention.returns_pair
    if is_pair and move and value is not None:
        returned = f"the value {shown(value, 30)} and the move {move}"
    elif move and move == run.answer:
        returned = f"the move {move}"
    wrong_value = "" if value in (None, search.expected.value) else shown(value, 30)
    ending = f"Return {returned}{complaint}."
    return Story(title, reads, ending, move, True, bool(complaint), faults, wrong_value, variables)


def _complaint(search: Search, marks: Mapping[str, Mark]) -> str:
    tree, settings = search.tree, search.convention.settings
    value, move = (marks.get(name, PASS).reason for name in ("value", "move"))
    of_its_type = {"value": value != "form", "move": type(search.run.answer) is str}
    is_odd = len(settings.returns) == 1 and not of_its_type.get(settings.returns[0])
    if search.answer.form != "whole" or is_odd:
        return f", but the answer must be {search.convention.shape.replace('`', '')}"
    if value in ("form", "wrong"):
        return f", but the tree is worth {brief(search.expected.value)}"
    if move == "wrong":
        return f", but that move is worth {brief(proof.backed_up_values(tree)[search.chosen or 0])}"
    if move == "unproven" and not needed_but_unread(tree, search.reads):
        return ", but what it read does not show that no other move is better"
    if move == "tie-break":
        return f", but the {settings.tie_break} of the equally good moves was asked for"
    return ", which names none of the root's moves" if move == "form" and tree.moves[0] else ""


def _stopped_short(tree: Tree, reads: Sequence[int], faults: dict[int, Fault]) -> dict[int, Fault]:
    """Estimating an inner node is free, unless the estimate stood in for a needed search."""
    passed_through = set()
    for node in reads:
        while (node := tree.parents[node]) >= 0:
            passed_through.add(node)
    return {
        node: Fault(
            "too shallow", f"Take the estimate of {named(tree, node)}, and search no deeper."
        )
        for node in reads
        if node < tree.size and node not in tree.leaves and node not in passed_through
        if not faults.keys().isdisjoint(tree.leaves_in_order(node))
    }


def _breaches(search: Search) -> dict[int, Fault]:
    """The judge stops at the first; every later waste is marked as well."""
    tree, first = search.tree, search.first_breach
    if first and first.reason == "walked":
        leaf = tree.leaves_in_order(first.node)[0]
        return {leaf: Fault("walked", breach_sentence(tree, first))}
    if first and first.reason != "wasted":
        mark = "out of turn" if first.reason == "order" else first.reason
        return {first.node: Fault(mark, breach_sentence(tree, first))}
    return {
        each.node: Fault("wasted", f"Read {named(tree, each.node)}. {breach_sentence(tree, each)}")
        for each in search.wastes
    }
