"""The verdict on a search that goes to the end of the game.

Every leaf is then a finished game, whose value is public, and there are few values and many ties.
So right searches differ too much to be judged leaf by leaf. They are asked only to show each kind
of cut somewhere, by the positions that they visit.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType

from grader.contract.convention import Source
from grader.contract.judge import Behaviour
from grader.core.results import Finding
from grader.core.scoring import AtLeastOne, EveryCase, Mark, Verdict, mark_for
from grader.core.text import plural
from grader.domains.positions import routes
from grader.domains.positions.judge import BOTH_PLAYERS, PositionAssessment, PositionJudge
from grader.domains.positions.tree import PositionTree
from grader.domains.trees import proof
from grader.domains.trees.judge import UNEARNED
from grader.domains.trees.proof import Breach
from grader.domains.trees.worlds.notation import MAX, MIN

MAX_CUTS, MIN_CUTS, ROOT_CUTS = (
    "cuts at MAX's turn",
    "cuts at MIN's turn",
    "cuts just below the root",
)

_PLACES = {
    MAX_CUTS: "wherever MAX was to move",
    MIN_CUTS: "wherever MIN was to move",
    ROOT_CUTS: "in every position one move below the root",
}


def _win_for(tree: PositionTree, node: int) -> float:
    return tree.utilities.most if tree.players[node] == MAX else tree.utilities.least


def cuts_of(
    kind: str, tree: PositionTree, visited: Collection[int], at_wins: Collection[str]
) -> list[int]:
    """The nodes of this kind that were visited, and have a child that was not.

    Minimax too can stop at a move that wins. So where a game has more than two outcomes, a cut at
    such a move counts only for the players in `at_wins`."""
    values, cuts = proof.backed_up_values(tree), []
    for node, children in enumerate(tree.children):
        if kind == ROOT_CUTS:
            is_of_kind = tree.plies[node] == 1
        else:
            is_of_kind = tree.players[node] == (MAX if kind == MAX_CUTS else MIN)
        tried = [child for child in children if tree.states[child] in visited]
        if is_of_kind and tree.states[node] in visited and 0 < len(tried) < len(children):
            is_won = any(values[child] == _win_for(tree, node) for child in tried)
            if not is_won or tree.players[node] in at_wins or tree.utilities.outcomes <= 2:
                cuts.append(node)
    return cuts


def _going_on_after_a_win(tree: PositionTree, trace: Sequence[int]) -> Iterator[str]:
    """The player at each node below the root whose search went on after a move that won at once."""
    visits = [state for state in trace if state < tree.size]
    for at, state in enumerate(visits):
        if state not in tree.public:
            continue
        parents = {tree.states[tree.parents[node]] for node in tree.copies[state]}
        parent = next((each for each in reversed(visits[:at]) if each in parents), 0)
        if parent and tree.values[state] == _win_for(tree, parent):
            following = next((each for each in visits[at + 1 :] if each != parent), None)
            inner = {
                tree.states[child] for child in tree.children[parent] if child not in tree.public
            }
            if following in inner:
                yield tree.players[parent]


class EndingAssessment(PositionAssessment):
    @cached_property
    def visited(self) -> frozenset[int]:
        return frozenset(self.states_read)

    @cached_property
    def reads(self) -> tuple[int, ...]:
        finished = [state for state in self.states_read if state in self.tree.public]
        return routes.nodes_read(self.tree, finished, None)

    def wastes(self) -> Iterator[Breach]:
        return iter(())

    def cuts(self, at_wins: Collection[str]) -> list[int]:
        return cuts_of(self.tree.aim.cut, self.tree, self.visited, at_wins)

    def _with_pruning(self, marks: dict[str, Mark], is_proven: bool) -> Verdict:
        tree = self.tree
        if not tree.aim.cut:
            return Verdict(marks)
        if not is_proven:
            marks["pruning"] = UNEARNED
        else:
            marks["pruning"] = mark_for("" if self.cuts(self.sorting_players) else "uncut")
        skipped = len(tree.copies) - len(self.visited) if is_proven and self.visited else 0
        return Verdict(marks, {"pruned_nodes": (skipped, len(tree.copies) - len(self._needed))})

    @cached_property
    def _needed(self) -> set[int]:
        """The states that the textbook's alpha-beta visits."""
        return {self.tree.states[node] for node in self.tree.reached(self.expected.reads)}

    def behaviour(self) -> Behaviour:
        return {**super().behaviour(), "pruning": len(self.visited)}

    def finding(self, criterion: str) -> Finding:
        if self.verdict.marks[criterion].reason != "uncut":
            return super().finding(criterion)
        tree, problem = (
            self.tree,
            f"`{self.task.function}` followed every move {_PLACES[self.tree.aim.cut]}",
        )
        if self.cuts(BOTH_PLAYERS):
            problem += ", unless it had found a win"
        counts = (
            f"It visited {len(self.visited)} of the {plural(len(tree.copies), 'position')}. The "
            f"textbook's alpha-beta visits {len(self._needed)}."
        )
        return Finding(f"{problem}.", (*self._legend(), counts))

    def spared_states(self) -> list[int]:
        """Those that it visited and alpha-beta does not. If there are none, all that it visited."""
        return sorted(self.visited - self._needed or self.visited)

    def snippet(self, criterion: str) -> Source:
        source = super().snippet(criterion)
        if self.verdict.marks[criterion].reason != "uncut":
            return source
        return source._replace(
            checks=[self.convention.skips_one_of(self.tree, self.spared_states())]
        )


class EndingJudge(PositionJudge):
    default_scoring = EveryCase()
    # A right search may meet its moves in an order that allows no cut on a given board.
    scoring: Mapping[str, EveryCase] = MappingProxyType({"pruning": AtLeastOne("uncut")})

    def _players(self, searches: Sequence[tuple[PositionTree, Sequence[int]]]) -> frozenset[str]:
        """Those who are seen to go on after a win. When they do stop at one, α and β are why."""
        players: set[str] = set()
        for tree, trace in searches if "pruning" in self.task.points else ():
            if players == BOTH_PLAYERS:
                break
            players.update(_going_on_after_a_win(tree, trace))
        return frozenset(players)
