from grader.core.files import *  # noqa: F403  # FORWARD
