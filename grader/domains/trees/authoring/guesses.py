"""Which searches of a game tree a function may be a solution to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from math import log2
from typing import Any

from grader.contract.guessing import (
    UNKNOWN,
    Entry,
    Guess,
    Keys,
    Option,
    Slot,
    Stricter,
    Thing,
    answers,
    calls,
    scratch,
    words_in,
)

_TOPIC = "min_?i?_?max|alpha|beta|negamax|expecti|prun|maximi[sz]"
_TREE, _LEAVES = "tree|graph|children|adj|^g$", "values|scores|lea(f|ves)|terminal|utilit|^arr|^val"
_NODE = "node$|root|state|position|current|^n$|tree"
_DEPTH = "depth|height|level|ply|^[dh]$"
# A lab's code often writes 1000 for infinity, and knows a leaf by its being an `int`.
_SMALL_VALUES = {"whole_numbers": True, "largest_value": 900}
_MIN_ROOT = Stricter("MIN at the root", {"min_root": True})
# What a node's attribute is for, by its name. The first that matches counts.
_ATTRIBUTES = {
    "is_root": "root",
    "is_leaf": "leaf|terminal|over|end",
    "is_max": "max",
    "children": "child|kids|succ|branch|moves",
    "left": "left",
    "right": "right",
    "parent": "parent",
    "name": "name|label|^id$",
    "value": "val|score|util|eval|data|heur",
}


def guesses(entry: Entry) -> Iterator[Guess]:
    if any(slot.is_called("^game$") for slot in entry.parameters):
        yield from _on_a_game(entry)
    elif entry.is_about(_TOPIC) or (entry.mentions(r"\bmax\b") and entry.mentions(r"\bmin\b")):
        for form, roles in _forms(entry):
            yield from _in_form(entry, form, roles)


def _is_nested(value: Any) -> bool:
    return isinstance(value, list | tuple) and any(isinstance(each, list | tuple) for each in value)


def _is_numbers(value: Any, kind: Any) -> bool:
    if not (isinstance(value, kind) and value):
        return False
    return all(type(n) in (int, float) for n in (value.values() if kind is dict else value))


def _is_tree(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and not _is_numbers(value, dict)


def _forms(entry: Entry) -> Iterator[tuple[Keys, Mapping[Slot, str]]]:
    """Each way in which the tree may be given, with the slots that take it."""

    def first(has_form: Callable[[Any], bool], name: str, other: Slot | None = None) -> Slot | None:
        """A demo that reads the keyboard says little, so then a name is enough."""
        slots = [slot for slot in entry.slots if slot != other and not slot.is_function]
        is_typed = entry.is_about(r"\binput\(")
        named = (slot for slot in slots if slot.is_called(name) and (slot.is_blank or is_typed))
        return next((slot for slot in slots if has_form(slot.value)), None) or next(named, None)

    if table := first(_is_tree, _TREE):
        values = first(partial(_is_numbers, kind=dict), _LEAVES, table)
        root = next((s for s in entry.parameters if s.is_called(_NODE) and s != table), None)
        places = (table, "tree"), (values, "values"), (root, "node")
        roles = {slot: role for slot, role in places if slot}
        for leaves in ("values", "empty") if values else ("inline", "keys", "nested", "records"):
            names = _changed(_names(entry, table, r"(?:\[|\.get\()'(\w+)()"))
            yield (
                {"interface": "dict", "leaves": leaves, **(names if leaves == "records" else {})},
                roles,
            )
    node = first(lambda value: isinstance(value, Thing), _NODE)
    if node and (attributes := _names(entry, node, r"\.(\w+)(\()?")):
        yield {"interface": "node", **_changed(attributes)}, {node: "node"}
    if nested := first(_is_nested, _NODE):
        yield {"interface": "list"}, {nested: "tree"}
    if flat := first(partial(_is_numbers, kind=list | tuple), _LEAVES):
        yield {"interface": "flat"}, {flat: "leaves"}


def _names(entry: Entry, node: Slot, access: str) -> dict[str, str]:
    """The attributes, or the keys, that the code uses on the node."""
    names: dict[str, str] = {}
    for name, called in re.findall(rf"\b(?:{node.name}|node|child){access}", entry.code):
        if key := next((k for k, each in _ATTRIBUTES.items() if re.search(each, name, re.I)), ""):
            names.setdefault(key, f"{name}()" if called else name)
    return {"left": "left", "right": "right"} | names if names.keys() & {"left", "right"} else names


def _changed(names: Mapping[str, str]) -> Keys:
    changed = {key: name for key, name in names.items() if key != name or key in ("left", "right")}
    return {"names": changed} if changed else {}


def _height(value: Any) -> int:
    """Of the demo's tree, or 0."""
    if _is_nested(value):
        return 1 + max(_height(e) if _is_nested(e) else isinstance(e, list | tuple) for e in value)
    return round(log2(len(value))) if _is_numbers(value, list | tuple) else 0


def _options(roles: Mapping[Slot, str], height: int, slot: Slot) -> list[Option]:
    value = slot.value
    if slot in roles:
        return [roles[slot]]
    is_number = type(value) in (int, float)
    if slot.is_parameter:
        if slot.is_called("alph?a|^a$|^lo") or (is_number and value <= -99):
            return [None] if slot.is_optional else ["alpha"]
        if slot.is_called("beta|^b$|^hi") or (is_number and value >= 99):
            return [None] if slot.is_optional else ["beta"]
        if value is True or (value is UNKNOWN and slot.is_called("max(?!.*dep)|turn|player")):
            return ["maximizing"]
    if slot.is_called(_DEPTH) and value is UNKNOWN:
        return ["height"] if slot.is_called("max|target|tree|height|^h$") else [0, "height"]
    if is_number and slot.is_called("branch|width"):
        return [2]
    if is_number and value > 0 and (slot.is_called(_DEPTH) or value == height):
        return ["height", *scratch(slot)]
    if slot.is_called("^n$|num|size|length") and "leaves" in roles.values():
        return ["len(leaves)"]
    return scratch(slot)


def _in_form(entry: Entry, form: Keys, roles: Mapping[Slot, str]) -> Iterator[Guess]:
    demo = max(_height(slot.value) for slot in roles)
    written = re.search(r"(?i)(?:depth|level) [=>]= ([2-6])\b", entry.code)
    shape = {"height": int(written[1]) if written else min(max(demo or 3, 3), 5)}
    for call in calls(entry, partial(_options, roles, demo)):
        stricter = [Stricter("trees of other shapes", {"height": None})]
        stricter += [_MIN_ROOT] if "maximizing" in words_in(call) else []
        for keys in answers(entry, call):
            if keys.get("answer", "printed") == "printed":
                yield from _with_answers(
                    entry, {**form, **shape, **_SMALL_VALUES, **keys}, stricter
                )


def _game_options(slot: Slot) -> list[Option]:
    names = {
        "^game$": "game",
        _NODE: "state",
        _DEPTH: "depth",
        "cutoff": "cutoff_test",
        "eval": "eval_fn",
    }
    name = next((name for pattern, name in names.items() if slot.is_called(pattern)), None)
    return [name] if name and slot.key == "arguments" else _options({}, 0, slot)


def _on_a_game(entry: Entry) -> Iterator[Guess]:
    is_aima = entry.mentions(r"terminal_test|utility\([^()]*,")
    ragged = Stricter("games that end at different depths", {"early_endings": None})
    for call in calls(entry, _game_options):
        is_limited = bool({"depth", "cutoff_test"} & words_in(call))
        depths: list[Keys] = [{"depth_limited": True} if is_limited else {}]
        if not is_limited and entry.mentions("evaluate"):
            depths += [{"depth": depth} for depth in (4, 3, 2, 1)]
        for depth in depths:
            keys = {**({"interface": "aima"} if is_aima else {}), **depth, **call}
            if entry.mentions("probability"):
                yield from _with_answers(entry, keys | {"chance": True}, [])
            else:
                yield from _with_answers(
                    entry, keys | {"early_endings": False}, [ragged, _MIN_ROOT]
                )


def _with_answers(entry: Entry, keys: Keys, stricter: list[Stricter]) -> Iterator[Guess]:
    keys = {"kind": "tree", **keys, "limits": {"cpu_seconds_after_timeout": 0.15}}
    about = "a search of a game tree"
    if entry.mentions(r"\bsum\(|\) / (2|len)|mean|average|expecti") and not keys.get("chance"):
        keys, about = keys | {"opponent": "random"}, "expectimax"
    elif entry.mentions(r"\bbreak\b|alpha|beta|prun"):
        either = {"points": {"pruning": 10}, "pruning": {"root_window": "either"}}
        shared = {"points": {"pruning": 10}, "pruning": None}
        across = Stricter("pruning across the root's moves", shared)
        stricter = [Stricter("pruning", either), across, *stricter]
    forms: list[Keys] = [{"returns": ["value"]}]
    if "answer" not in keys:
        forms += [{"returns": each} for each in (["value", "move"], ["move", "value"], ["move"])]
        forms += [{"returns": ["value"], "answer": f"returned[{at}]"} for at in (0, 1)]
    for form in forms:
        table = {**keys, **form, "points": dict.fromkeys(form["returns"], 10)}
        yield Guess(about, table, entry.rank(_TOPIC), {"cases": 0}, stricter)
