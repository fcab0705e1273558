"""Lessons for games of chance, shared states and other courses' conventions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from grader.kinds.tree.lessons import LESSONS
from grader.results import Lesson

_ADDED = {
    "sum-not-average": Lesson(
        "Outcomes are added, not averaged",
        "Where luck decides, your search adds the outcomes up, so more of them look better.",
        "If every outcome is worth 5, what should they be worth together?",
    ),
    "ignores-probabilities": Lesson(
        "Every outcome counts the same",
        "Your search takes a plain mean, though some outcomes are likelier than others.",
        "Each outcome comes with a probability. Where does your code use it?",
    ),
    "double-normalised": Lesson(
        "The average is divided twice",
        "Outcomes are weighted by their probabilities, and then also divided by their number.",
        "What do the probabilities add up to already?",
    ),
    "integer-division": Lesson(
        "The average is rounded",
        "Your search drops the fraction from an average, so different moves look alike.",
        "An average of whole numbers need not be whole. Look at how you divide or convert it.",
    ),
    "min-at-chance": Lesson(
        "Luck is treated as an opponent",
        "Where luck decides, your search expects the worst outcome.",
        "Chance wants nothing. What is a gamble worth in the long run?",
    ),
    "one-outcome-only": Lesson(
        "Only one outcome counts",
        "Where luck decides, a single outcome sets the value, and the others are lost.",
        "Follow your total through the loop. Does each outcome add to it, and when do you return?",
    ),
    "prunes-chance-nodes": Lesson(
        "Bounds are used across luck",
        "Your search cuts an outcome short, or skips one, because of a bound from higher up.",
        "One bad outcome can be made up for by the next. What does an average need from each?",
    ),
    "best-move-per-deal": Lesson(
        "Each deal gets its own best move",
        "Your search picks a best move within each deal, as if it could see the cards first.",
        "One move must serve for all the deals. Which comes first, averaging or choosing?",
    ),
    "cache-bound-as-exact": Lesson(
        "A bound is remembered as a value",
        "A state's search was cut short, and its result was used again where more was needed.",
        "A result outside the window says only “at least” or “at most”, even if the cut came "
        "further down. What must your table record, and when may an entry be used?",
    ),
    "cuts-on-equality": Lesson(
        "A tie ends the search",
        "Your search cuts when α equals β. That is sound, but this assignment asks you to go on.",
        "Compare each of your tests for a cut with the handout's rule on equality.",
    ),
    "no-cut-on-equality": Lesson(
        "A tie does not end the search",
        "Your search goes on when α equals β. That is sound, but this assignment asks for a cut.",
        "Compare each of your tests for a cut with the handout's rule on equality.",
    ),
    "utility-for-wrong-player": Lesson(
        "Payoffs are taken for the wrong player",
        "At a leaf, your search asks for the payoff of whoever would move there.",
        "The whole search works with one player's payoffs. Whose, and when do you find that out?",
    ),
    "skips-an-agent": Lesson(
        "Agent 0 moves again too soon",
        "Your search starts a new round before every other agent has moved.",
        "There can be more than one ghost. Which agent is the last of a round?",
    ),
    "wrong-agent": Lesson(
        "The wrong agent is moved",
        "Your search lists or plays a move for an agent whose turn it is not.",
        "Trace the agent's index through one whole round. Does every call use the same one?",
    ),
    "value-for-move": Lesson(
        "The value is returned for the move",
        "Your search finds what the game is worth, but the caller wants the move that gets it.",
        "Which of the root's moves gave it that value?",
    ),
    "wrong-return-shape": Lesson(
        "The answer has the wrong shape",
        "What you return holds a right answer, but not in the form that the caller expects.",
        "Compare your last `return` with the signature in the handout.",
    ),
    "count-wrong-unit": Lesson(
        "Something else is counted",
        "The number that you report counts what was pruned, but not in the handout's unit.",
        "One cut can skip several moves, and each has a whole subtree. What should it add?",
    ),
}

_ANY_CALLER = {
    "index-for-move": "The move should be one of the items in the list of legal moves.",
    "min-max-swapped": "Check your test of whose turn it is against what each branch then does.",
    "always-maximise": "Which child does the opponent want, and does your code reach that branch?",
}
_HINTS = {
    "aima": {
        "always-maximise": _ANY_CALLER["always-maximise"],
        "root-assumed-max": "Whose payoff do you ask for? The game can say who is to move.",
        "utility-at-cutoff": "Which of your arguments gives an estimate?",
        "depth-off-by-one": "The root's children are at depth 1. Trace a call with a limit of 1.",
    },
    "list": _ANY_CALLER | {"negamax-sign": "The numbers are always MAX's payoff. Whose are yours?"},
    "berkeley": _ANY_CALLER,
}
_IN_ROUNDS = {
    "depth-off-by-one": Lesson(
        "The depth is off by one",
        "Your search stops a round, or part of a round, away from where it was asked to.",
        "At depth 1, every agent moves once and the state is then scored. Trace that by hand.",
    ),
    "depth-in-rounds": Lesson(
        "Depth is counted in the wrong unit",
        "Your depth changes with single moves, but here it counts whole rounds.",
        "After which agent's move is a round complete?",
    ),
}


def lessons_for(options: Mapping[str, Any]) -> Mapping[str, Lesson]:
    """Every lesson, worded with the names that this task's handout uses."""
    lessons = LESSONS | _ADDED
    for name, hint in _HINTS.get(options["interface"], {}).items():
        lessons[name] = replace(lessons[name], hint=hint)
    return lessons | _IN_ROUNDS if options["interface"] == "berkeley" else lessons
