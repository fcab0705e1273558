"""The named mistakes in a student's rules. Each says only what holds of every failure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from grader.contract.judge import Mistake
from grader.domains.rules.judge import RulesAssessment, is_only_turn_wrong

Runs = Sequence[RulesAssessment]
Test = Callable[[RulesAssessment], bool]


def _every_failure(role: str, test: Test, runs: Runs) -> bool:
    failures = [each for each in runs if each.failed]
    if not failures or failures[0].role != role:
        return False
    return all(each.run.returned and each.wrong and test(each) for each in failures)


def _changes_its_argument(runs: Runs) -> bool:
    failures = [each for each in runs if each.failed]
    return bool(failures) and all(each.changing and not each.wrong for each in failures)


def _has_no_pass(each: RulesAssessment) -> bool:
    return each.facts.passes and each.calls[0].answer == []


def _only_misses(each: RulesAssessment) -> bool:
    return type(each.calls[0].answer) is list and not each.extra


def _only_repeats(each: RulesAssessment) -> bool:
    return not each.missing and set(each.extra) <= set(each.facts.answer)


def _turns_pairs_round(each: RulesAssessment) -> bool:
    def turned(name: str) -> str:
        return "(" + ", ".join(reversed(name.strip("()[]").split(", "))) + ")"

    return sorted(map(turned, each.extra)) == sorted(each.missing)


def _gives_the_wrong_turn(each: RulesAssessment) -> bool:
    wrong = [call for call in each.calls if call.answer]
    return all(is_only_turn_wrong(call.answer, each.facts.answer[call.move]) for call in wrong)


def _is_negated(each: RulesAssessment) -> bool:
    return bool(each.calls[0].answer == -each.facts.answer)


def _negates_at(movers: set[str], runs: Runs) -> bool:
    """Whether a utility other than 0 is negated just where these players are to move."""
    if not _every_failure("utility", _is_negated, runs):
        return False
    decided = [each for each in runs if each.facts.answer]
    return all(bool(each.failed) == (each.facts.mover in movers) for each in decided)


def _is_the_movers(runs: Runs) -> bool:
    has_both = len({each.facts.mover for each in runs if each.facts.answer}) == 2
    return has_both and _negates_at({"MIN"}, runs)


def _answers_otherwise_too(shows: Callable[[Runs], bool], runs: Runs) -> bool:
    """A function that always gives one answer has not made the mistake that it resembles."""
    answers = {repr(call.answer) for each in runs for call in each.calls}
    return shows(runs) and (len(runs) == 1 or len(answers) > 1)


def _when(role: str, test: Test) -> Callable[[Runs], bool]:
    return partial(_answers_otherwise_too, partial(_every_failure, role, test))


def _is_over(each: RulesAssessment) -> bool:
    return bool(each.facts.answer)


def _is_a_pass(each: RulesAssessment) -> bool:
    return each.facts.passes


def _is_not_over(each: RulesAssessment) -> bool:
    return not each.facts.answer


def _misses_none(each: RulesAssessment) -> bool:
    return not each.missing


MISTAKES = (
    Mistake(
        "changes-its-argument",
        "The state that was passed in is changed",
        "Your answers are right, but the caller's state is no longer as it was, and a search still "
        "needs it.",
        "A state can hold lists within lists. After you copy it, which do the two still share?",
        is_shown_by=_changes_its_argument,
    ),
    Mistake(
        "no-pass",
        "A player who cannot move gets no pass",
        "Your moves are right, except that you give none where the player has to pass.",
        "What does the handout ask for when the game goes on, but the mover cannot play?",
        is_shown_by=_when("actions", _has_no_pass),
    ),
    Mistake(
        "misses-moves",
        "Some legal moves are left out",
        "Every move that you give is legal, but you do not find them all.",
        "What do the missing moves have in common? Check the edges, and each direction.",
        is_shown_by=_when("actions", _only_misses),
    ),
    Mistake(
        "repeats-moves",
        "A move is listed more than once",
        "You find the right moves, but add some of them again.",
        "Can one move be legal for two reasons? What does your loop do after the first?",
        is_shown_by=_when("actions", _only_repeats),
    ),
    Mistake(
        "allows-illegal-moves",
        "Some illegal moves are let in",
        "You find every legal move, and some that the rules forbid.",
        "Which condition does the extra move break? In Python, index -1 is on the far edge.",
        is_shown_by=_when("actions", _misses_none),
    ),
    Mistake(
        "row-column-swapped",
        "The two parts of a move have changed places",
        "Your moves are right, but for the order of their two numbers.",
        "In the handout, does a move give its row first, or its column?",
        is_shown_by=_when("actions", _turns_pairs_round),
    ),
    Mistake(
        "wrong-turn",
        "The wrong player is to move next",
        "Your board is right after the move, but the turn goes to the wrong player.",
        "When does the turn change, and is there a time when it does not?",
        is_shown_by=_when("result", _gives_the_wrong_turn),
    ),
    Mistake(
        "pass-ends-game",
        "A pass ends the game",
        "Your function says that the game is over as soon as the mover cannot play.",
        "Can the other player still move?",
        is_shown_by=_when("is_terminal", _is_a_pass),
    ),
    Mistake(
        "ends-too-early",
        "An unfinished game is taken to be over",
        "You see every finished game, but also end some that go on.",
        "Which of your conditions is true here, and should it be?",
        is_shown_by=_when("is_terminal", _is_not_over),
    ),
    Mistake(
        "misses-an-ending",
        "One way for the game to end is missed",
        "You never end a game too soon, but play goes on in some that are over.",
        "List every way in which the game can end. Do you test for each, for both players?",
        is_shown_by=_when("is_terminal", _is_over),
    ),
    Mistake(
        "utility-sign",
        "The payoff is MIN's, not MAX's",
        "Your values have the right size and the wrong sign.",
        "Which player maximises?",
        is_shown_by=partial(_negates_at, {"MAX", "MIN"}),
    ),
    Mistake(
        "movers-point-of-view",
        "The sign depends on whose turn it is",
        "Your values are MAX's when MAX is to move, and MIN's when MIN is.",
        "Whose payoff does the handout ask for, whoever is to move?",
        is_shown_by=_is_the_movers,
    ),
)
