from grader.course.decisions.scores import *  # noqa: F403  # FORWARD
