"""A tree and the searches made of it, as the data of a `Picture`."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Any

from grader.core.results import Picture
from grader.core.scoring import PASS
from grader.core.text import shown
from grader.domains.trees import proof
from grader.domains.trees.evidence import breach_sentence
from grader.domains.trees.search import Search
from grader.domains.trees.shape import Expected, Tree
from grader.domains.trees.steps import Fault, Story, backed_up, brief, named, steps_of
from grader.domains.trees.worlds.notation import CHANCE, MAX

# In a larger tree, what lies below the depth limit is drawn only where it was read.
_DRAWN_WHOLE = 24


def draw(search: Search) -> Picture:
    stories = [_reference_story("Reference search", search.expected)]
    if search.convention.sees_reads:
        stories.insert(0, _students_story(search))
    return _picture(search.tree, stories, prunes=_prunes(search))


def students_steps(search: Search) -> dict[str, Any]:
    return steps_of(search.tree, _students_story(search), prunes=_prunes(search))


def _prunes(search: Search) -> bool:
    return "pruning" in search.task.points or "count" in search.task.points


def draw_lecture(solution: Expected) -> Picture:
    picture = _picture(solution.tree, [_reference_story("Alpha-beta", solution)], prunes=True)
    _add_windows(solution.tree, solution.reads, picture.data["searches"][0]["steps"])
    return Picture("tree", picture.data | {"lecture": True})


def _reference_story(title: str, expected: Expected) -> Story:
    move = f" and the move {expected.move}" if expected.move else ""
    ending = f"Return the value {brief(expected.value)}{move}."
    return Story(title, expected.reads, ending, expected.move)


def _picture(tree: Tree, stories: Sequence[Story], *, prunes: bool) -> Picture:
    values = [*proof.backed_up_values(tree), *tree.values[tree.size :]]
    read = {node for story in stories for node in story.reads}
    if len(tree.labels) <= _DRAWN_WHOLE:
        drawn = set(range(len(tree.labels)))
    else:
        drawn = set(range(tree.size)).union(*map(tree.path, read))
    nodes = [_node(tree, node, values[node], drawn, node in read) for node in sorted(drawn)]
    searches = [steps_of(tree, story, prunes=prunes) for story in stories]
    return Picture("tree", {"nodes": nodes, "depth": tree.depth, "searches": searches})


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


def _students_story(search: Search) -> Story:
    tree, reads, run, title = search.tree, search.reads, search.run, "Your search"
    faults = {
        node: Fault("too deep", f"Read {named(tree, node)}, which lies below the depth limit.")
        for node in reads
        if node >= tree.size
    }
    if not run.returned:
        ending = f"Raise {run.error_type}" if run.error_type else "Stop"
        ending += ", with no answer."
        return Story(title, reads, ending, faults=faults, finished=False, ends_wrongly=True)

    points, problem = search.task.points, _what_is_wrong(search)
    if problem or "value" in points or not search.verdict.marks["move"].passed:
        for leaf in search.needed_but_unread:
            sentence = f"Skip {named(tree, leaf)}, though it could change the answer."
            faults[leaf] = Fault("skipped", sentence)
    faults |= _stopped_short(tree, reads, faults)
    if "pruning" in points and not (problem or faults):
        faults = _breaches(search)
    move = None if search.chosen is None else str(search.answer.move)
    value, returned = search.answer.value, run.as_returned
    is_pair = search.answer.form == "whole" and search.convention.returns_pair
    if is_pair and move and value is not None:
        returned = f"the value {shown(value, 30)} and the move {move}"
    elif move and move == run.answer:
        returned = f"the move {move}"
    wrong_value = "" if value in (None, search.expected.value) else shown(value, 30)
    ending = f"Return {returned}{problem}."
    return Story(title, reads, ending, move, True, bool(problem), faults, wrong_value)


def _what_is_wrong(search: Search) -> str:
    """The end of the sentence that says what was returned. Empty for a right answer."""
    tree, settings = search.tree, search.settings
    value, move = (search.verdict.marks.get(name, PASS).reason for name in ("value", "move"))
    has_its_type = {"value": value != "form", "move": type(search.run.answer) is str}
    has_wrong_type = len(settings.returns) == 1 and not has_its_type.get(settings.returns[0])
    if search.answer.form != "whole" or has_wrong_type:
        return f", but the answer must be {search.convention.shape.replace('`', '')}"
    if value in ("form", "wrong"):
        return f", but the tree is worth {brief(search.expected.value)}"
    if move == "wrong":
        return f", but that move is worth {brief(proof.backed_up_values(tree)[search.chosen or 0])}"
    if move == "unproven" and not search.needed_but_unread:
        return ", but what it read does not show that no other move is better"
    if move == "tie-break":
        return f", but the {settings.tie_break} of the equally good moves was asked for"
    return ", which names none of the root's moves" if move == "form" and tree.moves[0] else ""


def _stopped_short(tree: Tree, reads: Sequence[int], faults: dict[int, Fault]) -> dict[int, Fault]:
    """Estimating an inner node is free, unless the estimate stood in for a needed search."""
    passed_through = {above for node in reads for above in tree.path(node)[1:]}
    return {
        node: Fault(
            "too shallow", f"Take the estimate of {named(tree, node)}, and search no deeper."
        )
        for node in reads
        if node < tree.size and node not in tree.leaves and node not in passed_through
        if not faults.keys().isdisjoint(tree.leaves_in_order(node))
    }


def _breaches(search: Search) -> dict[int, Fault]:
    """The judge needs only the first breach, but the picture marks every wasted leaf."""
    tree, first = search.tree, search.first_breach
    if first and first.reason == "walked":
        leaf = tree.leaves_in_order(first.node)[0]
        return {leaf: Fault("walked", breach_sentence(tree, first))}
    if first and first.reason != "wasted":
        mark = "out of turn" if first.reason == "order" else first.reason
        return {first.node: Fault(mark, breach_sentence(tree, first))}
    return {
        each.node: Fault("wasted", f"Read {named(tree, each.node)}. {breach_sentence(tree, each)}")
        for each in search.wastes()
    }


def _add_windows(tree: Tree, reads: Sequence[int], steps: Sequence[dict[str, Any]]) -> None:
    """Gives each step of a left-to-right search `windows`: the α and β that it sets, by node, as on
    a blackboard. A node inherits both from its parent, and tightens one as each child returns."""
    step_of = {label: step for step in reversed(steps) for label in step["nodes"]}
    reached = tree.reached(reads)

    def write(node: int, alpha: float, beta: float, at: int) -> None:
        windows = step_of[tree.labels[at]].setdefault("windows", {})
        windows[tree.labels[node]] = [backed_up(tree, alpha), backed_up(tree, beta)]

    def visit(node: int, alpha: float, beta: float) -> tuple[float, int]:
        """The node's value, and the node at whose step that value is returned."""
        if node in tree.leaves:
            return tree.values[node], node
        if tree.players[node] == CHANCE:
            outcomes = [visit(child, -inf, inf) for child in tree.branches[node]]
            return proof.average(tree, node, [value for value, _ in outcomes]), outcomes[-1][1]
        maximising, values = tree.players[node] == MAX, []
        at = tree.leaves_in_order(node)[0]
        write(node, alpha, beta, at)
        for child in tree.branches[node]:
            if child not in reached:
                at = child
                break
            value, at = visit(child, alpha, beta)
            values.append(value)
            alpha, beta = (max(alpha, value), beta) if maximising else (alpha, min(beta, value))
            write(node, alpha, beta, at)
        return max(values) if maximising else min(values), at

    visit(0, -inf, inf)
