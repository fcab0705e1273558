"""The two ways in which a command fails that are no student's doing."""


class InputError(Exception):
    """The user's input cannot be used. The message names the cause and the fix. Exit status 2."""


class GraderFault(Exception):
    """The grader or its machine failed. The submission gets status `error`, never a zero."""
