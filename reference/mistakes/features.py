"""What a tree task can have. Each mistake, and each family of trees, names one that it needs."""

from enum import Flag, auto


class Feature(Flag):
    NOTHING = 0

    # What earns points.
    MOVE = auto()
    PAIR = auto()  # both parts of `(value, move)`
    PRUNING = auto()
    COUNT = auto()

    # Cuts.
    CUTS = auto()  # they can matter, whether or not they are judged
    UNSEEN_CUTS = auto()  # they can change an answer, but are not judged
    SHARED_ROOT_WINDOW = auto()
    PRUNED_TIES = auto()  # a search may cut on a tie, and must still return a best move
    TIES_KEPT = auto()  # it must not cut on one
    TIES_PRUNED = auto()  # it must cut on one

    # The trees.
    DEPTH = auto()
    MIN_ROOT = auto()
    FINISHED_ROOT = auto()
    REPEATED_TURNS = auto()
    HUGE_VALUES = auto()
    FRACTIONS = auto()
    FREE_SHAPES = auto()
    LONG_GAMES = auto()
    SHARED_STATES = auto()
    CHANCE = auto()
    DICE = auto()  # chance nodes between the turns of two players
    DEALS = auto()
    UNEQUAL_ODDS = auto()

    # The way that the game is presented.
    PAYOFF_BY_PLAYER = auto()
    MOVES_BY_POSITION = auto()
    ROUNDS = auto()
    PRUNING_IN_ROUNDS = auto()
    RANDOM_GHOSTS = auto()
