"""A task's families of cases: real positions with certain traits, and values of a certain kind."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from grader.core.case import Case, Numbers
from grader.core.dice import Dice
from grader.domains.positions.authoring.shapes import SMALL, Catalogue, Found, Trait
from grader.domains.positions.authoring.values import Distribution, Scale
from grader.domains.positions.convention import PositionConvention
from grader.domains.positions.tree import ELSEWHERE, NO_AIM, Aim, PositionTree, Shape
from grader.domains.trees.authoring.cases import expected_of
from grader.domains.trees.search import TreeCase

EXAMPLE, INNER_TRANSPOSITIONS = "example", "transpositions above the limit"
_FEWEST_SHAPES = 8
# A family avoids the traits that it is not about, so that a mistake costs the fewest families.
_AVOIDED = {
    Trait.FORCED_ROOT: 32,
    Trait.MIN_ROOT: 16,
    Trait.REPEATED: 8,
    Trait.DECIDED: 6,
    Trait.FINISHED: 4,
    Trait.RECURRING: 2,
    Trait.FORCED: 1,
    Trait.TRANSPOSED: 1,
}
_SMALLEST_OF_A_SORT, _MOST_EXAMPLES = 2, 340


class Family(NamedTuple):
    """`heights` are those of its trees. It is left out if the game has no tree that it `needs`."""

    name: str
    heights: Sequence[int] = (2, 3)
    values: Distribution = Scale.mixed
    needs: Trait = Trait.NONE


_AT_A_DEPTH = (
    Family("one ply", [1]),
    Family("two plies", [2]),
    Family("three plies", [3]),
    Family("four plies", [4]),
    Family("ties", (2, 3, 4), Scale.few),
    Family("zeros", values=Scale.zeros),
    Family("one sign", values=Scale.one_sign),
    Family("fractions", values=Scale.fractions),
    Family("extreme values", values=Scale.extreme),
    Family("MIN at the root", (2, 3, 4), needs=Trait.MIN_ROOT),
    Family("repeated turns", (2, 3, 4), needs=Trait.REPEATED),
    Family("passes and forced moves", (2, 3, 4), needs=Trait.FORCED | Trait.FORCED_ROOT),
    Family("games that end", (1, 2, 3, 4), needs=Trait.FINISHED),
    Family("transpositions", (2, 3, 4), needs=Trait.TRANSPOSED),
    Family(INNER_TRANSPOSITIONS, (3, 4), needs=Trait.INNER_TRANSPOSED),
    Family("finished game", [0], needs=Trait.OVER),
)
_TO_THE_END = (
    Family("short endings", (1, 2, 3, 4)),
    Family("long endings", range(5, 1000)),
    Family("MIN at the root", range(2, 1000), needs=Trait.MIN_ROOT),
    Family("repeated turns", range(2, 1000), needs=Trait.REPEATED),
    Family("finished game", [0], needs=Trait.OVER),
)


def height_of(shape: Shape) -> int:
    node, height = shape.size - 1, 0
    while node:
        node, height = shape.parents[node], height + 1
    return height


class CaseMaker:
    def __init__(self, convention: PositionConvention, catalogue: Catalogue) -> None:
        self.convention, self.catalogue, self.settings = convention, catalogue, convention.settings

    @cached_property
    def scale(self) -> Scale:
        return Scale(self.catalogue.utilities, self.settings)

    def allowed(self, found: Sequence[Found]) -> list[Found]:
        keys = {
            "min_root": Trait.MIN_ROOT,
            "repeated_turns": Trait.REPEATED,
            "finished_root": Trait.OVER,
        }
        barred = [trait for key, trait in keys.items() if not getattr(self.settings, key)]
        return [each for each in found if not any(trait in each.traits for trait in barred)]

    @cached_property
    def found(self) -> list[Found]:
        catalogue = self.catalogue
        return self.allowed(catalogue.endings if self.convention.to_the_end else catalogue.small)

    @cached_property
    def families(self) -> dict[str, tuple[Family, list[Shape]]]:
        families = {}
        for family in _TO_THE_END if self.convention.to_the_end else _AT_A_DEPTH:
            if family.values is Scale.fractions and self.settings.whole_numbers:
                continue
            if shapes := self._shapes_for(family):
                families[family.name] = family, shapes
        return families

    def _shapes_for(self, family: Family) -> list[Shape]:
        def unfitness(found: Found) -> int:
            others = found.traits & ~family.needs
            size = found.shape.size // (2 * SMALL)
            if self.convention.to_the_end:
                others, size = others & (Trait.MIN_ROOT | Trait.REPEATED), 0
            return size + sum(weight for trait, weight in _AVOIDED.items() if trait in others)

        fitting = [
            each
            for each in self.found
            if height_of(each.shape) in family.heights
            and (each.traits & family.needs or not family.needs)
        ]
        most = max(sorted(map(unfitness, fitting))[:_FEWEST_SHAPES], default=0)
        return [each.shape for each in fitting if unfitness(each) <= most]

    def case(
        self, family: str, shape: Shape, estimates: Sequence[float], aim: Aim = NO_AIM
    ) -> TreeCase:
        """`estimates` has a value for each node, and then for the positions outside the tree."""
        tree = PositionTree(shape, estimates, self.catalogue.utilities, aim)
        expected = expected_of(self.convention, tree)
        outside = [*estimates[shape.size :], *[self.scale.at(0)] * (ELSEWHERE + 1)]
        oracle = Numbers([*tree.values, *outside[: ELSEWHERE + 1]])
        visible = self.convention.visible(expected)
        return Case(family, visible, oracle, expected, subjects=self.convention.subjects(shape))

    def drawn(self, name: str, shape: Shape, values: Distribution, dice: Dice) -> TreeCase:
        if self.convention.to_the_end:
            return self.case(name, shape, [0] * shape.size)
        draw = values(self.scale, dice)
        return self.case(name, shape, [draw() for _ in range(shape.size + ELSEWHERE)])

    def sample(self, dice: Dice, count: int) -> Iterator[TreeCase]:
        """From each family in turn. Each goes through its positions before it uses one again."""
        families = list(self.families.values())
        orders = [dice.split(family.name).shuffled(shapes) for family, shapes in families]
        for index in range(count):
            turn, place = divmod(index, len(families))
            family, order = families[place][0], orders[place]
            if turn < len(order) or not self.convention.to_the_end:
                yield self.drawn(
                    family.name, order[turn % len(order)], family.values, dice.split(index)
                )

    @cached_property
    def examples(self) -> list[TreeCase]:
        """The smallest trees of each sort, with plain values in many orders. Smallest first."""
        by_sort: dict[object, list[Shape]] = {}
        for shape, traits in sorted(self.found, key=lambda each: each.shape.size):
            if shape.size <= SMALL and Trait.FORCED_ROOT not in traits:
                sort = height_of(shape), traits & (Trait.MIN_ROOT | Trait.FINISHED | Trait.REPEATED)
                by_sort.setdefault(sort, []).append(shape)
        if self.convention.to_the_end:
            shapes = sorted((s for alike in by_sort.values() for s in alike), key=lambda s: s.size)
            return [
                self.case(EXAMPLE, shape, [0] * shape.size) for shape in shapes[:_MOST_EXAMPLES]
            ]
        shapes = [shape for alike in by_sort.values() for shape in alike[:_SMALLEST_OF_A_SORT]]
        shapes.sort(key=lambda shape: shape.size)
        # A tree with finished games has few values to vary.
        weights = [1 if shape.utilities else 4 for shape in shapes]
        return [
            self._example(shape, Dice(f"example {shape.line} {shape.depth} {draw}"), draw)
            for shape, weight in zip(shapes, weights, strict=True)
            for draw in range(max(1, _MOST_EXAMPLES * weight // sum(weights)))
        ]

    def _example(self, shape: Shape, dice: Dice, draw: int) -> TreeCase:
        low, high = ((1, 9), (1, 9), (-9, -1), (-1, 2))[draw % 4]
        value, inner = self.scale.between(dice, low, high), set(shape.parents)
        nodes = range(shape.size + ELSEWHERE)
        return self.case(
            EXAMPLE, shape, [self.scale.at(0) if n in inner else value() for n in nodes]
        )
