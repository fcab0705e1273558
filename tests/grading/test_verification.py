"""`grader verify`, as an instructor reads it."""

from tests.support import run_grader, write_files

ASSIGNMENT = {
    "assignment.toml": """
[[tasks]]
name = "double"
kind = "custom"
file = "hw.py"
problems = "problems.py"
points = { answer = 1 }
""",
    "problems.py": """
from grader.custom import Problem, Problems

class Numbers(Problems):
    def make(self, dice):
        for n in (dice.between(1, 10**6) for _ in range(5)):
            yield Problem("positive", (n,), 2 * n)

    def right(self):
        return {"adds": lambda n: n + n}

    def wrong(self):
        return {"squares": lambda n: n * n, "drops-the-sign": lambda n: abs(2 * n)}
""",
    "solution/hw.py": "def double(n): return 2 * n",
}


def test_problems_come_first_and_tables_on_request(tmp_path):
    write_files(tmp_path, ASSIGNMENT)
    done = run_grader("verify", tmp_path, "--seed", "1")
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "problem: double: the mistake `drops-the-sign` survives the hidden and public cases.",
        "double: your solution earns every point in the sandbox.",
        "1 problem.",
    ]
    whole = run_grader("verify", tmp_path, "--seed", "1", "--tables").stdout
    assert whole.startswith("problem: ") and whole.endswith("1 problem.\n")
    assert ["squares", "0", "0", "caught"] in [line.split() for line in whole.splitlines()]
