from grader.kit.building import *  # noqa: F403  # FORWARD
