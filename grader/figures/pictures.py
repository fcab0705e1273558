"""Drawing a result's picture: as HTML, as images or as text.

A stored picture can outlive the code that reads it, and no picture may cost a score or a class's
pages. So nothing here raises, apart from `read_figure`.

The drawing code is imported late, as most results have no picture, and a terminal needs no SVG.
"""

from __future__ import annotations

import json
from functools import lru_cache
from typing import TYPE_CHECKING

from grader.core.results import Picture
from grader.figures.templating import render

if TYPE_CHECKING:
    from grader.figures.images import Images
    from grader.figures.model import Figure

UNDRAWABLE = "The picture could not be drawn by this version of the grader."
TOO_LARGE = "The picture is too large to include."


def read_figure(picture: Picture) -> Figure:
    from grader.figures import board_figures, search_figures
    from grader.figures.model import Figure

    # Output folders store these names. A new kind of task needs no entry: see `Figure.as_picture`.
    readers = {
        "figure": Figure.from_data,
        "tree": search_figures.game_tree,
        "graph": search_figures.search_graph,
        "queens": board_figures.queens,
        "tictactoe": board_figures.tictactoe,
        "connect_four": board_figures.connect_four,
        "squares": board_figures.puzzle_or_maze,
        "csp": board_figures.constraint_problem,
        "diagram": board_figures.diagram,
    }
    return readers[picture.painter](picture.data)


def picture_html(picture: Picture) -> str:
    """A `<figure>` with no script of its own, for a page that has the figures' style sheets."""
    try:
        return _html(picture.painter, json.dumps(picture.data))
    except Exception:
        return f"<p>{UNDRAWABLE}</p>"


# Classmates who make one mistake are mostly shown one example.
@lru_cache(maxsize=200)
def _html(painter: str, data: str) -> str:
    from grader.figures import svg

    figure = read_figure(Picture(painter, json.loads(data)))
    return render("grader.figures", "figure.html", figure=figure, svg=svg)


def picture_images(picture: Picture) -> Images:
    """With no drawings, if the picture cannot be drawn."""
    from grader.figures.images import Images, figure_images

    try:
        return figure_images(read_figure(picture))
    except Exception:
        return Images()


def picture_text(picture: Picture) -> str:
    from grader.figures.text import figure_text

    try:
        return figure_text(read_figure(picture))
    except Exception:
        return UNDRAWABLE
