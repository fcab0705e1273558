"""A task, its settings, and the assignment that it belongs to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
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


def optional(default: S) -> S:
    """A field of a `Digested` class that stored digests cover only where it is set."""
    return field(default=default, repr=False)


class Digested:
    """For a dataclass. Output folders store a digest of its `repr`, so a new key must not change
    that for an assignment that does without the key."""

    def __init_subclass__(cls) -> None:
        """`dataclass` writes no `__repr__` for a class that has one."""
        super().__init_subclass__()
        cls.__repr__ = Digested.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        values = ((each, getattr(self, each.name)) for each in fields(self))  # type: ignore[arg-type]
        shown = (f"{f.name}={value!r}" for f, value in values if f.repr or value != f.default)
        return f"{type(self).__qualname__}({', '.join(shown)})"


@dataclass(frozen=True)
class Call:
    """The keys that say how a function gets its input and gives its answer. Each string is Python,
    over the inputs that the task's convention offers. See `grader.contract.calls`.

    arguments  None for the convention's own
    graded     where the file is imported afresh: the names of all its functions that are graded
    """

    arguments: Sequence[Any] | None = None
    constructor: Sequence[Any] = ()
    attributes: Mapping[str, Any] = field(default_factory=dict)
    globals: Mapping[str, Any] = field(default_factory=dict)
    input: Sequence[Any] = ()
    script: bool = False
    reload: bool = False
    answer: str = "returned"
    graded: Sequence[str] = ()


@dataclass(frozen=True)
class Task(Digested, Generic[S]):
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
    call: Call = field(default=Call(), repr=False)

    @property
    def defined_name(self) -> str:
        """What the student's file must define."""
        return self.function.partition(".")[0]

    @property
    def method(self) -> str:
        return self.function.partition(".")[2]

    @property
    def subject(self) -> str:
        """What messages say has answered."""
        return self.file if self.call.script else self.function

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
class Settings(Digested):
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
