"""One solved tree or graph, for a lecture: in the terminal, and as a page to step through.

A tree is typed as JSON or as Python writes it, and a graph as a list of edges or a dict. Nothing in
either is run.
"""

import ast
import os
import re
import sys
import unicodedata
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_args

import typer

from grader.core.decoding import decode, read_text
from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.results import Picture
from grader.core.text import clip, listing, printable
from grader.domains.graphs.authoring.lecture import demonstrate
from grader.domains.graphs.search import notation
from grader.domains.graphs.settings import Algorithm
from grader.domains.graphs.worlds.graph import Graph
from grader.domains.trees.authoring.domain import solve
from grader.domains.trees.authoring.written import MOST_NODES, checked_tree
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

_TREE_EXAMPLE = '"[[3,12,8],[2,4,6],[14,5,2]]"'
_GRAPH_EXAMPLE = '"S -> A 1; A -> G 2; S -> G 5; h(A) = 2"'
# "agents" and "shared" say how a student's function was given the tree, and change no value in it.
_CASE_KEYS = ("tree", "depth", "agents", "shared")
_MOST_CHARACTERS = 100_000
_LONGEST_ITEM = 100
_NUMBER = r"[-+]?\d*\.?\d+"
_EDGE = re.compile(rf"(.+?)\s*(<->|-+>|--|\s-\s)\s*(.+?)(?:[\s:=]+({_NUMBER}))?")
_ESTIMATE = re.compile(rf"h\s*\(\s*(.+?)\s*\)\s*[=:]\s*({_NUMBER})", re.IGNORECASE)
# Comments, and the fence around a Markdown code block.
_COMMENT = re.compile(r"(#|//|^```).*", re.MULTILINE)
# As slides and word processors write them.
_TYPESET = str.maketrans(
    {
        "→": "->",
        "↔": "<->",
        "—": "--",
        "–": "-",
        "−": "-",
        "\u2018": "'",
        "’": "'",
        "“": '"',
        "”": '"',
    }
)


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
            f"{_GRAPH_EXAMPLE}. Or a file that holds it, or - for stdin.",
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
        graph = _read_graph(text, start, goal or ())
        lecture = _Lecture(*demonstrate(graph, _algorithm(search)))
    elif start or goal or _is_a_graph(text):
        raise InputError(f"a graph needs --search, with {_SEARCHES}")
    else:
        written, own_depth = _read_tree(text)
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


def _cleaned(text: str) -> str:
    """The text in plain characters, and without comments."""
    return _COMMENT.sub("", unicodedata.normalize("NFKC", text).translate(_TYPESET)).strip()


def _literal(text: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.literal_eval(text)


def _read_tree(text: str) -> tuple[Any, int | None]:
    """The tree in the notation of `from_notation`, and its depth limit if it came with one, as
    a `counterexample` in results.json does."""
    written, depth = _tree_literal(_cleaned(text)), None
    if isinstance(written, dict) and "tree" in written:
        if unknown := [key for key in written if key not in _CASE_KEYS]:
            raise InputError(f'{unknown[0]!r} cannot be drawn; keep only "tree" and "depth"')
        written, depth = written["tree"], written.get("depth")
        if depth is not None and (type(depth) is not int or depth < 1):
            raise InputError(f'"depth" must be a whole number from 1 up, not {depth!r}')
    try:
        return checked_tree(written), depth
    except ValueError as error:
        raise InputError(str(error)) from None


def _tree_literal(text: str) -> Any:
    if word := re.search(r"\b(nan|inf|infinity|null)\b", text, re.IGNORECASE):
        raise InputError(f"the tree holds {word.group()}; every value must be a finite number")
    if not text:
        raise InputError(f"the tree is empty; write one such as {_TREE_EXAMPLE}")
    if len(text) > 100 * MOST_NODES:
        raise InputError(f"the tree is too large to draw; the limit is {MOST_NODES} nodes")
    if long := re.search(r"\w{100}", text):
        raise InputError(f"{clip(long.group(), 20)} is not a number between -1e15 and 1e15")
    opened, closed = text.count("["), text.count("]")
    if opened != closed:
        raise InputError(f"the tree has {opened} of '[' and {closed} of ']'; they must match")
    # Of JSON's words, only this one occurs in a case.
    text = re.sub(r"\btrue\b", "True", text)
    try:
        return _literal(text)
    except SyntaxError as error:
        near = clip((error.text or text)[max((error.offset or 1) - 1, 0) :].strip(), 20)
        where = f" at {near!r}" if near else ""
    except (ValueError, TypeError, MemoryError, RecursionError):
        where = ""
    raise InputError(
        f"the tree cannot be read{where}; write numbers in nested lists, with commas between "
        f"them and quotes around the whole, such as {_TREE_EXAMPLE}"
    )


def _is_a_graph(text: str) -> bool:
    return bool(re.search(r"""->|→|↔|["']graph["']""", _COMMENT.sub("", text)))


def _read_graph(text: str, start: str | None, goals: Sequence[str]) -> Graph:
    """Without a start, it is S or else the first state."""
    if len(text) > _MOST_CHARACTERS:
        raise InputError(
            f"the graph is too large to draw; the limit is {notation.MOST_STATES} states"
        )
    text = _cleaned(text)
    table = _from_a_dict(text) if text.startswith("{") else _from_edges(text)
    if not isinstance(edges := table["graph"], dict) or not edges:
        raise InputError(f"the graph has no edges; write some, as in {_GRAPH_EXAMPLE}")
    table["start"] = start or table.get("start", "S" if "S" in edges else next(iter(edges)))
    if goals:
        table["goals"] = list(goals)
    try:
        return notation.read(table)
    except ValueError as error:
        advice = str(error).replace("change `goals`", "name a goal with --goal")
        raise InputError(advice.replace("change `start`", "name the start with --start")) from None


def _from_a_dict(text: str) -> dict[str, Any]:
    try:
        table = {**_literal(text)}  # Unlike `dict()`, this refuses a set of pairs.
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        raise InputError(
            'the graph cannot be read; write a dict such as {"S": {"A": 1}, "A": {"G": 2}}, '
            f"or edges such as {_GRAPH_EXAMPLE}"
        ) from None
    return table if "graph" in table else {"graph": table}


def _from_edges(text: str) -> dict[str, Any]:
    edges: dict[str, dict[str, float]] = {}
    estimates = {}
    for item in filter(None, map(str.strip, re.split(r"[;\n\r]|,(?!\d)", text))):
        # A comma between digits could be a decimal point, or could part two items.
        readable = "" if len(item) > _LONGEST_ITEM or "," in item else item
        if estimate := _ESTIMATE.fullmatch(readable):
            estimates[estimate[1]] = float(estimate[2])
        elif edge := _EDGE.fullmatch(readable):
            one, arrow, other, cost = edge[1], edge[2], edge[3], float(edge[4] or 1)
            directions = [(one, other)]
            if arrow == "<->" or ">" not in arrow:
                directions.append((other, one))
            for at, to in directions:
                if edges.setdefault(at, {}).setdefault(to, cost) != cost:
                    raise InputError(f"the edge from {at} to {to} has two costs; keep one")
        else:
            raise InputError(
                f"{clip(item, 40)!r} is no edge and no estimate; write as in {_GRAPH_EXAMPLE}"
            )
    return {"graph": edges, "estimates": estimates}
