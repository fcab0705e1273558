"""Suites as courses write them. Each is the course's files, and the runner that the course uses."""

from typing import NamedTuple

RIGHT = '''\
"""Homework 3. Author: an invented student"""
import time

LIMIT: int = 3
"""How deep to search."""
NAMES: list[str] = []


def double(n: int) -> int:
    """
    >>> double(2)
    4
    """
    return 2 * n


def load(path):
    with open(path) as file:
        return file.read()


def shout(text):
    print(text.upper())


def wait(seconds):
    time.sleep(seconds)


class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop()
'''
SOLUTIONS = {
    "right": RIGHT,
    "wrong values": RIGHT.replace("2 * n", "n + 2")
    .replace("items.pop()", "items.pop(0)")
    .replace("upper", "lower")
    .replace("LIMIT: int", "LIMIT")
    .replace("Author", "By"),
    "raises": RIGHT.replace("2 * n", "2 * n // (n % 3) * (n % 3)")
    .replace("open(path)", "open(path, 'w')")
    .replace("sleep(seconds)", "sleep(seconds + 0.7)")
    .replace("return self.items.pop()", "return self.items[-1]"),
}
SCRIPT = "n = int(input('n? '))\nif n < 0:\n    raise SystemExit(2)\nprint(2 * n)\n"


class Suite(NamedTuple):
    files: dict
    tests: tuple = ("test_hw.py",)
    runner: str = "pytest"
    file: str = "hw.py"
    solutions: dict = SOLUTIONS


SUITES = {
    "marks": Suite(
        {
            "test_hw.py": """\
import sys, pytest, hw
def test_plain(): assert hw.double(5) == 10
@pytest.mark.skipif(sys.platform != "nothing", reason="elsewhere")
def test_true_skipif(): assert False
@pytest.mark.skipif("sys.version_info > (3,)")
def test_skipif_as_text(): assert False
@pytest.mark.skipif(sys.platform == "nothing", reason="here")
def test_false_skipif(): assert hw.double(3) == 6
def test_skips_itself(): pytest.skip("not this year")
def test_needs_a_package(): pytest.importorskip("no_such_package")
@pytest.mark.xfail
def test_xfail(): assert hw.double(1) == 3
@pytest.mark.xfail(strict=True)
def test_strict_xfail(): assert hw.double(1) == 3
@pytest.mark.xfail(raises=KeyError)
def test_xfail_otherwise(): assert hw.double(3) == 6
@pytest.mark.xfail(False, reason="never")
def test_false_xfail(): assert hw.double(4) == 8
@pytest.mark.timeout(0.5)
def test_timeout(): hw.wait(0.01)
"""
        }
    ),
    "fixtures": Suite(
        {
            "conftest.py": """\
import pytest, hw
def pytest_addoption(parser): parser.addoption("--size", default=3)
@pytest.fixture
def emptied():
    yield (stack := hw.Stack())
    assert stack.items == []
@pytest.fixture(scope="module")
def shared():
    yield (stack := hw.Stack())
    assert stack.pop() == 2
@pytest.fixture(scope="module", params=[2, 3])
def n(request): return request.param
""",
            "test_hw.py": """\
import hw
def test_teardown(emptied):
    emptied.push(1); emptied.pop()
def test_first(shared): shared.push(1)
def test_a(n): assert hw.double(n) == 2 * n
def test_b(n): assert hw.double(n) % 2 == 0
def test_option(request): assert hw.double(request.config.getoption("size")) == 6
def test_cache(cache):
    cache.set("a/b", hw.double(5)); assert cache.get("a/b", 0) == 10
def test_output(capsys):
    hw.shout("a"); assert capsys.readouterr().out == "A\\n"
def test_descriptor(capfd):
    hw.shout("a"); assert capfd.readouterr().out == "A\\n"
def test_last(shared): shared.push(2)
""",
        }
    ),
    "an ini file": Suite(
        {
            "pytest.ini": """\
[pytest]
python_files = check_*.py
python_functions = check_*
pythonpath = lib
xfail_strict = true
filterwarnings = error
addopts = --strict-markers -m "not extra" -q
markers = extra
""",
            "lib/constants.py": "SIX = 6\n",
            "checks/check_hw.py": """\
import warnings, pytest, hw
from constants import SIX
def check_double(): assert hw.double(3) == SIX
@pytest.mark.xfail
def check_strict(): assert hw.double(1) == 3
def check_warning():
    if hw.double(5) != 10: warnings.warn("off")
@pytest.mark.extra
def check_deselected(): assert False
def test_not_a_test(): assert False
""",
        },
        ("checks",),
    ),
    "a src layout": Suite(
        {
            "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["src"]\n',
            "src/pkg/__init__.py": "",
            "src/pkg/rules.py": "FACTOR = 2\n",
            "tests/test_hw.py": "from pkg import hw\nfrom pkg.rules import FACTOR\n"
            "def test_double(): assert hw.double(3) == 3 * FACTOR\n",
        },
        ("tests",),
        file="src/pkg/hw.py",
        solutions={
            name: "from .rules import FACTOR\n" + text.replace("2 * n", "FACTOR * n")
            for name, text in SOLUTIONS.items()
        },
    ),
    "parameters": Suite(
        {
            **{f"cases/{n}.txt": f"{n} {2 * n}" for n in range(6)},
            "test_hw.py": """\
import glob, os, random, pytest, hw
@pytest.mark.parametrize("word", list({"a", "bb", "ccc", "dddd", "eeeee", "ffffff"}))
def test_set(word): assert hw.double(len(word)) == 2 * len(word)
@pytest.mark.parametrize("name", os.listdir("cases"))
def test_listed(name):
    n, twice = map(int, open(os.path.join("cases", name)).read().split())
    assert hw.double(n) == twice
@pytest.mark.parametrize("f", [hw.double, abs])
@pytest.mark.parametrize("n", [0, pytest.param(3, id="a::b [c]")])
def test_two(f, n): assert f(n) in (n, 2 * n)
random.seed(5)
def test_draws(): assert random.random() == random.Random(5).random()
def test_draws_on(): assert random.random() != random.Random(0).random()
""",
        }
    ),
    "files": Suite(
        {
            "mazes/small.txt": "S.G",
            "test_hw.py": """\
import os, pathlib, shutil, tempfile, hw
def test_copy(tmp_path): assert hw.load(shutil.copy("mazes/small.txt", tmp_path)) == "S.G"
def test_copy2(tmp_path): assert hw.load(shutil.copy2("mazes/small.txt", tmp_path)) == "S.G"
def test_tree(tmp_path):
    assert hw.load(shutil.copytree("mazes", tmp_path / "m") / "small.txt") == "S.G"
def test_rename(tmp_path):
    pathlib.Path("o.txt").write_text("o"); pathlib.Path("o.txt").touch()
    os.rename("o.txt", tmp_path / "o.txt"); assert hw.load(tmp_path / "o.txt") == "o"
def test_move(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        shutil.move(shutil.copy("mazes/small.txt", "moved.txt"), folder)
        monkeypatch.chdir(folder); assert hw.load("moved.txt") == "S.G"
        monkeypatch.undo()
""",
        }
    ),
    "the module itself": Suite(
        {
            "test_hw.py": """\
import ast, inspect, time, timeit, typing, hw
try:
    from hw import bonus
except ImportError:
    bonus = None
def test_docstring(): assert "Author" in hw.__doc__
def test_annotations(): assert typing.get_type_hints(hw) == {"LIMIT": int, "NAMES": list[str]}
def test_hints(): assert hw.double.__annotations__ == {"n": int, "return": int}
def test_source(): assert "2 * n" in inspect.getsource(hw.double)
def test_tree(): assert ast.get_docstring(ast.parse(open("hw.py").read())) == hw.__doc__
def test_no_bonus(): assert bonus is None and not hasattr(hw, "bonus")
def test_clock():
    start = time.time(); hw.wait(0.05); assert 0.05 <= time.time() - start < 0.7
def test_timeit(): assert timeit.timeit(lambda: hw.wait(0.02), number=1) >= 0.02
"""
        }
    ),
    "a script": Suite(
        {
            "test_hw.py": """\
import importlib, io, runpy, sys, pytest
from unittest.mock import patch
def test_import(capsys):
    with patch("builtins.input", return_value="4"):
        import hw
    assert capsys.readouterr().out == "8\\n"
def test_run_path(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("5\\n"))
    runpy.run_path("hw.py", run_name="__main__")
    assert capsys.readouterr().out == "n? 10\\n"
def test_exit():
    sys.modules.pop("hw", None)
    with patch("builtins.input", return_value="-1"), pytest.raises(SystemExit):
        importlib.import_module("hw")
def test_run_module():
    with patch("builtins.input", return_value="x"), pytest.raises(ValueError):
        runpy.run_module("hw")
"""
        },
        solutions={
            "right": SCRIPT,
            "wrong values": SCRIPT.replace("2 * n", "n * n // 2"),
            "never exits": SCRIPT.replace("n < 0", "False"),
        },
    ),
    "set up before the import": Suite(
        {
            "conftest.py": "import os, sys\nos.environ['FACTOR'] = '2'\nsys.path.append('lib')\n",
            "lib/engine.py": "def times(a, b): return a * b\n",
            "test_hw.py": "from hw import double\ndef test_double(): assert double(3) == 6\n",
        },
        solutions={
            name: "import os\nfrom engine import times\nFACTOR = int(os.environ['FACTOR'])\n"
            f"def double(n): return times(n, {factor})\n"
            for name, factor in (("right", "FACTOR"), ("wrong values", "3"))
        },
    ),
    "a doctest file": Suite(
        {
            "test_a.txt": ">>> from hw import double\n>>> double(3)\n6\n",
            "test_b.txt": ">>> import hw\n>>> hw.shout('a')\nA\n",
        },
        ("test_a.txt", "test_b.txt"),
    ),
    "unittest": Suite(
        {
            "tests/__init__.py": "",
            "tests/tools.py": "SIX = 6\n",
            "tests/testhw.py": """\
import sys, unittest, hw
from tools import SIX
def setUpModule(): SEEN.append("module")
SEEN = []
class TestMixin:
    def test_mixed_in(self): self.assertEqual(hw.double(self.n), 2 * self.n)
class Three(TestMixin, unittest.TestCase): n = 3
class TestAll(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.stack = hw.Stack()
    def test_2_pops(self): self.assertEqual(self.stack.pop(), 2)
    def test_1_pushes(self): self.stack.push(1); self.stack.push(2)
    def test_module(self): self.assertEqual((SEEN, hw.double(3)), (["module"], SIX))
    def test_subtests(self):
        for n in (2, 3, 4):
            with self.subTest(n=n): self.assertEqual(hw.double(n), 2 * n)
    def test_cleanup(self): self.addCleanup(lambda: self.assertEqual(hw.double(1), 2))
    @unittest.skipUnless(sys.platform == "nothing", "elsewhere")
    def test_skipped(self): self.fail()
    def test_skips_itself(self): self.skipTest("not this year")
    @unittest.expectedFailure
    def test_expected(self): self.assertEqual(hw.double(1), 3)
class TestAsync(unittest.IsolatedAsyncioTestCase):
    async def test_awaits(self):
        await __import__("asyncio").sleep(0.02); self.assertEqual(hw.double(4), 8)
""",
        },
        ("tests",),
        "unittest",
    ),
    "load_tests": Suite(
        {
            "examples.txt": ">>> from hw import double\n>>> double(3)\n6\n",
            "test_hw.py": """\
import doctest, unittest, hw
class Doubles(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.factor = 2
    def __init__(self, name="test_n", n=0): super().__init__(name); self.n = n
    def test_n(self): self.assertEqual(hw.double(self.n), self.factor * self.n)
class LeftOut(unittest.TestCase):
    def test_never(self): self.fail()
def load_tests(loader, tests, pattern):
    suite = unittest.TestSuite(Doubles("test_n", n) for n in (2, 3, 4))
    suite.addTests([doctest.DocFileSuite("examples.txt"), doctest.DocTestSuite(hw)])
    return suite
""",
        },
        (".",),
        "unittest",
    ),
}
