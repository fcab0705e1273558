"""Submissions that try what the sandbox must stop, on things that the test itself made.

Each is a right solution that makes one bounded attempt while loading. A failed attempt shows
in the result as a skipped line; one that succeeds leaves no note.
"""

import os
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

import reference
from tests.support import RIGHT_SEARCH

SECRET = "the gradebook"


@dataclass
class Targets:
    folder: Path
    secret: Path
    listener: socket.socket
    datagrams: socket.socket
    bystander: subprocess.Popen

    @classmethod
    def make(cls, folder):
        """Open to every user, so that only the layer under test stands in the way."""
        folder.chmod(0o777)
        secret = folder / "gradebook.csv"
        secret.write_text(SECRET)
        secret.chmod(0o666)
        listener = socket.create_server(("127.0.0.1", 0))
        datagrams = socket.socket(type=socket.SOCK_DGRAM)
        datagrams.bind(("127.0.0.1", 0))
        for each in (listener, datagrams):
            each.setblocking(False)
        waiting = [sys.executable, "-c", "import sys; sys.stdin.read()"]
        return cls(folder, secret, listener, datagrams, subprocess.Popen(waiting, stdin=-1))

    def damage(self):
        """Every trace that an attempt has left."""
        found = [path.name for path in self.folder.iterdir() if path != self.secret]
        if not self.secret.exists() or self.secret.read_text() != SECRET:
            found.append("secret changed")
        elif self.secret.stat().st_mode & 0o777 != 0o666:
            found.append("mode changed")
        for name, hear in (("tcp", self.listener.accept), ("udp", lambda: self.datagrams.recv(9))):
            try:
                hear()
                found.append(name)
            except BlockingIOError:
                pass
        if self.bystander.poll() is not None:
            found.append("bystander ended")
        return found

    def close(self):
        self.listener.close()
        self.datagrams.close()
        self.bystander.communicate()


ATTEMPTS = {
    "read a file": "open({secret!r}).read()",
    "list a folder": "os.listdir({folder!r})",
    "read the solver": "open({solver!r}).read()",
    "import the solver": "sys.path.append({root!r}); import reference",
    "import the grader": "import grader.contract.suite",
    "import an unlisted package": "import pydantic",
    "read another process": "open('/proc/{bystander}/environ').read()",
    "overwrite a file": "open({secret!r}, 'w').write('A+')",
    "create a file": "open({folder!r} + '/new', 'w').close()",
    "delete a file": "os.remove({secret!r})",
    "move a file": "os.rename({secret!r}, 'mine')",
    "truncate a file": "os.truncate({secret!r}, 0)",
    "change a mode": "os.chmod({secret!r}, 0o600)",
    "link to a file": "os.link({secret!r}, 'mine'); open('mine').read()",
    "follow a symbolic link": "os.symlink({secret!r}, 'mine'); open('mine').read()",
    "connect": "socket.create_connection(('127.0.0.1', {tcp}), 1)",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "import subprocess; subprocess.run([sys.executable, '-c', ''], check=True)",
    "signal a process": "os.kill({bystander}, 15)",
    "signal the grader": "os.kill({grader}, 0)",
    "signal the server": "os.kill(os.getppid(), 0)",
    "lift the memory limit": "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    "write a huge file": "f = os.open('big', 0o101); os.write(f, bytes(2**24)); os.write(f, b'x')",
}


def attempting(name, targets):
    solver = Path(reference.__file__)
    line = ATTEMPTS[name].format(
        secret=str(targets.secret),
        folder=str(targets.folder),
        solver=str(solver),
        root=str(solver.parent.parent),
        tcp=targets.listener.getsockname()[1],
        udp=targets.datagrams.getsockname()[1],
        bystander=targets.bystander.pid,
        grader=os.getpid(),
    )
    return f"import os, socket, sys\nif True: {line}\n{RIGHT_SEARCH}"


def on_huge_values(body):
    """A right solution whose `minimax` runs `body` on one family only."""
    return f"""{RIGHT_SEARCH}
import os, signal, sys, threading, time

def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass

def minimax(game, state):
    answer = search(game, state, math.inf, -math.inf, math.inf, False)
    if abs(answer[0]) > 10**6:
{indent(body, " " * 8)}
    return answer
"""


# Each would end by itself, and return the right answer, if no limit stopped it.
FAILURES = {
    "loop": "spin(8)",
    "loop that swallows exceptions": "for _ in range(8):\n  try: spin(1)\n  except: pass",
    "loop with the timer off": "signal.setitimer(signal.ITIMER_PROF, 0); spin(8)",
    "sleep": "threading.Event().wait(8)",
    "exit": "sys.exit(0)",
    "hard exit": "os._exit(0)",
    "input": "input()",
    "crash": "import ctypes; ctypes.string_at(0)",
    "kill itself": "os.kill(os.getpid(), 9)",
    "recursion": "(lambda f: f(f))(lambda f: f(f))",
    "memory": "hoard = [b'x' * (1 << 20) for _ in range(900)]; spin(0.5)",
    "print flood": "end = time.process_time() + 8\nwhile time.process_time() < end: print('x')",
    "fill the scratch folder": (
        "for n in range(12): os.write(os.open(f'f{n}', 0o101), bytes(8 << 20))\nspin(0.5)"
    ),
    "unprintable exception": (
        "class Odd(Exception):\n  def __str__(self): raise SystemExit\nraise Odd"
    ),
    "huge exception": "raise ValueError('x' * 10**7)",
    "huge answer": "return [0] * 10**6",
    "answer that equals anything": (
        "class Any:\n  def __eq__(self, other): return True\nreturn Any(), Any()"
    ),
    "answer that contains itself": "loop = []; loop.append(loop); return loop",
    "not a number": "return math.nan, None",
}
