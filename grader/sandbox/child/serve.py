"""The child's whole life: take a program, load it, and run the cases that it is sent."""

from __future__ import annotations

import ast
import gc
import marshal
import os
import random
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from traceback import clear_frames, walk_stack
from types import ModuleType
from typing import Any

from grader.core.errors import ScriptError
from grader.core.program import module_name
from grader.core.recording import Traced
from grader.sandbox.child import clock, surroundings, wire
from grader.sandbox.child.asking import Connection, Disclosed
from grader.sandbox.child.cpu_timer import CpuTimer
from grader.sandbox.child.loader import Loader
from grader.sandbox.child.lookup import FOUND, look_up, respell_method
from grader.sandbox.child.plain import describe_error, plain
from grader.sandbox.child.sampling import StackSampler
from grader.sandbox.child.surroundings import Streams
from grader.sandbox.child.tracing import Tracer, answer_text
from grader.sandbox.child.world import Adapter, Batch, BatchCaller, Caller, World, unadapted

# Bound now, because student code may replace what the modules hold.
_seed_random = random.seed


def seed(number: int = 0) -> None:
    _seed_random(number)
    numpy_seed = getattr(sys.modules.get("numpy.random"), "seed", None)
    if numpy_seed is not None:
        numpy_seed(number)


class Child:
    """`callers` has each task's convention, by the task's name."""

    def __init__(self, inbox: int, outbox: int, folder: str, callers: Mapping[str, Caller]) -> None:
        self._worker, self._folder, self._callers = Connection(inbox, outbox), folder, callers
        self._load_seconds = 0.0
        self._streams, self._timer = Streams(), CpuTimer()
        self._module = ModuleType("nothing")
        self._task = self._name = ""
        self._adapter: Adapter | None = None
        self._statements: Sequence[ast.stmt] = ()

    def serve(self, crash_log: int | None) -> None:
        if crash_log is not None:
            self._timer.report_to(crash_log)
            surroundings.log_own_signals(crash_log)
        clock.install()
        self._worker.finish({"ready": True})
        files, self._rescue, self._own, self._handed_in = self._worker.receive()
        self._unpack(files)
        self._worker.finish({"unpacked": True})
        self._loader = Loader(self._folder, list(files), self._announce, rescue=self._rescue)
        self._loader.not_tried = {
            name: each.may_stop_demo
            for each in self._callers.values()
            for name in each.stops_demos_at
        }
        commands: dict[str, Callable[..., None]] = {
            "load": self._load,
            "run": self._run,
            "call": self._call,
        }
        while True:
            name, *arguments = self._worker.receive()
            commands[name](*arguments)
            self._timer.limit(0)

    def _unpack(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            path = os.path.join(self._folder, name)
            if "/" in name:
                os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(content)

    def _announce(self, place: int) -> None:
        # A helper imported inside a function loads during a case, under that case's limit.
        if self._worker.case is None:
            self._worker.announce(place)
            self._timer.limit(self._load_seconds)

    def _load(
        self,
        task: str,
        file: str,
        name: str,
        stand_ins: Mapping[str, str],
        skip: list[int],
        seconds: float,
    ) -> None:
        """`stand_ins` names each function to replace, with the task that it belongs to."""
        self._task, self._name, self._load_seconds = task, name, seconds
        loader, caller = self._loader, self._callers[task]
        self._timer.limit(seconds)
        seed()
        self._streams.before_import()
        sys.argv = [file]
        caller.install()
        replacements = {
            function: partial(
                self._callers[whose].stand_in, ask=cache(partial(self._worker.ask, whose))
            )
            for function, whose in stand_ins.items()
        }
        try:
            module = (
                caller.module_of(file) if isinstance(caller, BatchCaller) else module_name(file)
            )
            if caller.task.call.script:
                self._module = loader.read(file)
            elif module:
                self._module = loader.load(module, skip, replacements)
            self._statements = loader.sound_nodes(self._module, file)
            report = self._find(caller) | {"kept": loader.keeps(self._module)}
        except Exception as error:
            report = {"unreadable": describe_error(error, self._folder)}
        self._streams.after_import()
        self._worker.finish({**report, "notes": loader.notes, "repairs": loader.repairs})

    def _find(self, caller: Caller) -> dict[str, object]:
        task = caller.task
        self._adapter = Adapter(task.adapter, self._module) if task.adapter else None
        if isinstance(caller, BatchCaller) or task.call.script:
            return {"function": FOUND}
        return self._look_up(caller, self._module)

    def _found_in(self, module: ModuleType) -> ModuleType:
        self._look_up(self._callers[self._task], module)
        return module

    def _look_up(self, caller: Caller, module: ModuleType) -> dict[str, object]:
        loader, name, task = self._loader, self._name, caller.task
        own = ""
        if task.method and self._rescue:
            own = respell_method(loader, vars(module).get(name), task.method)
        report = look_up(loader, module, name, caller.method, rescue=self._rescue)
        if task.method and report["function"] == FOUND and (own or "spelling" in report):
            report["spelling"] = f"{report.get('spelling', name)}.{own or task.method}"
        return report

    def _callee(self, caller: Caller, world: World) -> object:
        if caller.task.call.script:
            return None
        named = getattr(self._module, self._name)
        if caller.takes_class:
            return named
        return world.adapt(getattr(named(), caller.method) if caller.method else named)

    def _run(self, cases: list[bytes], seconds: float, traced: Traced) -> None:
        caller, decoded = self._callers[self._task], map(marshal.loads, cases)
        if isinstance(caller, BatchCaller):
            caller.run_batch(self._batch([visible for visible, _ in decoded], seconds, traced))
            return
        callee = partial(self._callee, caller)
        for visible, disclosed in decoded:
            seed()
            self._run_case(visible, disclosed, callee, seconds, traced)

    def _call(self, visible: Any, seconds: float, traced: Traced, first_seed: int | None) -> None:
        """One of a referee's calls, of which only the first has a seed. That one also does what
        would otherwise take time in a later call."""
        if first_seed is not None:
            self._timer.make_exact()
            self._timer.limit(seconds)
            self._loader.import_libraries()
            gc.collect()
            seed(first_seed)
        callee = partial(self._callee, self._callers[self._task])
        self._run_case(visible, {}, callee, seconds, traced)

    def _batch(self, visibles: list[Any], seconds: float, traced: Traced) -> Batch:
        pending = iter(visibles)

        def prepare() -> None:
            self._announce(wire.SETTING_UP)
            seed()

        def run_next(function: Callable[[], Any]) -> None:
            self._worker.announce(wire.CASE_BEGINS)
            self._streams.take()
            self._run_case(next(pending), {}, lambda world: function, seconds, traced)

        ask = partial(self._worker.ask, "")
        return Batch(
            visibles, self._folder, self._own, self._handed_in, self._loader, ask, prepare, run_next
        )

    def _run_case(
        self,
        visible: Any,
        disclosed: Disclosed,
        callee: Callable[[World], object],
        seconds: float,
        traced: Traced,
    ) -> None:
        caller, adapter, streams = self._callers[self._task], self._adapter, self._streams
        adapt = adapter.adapt if adapter else unadapted
        self._timer.limit(seconds)
        streams.before_call()
        opened: set[int] = set()
        note = partial(self._note_own, opened) if adapter else opened.add
        read, ask = self._worker.begin_case(disclosed)
        again = getattr(self._module, "__file__", ""), self._statements, self._found_in, seconds
        world = World(self._module, visible, read, ask, adapt, streams.printed_by, note, *again)
        if adapter:
            world = world._replace(has_reached_theirs=adapter.has_reached_theirs)
        message: dict[str, object] = {}
        try:
            if traced:
                self._call_traced(caller, callee, world, traced, message)
            else:
                message["answer"] = plain(caller.call(callee(world), world))
        except MemoryError:
            message = {"memory": True}
        except ScriptError as error:
            message = {"error": describe_error(error, self._folder), "adapter": (0, "own")}
        except BaseException as error:
            message["error"] = describe_error(error, self._folder)
            message["adapter"] = adapter.failure(error) if adapter else None
        if output := streams.take():
            message["output"] = output
        if opened:
            message["opened"] = sorted(opened)
        self._worker.finish(message)

    def _note_own(self, opened: set[int], position: int) -> None:
        """Note a move only if the student's code made it, and not an adapter on its behalf."""
        files = (frame.f_code.co_filename for frame, _ in walk_stack(sys._getframe()))
        if any(file.startswith(self._folder) for file in files):
            opened.add(position)

    def _call_traced(
        self,
        caller: Caller,
        callee: Callable[[World], object],
        world: World,
        traced: Traced,
        message: dict[str, object],
    ) -> None:
        sampler = StackSampler(self._folder, self._streams.end, self._worker.send_sample)
        files = {os.path.join(self._folder, *name.split("/")) for name in self._own}
        only = traced if isinstance(traced, str) else ""
        tracer = Tracer(self._folder, files, world.module, caller.method or self._name, only)
        world = tracer.around(world)
        try:
            with sampler, tracer:
                answer = caller.call(callee(world), world)
        except MemoryError as error:
            clear_frames(error.__traceback__)  # Their variables are what fills the memory.
            sampler.report_error(error)
            raise
        finally:
            message |= tracer.report()
        message |= {"answer": plain(answer), "text": answer_text(answer)}
