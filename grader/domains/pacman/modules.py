"""Makes `util`, `game` and `pacman` importable in the child."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from grader.domains.pacman import berkeley_game, berkeley_util

SUPPORT = {"game.py": berkeley_game.__name__, "util.py": berkeley_util.__name__}


class _Finder:
    def __init__(self, state_class: type) -> None:
        game = vars(berkeley_game)
        pacman = {"GameState": state_class, **{n: game[n] for n in ("Directions", "Actions")}}
        self._contents = {"util": vars(berkeley_util), "game": game, "pacman": pacman}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._contents else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Python's usual empty module will do."""

    def exec_module(self, module: ModuleType) -> None:
        contents = self._contents[module.__name__]
        vars(module).update({name: item for name, item in contents.items() if name[0] != "_"})


def install_modules(state_class: type) -> None:
    """These modules take precedence over a student's copies, which may need the whole project."""
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder(state_class))
