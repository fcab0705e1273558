from grader.sandbox.child.limits import *  # noqa: F403  # FORWARD
