"""The public interface for an instructor's own task. See docs/own-tasks.md.

Write one subclass of `Problems`, which stays with the staff, and one of `Checker`, which
students receive inside their kit. Each goes in a file of its own beside assignment.toml.
"""

from grader.core.dice import Dice
from grader.core.results import Lesson
from grader.domains.custom.interface import Checker, Diagram, Problem, Problems

__all__ = ["Checker", "Diagram", "Dice", "Lesson", "Problem", "Problems"]
