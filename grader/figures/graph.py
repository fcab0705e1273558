"""A graph, once for each search of it. The data comes from `picture`."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from grader.core.text import listing
from grader.figures.drawing import render
from grader.figures.graph_layout import lay_out

_WIDTH = 84


def html(data: dict[str, Any]) -> str:
    searches = [search | _summary(search) for search in data["searches"]]
    notes = {(data["endless"], "endless"): "…"} if data["endless"] else {}
    notes |= {(state, "estimate"): f"h {h}" for state, h in data["estimates"].items()}
    for state in data["states"]:
        if turns := [
            str(each["turns"][state])[1:-1] for each in searches if state in each["turns"]
        ]:
            notes[state, "turns"] = "#" + max(turns, key=len)
    return render(
        "grader.figures",
        "graph.html",
        **data | {"searches": searches},
        layout=lay_out(data["states"], data["edges"], notes),
        numbers={state: number for number, state in enumerate(data["states"])},
    )


def _summary(search: dict[str, Any]) -> dict[str, Any]:
    turns: dict[str, list[int]] = {}
    for turn, state in enumerate(search["expanded"], 1):
        turns.setdefault(state, []).append(turn)
    return {
        "turns": turns,
        "taken": set(pairwise(search["route"])),
        "first_wrong": next((n for n, s in enumerate(search["steps"], 1) if s["wrong"]), 0),
    }


def text(data: dict[str, Any]) -> str:
    lines = list(_graph(data))
    for search in data["searches"]:
        lines += ["", f"{search['title']}:"]
        first_wrong = _summary(search)["first_wrong"]
        for number, step in enumerate(search["steps"], 1):
            flag = "FIRST WRONG STEP: " if number == first_wrong else "WRONG: " * step["wrong"]
            lines.append(_wrapped(flag + step["text"], f"{number:>3}  "))
            if step["waiting"] is not None:
                # No line may break inside a state's figures.
                states = [f"{s} ({figures})".replace(" ", "\0") for s, figures in step["waiting"]]
                waiting = _wrapped(", ".join(states) or "nothing", "       then waiting: ")
                lines.append(waiting.replace("\0", " "))
    return "\n".join(lines)


def _graph(data: dict[str, Any]) -> Iterator[str]:
    goals = listing(data["goals"], "or")
    yield f"From {data['states'][0]} to {goals or 'a goal, of which there is none'}:"
    estimates = data["estimates"]
    names = {s: f"{s} (h {estimates[s]})" if estimates else s for s in data["states"]}
    width = max(map(len, names.values()))
    for state, name in names.items():
        edges = [f"{to} for {cost}" for source, to, cost in data["edges"] if source == state]
        edges += ["and so on for ever"] * (state == data["endless"])
        yield _wrapped(", ".join(edges), f"  {name:<{width}} → ") or f"  {name}"


def _wrapped(text: str, lead: str) -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
    )
