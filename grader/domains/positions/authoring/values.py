"""Hidden estimates. They lie strictly between a game's utilities, as a real evaluation's do."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil

from grader.core.dice import Dice
from grader.domains.positions.settings import PositionSettings
from grader.domains.positions.tree import Shape, Utilities

_MOST_STEPS, _FEWEST_STEPS, FEWEST_WHOLE_STEPS = 60, 9, 3

# Draws one estimate after another, for one tree.
Draw = Callable[[], float]


class Scale:
    """An estimate is `centre` and up to `steps` times `unit`, in either direction."""

    def __init__(self, utilities: Utilities, settings: PositionSettings) -> None:
        self.least = max(utilities.least, -settings.largest_value - 1)
        self.most = min(utilities.most, settings.largest_value + 1)
        self.is_whole = settings.whole_numbers
        self.centre = 0 if self.least < 0 < self.most else (self.least + self.most) / 2
        if self.is_whole:
            self.centre = round(self.centre)
        self.reach = min(self.most - self.centre, self.centre - self.least)
        self.unit = 1.0
        while 0 < self.reach <= _FEWEST_STEPS * self.unit and not self.is_whole:
            self.unit /= 10
        self.steps = min(ceil(round(self.reach / self.unit, 6)) - 1, _MOST_STEPS)

    def at(self, steps: float) -> float:
        value = round(self.centre + steps * self.unit, 12)
        return int(value) if value == int(value) else value

    def between(self, dice: Dice, low: int, high: int) -> Draw:
        return lambda: self.at(dice.between(max(low, -self.steps), min(high, self.steps)))

    def mixed(self, dice: Dice) -> Draw:
        return self.between(dice, -self.steps, self.steps)

    def few(self, dice: Dice) -> Draw:
        low = dice.between(-self.steps, self.steps - 2)
        return self.between(dice, low, low + 2)

    def zeros(self, dice: Dice) -> Draw:
        return self.between(dice, -1, 1)

    def one_sign(self, dice: Dice) -> Draw:
        return self.between(dice, *dice.pick([(-self.steps, -1), (1, self.steps)]))

    def fractions(self, dice: Dice) -> Draw:
        """All within one step, and sometimes very close, so that any rounding shows."""
        whole, parts = dice.between(-2, 1), dice.pick((100, 100, 10**6))
        return lambda: self.at(whole + dice.between(1, 99) / parts)

    def extreme(self, dice: Dice) -> Draw:
        sign, last = dice.pick((-1, 1)), ceil(round(self.reach / self.unit, 6)) - 1
        return lambda: self.at(sign * (last - dice.between(0, self.steps)))

    def fine(self, dice: Dice) -> Draw:
        """With as few ties as the task allows."""
        return lambda: self._near(self.steps * (2 * dice.fraction() - 1))

    def _near(self, steps: float) -> float:
        return self.at(round(max(-self.steps, min(steps, self.steps)), 0 if self.is_whole else 2))

    def telling(self, shape: Shape, dice: Dice) -> list[float]:
        """Estimates that foretell the values below them, as a good evaluation's do."""
        steps, spread = [0.0], [0.7 * self.steps]
        for parent in shape.parents[1:]:
            spread.append(0.6 * spread[parent])
            steps.append(steps[parent] + spread[-1] * (2 * dice.fraction() - 1))
        return list(map(self._near, steps))


Distribution = Callable[[Scale, Dice], Draw]
