"""The `agent` kind of task."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from grader.contract.kind import Folder, Kind, Materials, Solved, Trial, imported_modules
from grader.core.case import Case
from grader.core.dice import Dice
from grader.core.errors import ScriptError
from grader.core.tasks import Limits, Script
from grader.core.text import listing, percent
from grader.domains.agents.authoring import opponents
from grader.domains.agents.authoring.matches import (
    PUBLIC_GAMES,
    about_the_self_check,
    match_cases,
    match_rules,
)
from grader.domains.agents.authoring.trial import RANDOM_PLAYER, trial_of
from grader.domains.agents.convention import AgentConvention
from grader.domains.agents.judge import GameAssessment, MatchJudge
from grader.domains.agents.mistakes import MISTAKES
from grader.domains.agents.referee import Opponent, Rules
from grader.domains.agents.settings import AgentSettings
from grader.domains.rules.authoring.positions import Explorer, explorer_of, gather_game
from grader.domains.rules.interface import Game
from grader.domains.rules.script import GameFiles

# A move is stopped a little after its time, as an agent that uses all of it has yet to return, and
# the system counts CPU time in ticks.
_GRACE_SHARE, _GRACE_SECONDS = 0.25, 0.03
_LEAST_MOVE_SECONDS, _MOST_MOVE_SECONDS = 0.01, 400
_MOST_GAMES_FOR_A_WIN = 200

_ARGUMENTS = {
    "player": '`player` is `"MAX"` or `"MIN"`.',
    "time_left": "`time_left()` gives the seconds that are left for the move.",
    "moves": "`moves` lists the legal moves, in a random order.",
    "history": "`history` lists the moves that both sides have made.",
}


class Facts(NamedTuple):
    """`staff` has the script of each opponent that is the staff's own."""

    files: GameFiles
    staff: Mapping[str, Script]


class Agent(Kind[AgentSettings]):
    settings_class = AgentSettings

    def problems(self) -> Iterator[str]:
        settings, task = self.settings, self.task
        for name in task.points.keys() - settings.opponents.keys():
            yield f"`points` names `{name}`, which is not under `opponents`; add it there"
        for name, opponent in settings.opponents.items():
            if name not in task.points:
                yield f"the opponent `{name}` has no points; give it some under `points`"
            yield from opponents.problems_of(name, opponent)
        if not {"state", "*state", "history"} & set(settings.arguments):
            yield '`arguments` must hold "state" or "history", or the agent cannot see the game'
        if settings.built_with and not task.method:
            yield '`built_with` is for a class; name its method, as in `function = "Agent.choose"`'
        if not _LEAST_MOVE_SECONDS <= settings.move_seconds <= _MOST_MOVE_SECONDS:
            yield (
                f"`move_seconds` must lie between {_LEAST_MOVE_SECONDS} and {_MOST_MOVE_SECONDS}; "
                "write 150 ms as 0.15"
            )
        if settings.opening_plies >= settings.max_plies:
            yield "`opening_plies` must be less than `max_plies`, or the agent never moves"
        if task.caps:
            yield "an agent's mistakes cost games and not points, so `caps` cannot apply; remove it"

    def gather(self, folder: Folder) -> Materials:
        files = gather_game(self.settings.game, folder)
        _require_wins_for_both(explorer_of(files))
        return Materials(facts=Facts(files, opponents.staff_scripts(self.settings, folder)))

    def limits(self, written: Limits) -> Limits:
        seconds = round(self.settings.move_seconds * (1 + _GRACE_SHARE) + _GRACE_SECONDS, 3)
        return replace(written, cpu_seconds=seconds, cpu_seconds_after_timeout=seconds)

    @property
    def _facts(self) -> Facts:
        facts: Facts = self.materials.facts
        return facts

    @cached_property
    def game_rules(self) -> Rules:
        return Rules(self._facts.files, self.settings.opening_plies, self.settings.max_plies)

    @cached_property
    def _opponents(self) -> list[Opponent]:
        staff = self._facts.staff
        return [opponents.opponent_of(n, self.settings, staff.get(n)) for n in self.task.points]

    def judge(self) -> MatchJudge:
        convention = AgentConvention(self.task, self._facts.files.game)
        return MatchJudge(convention, GameAssessment, MISTAKES)

    def cases(self, dice: Dice) -> list[Case]:
        """The game and the staff's agents are tested first, so that a fault stops all grading."""
        _ = explorer_of(self._facts.files).public_games
        for opponent in self._opponents:
            if opponent.name in self._facts.staff:
                self.game_rules.play({"MAX": opponent, "MIN": RANDOM_PLAYER}, 0)
                self.game_rules.play({"MAX": RANDOM_PLAYER, "MIN": opponent}, 0)
        return match_cases(self.game_rules, self._opponents, dice)

    def public_cases(self, dice: Dice) -> list[Case]:
        shown = [each for each in self._opponents if each.name not in self.hidden_criteria()]
        return match_cases(self.game_rules, shown, dice, PUBLIC_GAMES)

    def graded_cases(self, dice: Dice, public: Sequence[Case]) -> list[Case]:
        return self.cases(dice)

    def hidden_criteria(self) -> Collection[str]:
        return [name for name, each in self.settings.opponents.items() if opponents.is_hidden(each)]

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        return ()

    def trial(
        self, cases: Sequence[Case], solved: Solved | None, submission_seconds: float | None
    ) -> Trial:
        return trial_of(self.task, cases, solved, submission_seconds)

    def warnings(self) -> Iterator[str]:
        settings, game = self.settings, explorer_of(self._facts.files).game
        if len(self.hidden_criteria()) == len(settings.opponents):
            yield 'the self-check has no opponent to play; add one, such as `plays = "random"`'
        blind = [n for n, each in settings.opponents.items() if opponents.uses_the_evaluation(each)]
        if blind and type(game).evaluate is Game.evaluate:
            yield (
                f"{settings.game} has no `evaluate`, so until a game's end is in sight, "
                f"{listing([f'`{name}`' for name in blind])} can only play at random"
            )
        for script in self._facts.staff.values():
            if any("time" in imported_modules(*each) for each in script.files.items()):
                yield (
                    f"{script.file} imports `time`. If the clock ends its search, grades will "
                    "depend on the machine; bound it by depth or count"
                )

    def rules(self) -> Iterator[str]:
        settings, task = self.settings, self.task
        if not task.adapter:
            call = f"{task.method or task.function}({', '.join(settings.arguments)})"
            notes = [_ARGUMENTS[name] for name in settings.arguments if name in _ARGUMENTS]
            yield " ".join([f"`{call}` returns a legal move. It may change the state.", *notes])
        if task.method:
            built = f"{task.defined_name}({', '.join(settings.built_with)})"
            yield f"`{built}` is built once for each game, and may keep what it likes."
        yield self.judge().convention.about_the_clock
        yield from match_rules(self.game_rules)
        yield f"A game that is not over after {settings.max_plies} plies is drawn."
        for name in task.points:
            opponent = settings.opponents[name]
            yield (
                f"**{name}** {opponents.description(opponent)}. Full marks need a share of "
                f"{percent(opponent.share)}."
            )
        yield about_the_self_check(list(self.hidden_criteria()))


def _require_wins_for_both(explorer: Explorer) -> None:
    """With utilities of 1 and 0, say, each of MIN's wins would count as a draw."""
    unseen, dice = {"MAX", "MIN"}, Dice("wins")
    for _ in range(_MOST_GAMES_FOR_A_WIN):
        if utility := explorer.play(dice)[-1].utility:
            unseen.discard("MAX" if utility > 0 else "MIN")
        if not unseen:
            return
    raise ScriptError(
        f"{explorer.file}: {listing(sorted(unseen), 'or')} never wins",
        f"that was so in {_MOST_GAMES_FOR_A_WIN} random games. `utility` must be above 0 where MAX "
        "has won, below 0 where MIN has, and 0 for a draw",
    )
