from reference.mistakes.trees_rules import *  # noqa: F403  # FORWARD
