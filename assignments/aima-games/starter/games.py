"""Adversarial search. The rules are in handout.md."""


def minmax_decision(state, game):
    """Return a best move for the player who is to move."""
    raise NotImplementedError


def alpha_beta_search(state, game):
    """Return a best move, without reading leaves that cannot matter."""
    raise NotImplementedError


def alpha_beta_cutoff_search(state, game, d=4, cutoff_test=None, eval_fn=None):
    """Return a best move, with pruning, stopping where `cutoff_test` says to."""
    raise NotImplementedError
