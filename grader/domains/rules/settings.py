"""The keys of a `kind = "rules"` task in assignment.toml."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from grader.core.tasks import Settings

Role = Literal["to_move", "actions", "result", "is_terminal", "utility", "evaluate"]


@dataclass(frozen=True)
class RulesSettings(Settings):
    criteria = ("answer", "copy")

    game: str
    # Which of the game's methods this is. By default, the one that the task is named after.
    role: Role
    # A star spreads a tuple over several arguments.
    arguments: Sequence[Literal["state", "*state", "move", "*move"]] = ("state",)
    # What `result` gives: the next state, or only its key.
    returns: Literal["state", "key"] = "state"
    follow_through: bool = True

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        role = table.get("role", table.get("function", table.get("name")))
        role = str(role).strip().lower().rpartition(".")[2]
        return {"role": role, "arguments": ["state", "move"] if role == "result" else ["state"]}
