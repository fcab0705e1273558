"""A game as a replay."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import zip_longest

from grader.core.text import clip
from grader.domains.agents.referee import Record, Rules
from grader.domains.agents.world import Play
from grader.domains.rules.script import Board, board_of, spoken
from grader.domains.rules.states import text_of
from grader.figures.model import Ply, Replay


def replay_of(
    rules: Rules,
    record: Record,
    players: Mapping[str, str],
    forfeit: str = "",
    marked: Mapping[int, str] = {},
) -> Replay:
    """
    players  what each side is called
    forfeit  what happened in place of a last move
    marked   a remark on each move that was at fault, by its ply
    """
    play = Play(rules.load()[0])
    start = board = _board(play)
    plies = []
    for ply, name in enumerate(record.moves):
        who = players[play.game.to_move(play.state)]
        play.make(name)
        before, board = board, _board(play)
        move = "a pass" if name == "None" else f"`{spoken(name)}`"
        text = f"{who} played {move}."
        if ply < rules.opening_plies:
            text = f"The opening, chosen at random: {move}."
        remark = f" {marked[ply]}" if ply in marked else ""
        plies.append(Ply(text + remark, _changes(before, board), ply in marked))
    if forfeit:
        plies.append(Ply(forfeit, wrong=True))
    elif plies:
        ending = f"{players[record.winner]} won." if record.winner else "The game is drawn."
        plies[-1] = plies[-1]._replace(text=f"{plies[-1].text} {ending}")
    return Replay(start, plies)


def _board(play: Play) -> Board:
    """A game that draws no board is shown as one cell, with the state's text."""
    return board_of(play.game, play.state) or ((clip(text_of(play.state), 160),),)


def _changes(before: Board, after: Board) -> list[tuple[int, int, str]]:
    return [
        (row, column, new)
        for row, rows in enumerate(zip_longest(before, after, fillvalue=()))
        for column, (old, new) in enumerate(zip_longest(*rows, fillvalue=""))
        if old != new
    ]
