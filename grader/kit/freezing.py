from grader.kit.frozen import *  # noqa: F403  # FORWARD
