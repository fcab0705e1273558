from grader.sandbox.dependencies import *  # noqa: F403  # FORWARD
