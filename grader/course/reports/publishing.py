from grader.course.publishing import *  # noqa: F403  # FORWARD
