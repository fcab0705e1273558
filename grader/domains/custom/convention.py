"""Calling a function with a problem's arguments."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from grader.contract.convention import Convention, Source
from grader.core.case import Case
from grader.core.tasks import Call
from grader.sandbox.child.world import World


class CustomConvention(Convention[Any]):
    """What is printed is compared without the space around it."""

    inputs: Mapping[str, str] = {"arguments": "arguments"}

    def usual_call(self) -> Call:
        return Call(arguments=["*arguments"])

    def call(self, function: Any, world: World) -> Any:
        answer = self.invoke(function, world, arguments=world.visible)
        return answer.strip() if self.form.is_printed else answer

    def call_source(self, case: Case) -> Source:
        if not self.has_own_call:
            return super().call_source(case)
        source = self.written(Source("", [f"arguments = {case.visible!r}"]))
        return source._replace(call=f"{source.call}.strip()") if self.form.is_printed else source
