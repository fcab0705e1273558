"""A task, its settings, and the assignment that it belongs to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

Reveal = Literal["score", "evidence", "hints"]


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 1.0
    # Once a case has timed out, the task's other cases get this long, so that a hang is cheap.
    cpu_seconds_after_timeout: float = 1.0
    load_cpu_seconds: float = 2.0
    memory_mb: int = 512
    # Whether `load_cpu_seconds` applies between cases too, where a course's tests import.
    imports_during_cases: bool = False


class Script(NamedTuple):
    """An instructor's Python file, which travels as text.

    imports  the other files beside assignment.toml that it needs
    options  for an adapter, the keyword arguments of its `call`
    """

    file: str
    source: str
    imports: Mapping[str, str] = {}
    options: Mapping[str, Any] = {}

    @property
    def files(self) -> dict[str, str]:
        return {self.file: self.source, **self.imports}

    def __repr__(self) -> str:
        """Stored digests cover this text, so it leaves out what is empty."""
        shown = (f"{name}={value!r}" for name, value in self._asdict().items() if value)
        return f"Script({', '.join(shown)})"


S = TypeVar("S")


@dataclass(frozen=True)
class Task(Generic[S]):
    """One function to grade.

    function  a name, or `Class.method`
    points    by criterion
    settings  the keys of its kind
    caps      the most that each named mistake costs
    renamed   the modules that snippets import under another name, as the starter has their own
    """

    name: str
    file: str
    function: str
    points: Mapping[str, float]
    settings: S
    limits: Limits = Limits()
    caps: Mapping[str, float] = field(default_factory=dict)
    adapter: Script | None = None
    renamed: Mapping[str, str] = field(default_factory=dict)

    @property
    def defined_name(self) -> str:
        """What the student's file must define."""
        return self.function.partition(".")[0]

    @property
    def method(self) -> str:
        return self.function.partition(".")[2]

    @property
    def callee(self) -> str:
        """As Python for a snippet: what the child hands to the convention."""
        return self.adapted(self.function.replace(".", "()."))

    def adapted(self, function: str) -> str:
        """`World.adapt`, as Python for a snippet."""
        return f"adapted({function})" if self.adapter else function


@dataclass(frozen=True)
class About:
    """What every output needs to know about the assignment.

    max_score  the points for code
    manual     the points that staff give, by names such as "written.q1"
    about_code  those of them that are given for the code, and not for a report
    """

    name: str
    title: str
    max_score: float
    reveal: Reveal = "hints"
    manual: Mapping[str, float] = field(default_factory=dict)
    about_code: tuple[str, ...] = ()

    @property
    def total(self) -> float:
        return round(self.max_score + sum(self.manual.values()), 6)


# A fault that shows on 1 random case in 20 survives this many cases on under 1 seed in 100.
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
    """The base of each kind's own keys in assignment.toml. Settings are plain dataclasses, so they
    keep their types in the judge and the child. Pydantic checks the TOML against them."""

    # What a task can give points for, in the order in which feedback takes them. If there are
    # none, the instructor names them.
    criteria: ClassVar[tuple[str, ...]] = ()
    # Whether `points` may be left out or have a 0, for `Materials.points` to give them.
    finds_points: ClassVar[bool] = False

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        """The defaults that depend on other keys. `table` has not been checked yet."""
        return {}
