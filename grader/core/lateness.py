from grader.core.times import *  # noqa: F403  # FORWARD
