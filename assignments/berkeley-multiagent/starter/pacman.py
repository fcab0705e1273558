"""Here for files that import `GameState` for their type hints. The grader uses its own copy."""

from game import Actions, Directions
from treegame import TreeState as GameState

__all__ = ["Actions", "Directions", "GameState"]
