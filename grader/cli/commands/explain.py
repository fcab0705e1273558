"""One solved tree or graph, for a lecture: in the terminal, and as a page to step through."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated, NamedTuple, get_args

import typer

from grader.cli.notation import is_a_graph, read_graph, read_tree
from grader.core.decoding import decode, read_text
from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.results import Picture
from grader.core.text import listing, printable
from grader.domains.graphs.authoring.lecture import demonstrate
from grader.domains.graphs.notation import EDGES_EXAMPLE
from grader.domains.graphs.settings import Algorithm
from grader.domains.trees.authoring.cases import solve
from grader.domains.trees.picture import draw_lecture
from grader.domains.trees.proof import best_children
from grader.domains.trees.shape import Expected, Tree
from grader.domains.trees.steps import brief, named
from grader.domains.trees.worlds.notation import CHANCE, MAX, MIN, from_notation
from grader.figures.pictures import picture_html, picture_text
from grader.pages.rendering import is_our_page, render_document
from grader.pages.terminal import paragraph, print_text

_ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)
_SEARCHES = listing(_ALGORITHMS, "or")


class _Lecture(NamedTuple):
    title: str
    facts: dict[str, str]
    remark: str
    picture: Picture


def command(
    tree: Annotated[
        str,
        typer.Argument(
            metavar="TREE|GRAPH",
            help='A tree such as "[[3,12,8],[2,4,6],[14,5,2]]", or with --search a graph such as '
            f"{EDGES_EXAMPLE}. Or a file that holds it, or - for stdin.",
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
    search: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"For a graph: {_SEARCHES}.")
    ] = None,
    start: Annotated[
        str | None, typer.Option(metavar="STATE", help="The graph's start, if it is not S.")
    ] = None,
    goal: Annotated[
        list[str] | None, typer.Option(metavar="STATE", help="A goal, if not G. May be repeated.")
    ] = None,
) -> None:
    """Step through alpha-beta on a game tree, or through a search of a graph."""
    text = _text_of(tree)
    if out is not None and out.exists() and not is_our_page(out):
        raise InputError(f"{out} exists and is not a page of the grader's; choose another --out")
    if search is not None:
        if depth or min_root or keep_ties:
            raise InputError("--depth, --min-root and --keep-ties are for trees; leave them out")
        graph = read_graph(text, start, goal or ())
        lecture = _Lecture(*demonstrate(graph, _algorithm(search)))
    elif start or goal or is_a_graph(text):
        raise InputError(f"a graph needs --search, with {_SEARCHES}")
    else:
        written, own_depth = read_tree(text)
        table = Tree(from_notation(written, MIN if min_root else MAX), depth or own_depth)
        lecture = _tree_lecture(solve(table, keep_ties=keep_ties))
    facts = [f"{name}: {fact}" for name, fact in lecture.facts.items()]
    lines = [picture_text(lecture.picture), "", *facts, paragraph(lecture.remark)]
    # The page comes first, as a pager that is closed early ends this command.
    if out is not None:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, _page(lecture, text))
        lines += ["", f"Open {printable(str(out))}"]
    print_text("\n".join(lines))


def _page(lecture: _Lecture, written: str) -> str:
    return render_document(
        "lecture.html",
        "lecture.css",
        title=lecture.title,
        written=" ".join(written.split()),
        facts=lecture.facts,
        remark=lecture.remark,
        painter=lecture.picture.painter,
        picture=picture_html(lecture.picture),
    )


def _algorithm(name: str) -> Algorithm:
    typed = re.sub("[-_ ]", "", name.lower())
    for known, short in zip(_ALGORITHMS, ("dfs", "bfs", "ucs", "a*", "gbfs"), strict=True):
        if typed in (known.replace("_", ""), short):
            return known
    raise InputError(f"--search cannot be {name!r}; use {_SEARCHES}")


def _text_of(argument: str) -> str:
    if argument == "-":
        return decode(sys.stdin.buffer.read())
    if os.path.exists(argument):
        return read_text(Path(argument))
    if argument[-1:].isalpha() and not set(argument) & set("[({>") and "--" not in argument:
        raise InputError(f'{argument} is neither a file nor a tree such as "[[3,12],[2,4]]"')
    return argument


def _tree_lecture(solution: Expected) -> _Lecture:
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
    return _Lecture("Alpha-beta search", facts, sentence, draw_lecture(solution))


def _best_move(solution: Expected) -> str:
    tree, move = solution.tree, solution.move
    if move is None:
        return "none, as " + ("chance moves" if tree.players[0] == CHANCE else "the game is over")
    moves, best = tree.moves[0], best_children(tree)
    tied = [other for other, child in moves.items() if child in best and other != move]
    position = f"move {list(moves).index(move) + 1} of {len(moves)}"
    if tied:
        position += f", tied with {listing(tied)}"
    return f"{move} ({position})"


# Reading what was typed
