from grader.course.batch.coordinator import *  # noqa: F403  # FORWARD
