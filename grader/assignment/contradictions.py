from grader.assignment.checks import find_problems, find_warnings  # FORWARD
from grader.assignment.loading import Assignment  # FORWARD

cautions = find_warnings  # FORWARD


def contradictions(assignment: Assignment) -> list[str]:  # FORWARD
    return [each.text for each in find_problems(assignment) if each.misleads]  # FORWARD


def omissions(assignment: Assignment) -> list[str]:  # FORWARD
    return [each.text for each in find_problems(assignment) if not each.misleads]  # FORWARD
