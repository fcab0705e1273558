"""Notes on how a call went about its work. They help to name a mistake, and never affect a score.

Different faults in a queue or in backing up give the same wrong answers, and which answers those
are depends on orders that the student may choose. So on diagnostic cases the call is traced.
"""

from __future__ import annotations

import sys
from collections.abc import Mapping
from contextlib import suppress
from types import FrameType
from typing import Any

WENT_DEEPER, RETRIED, LEFT_ASSIGNED, LEFT_PRUNED = "deeper", "retried", "assigned", "pruned"
_MOST_NOTES = 400


class StepTracer:
    """For `ac3`, each revision as [x, y, whether x changed]. For `backtrack`, the signs above."""

    def __init__(self, names: Mapping[Any, str], step: str) -> None:
        self._names, self._notes = names, list[Any]()
        self._note = {"ac3": self._revision, "backtrack": self._level}.get(step)
        self._on_entry: dict[FrameType, Any] = {}
        self._descents: dict[FrameType, int] = {}
        self._latest: FrameType | None = None

    def __enter__(self) -> list[Any]:
        if self._note:
            sys.setprofile(self._observe)
        return self._notes

    def __exit__(self, *exception: object) -> None:
        if self._note:
            sys.setprofile(None)

    def _observe(self, frame: FrameType, event: str, result: Any) -> None:
        if self._note and event in ("call", "return") and len(self._notes) < _MOST_NOTES:
            with suppress(Exception):
                self._note(frame, event == "call", result)
            self._latest = frame

    def _revision(self, frame: FrameType, starting: bool, result: Any) -> None:
        code, names = frame.f_code, self._names
        if not starting and "revise" in code.co_name:
            given = [frame.f_locals[name] for name in code.co_varnames[: code.co_argcount]]
            x, y = (names[each] for each in given if type(each) in map(type, names))
            self._notes.append([x, y, bool(result[0] if type(result) is tuple else result)])

    def _level(self, frame: FrameType, starting: bool, result: Any) -> None:
        """Takes notes on one level of a function that calls itself."""
        code, caller = frame.f_code, frame.f_back
        if caller is None or code.co_name not in code.co_names + code.co_freevars:
            return
        nested, signs = caller.f_code is code, []
        if starting:
            self._on_entry[frame], self._descents[frame] = self._sizes(frame), 0
            if nested:
                self._descents[caller] += 1
                signs.append(RETRIED if self._descents[caller] > 1 else WENT_DEEPER)
        elif not result and not self._gave_up_at_once(frame):
            for name, now in self._sizes(frame).items():
                before = self._on_entry[frame].get(name, now)
                shared = caller.f_locals.get(name) is frame.f_locals[name]
                if nested and shared and len(now) > len(before):
                    signs.append(LEFT_ASSIGNED)
                if not nested and sum(now[x] < before.get(x, 0) for x in now) > 1:
                    signs.append(LEFT_PRUNED)
        self._notes += [sign for sign in signs if sign not in self._notes]

    def _gave_up_at_once(self, frame: FrameType) -> bool:
        """A level that only hands on its first descent's failure has another fault than undoing."""
        return self._descents[frame] == 1 and self._latest in self._on_entry

    def _sizes(self, frame: FrameType) -> dict[str, dict[Any, int]]:
        """For each local that holds an assignment or domains, each variable's number of values."""
        tables = {name: getattr(each, "domains", each) for name, each in frame.f_locals.items()}
        return {
            name: {x: len(v) if isinstance(v, set | list) else 1 for x, v in table.items()}
            for name, table in tables.items()
            if isinstance(table, dict) and table.keys() <= self._names.keys()
        }
