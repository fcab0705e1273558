from grader.course.batch.jobs import *  # noqa: F403  # FORWARD
