from grader.sandbox.launcher import *  # noqa: F403  # FORWARD
