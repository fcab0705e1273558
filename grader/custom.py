"""The public interface for a course's own game or task. See docs/own-game.md and own-tasks.md.

For a game, write one subclass of `Game`. For any other task, write one of `Problems`, which stays
with the staff, and one of `Checker`, which students receive inside their kit. Each goes in a file
of its own beside assignment.toml.
"""

from grader.core.dice import Dice
from grader.core.results import Lesson
from grader.domains.custom.interface import Checker, Diagram, Problem, Problems
from grader.domains.rules.interface import Game

__all__ = ["Checker", "Diagram", "Dice", "Game", "Lesson", "Problem", "Problems"]
