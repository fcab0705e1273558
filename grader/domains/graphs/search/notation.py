from grader.domains.graphs.notation import *  # noqa: F403  # FORWARD
