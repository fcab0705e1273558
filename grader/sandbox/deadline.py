from grader.sandbox.watch import *  # noqa: F403  # FORWARD
