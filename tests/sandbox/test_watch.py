"""When a child is stopped, on each kind of system, by a clock that the test turns."""

from types import SimpleNamespace

import pytest

from grader.sandbox import watch
from grader.sandbox.meters import Meter, Usage
from grader.sandbox.native_meters import GRACE_SECONDS
from grader.sandbox.pipes import TICK_SECONDS
from grader.sandbox.watch import Deadline, Stop, Watch

SYSTEMS = {"Linux": (0, 0), "macOS": (0, GRACE_SECONDS), "Windows": (0.1, GRACE_SECONDS)}


@pytest.fixture(params=SYSTEMS)
def system(request):
    return request.param


@pytest.fixture
def machine(system, monkeypatch, tmp_path):
    class Machine:
        now, deadline = 0.0, Deadline()

        def start(self, cpu_at, runnable):
            """`cpu_at` gives the child's CPU time at each moment."""
            meter = Meter(lambda _: Usage(cpu_at(self.now), runnable, 1, 1), *SYSTEMS[system])
            monkeypatch.setattr(watch, "system_meter", lambda: meter)
            monkeypatch.setattr(watch, "time", SimpleNamespace(monotonic=lambda: self.now))
            self.watch = Watch(0, str(tmp_path), 512, self.deadline)
            self.watch.begin(1)
            return self

        def until_stopped(self, silent=True):
            started = self.now
            for tick in range(1, 10_000):
                self.now = started + tick * TICK_SECONDS
                if stop := self.watch.check(silent):
                    return stop, self.now - started
            pytest.fail("it was never stopped")

    return Machine()


@pytest.mark.parametrize("share", [1, 0.05])
def test_a_loop_gets_its_cpu_time_whatever_its_share_of_a_core(machine, share):
    stop, seconds = machine.start(lambda now: now * share, True).until_stopped()
    assert stop is Stop.CPU and 1 < seconds * share < 1.4


@pytest.mark.parametrize(
    ("share", "runnable", "silent"), [(0, True, True), (0.01, None, True), (0.01, False, False)]
)
def test_a_starved_child_is_never_blamed(machine, share, runnable, silent):
    """Not even one that waits for the answers of a worker that is starved."""
    stop, _ = machine.start(lambda now: now * share, runnable).until_stopped(silent)
    assert (stop, machine.deadline.asleep_seconds) == (Stop.STARVED, 0)


def test_a_child_that_cannot_be_measured_is_never_blamed(machine):
    assert machine.start(lambda now: 1 / 0, True).until_stopped()[0] is Stop.STARVED


@pytest.mark.parametrize("runnable", [False, None])
def test_a_sleeper_gets_the_grace_period_once(machine, system, runnable):
    stop, seconds = machine.start(lambda now: 0, runnable).until_stopped()
    assert stop is Stop.ASLEEP and seconds == pytest.approx(max(1, SYSTEMS[system][1]), abs=0.3)
    stop, seconds = machine.start(lambda now: 0, runnable).until_stopped()
    assert stop is Stop.ASLEEP and seconds == pytest.approx(1, abs=0.3)


def test_endless_short_naps_are_sleep(machine):
    assert machine.start(lambda now: now / 100, False).until_stopped()[0] is Stop.ASLEEP


def test_a_worker_that_looks_late_does_not_charge_several_cases_to_one(machine):
    machine.start(lambda now: now, True)
    for machine.now in (0.2, 3):
        assert machine.watch.check(False) is None
    machine.watch.begin(1)  # The first case's message was waiting.
    assert machine.watch.check(False) is None


def test_starting_python_is_not_charged(machine):
    machine.start(lambda now: 0.5, True).until_stopped()
    assert machine.deadline.spent == 0
