from grader.domains.trees.mistakes import MISTAKES  # FORWARD

LESSONS = {mistake.name: mistake.lesson for mistake in MISTAKES}  # FORWARD
