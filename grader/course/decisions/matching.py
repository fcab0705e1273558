from grader.course.decisions.sheet import *  # noqa: F403  # FORWARD
