"""Running an instructor's Python files, which travel as text so that workers need no disk."""

from __future__ import annotations

import builtins
import hashlib
import sys
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from importlib.util import resolve_name
from traceback import walk_tb
from types import CodeType, ModuleType
from typing import Any, NamedTuple, TypeVar

from grader.core.errors import InputError, ScriptError

T = TypeVar("T")


def blamed_on(file: str, others: Collection[str] = (), doing: str = "") -> Blame:
    """Report a fault by its line in the instructor's script, or in the `others` that it uses."""
    return Blame(file, others, doing)


class Blame(NamedTuple):
    """A context manager that can be entered any number of times, and cheaply."""

    file: str
    others: Collection[str]
    doing: str

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None:
            return
        if not isinstance(error, Exception | SystemExit) or isinstance(error, InputError):
            return
        frames = ((frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__))
        own = (self.file, *self.others)
        places = [f"{name}, line {line}" for name, line in frames if name in own]
        text = f"{error} ({self.doing})".lstrip() if self.doing else str(error)
        origin = f"{places[-1] if places else self.file}: {type(error).__name__}"
        raise ScriptError(origin, text) from error


@lru_cache(maxsize=64)
def _compiled(source: str, file: str) -> CodeType:
    return compile(source, file, "exec", dont_inherit=True)


class Scripts:
    """Files, by relative path, that import each other and are hidden from all other code.
    Whatever else they import is `given`, or is left to Python. If they are `quiet`, their `print`
    does nothing."""

    def __init__(
        self, files: Mapping[str, str], given: Mapping[str, Any] = {}, *, quiet: bool = False
    ) -> None:
        self.files, self._given = files, given
        self._builtins = vars(builtins) | {"__import__": self._import}
        if quiet:
            self._builtins["print"] = lambda *values, **options: None
        self._modules: dict[str, ModuleType] = {}
        self._prefix = "_script_" + hashlib.sha256(ascii(files).encode()).hexdigest()[:16]

    def load(self, file: str) -> ModuleType:
        return self._module(file.removesuffix(".py"), file)

    def instance_of(self, base: type[T], file: str) -> T:
        """Of the file's one subclass of `base`, apart from those that it only builds on."""
        with blamed_on(file, self.files):
            values = vars(self.load(file)).values()
        classes = {each for each in values if isinstance(each, type) and issubclass(each, base)}
        classes -= {base, *(parent for each in classes for parent in each.__mro__[1:])}
        if len(classes) != 1:
            raise InputError(
                f"{file} must define exactly one subclass of grader.custom.{base.__name__}, "
                f"and it defines {len(classes)}"
            )
        with blamed_on(file, self.files):
            return classes.pop()()

    def _file_of(self, name: str) -> str | None:
        """Empty for a folder with no `__init__.py`, and None if there is no such module."""
        path = name.replace(".", "/")
        for file in (f"{path}/__init__.py", f"{path}.py"):
            if file in self.files:
                return file
        return "" if any(file.startswith(f"{path}/") for file in self.files) else None

    def _module(self, name: str, file: str | None) -> ModuleType:
        if file is None:
            raise ModuleNotFoundError(f"No module named {name!r}")
        if name not in self._modules:
            module = self._modules[name] = ModuleType(f"{self._prefix}.{name}")
            sys.modules[module.__name__] = module  # Dataclasses look their module up there.
            is_package = not file or file.endswith("/__init__.py")
            vars(module).update(
                __file__=file,
                __package__=name if is_package else name.rpartition(".")[0],
                __builtins__=self._builtins,
            )
            try:
                exec(_compiled(self.files.get(file, ""), file), vars(module))
            except BaseException:
                del self._modules[name]
                raise
        return self._modules[name]

    def _imported(self, name: str) -> ModuleType:
        package, _, last = name.rpartition(".")
        parent = self._imported(package) if package else None
        is_new = name not in self._modules
        module = self._module(name, self._file_of(name))
        if parent and is_new:
            setattr(parent, last, module)
        return module

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        name = resolve_name("." * level + name, globals["__package__"]) if level else name
        top = name.partition(".")[0]
        if name in self._given:
            return self._given[name if fromlist else top]
        if self._file_of(top) is None:
            return __import__(name, {}, {}, fromlist or ())
        module = self._imported(name)
        for each in fromlist or ():
            if not hasattr(module, each) and self._file_of(f"{name}.{each}") is not None:
                self._imported(f"{name}.{each}")
        return module if fromlist else self._imported(top)
