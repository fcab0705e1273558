import subprocess
import sys
from dataclasses import replace

import pytest

from grader.assignment.loading import load_assignment
from grader.core.errors import InputError
from grader.grading.runner import grade
from grader.submission.reading import read_submission
from tests.support import ROOT, assignment_of, run_grader, run_snippet, suite_of, write_files

RIGHT = {
    path.name: path.read_text(encoding="utf-8")
    for path in (ROOT / "submissions/berkeley-search/amina").glob("*.py")
}
CORNER_TASKS = ("CornersProblem", "cornersHeuristic")
# The state is unhashable, and a corner is recorded only when it is tested for being a goal.
LAZY = """
class CornersProblem(CornersProblem):
    def getStartState(self):
        return [self.startingPosition, []]

    def isGoalState(self, state):
        if state[0] in self.corners and state[0] not in state[1]:
            state[1].append(state[0])
        return len(state[1]) == 4

    def getSuccessors(self, state):
        return [([cell, state[1][:]], move, 1.0) for move, cell in exits(self.walls, state[0])]

def cornersHeuristic(state, problem):
    left = [corner for corner in problem.corners if corner not in state[1]]
    return max([0] + [util.manhattanDistance(state[0], corner) for corner in left])
"""
CROW = """
class ClosestDotSearchAgent:
    def findPathToClosestDot(self, state):
        here = state.getPacmanPosition()
        dot = min(state.getFood().asList()[::-1], key=lambda d: util.manhattanDistance(here, d))
        return search.astar(PositionSearchProblem(state, dot))
"""
JUMPY = """
def foodHeuristic(state, problem, whole=foodHeuristic):
    return whole(state, problem) * (state[0] != (2, 1))
"""


def changed(agents="", old="", new=""):
    files = {name: text.replace(old, new) for name, text in RIGHT.items()}
    return files | {"searchAgents.py": files["searchAgents.py"] + agents}


def result_of(files, tasks=None):
    suite = suite_of("berkeley-search")
    if tasks:
        suite = replace(suite, tasks=[part for part in suite.tasks if part.task.name in tasks])
    return grade(suite, {name: text.encode() for name, text in files.items()})


def failed_tasks(files, tasks=None):
    return {task.name: task for task in result_of(files, tasks).tasks if not task.passed}


def test_any_representation_of_the_corners_is_right():
    assert failed_tasks(changed(LAZY)) == {}


def test_the_projects_own_modules_are_not_needed_and_not_used():
    needy = {"pacman.py": "import graphicsDisplay\n", "util.py": "", "game.py": ""}
    assert failed_tasks(changed("\nimport pacman, __main__\nstate: pacman.GameState") | needy) == {}


@pytest.mark.parametrize(
    ("files", "losses", "words"),
    [
        (changed(CROW), {"findPathToClosestDot": "walls-ignored"}, "not the closest"),
        (changed(JUMPY), {"foodHeuristic": None}, "not consistent"),
        (
            changed("", "cell)), move, 1)", "cell)), move, 2)"),
            {"CornersProblem": None},
            "successors",
        ),
        (
            changed(LAZY.replace("state[1][:]", "state[1]").partition("def corners")[0]),
            {"CornersProblem": None, "cornersHeuristic": None},
            "sees a goal before",
        ),
    ],
)
def test_a_fault_is_shown_in_a_maze_and_repeated(files, losses, words, tmp_path):
    failed = failed_tasks(files)
    assert {name: task.diagnosis for name, task in failed.items()} == losses
    finding = next(iter(failed.values())).finding
    assert words in finding.problem and finding.picture.painter == "squares"
    assignment = load_assignment("berkeley-search")
    project = {name: content.decode() for name, content in assignment.starter.items()} | files
    assert "AssertionError" in run_snippet(finding.snippet, assignment, project, tmp_path).stderr


# Each way of recording the corners: the start's record, the next one, and those that are left.
RECORDS = {
    "left": ("self.corners", "tuple(c for c in record if c != cell)", "record"),
    "visited": (
        "[]",
        "record + [cell] * (cell in self.corners and cell not in record)",
        "set(problem.corners) - set(record)",
    ),
    "flags": (
        "(0, 0, 0, 0)",
        "tuple(f or c == cell for f, c in zip(record, self.corners))",
        "[c for c, f in zip(problem.corners, record) if not f]",
    ),
    "bits": (
        "0",
        "record | sum(1 << n for n, c in enumerate(self.corners) if c == cell)",
        "[c for n, c in enumerate(problem.corners) if not record >> n & 1]",
    ),
}
CORNERS = """
def left(problem, record):
    return {2}

class CornersProblem(CornersProblem):
    def getStartState(self):
        return self.startingPosition, {0}

    def isGoalState(self, state):
        return not left(self, state[1])

    def getSuccessors(self, state):
        record = state[1]
        return [((cell, {1}), move, 1) for move, cell in exits(self.walls, state[0])]

def cornersHeuristic(state, problem):
    if problem.isGoalState(state):
        return 0
    return max(util.manhattanDistance(state[0], corner) for corner in left(problem, state[1]))
"""
ANY_CORNER = "not left(self, state[1])", "len(left(self, state[1])) < 4"
NO_RETURN = "state[0])]", "state[0]) if cell not in self.corners or cell in left(self, record)]"


def corners(record, *edit):
    source = CORNERS.format(*RECORDS[record])
    assert not edit or edit[0] in source
    return failed_tasks(changed(source.replace(*edit) if edit else source), CORNER_TASKS)


@pytest.mark.parametrize("record", ["left", "visited", "flags"])
@pytest.mark.parametrize(
    ("edit", "lost"),
    [
        (ANY_CORNER, {"goal"}),
        (NO_RETURN, {"successors"}),
        (("move, 1)", "move, 0.5)"), {"successors"}),
    ],
)
def test_a_fault_in_the_corners_problem_is_paid_for_once(record, edit, lost):
    failed = corners(record, *edit)
    assert failed.keys() == {"CornersProblem"}
    assert {criterion for criterion, _ in failed["CornersProblem"].losses} == lost


def test_a_missing_move_costs_nothing_in_a_heuristic_with_states_of_any_form():
    assert corners("bits") == {} and corners("bits", *NO_RETURN).keys() == {"CornersProblem"}


def test_a_loss_that_may_come_from_the_problem_is_flagged():
    files = changed(CORNERS.format(*RECORDS["bits"]).replace(*ANY_CORNER))
    result = result_of(files, CORNER_TASKS)
    assert [(each.task, each.cause) for each in result.concerns] == [
        ("cornersHeuristic", "lost points, perhaps only for the fault in `CornersProblem`")
    ]


def test_a_missing_problem_is_not_taken_for_a_fault_of_the_graders():
    source = CORNERS.format(*RECORDS["bits"]) + "del CornersProblem\n"
    result = result_of(changed(source), CORNER_TASKS)
    assert result.concerns and not any(each.holds for each in result.concerns)


def test_a_wrong_heuristic_gains_nothing_from_a_faulty_problem():
    source = (
        CORNERS.format(*RECORDS["left"]).replace(*NO_RETURN).replace("return max(", "return sum(")
    )
    assert failed_tasks(changed(source), CORNER_TASKS)["cornersHeuristic"].score == 0


@pytest.mark.parametrize("successors", ["None", "[]", "[((1, 1), 'North')]"])
def test_successors_of_a_wrong_form_raise_nothing_in_the_grader(successors):
    failed = corners("bits", "return [((cell", f"return {successors}; [((cell")
    assert [(name, task.score) for name, task in failed.items()] == [
        ("CornersProblem", 0),
        ("cornersHeuristic", 0),
    ]
    assert [task.finding.error for task in failed.values()] == ["", ""]


@pytest.mark.parametrize("dot", ["[:1]", "[-1:]"])
def test_the_way_to_any_one_dot_earns_what_berkeley_gives_it(dot):
    old = "for dot in state[1].asList()], default=0)"
    assert failed_tasks(changed("", old, old.replace("asList()", f"asList(){dot}"))) == {}


def test_each_edition_asks_what_its_handout_says():
    def losing(edition, student):
        files = read_submission(ROOT / "submissions/berkeley-search-2025" / student)
        return {task.name for task in grade(suite_of(edition), files).tasks if not task.passed}

    editions = "berkeley-search", "berkeley-search-2025"
    assert [losing(each, "fumiko") for each in editions] == [{"foodHeuristic"}, set()]
    assert [losing(each, "goran") for each in editions] == [set(), {"aStarSearch"}]


def test_a_faulty_search_costs_nothing_in_the_mazes_that_call_it():
    backwards = changed("", "return explore(problem, util.Queue())", "return ucs(problem)[:0:-1]")
    assert failed_tasks(backwards).keys() == {"breadthFirstSearch"}


@pytest.mark.slow
def test_the_kit_goes_into_the_project_and_checks_it(tmp_path):
    assert run_grader("kit", "berkeley-search", "--out", tmp_path).returncode == 0
    assert {path.name for path in tmp_path.glob("*.py")} == {"graphProblem.py", "maze.py"}
    write_files(tmp_path, changed(CROW))
    command = [sys.executable, "-S", "check.pyz"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "as the crow flies" in " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("maze", "words"),
    [
        ('["%%%%", "%P. ", "%%%%"]', "all the way round"),
        ('["%%%%%", "%P%.%", "%%%%%"]', "reach every cell"),
        ('["%%%%", "%..%", "%%%%"]', "one P"),
        ("3", "rows of text"),
    ],
)
def test_an_own_maze_must_be_sound(maze, words, tmp_path):
    toml = '[[tasks]]\nname = "f"\nkind = "closest_dot"\nfile = "a.py"\npoints = { path = 1 }\n'
    with pytest.raises(InputError, match=words):
        assignment_of(tmp_path, f"{toml}own_cases = [{{ maze = {maze} }}]")
