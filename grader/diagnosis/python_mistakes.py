"""Naming the mistakes in Python itself that any task can have, from a traced run."""

from __future__ import annotations

import re
from collections.abc import Iterable

from grader.contract.course_tests import CourseTestsJudge
from grader.contract.judge import AnyAssessment, Mistake
from grader.core.case import Clue, Outcome, Run
from grader.core.recording import Moment
from grader.core.text import listing
from grader.diagnosis.listing import Listing
from grader.diagnosis.shrinking import Failure

_LAZY = r"(?:map|filter|zip|dict_keys|dict_values|dict_items|range)"
# What Python 2 had, as the exception names it, and what takes its place.
_SUCCESSORS = {
    "xrange": "`range`",
    "raw_input": "`input`",
    "unicode": "`str`",
    "basestring": "`str`",
    "unichr": "`chr`",
    "long": "`int`",
    "cmp": "a `key`, or `<` and `>`",
    "has_key": "`in`",
    "iterkeys": "`keys`",
    "itervalues": "`values`",
    "iteritems": "`items`",
    "viewkeys": "`keys`",
    "viewvalues": "`values`",
    "viewitems": "`items`",
    "maxint": "`math.inf` or `sys.maxsize`",
    "izip": "`zip`",
    "imap": "`map`",
    "ifilter": "`filter`",
    "Queue": "`queue`",
}
_GONE = re.compile(
    r"NameError: name '(xrange|raw_input|unicode|basestring|unichr|long|cmp)'"
    r"|AttributeError: (?:'\w*[dD]ict'|'Counter'|module '(?:sys|itertools)').*"
    r" attribute '([a-z_]+)'"
    r"|TypeError: '(cmp)' is an invalid keyword|TypeError: .* keyword argument '(cmp)'"
    r"|ModuleNotFoundError: No module named '(Queue)'"
)
_NO_LONGER_A_LIST = re.compile(
    rf"TypeError: '({_LAZY})' object (?:is not subscriptable|does not support item)"
    rf"|TypeError: object of type '({_LAZY})' has no len"
    rf"|AttributeError: '({_LAZY})' object has no attribute "
    r"'(?:sort|append|remove|pop|index|reverse|extend|insert|count)'"
)
_SIGNATURE = re.compile(
    r"TypeError: (?:\S+\.)?([^\s.]+)\(\) (?:takes (?:\d+|from \d+ to \d+) positional|takes no arg"
    r"|missing \d+ required|got an unexpected keyword|got multiple values)"
)
_CANNOT_BE_CALLED = re.compile(
    r"NotImplementedError|TypeError: (?:'\w+' object is not callable|Can't instantiate abstract)"
    r"|AttributeError: module '[\w.]+' has no attribute"
)
PRINTING = "printing-asks-questions"
_PYTHON_2 = "This is Python 2"
_PRINT = re.compile(
    r"(?:if [^\n]*: *)?(?:p?print|(?:logging|logger|log)\.\w+|sys\.std\w+\.write)\("
)


def mistake_in(run: Run, *, has_wrong_form: bool) -> Mistake | None:
    """`has_wrong_form` says that the answer is of no form that the task knows. Otherwise a None may
    be a search's way of saying that it found nothing."""
    gone, lazy = _GONE.match(run.error_line), _NO_LONGER_A_LIST.match(run.error_line)
    if gone and (old := gone[gone.lastindex or 0]) in _SUCCESSORS:
        explanation = f"`{old}` belongs to Python 2, and your code is run with Python 3."
        return Mistake("python-2", _PYTHON_2, explanation, f"Use {_SUCCESSORS[old]}.")
    if lazy:
        kind = lazy[lazy.lastindex or 0]
        return Mistake(
            "not-a-list",
            "Something is used as a list that is not one",
            f"A `{kind}` can be looped over, but it cannot be changed or used in every way that a "
            "list can.",
            "`list(...)` makes a list of it. Keep that in a variable, and then use it.",
        )
    if called := _SIGNATURE.match(run.error_line):
        return _wrong_signature(called[1], is_own_call=bool(run.frames))
    for clue in run.clues:
        wanted = clue.kind == "never returns" or (clue.kind == "falls off" and has_wrong_form)
        if run.returned and wanted and run.answer is None:
            return _missing_return(clue)
        if clue.kind in ("never returns", "falls off") and "NoneType" in run.error_text:
            return _missing_return(clue)
    return None


def raised_in_the_grader(assessment: AnyAssessment) -> bool:
    """Whether an exception came from our code that calls the student's and reads its answer. That
    code may have met something that no handout allows, or have a fault of its own."""
    run = assessment.run
    if isinstance(assessment.judge, CourseTestsJudge):
        return False
    if run.outcome is not Outcome.RAISED or run.frames or run.adapter:
        return False
    return not (_SIGNATURE.match(run.error_line) or _CANNOT_BE_CALLED.match(run.error_line))


def _wrong_signature(function: str, *, is_own_call: bool) -> Mistake:
    if is_own_call:
        explanation = f"Your code calls `{function}` with other arguments than `{function}` takes."
        hint = (
            "Put the call beside the definition, and count. A method's first parameter is `self`, "
            "which the call does not list."
        )
    else:
        explanation = f"`{function}` does not take the arguments that the handout gives it."
        hint = (
            "Keep the handout's signature. To pass more, write a helper, or give each further "
            "parameter a default."
        )
    return Mistake("wrong-signature", "A call does not fit its function", explanation, hint)


def _missing_return(clue: Clue) -> Mistake:
    explanation = f"`{clue.name}` reached its end without a `return`, so its caller got `None`."
    hint = "Printing a value or computing it does not return it. What should the caller get?"
    if clue.kind == "falls off":
        hint = "Follow each way through it, such as a loop that ends without a cut or a `break`."
    return Mistake("missing-return", "A `return` is missing", explanation, hint)


def up_to_a_print(moment: Moment, code: Listing) -> Moment | None:
    """The moment as the `print` statement that led to it saw it, if one did."""
    for depth, call in enumerate(moment.stack, 1):
        if _PRINT.match(code[call.file].statement_at(call.line).bare):
            return moment._replace(stack=moment.stack[:depth])
    return None


def printing_in(failure: Failure, code: Listing) -> Mistake | None:
    """For a run that would pass without the questions that its `print` statements asked."""
    run, assessment = failure.run, failure.assessment
    asked = run.recording.questions if run.returned else []
    seen = (up_to_a_print(moment, code) for moment in asked)
    printing = {index: moment.stack[-1] for index, moment in enumerate(seen) if moment}
    if not printing:
        return None
    trace = tuple(question for index, question in enumerate(run.trace) if index not in printing)
    quiet = assessment.judge.assess(failure.case, run._replace(trace=trace, fingerprint=None))
    if quiet.failed:
        return None
    call = printing[min(printing)]
    return Mistake(
        PRINTING,
        "Printing counts as searching",
        f"The statement on {code.line_name(call.file, call.line)} asks for things only to print "
        "them, and the grader counts every request. Without it, this case passes.",
        "Remove it, or print only what your search has already worked out.",
    )


_LEAK = Mistake(
    "state-leaks-between-calls",
    "One call affects the next",
    "Your function is right on this case when it is called first, and wrong after another call.",
    "What outlives a call? Look at globals, class attributes and default arguments that change.",
)
_PLACES = {
    "default": "the mutable default argument `{0.name}` of `{0.owner}`",
    "global": "the global variable `{0.name}`",
    "attribute": "`{0.owner}.{0.name}`",
    "cache": "the cache of `{0.name}`",
}
_DEFAULTS = (
    "A default value is made once, when the function is defined, and every call shares it. "
    "Make a new one inside the function."
)
_GLOBALS = "Give each call its own: make it inside the function, and hand it to the helpers."


def leak_in(runs: Iterable[Run]) -> Mistake:
    """For calls of which the last fails, though it passes when it is made first."""
    kept = dict.fromkeys(clue for run in runs for clue in run.clues if clue.kind in _PLACES)
    if not kept:
        return _LEAK
    places = listing([_PLACES[clue.kind].format(clue) for clue in kept])
    hints = dict.fromkeys(_DEFAULTS if clue.kind == "default" else _GLOBALS for clue in kept)
    explanation = f"{_LEAK.explanation} A call leaves {places} changed."
    return _LEAK._replace(explanation=explanation, hint=" ".join(hints))
