from grader.course.decisions.ledger import *  # noqa: F403  # FORWARD
