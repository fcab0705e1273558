from grader.kit.archive import *  # noqa: F403  # FORWARD
