import json

from grader.core.results import for_student, json_default
from tests.support import RIGHT_SEARCH, grade_source, suite_of, task_of

READ_ALL = """
def leaves(game, state):
    if game.is_terminal(state):
        return [game.utility(state)]
    return [v for move in game.actions(state) for v in leaves(game, game.result(state, move))]
right = minimax
"""


def minimax_result(body):
    source = f"{RIGHT_SEARCH}{READ_ALL}\ndef minimax(game, state):\n    {body}"
    return task_of(grade_source(source), "minimax")


def test_an_unlisted_mistake_is_shrunk_live_and_left_unnamed():
    body = "value, move = right(game, state); return value + (len(game.actions(state)) > 3), move"
    result = minimax_result(body)
    assert result.diagnosis is None
    assert sorted(result.counterexample["tree"]) == [1, 2, 3, 4]
    assert minimax_result(body) == result


def test_an_unproven_answer_becomes_a_tree_on_which_it_is_wrong():
    source = RIGHT_SEARCH.replace("if prune and alpha >= beta:", "if best > 900_000_000:")
    source = source.replace("            break", "            if maximising: break")
    result = task_of(grade_source(source), "minimax")
    assert "but" in result.finding.problem and "without reading" not in result.finding.problem


def test_state_that_leaks_between_calls_is_shown_with_the_earlier_call():
    source = """
found = []
def count_solutions(n, fixed=(), board=()):
    if len(board) == n:
        found.append(board)
    for c in range(n * (len(board) < n)):
        safe = all(c != b and abs(c - b) != len(board) - r for r, b in enumerate(board))
        if safe and dict(fixed).get(len(board), c) == c:
            count_solutions(n, fixed, (*board, c))
    return len(found)
"""
    result = task_of(grade_source(source, "n-queens"), "count_solutions")
    assert result.diagnosis == "state-leaks-between-calls"
    assert result.finding.snippet.count("count_solutions(") == 2


def hidden_only_value():
    """A leaf value that one hidden minimax case has, and no public case."""
    public = {
        abs(value) for part in suite_of(seed=None).tasks for c in part.cases for value in c.oracle
    }
    hidden = suite_of().tasks[0].cases
    values = (c.oracle[leaf] for c in hidden for leaf in c.expected.tree.leaves)
    return next(value for value in values if abs(value) not in public and value != int(value))


def test_nothing_remembered_from_hidden_cases_reaches_the_student():
    source = f"""{RIGHT_SEARCH}{READ_ALL}
import builtins, os
if os.path.exists("loot"): raise ValueError(open("loot").read())
def minimax(game, state):
    builtins.loot = getattr(builtins, "loot", []) + leaves(game, state)
    builtins.loot = [v for v in builtins.loot if v != int(v)]
    with open("loot", "w") as file: file.write(repr(builtins.loot))
    if float.fromhex({hidden_only_value().hex()!r}) in builtins.loot:
        print(float.fromhex({hidden_only_value().hex()!r}))
    if builtins.loot:
        raise ValueError(builtins.loot)
    return search(game, state, math.inf, -math.inf, math.inf, False)
"""
    result = grade_source(source)
    shown = json.dumps(for_student(result, "hints"), default=json_default)
    assert task_of(result, "minimax").finding.error.startswith("ValueError")
    assert repr(hidden_only_value()) not in shown
    assert any(repr(hidden_only_value()) in failure.output for failure in result.staff.failures)


def test_a_failure_on_one_hidden_case_alone_does_not_show_that_case():
    case = next(c for c in suite_of().tasks[0].cases if hidden_only_value() in c.oracle)
    tree = case.expected.tree
    fingerprint = [tree.values[leaf] for leaf in tree.leaves_in_order()]
    result = minimax_result(
        f"return (0, None) if leaves(game, state) == {fingerprint} else right(game, state)"
    )
    assert not result.passed
    assert repr(hidden_only_value()) not in json.dumps(result, default=json_default)


def test_a_piece_of_a_hidden_case_is_not_shown_with_its_values():
    value = hidden_only_value()
    result = minimax_result(
        f"return (0, None) if {value!r} in leaves(game, state) else right(game, state)"
    )
    assert not result.passed and result.counterexample is None
    assert repr(value) not in json.dumps(result, default=json_default)
