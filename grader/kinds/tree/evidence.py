"""Putting a failed tree search into words, and into code that repeats it."""

from __future__ import annotations

from grader.kinds.judge import Replay
from grader.kinds.tree import proof
from grader.kinds.tree.answers import read_answer
from grader.kinds.tree.proof import Breach, Knowledge
from grader.kinds.tree.shape import MAX, Expected, Tree, to_notation
from grader.results import Finding
from grader.suite import Case, Run, Task
from grader.text import listing, number, plural, shown


def finding(task: Task, expected: Expected, run: Run, criterion: str, reason: str) -> Finding:
    tree, name = expected.tree, f"`{task.function}`"
    if reason == "form":
        return Finding(*_misshapen(name, tree, run, criterion))
    if criterion == "pruning" and (breach := first_breach(task, tree, run)):
        return Finding(*_broken_policy(name, expected, run, breach))
    answer = read_answer(run.answer)
    if reason in ("unproven", "unearned"):
        what = "move" if criterion == "move" else "value"
        problem = f"{name} answered without reading enough of the tree to know the {what}."
        return Finding(problem, _skipped(tree, run))
    values = proof.backed_up_values(tree)
    if criterion == "value":
        at_depth = f" at depth {tree.depth}" if tree.depth else ""
        problem = (
            f"{name} returned the value {shown(answer.value)}, "
            f"but this tree is worth {number(expected.value)}{at_depth}."
        )
        return Finding(
            problem, (*_choices(tree, values), *_off_limit(tree, run), *_skipped(tree, run))
        )
    worth = number(values[tree.moves[0][str(answer.move)]])
    if reason == "tie-break":
        problem = (
            f"{name} chose `{answer.move}`, but among equally good moves this assignment "
            f"asks for the {task.options['tie_break']}."
        )
    else:
        problem = (
            f"{name} chose `{answer.move}`, which is worth {worth}, "
            f"but `{expected.move}` is worth {number(expected.value)}."
        )
    return Finding(problem, (*_choices(tree, values), *_skipped(tree, run)))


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
    windows = {leaf: known.window(leaf) for leaf in tree.leaves_in_order() if leaf not in reads}
    return [leaf for leaf, window in windows.items() if window.alpha < window.beta]


def _leaf(tree: Tree, leaf: int) -> str:
    return f"{tree.labels[leaf]} ({number(tree.values[leaf])})"


def _misshapen(name: str, tree: Tree, run: Run, criterion: str) -> tuple[str, tuple[str, ...]]:
    returned = f"It returned `{shown(run.answer)}`."
    if read_answer(run.answer).form != "pair":
        return f"{name} must return a pair, `(value, move)`, in that order.", (returned,)
    if criterion == "value":
        return f"{name} returned a value that is not a number.", (returned,)
    if not tree.moves[0]:
        return f"{name} must return `None` for the move when the game is over.", (returned,)
    legal = listing([f"`{move}`" for move in tree.moves[0]])
    return f"{name} did not return one of the root's moves.", (returned, f"The root has {legal}.")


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
    """The decisions along the line of best play, from the bottom up."""
    sentences, node = [], 0
    while below := tree.branches[node]:
        if len(below) > 1:
            options = listing([number(values[child]) for child in below])
            takes = "larger" if tree.players[node] == MAX else "smaller"
            takes = takes if len(below) == 2 else takes[:-1] + "st"
            sentences.append(
                f"At {tree.labels[node]}, {tree.players[node]} chooses between {options}, "
                f"and takes the {takes}, {number(values[node])}."
            )
        node = next(child for child in below if values[child] == values[node])
    only = f"There is only one line of play, and it leads to {_leaf(tree, node)}."
    return sentences[::-1] or [only]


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


def snippet(task: Task, replay: Replay) -> str:
    expected: Expected = replay.case.expected
    tree = expected.tree
    module = task.file.removesuffix(".py").replace("/", ".")
    lines = ["from game import Game", f"from {module} import {task.function}", ""]

    def call(case: Case) -> str:
        lines.append(f"game = Game({to_notation(case.expected.tree.root)!r})")
        depth = case.expected.tree.depth
        return f"{task.function}(game, game.start{f', {depth}' if depth else ''})"

    for earlier in replay.earlier:
        lines.append(call(earlier))
    lines += [f"answer = {call(replay.case)}", 'print(answer, "after reading", game.read)']
    if replay.criterion == "pruning" and (breach := first_breach(task, tree, replay.run)):
        leaf = tree.labels[breach.leaf]
        in_turn = [tree.labels[node] for node in tree.leaves_in_order()]
        check = {
            "wasted": f"{leaf!r} not in game.read",
            "skipped": f"{leaf!r} in game.read",
            "order": f"game.read == sorted(game.read, key={in_turn}.index)",
        }[breach.reason]
    elif replay.criterion == "move" and read_answer(replay.run.answer).form == "pair":
        check = f"answer[1] in {_best_moves(task, tree)!r}"
    else:
        best = [(expected.value, move) for move in _best_moves(task, tree)]
        check = f"answer == {best[0]!r}" if len(best) == 1 else f"answer in {best!r}"
    return "\n".join([*lines, f"assert {check}"])


def _best_moves(task: Task, tree: Tree) -> list[str | None]:
    values = proof.backed_up_values(tree)
    best: list[str | None] = [m for m, child in tree.moves[0].items() if values[child] == values[0]]
    return {"any": best, "first": best[:1], "last": best[-1:]}[task.options["tie_break"]] or [None]
