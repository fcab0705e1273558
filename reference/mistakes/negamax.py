from reference.mistakes.engine import *  # noqa: F403  # FORWARD
