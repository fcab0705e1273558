"""Finding, among the files that a student handed in, the ones to run. Standard library only."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from grader.contract.suite import Suite
from grader.core.decoding import encoding_of
from grader.core.program import Program
from grader.core.text import listing
from grader.submission.arranging import arrange
from grader.submission.choosing import EXACT, UNRELATED, Choice, choose, likeness
from grader.submission.items import Refused, in_memory
from grader.submission.modules import Module, read_modules, text_modules
from grader.submission.reading import Contents, gather, quoted, quoted_list
from grader.submission.source import python_text

__all__ = ["Refused", "select_program"]

_MOST_LISTED = 5


def select_program(suite: Suite, files: Mapping[str, bytes]) -> Program:
    """`files` are by relative path, and may be zips. Raises `Refused` if none can be graded."""
    contents = gather(in_memory(files))
    if isinstance(files, Contents):
        contents.unopened |= files.unopened
        contents.unused |= files.unused
    modules = read_modules(contents)
    wanted = suite.files
    choices = {file: _choice(suite, file, modules, contents) for file in wanted}
    chosen = {file: choice.module for file, choice in choices.items() if choice}
    if not chosen:
        raise Refused(_why_nothing(wanted, modules, contents))
    _require_the_real_work(choices, contents)
    program = arrange(suite, chosen, modules, contents)
    notes = [note for file in wanted for note in _notes(file, wanted[file], choices[file], modules)]
    notes += [
        f"{quoted(n)} was not handed in." for n in suite.other_files if n not in program.handed_in
    ]
    notes += [*program.notes, *_left_out_notes(program, contents)]
    recoded = [
        f for f, m in chosen.items() if not encoding_of(contents[m.origin]).startswith("utf-8")
    ]
    return replace(program, notes=tuple(dict.fromkeys(notes)), rescue=suite.rescue, recoded=recoded)


def _choice(
    suite: Suite, file: str, modules: Sequence[Module], contents: Contents
) -> Choice | None:
    wanted = suite.files
    names = wanted[file]
    # Two tasks' files may define the same name, and then neither can stand in for the other.
    others = [other for other in wanted if other != file and set(wanted[other]) & set(names)]

    def is_candidate(module: Module) -> bool:
        if likeness(module.name, file) != UNRELATED:
            return True
        given = suite.provided.get(module.name)
        is_ours = given is not None and python_text(given) == module.text
        return not is_ours and all(likeness(module.name, each) == UNRELATED for each in others)

    choice = choose(file, names, list(filter(is_candidate, modules)))
    if choice is None or not choice.works:
        texts = [each for each in text_modules(contents) if each.definitions.keys() & names]
        in_text = choose(file, names, texts)
        if in_text and (in_text.works or choice is None):
            return in_text
    return choice


def _require_the_real_work(choices: Mapping[str, Choice | None], contents: Contents) -> None:
    """A starter or a draft is not graded in place of a file that could not be read."""
    any_work = any(choice and choice.works for choice in choices.values())
    for path, reason in contents.unopened.items():
        for file, choice in choices.items():
            settled = choice and choice.works and likeness(choice.module.name, file) == EXACT
            is_namesake = likeness(posixpath.basename(path), file) == EXACT
            if not any_work or (is_namesake and not settled):
                raise Refused(f"{quoted(path)} may be the real work, but it {reason}")


def _why_nothing(
    wanted: Mapping[str, Sequence[str]], modules: Sequence[Module], contents: Contents
) -> str:
    causes = [contents.instead_of_code()] if contents.unopened or not modules else []
    if empty := [each.origin for each in modules if not each.text.strip()]:
        causes.append(f"{quoted_list(empty)} {'are' if empty[1:] else 'is'} empty of code")
    if unrelated := list(dict.fromkeys(each.origin for each in modules if each.text.strip())):
        names = listing([f"`{name}`" for names in wanted.values() for name in names], "or")
        causes.append(f"nothing in {quoted_list(unrelated)} defines {names}")
    files = listing([quoted(file) for file in wanted], "or")
    return f"the submission has no usable {files}: {'; '.join(causes)}"


def _notes(
    file: str, names: Sequence[str], choice: Choice | None, modules: Sequence[Module]
) -> Iterator[str]:
    if choice is None:
        yield f"{quoted(file)} was not handed in."
        return
    module, origin = choice.module, quoted(choice.module.origin)
    if likeness(module.name, file) != EXACT:
        idle = [each.origin for each in modules if likeness(each.name, file) == EXACT]
        why = f", as {quoted_list(idle)} implements none of the tasks" if idle else ""
        yield f"{origin} was graded as {quoted(file)}{why}."
    if choice.rivals:
        rivals = quoted_list(dict.fromkeys(each.origin for each in choice.rivals))
        yield f"{origin} was graded, and not {rivals}."
    if notebook := module.notebook:
        yield (
            f"The code cells of {origin} were run from top to bottom as one file. A line quoted "
            "here ends with its cell and its line in that cell; text cells are counted too."
        )
        for name in names:
            if len(cells := notebook.defined.get(name, [])) > 1:
                yield f"Several cells define `{name}`; the last, cell {cells[-1]}, was graded."


def _left_out_notes(program: Program, contents: Contents) -> list[str]:
    """For what may hold code, and for data that the code names."""
    reasons = dict(list(contents.unopened.items())[:_MOST_LISTED])
    if contents.unused:
        code = b"".join(program.files[name] for name in program.origins if name.endswith(".py"))
        for path, reason in list(contents.unused.items())[: _MOST_LISTED * 20]:
            if posixpath.basename(path).encode() in code:
                reasons[path] = reason
    return [f"{quoted(path)} was left out: it {reason}." for path, reason in reasons.items()]
