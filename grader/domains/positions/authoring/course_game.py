"""The `tree` kind of task, on a course's own game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import ClassVar, NamedTuple

from grader.contract.kind import Folder, Kind, Materials
from grader.core.cache import Cache
from grader.core.tasks import Script, Settings, Task
from grader.core.text import listing
from grader.domains.positions.authoring import rules
from grader.domains.positions.authoring.kind import PositionSearch
from grader.domains.positions.authoring.models import program_arguments
from grader.domains.positions.authoring.shapes import Catalogue
from grader.domains.positions.convention import PositionConvention
from grader.domains.positions.settings import PositionSettings
from grader.domains.rules.authoring.positions import Explorer, explorer_of, gather_game
from grader.domains.rules.script import GameFiles, GameScript

_CPU_SECONDS = 3.0
_OF_PRUNING = {"one-sided-pruning", "root-bound-not-passed", "no-deep-cutoff"}


class Facts(NamedTuple):
    """`evaluation` has the functions to replace. `has_rules_tasks` is about the whole
    assignment."""

    files: GameFiles
    evaluation: Sequence[str] = ()
    has_rules_tasks: bool = False


@cache
def _catalogue_of(files: GameFiles) -> Catalogue:
    """Kept, so that a game's tasks share the work."""
    return Catalogue(partial(explorer_of, files), Cache(repr(files)))


class CourseGameSearch(PositionSearch):
    settings_class: ClassVar[type[Settings]] = PositionSettings

    def problems(self) -> Iterator[str]:
        """The game has not been gathered yet, and these do not depend on it."""
        return rules.problems(PositionConvention(self.task, GameScript(Script("", ""))))

    def gather(self, folder: Folder) -> Materials:
        settings = self.settings
        files = gather_game(settings.game, folder)
        is_ordered = settings.tie_break != "any" or settings.pruning.order == "given"
        if files.game.is_shuffled and is_ordered:
            raise ValueError(
                'the game shuffles its moves, so `tie_break` and `order` must be "any"'
            )
        translates = hasattr(explorer_of(files).game, "as_evaluation")
        evaluation = rules.evaluations(settings, self.task.file, folder, translates)
        has_rules = any(
            str(table.get("kind")).strip().lower() == "rules" for table in folder.tables
        )
        return Materials(facts=Facts(files, evaluation, has_rules), cpu_seconds=_CPU_SECONDS)

    @property
    def _facts(self) -> Facts:
        facts: Facts = self.materials.facts
        return facts

    def explorer(self) -> Explorer:
        return explorer_of(self._facts.files)

    def catalogue(self) -> Catalogue:
        return _catalogue_of(self._facts.files)

    @cached_property
    def convention(self) -> PositionConvention:
        return PositionConvention(self.task, self._facts.files.game, self._facts.evaluation)

    def warnings(self) -> Iterator[str]:
        yield from self.explorer().warnings()
        if "pruning" in self.task.points and (
            unseen := sorted(self._public.harmless & _OF_PRUNING)
        ):
            yield (
                "no small tree of this game shows "
                f"{listing([f'`{name}`' for name in unseen], 'or')}, so code with that mistake "
                "keeps its points. A task without `game` would catch it"
            )
        if self._facts.has_rules_tasks:
            yield (
                f"students receive {self.settings.game} for this search, and are also asked to "
                "write rules. Make sure that it does not hold their answers"
            )

    def for_right_program(self, task: Task[PositionSettings]) -> Kind[PositionSettings]:
        if program_arguments(self.convention) != self.settings.arguments:
            task = replace(
                task, settings=replace(self.settings, arguments=program_arguments(self.convention))
            )
        return super().for_right_program(task)

    @property
    def uses_stand_ins(self) -> bool:
        return self._facts.has_rules_tasks
