"""A real scheduler and real workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time

import pytest

from tests.course.store.course import SETTINGS
from tests.support import RIGHT_SEARCH, run_grader, write_files

distributed = pytest.importorskip("distributed")


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.address = f"tcp://127.0.0.1:{port}"
        self._start("scheduler", "--port", str(port), "--dashboard-address", "127.0.0.1:0")

    def _start(self, role, *arguments, **environment):
        command = [sys.executable, "-m", "dask", role, "--host", "127.0.0.1", "--no-dashboard"]
        self.processes.append(
            subprocess.Popen(
                [*command, *arguments],
                cwd=self.folder,
                env=os.environ | environment,
                stderr=subprocess.DEVNULL,
            )
        )
        return self.processes[-1]

    def add_worker(self, **environment):
        options = "--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0"
        worker = self._start("worker", self.address, *options, **environment)
        with distributed.Client(self.address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(len(self.processes) - 1, timeout=60)
        return worker


@pytest.fixture
def cluster(tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    started = Cluster(elsewhere)
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


def make_class(folder, size):
    folder.mkdir()
    wrong = RIGHT_SEARCH.replace("value < best", "value > best")
    for n in range(size):
        (folder / f"s{n:02}.py").write_text(f"# {n}\n{RIGHT_SEARCH if n % 3 else wrong}")
    assignment = write_files(folder.with_name("hw"), {"assignment.toml": SETTINGS})
    return "grade", str(assignment), str(folder), "--seed", "s", "--out"


def results(folder):
    return json.loads((folder / "results.json").read_text())["submissions"]


@pytest.mark.slow
def test_killing_a_worker_midway_changes_no_result(cluster, tmp_path):
    victim, _ = cluster.add_worker(), cluster.add_worker()
    grade, remote = make_class(tmp_path / "class", 24), tmp_path / "remote"
    command = [sys.executable, "-m", "grader", *grade, remote, "--scheduler", cluster.address]
    with subprocess.Popen(command) as run:
        while (finished := len(list(remote.glob("staff/records/*.json")))) < 4:
            assert run.poll() is None
            time.sleep(0.02)
        victim.kill()
    assert (run.returncode, finished < 24) == (0, True)

    assert run_grader(*grade, tmp_path / "local").returncode == 0
    assert [each["id"] for each in results(remote)] == [f"s{n:02}" for n in range(24)]
    assert results(remote) == results(tmp_path / "local")


@pytest.mark.slow
def test_a_worker_that_cannot_confine_refuses_the_work(cluster, tmp_path):
    grade = (*make_class(tmp_path / "class", 6), tmp_path / "out", "--scheduler", cluster.address)
    cluster.add_worker(GRADER_SANDBOX_OFF="landlock")
    refused = run_grader(*grade)
    assert (refused.returncode, "cannot protect files" in refused.stderr) == (2, True)

    cluster.add_worker()
    assert run_grader(*grade).returncode == 0
    assert ["landlock" in each["sandbox"] for each in results(tmp_path / "out")] == [True] * 6
