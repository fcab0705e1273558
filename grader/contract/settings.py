"""The base of each kind's own keys in assignment.toml.

Settings are plain dataclasses, so that they reach the judge and the child with their types. The
assignment layer has Pydantic check a TOML table against their annotations.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

# A fault that shows on one random case in twenty escapes so many on under one seed in a hundred.
RANDOM_CASES = 90


@dataclass(frozen=True)
class Between:
    """Bounds on a number, as in `Annotated[int, Between(1, 9)]`."""

    least: int
    most: int

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler(source) | {"ge": self.least, "le": self.most}


@dataclass(frozen=True)
class Settings:
    # What a task can give points for, in the order in which feedback takes them. If there are
    # none, the instructor names them.
    criteria: ClassVar[tuple[str, ...]] = ()
    # Whether `points` may be left out or have a 0, for `Materials.points` to give them.
    finds_points: ClassVar[bool] = False

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        """Those that depend on other keys. `table` has not been checked yet."""
        return {}
