"""The ways in which a command can fail through no fault of a student's."""


class InputError(Exception):
    """The user's input cannot be used. The message names the cause and the fix. Exit status 2."""


class GraderFault(Exception):
    """The grader or its machine failed. The submission gets status `error`, never a zero.
    Students may see the message."""


class ScriptError(InputError):
    """An instructor's own script raised an exception. `origin` is its line and its type."""

    def __init__(self, origin: str, text: str = "") -> None:
        super().__init__(origin, text)
        self.origin = origin

    def __str__(self) -> str:
        return ": ".join(self.args)
