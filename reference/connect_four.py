"""Connect Four on bitboards, and a search that proves who wins.

Bit 7 * column + height is a square. The seventh bit of each column stays empty, so that no
line runs from one column's top into the next one's foot.
"""

from __future__ import annotations

from typing import NamedTuple

_FEET = sum(1 << 7 * column for column in range(7))
_SQUARES = _FEET * 0b111111
_COLUMNS = [0b111111 << 7 * column for column in range(7)]
_CENTRE_FIRST = [_COLUMNS[column] for column in (3, 2, 4, 1, 5, 0, 6)]


class Position(NamedTuple):
    """The discs of the player to move, and those of the other. Nobody has four in a row yet."""

    mover: int = 0
    waiter: int = 0

    def moves(self) -> list[int]:
        return _columns(_playable(self.mover | self.waiter))

    def winning_moves(self) -> list[int]:
        return _columns(_playable(self.mover | self.waiter) & _completing(self.mover))

    def safe_moves(self) -> list[int]:
        """The moves after which the other player cannot win at once."""
        return _columns(_safe(self.mover, self.waiter))

    def play(self, column: int) -> Position:
        square = _playable(self.mover | self.waiter) & _COLUMNS[column]
        return Position(self.waiter, self.mover | square)


def solve(position: Position, turns: int) -> int:
    """1 if the player to move can force a win within `turns` moves of their own, -1 if the other
    player can, and otherwise 0. A result of 1 or -1 is the position's exact value."""
    if _wins(*position, turns):
        return 1
    return -1 if not position.winning_moves() and _loses(*position, turns) else 0


def _wins(mover: int, waiter: int, turns: int) -> bool:
    if _playable(mover | waiter) & _completing(mover):
        return True
    safe = _safe(mover, waiter) if turns > 1 else 0
    return any(
        _loses(waiter, mover | safe & column, turns - 1)
        for column in _CENTRE_FIRST
        if safe & column
    )


def _loses(mover: int, waiter: int, turns: int) -> bool:
    """For a mover who cannot win at once."""
    if (mover | waiter) == _SQUARES:
        return False
    safe = _safe(mover, waiter)
    if turns == 1:
        return not safe
    return all(
        _wins(waiter, mover | safe & column, turns) for column in _CENTRE_FIRST if safe & column
    )


def _playable(taken: int) -> int:
    return (taken + _FEET) & _SQUARES


def _columns(squares: int) -> list[int]:
    return [column for column in range(7) if squares & _COLUMNS[column]]


def _completing(discs: int) -> int:
    """The squares, taken or not, that would make four in a row with these discs."""
    squares = discs << 1 & discs << 2 & discs << 3
    for step in (6, 7, 8):
        before, after = discs << step, discs >> step
        squares |= before & discs << 2 * step & (discs << 3 * step | after)
        squares |= after & discs >> 2 * step & (discs >> 3 * step | before)
    return squares & _SQUARES


def _safe(mover: int, waiter: int) -> int:
    taken = mover | waiter
    playable, threats = _playable(taken), _completing(waiter) & ~taken
    if forced := playable & threats:
        playable = forced if forced.bit_count() == 1 else 0
    return playable & ~(threats >> 1)
