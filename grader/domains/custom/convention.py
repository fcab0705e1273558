"""The student's function gets a problem's arguments."""

from __future__ import annotations

from typing import Any

from grader.contract.convention import Convention, Source
from grader.core.case import Case
from grader.domains.custom.settings import CustomSettings
from grader.sandbox.child.world import World


class CustomConvention(Convention[CustomSettings]):
    def call(self, function: Any, world: World) -> Any:
        return function(*world.visible)

    def call_source(self, case: Case) -> Source:
        return Source(f"{self.task.callee}({', '.join(map(repr, case.visible))})")
