import os
import sys
from math import inf
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.tree_notation import read_tree
from grader.decoding import decode, read_text
from grader.errors import InputError
from grader.feedback.lecture import Lecture, lecture_page, lecture_text
from grader.feedback.rendering import is_our_page
from grader.feedback.terminal import print_text
from grader.files import write_atomically
from grader.kinds.tree.picture import draw_searches, solved
from grader.kinds.tree.proof import best_children
from grader.kinds.tree.shape import CHANCE, MAX, MIN, Expected, Tree, from_notation
from grader.kinds.tree.steps import brief, named
from grader.text import listing, printable
from reference.alphabeta import alphabeta
from reference.chance import UpToChance, WeightedTreeGame
from reference.game import Answer, Game, State


def command(
    tree: Annotated[
        str,
        typer.Argument(
            metavar="TREE",
            help='Such as "[[3,12,8],[2,4,6],[14,5,2]]", or a file that holds it, or - for stdin.',
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page to step through.")
    ] = None,
    depth: Annotated[int | None, typer.Option(min=1, help="Search only this many plies.")] = None,
    min_root: Annotated[bool, typer.Option("--min-root", help="MIN moves first.")] = False,
    keep_ties: Annotated[
        bool, typer.Option("--keep-ties", help="Do not cut when alpha equals beta.")
    ] = False,
) -> None:
    """Solve and draw a game tree with alpha-beta, left to right."""
    text = _text_of(tree)
    written, own_depth = read_tree(text)
    if out is not None and out.exists() and not is_our_page(out):
        raise InputError(f"{out} exists and is not a page of the grader's; choose another --out")
    table = Tree(from_notation(written, MIN if min_root else MAX), depth or own_depth)
    lecture = _lecture(" ".join(text.split()), _solve(table, keep_ties=keep_ties))
    print_text(lecture_text(lecture))
    if out is not None:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, lecture_page(lecture))
        print_text(f"\nOpen {printable(str(out))}")


def _text_of(argument: str) -> str:
    if argument == "-":
        return decode(sys.stdin.buffer.read())
    if os.path.exists(argument):
        return read_text(Path(argument))
    if argument[-1:].isalpha() and not set(argument) & set("[({"):
        raise InputError(f'{argument} is neither a file nor a tree such as "[[3,12],[2,4]]"')
    return argument


def _solve(tree: Tree, *, keep_ties: bool) -> Expected:
    def search(game: Game, state: State, depth: float) -> Answer:
        return alphabeta(game, state, depth, prune_ties=not keep_ties)

    game, depth = WeightedTreeGame(tree.players, tree.moves, tree.values, tree.weights), tree.depth
    value, move = search(UpToChance(game, 0, depth or inf, search), 0, depth or inf)
    return Expected(tree, value, move, game.reads, frozenset(game.reads))


def _lecture(written: str, solution: Expected) -> Lecture:
    tree = solution.tree
    pruned = sorted(set(range(tree.size)) - tree.reached(solution.reads))
    names = [named(tree, node) if node in tree.leaves else tree.labels[node] for node in pruned]
    facts = {
        "Value": brief(solution.value),
        "Best move": _best_move(solution),
        "Pruned nodes": f"{len(pruned)} of {tree.size}",
    }
    sentence = f"Alpha-beta prunes {listing(names) or 'nothing'}."
    if any(tree.children[leaf] and not tree.values[leaf] for leaf in tree.leaves):
        sentence += ' A node at the depth limit with no "estimate" counts as 0.'
    picture = draw_searches(tree, [solved("Alpha-beta", solution)], prunes=True)
    return Lecture(written, facts, sentence, picture)


def _best_move(solution: Expected) -> str:
    tree, move = solution.tree, solution.move
    if move is None:
        return "none, as " + ("chance moves" if tree.players[0] == CHANCE else "the game is over")
    moves, best = tree.moves[0], best_children(tree)
    tied = [other for other, child in moves.items() if child in best and other != move]
    position = f"move {list(moves).index(move) + 1} of {len(moves)}"
    return f"{move} ({position}{f', tied with {listing(tied)}' if tied else ''})"
