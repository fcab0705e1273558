"""Setting an agent task: its opponents, its mistakes in assignment.toml, `verify` and the kit."""

import subprocess
import sys
import zipfile

import pytest

from grader.assignment.building import build_suite
from grader.core.errors import InputError
from grader.domains.agents.authoring.opponents import built_in_opponent
from grader.domains.agents.settings import OpponentSettings
from tests.domains.agents.course import GOOD, RANDOM, RULES, WORST, course, graded, task_of
from tests.support import run_grader, write_files

STAFF = '{ easy = { plays = "staff.py:choose", share = 0.4 } }'


def games_of(folder, opponent, count, rules=RULES, **keys):
    """Against the random player."""
    cases = build_suite(course(folder, {"rules.py": rules}, **keys), "test").tasks[0].cases
    player = built_in_opponent("other", OpponentSettings(share=1, **opponent))
    return [(case.oracle.side, case.oracle.played_by(player).answer) for case in cases[:count]]


@pytest.mark.parametrize(
    "opponent",
    [{"plays": "greedy"}, {"plays": "alphabeta", "depth": 3}, {"plays": "mcts", "playouts": 60}],
    ids=lambda opponent: opponent["plays"],
)
def test_an_opponent_beats_random_play_and_breaks_ties_by_the_seed(opponent, tmp_path):
    shuffled = "import random\n" + RULES.replace(
        "    def actions(self, state):\n",
        "    def actions(self, state):\n"
        "        return sorted(self.listed(state), key=lambda _: random.SystemRandom().random())\n"
        "    def listed(self, state):\n",
    )
    games = games_of(tmp_path, opponent, 20, shuffled, opening_plies=0)
    assert sum(record.score_of(side) for side, record in games) >= 15
    assert len({record.moves[0] for side, record in games if side == "MAX"}) > 1
    assert games_of(tmp_path, opponent, 4, shuffled, opening_plies=0) == games[:4]


@pytest.mark.parametrize(
    "source",
    [
        RANDOM,
        "def choose(moves):\n    print('thinking')\n    return moves[0]\n",
        "from helper import pick\ndef choose(g, s):\n    return pick(g, s)\n",
    ],
)
def test_the_staffs_agent_repeats_its_games(source, tmp_path, capsys):
    files = {"staff.py": source, "helper.py": RANDOM.replace("choose", "pick")}
    assignment = course(tmp_path, files, opponents=STAFF)
    first, second = task_of(assignment, GOOD), task_of(assignment, GOOD)
    assert first.passed and first == second and capsys.readouterr().out == ""


def test_a_fault_of_the_staffs_agent_is_nobodys_loss_or_win(tmp_path):
    late = RANDOM.replace("    return", "    assert state[0] != 17\n    return")
    assignment = course(tmp_path, {"staff.py": late}, opponents=STAFF, opening_plies=0)
    result = graded(assignment, "def choose(game, state): return game.actions(state)[0]")
    assert result.status == "error" and "staff.py, line 3" in result.reason


@pytest.mark.parametrize(
    ("keys", "files", "words"),
    [
        ({"points": "{ hard = 1 }"}, {}, "`hard`, which is not under `opponents`"),
        ({"opponents": '{ easy = { plays = "random", share = 85 } }'}, {}, "write 85% as 0.85"),
        ({"opponents": '{ easy = { plays = "best", share = 1 } }'}, {}, '"staff.py:choose"'),
        ({"opponents": '{ easy = { plays = "mcts", share = 1 } }'}, {}, "needs `playouts`"),
        ({"opponents": '{ easy = { plays = "random", shar = 1 } }'}, {}, "did you mean `share`"),
        ({"opponents": '{ easy = "random" }'}, {}, "it should be a table"),
        ({"move_seconds": 1500}, {}, "write 150 ms as 0.15"),
        ({"opponents": STAFF}, {}, "needs staff.py"),
        ({"opponents": STAFF}, {"staff.py": "def choose(): return 1"}, "made an illegal move"),
        ({"opponents": STAFF}, {"staff.py": "def choose(time_left): ..."}, "by depth or count"),
        ({"opponents": STAFF}, {"staff.py": "", "starter/staff.py": ""}, "students have a staff"),
        (
            {"opponents": STAFF},
            {"staff.py": RANDOM, "rules.py": f"import staff\n{RULES}"},
            "cannot import staff.py",
        ),
        ({}, {"rules.py": RULES.replace("else -1", "else 0")}, "MIN never wins"),
    ],
)
def test_a_mistake_in_the_assignment_is_refused_with_its_fix(keys, files, words, tmp_path):
    with pytest.raises(InputError, match=words):
        build_suite(course(tmp_path, files, **keys), "test")


def test_verify_says_who_beats_whom_and_warns_of_bad_thresholds(tmp_path):
    opponents = (
        '{ easy = { plays = "random", share = 0.3 }, '
        'hard = { plays = "Alpha-Beta", depth = 4, share = 0.9 } }'
    )
    keys = {"opponents": opponents, "points": "{ easy = 1, hard = 1 }"}
    course(tmp_path, {"solution/player.py": GOOD}, "[limits]\nsubmission_seconds = 5\n", **keys)
    ran = run_grader("verify", tmp_path, "--seed", "test")
    assert ran.returncode == 0, ran.stdout + ran.stderr
    for words in (
        "random play clears the threshold of 30% against `easy`",
        "your solution does not clear the threshold of 90% against `hard`",
        "raise `submission_seconds`",
        "for a class of 100",
    ):
        assert words in ran.stdout
    rows = [line.split("  ")[1] for line in ran.stdout.splitlines() if "% of " in line]
    assert rows == ["random play", "easy", "hard", "your solution"]


def test_verify_warns_of_an_opponent_that_does_not_repeat(tmp_path):
    course(
        tmp_path,
        {"staff.py": RANDOM.replace("random.choice", "random.Random().choice")},
        opponents=STAFF,
    )
    assert "`easy` played one game in two ways" in run_grader("verify", tmp_path).stdout


def test_a_fault_in_the_evaluation_is_reported_at_its_own_line(tmp_path):
    rules = RULES.replace(
        "return len(self.actions((state[0], ", "return len(self.moves((state[0], "
    )
    opponents = '{ easy = { plays = "greedy", share = 0.5 } }'
    result = graded(course(tmp_path, {"rules.py": rules}, opponents=opponents), GOOD)
    assert result.status == "error" and "rules.py, line 25: AttributeError" in result.reason


def test_an_opening_avoids_ending_the_game(tmp_path):
    rules = RULES.replace("return not self", "return state[0] & 1 or not self")
    games = games_of(tmp_path, {"plays": "random"}, 60, rules, opening_plies=2)
    assert min(len(record.moves) for _, record in games) == 3


def test_verify_fails_on_a_solution_that_cannot_play(tmp_path):
    course(tmp_path, {"solution/player.py": "def choose(game, state): return 0"})
    ran = run_grader("verify", tmp_path)
    assert ran.returncode == 1 and "your solution forfeits every game" in ran.stdout


def test_the_kit_plays_a_short_match_and_has_no_hidden_opponent(tmp_path):
    opponents = (
        '{ easy = { plays = "mcts", playouts = 2, share = 0.6 }, '
        'hard = { plays = "alphabeta", depth = 2, share = 0.5, hidden = true }, '
        'ours = { plays = "staff.py:choose", share = 0.5 } }'
    )
    keys = {"opponents": opponents, "points": "{ easy = 5, hard = 3, ours = 2 }"}
    course(tmp_path / "course", {"staff.py": "# the staff's secret\n" + RANDOM}, **keys)
    kit = tmp_path / "kit"
    assert run_grader("kit", tmp_path / "course", "--out", kit).returncode == 0
    with zipfile.ZipFile(kit / "check.pyz") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    content += b"".join(path.read_bytes() for path in kit.iterdir())
    assert b"the staff's secret" not in content and b"def alphabeta" not in content

    def check(source):
        write_files(kit, {"player.py": source})
        command = [sys.executable, "-I", "-S", "-X", "utf8", "check.pyz"]
        ran = subprocess.run(command, cwd=kit, capture_output=True, encoding="utf-8")
        return " ".join(ran.stdout.split())

    close, bad = check(RANDOM), check(WORST)
    assert "In 20 games" in close and "too few games to be sure" in close
    assert "threw the game away" in bad and "too few games to be sure" not in bad
    assert "Only hidden cases test 5 of the points" in bad
