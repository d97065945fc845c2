"""A plan's file: reading it, with the place of whatever is wrong, and writing it."""

import difflib
import graphlib
import json
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any, Literal, get_args, get_origin

import msgspec

from splashdeck.model.copied import copying_hint
from splashdeck.model.plans import Blueprint, PlannedTask
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.stages import Fact
from splashdeck.model.task_rules import written_commands

MOST_BYTES = 1024 * 1024
MOST_TASKS = 100
MOST_ITEMS = 200
"""In any other list."""
ID_CHARS = 64
TITLE_CHARS = 200

_SHAPE = 'The least plan is: {"title": "…", "tasks": [{"id": "a", "prompt": "…"}]}'
_KINDS = {str: "text", list: "a list", bool: "true or false", float: "a number", type(None): "null"}


class _Object(dict[str, Any]):
    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.twice = [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]


def read_blueprint(text: str, agents: Collection[str] | None = None) -> Blueprint:
    if len(text.encode(errors="replace")) > MOST_BYTES:
        raise _too_large()
    if not (text := text.removeprefix("\ufeff")).strip():
        raise usage("The plan is empty.", _SHAPE)
    try:
        value = json.loads(text, object_pairs_hook=_Object, parse_int=float)
    except json.JSONDecodeError as error:
        hint = copying_hint(text[error.pos : error.pos + 3]) or (
            r"JSON has double quotes, and no comments or trailing commas. In text, write \\ for \, and \n for a break."
        )
        raise usage(f"The plan is not valid JSON at line {error.lineno}, column {error.colno}.", hint) from None
    except RecursionError:
        raise usage("The plan is nested too deeply.", _SHAPE) from None
    return checked(_read(value, Blueprint, ""), agents)


def blueprint_text(blueprint: Blueprint) -> str:
    return msgspec.json.format(msgspec.json.encode(_stated(blueprint)), indent=2).decode() + "\n"


def _stated(value: Any) -> Any:
    """Without what is at its default."""
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.fields(value)
        return {f.name: _stated(getattr(value, f.name)) for f in fields if getattr(value, f.name) != f.default}
    return list(map(_stated, value)) if isinstance(value, tuple) else value


def checked(blueprint: Blueprint, agents: Collection[str] | None = None) -> Blueprint:
    """Raises at its first fault. Without `agents`, any id of one is let through."""
    _require_line(blueprint.title, "title", TITLE_CHARS)
    if not 0 < len(blueprint.tasks) <= MOST_TASKS:
        hint = "Split it into several plans." if blueprint.tasks else _SHAPE
        raise _fault("tasks", f"has {len(blueprint.tasks):,} tasks, and may have from 1 to {MOST_TASKS}", hint)
    if len(blueprint_text(blueprint).encode()) > MOST_BYTES:
        raise _too_large()
    places: dict[str, str] = {}
    for number, task in enumerate(blueprint.tasks):
        _require_line(task.id, f"{(place := f'tasks[{number}]')}.id", ID_CHARS)
        if places.setdefault(task.id, place) != place:
            raise _fault(f"{place}.id", f"is {task.id!r}, as is {places[task.id]}.id", "Give each task its own id.")
    for task in blueprint.tasks:
        _require_sound(task, places[task.id], places, agents)
    for place, check in _commands(blueprint):
        try:
            written_commands((check,))
        except DeckError as error:
            raise usage(f"In the plan, {place}: {error.problem.message}", error.problem.hint) from None
    try:
        graphlib.TopologicalSorter({task.id: task.depends_on for task in blueprint.tasks}).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        hint = "Each of those depends on the next. Take one of these dependencies out."
        raise _fault(f"{places[cycle[0]]}.depends_on", f"makes a cycle: {' -> '.join(cycle)}", hint) from None
    return blueprint


def _require_sound(task: PlannedTask, place: str, ids: Collection[str], agents: Collection[str] | None) -> None:
    if not task.prompt.strip():
        raise _fault(f"{place}.prompt", "is empty", "Say what the agent should do.")
    if task.title:
        _require_line(task.title, f"{place}.title", TITLE_CHARS)
    for number, other in enumerate(task.depends_on):
        if other not in ids:
            hint = _nearest(other, ids) or "Name one task's id in each item of the list."
            raise _fault(f"{place}.depends_on[{number}]", f"is the unknown id {_shown(other)}", hint)
    for number, fact in enumerate(task.acceptance):
        if not fact.statement.strip():
            raise _fault(f"{place}.acceptance[{number}].statement", "is empty", "Say what is true once it is done.")
    if task.agent is not None and agents is not None and task.agent.lower() not in agents:
        hint = _nearest(task.agent, agents) or "Run: splashdeck agents"
        raise _fault(f"{place}.agent", f"is the unknown agent {_shown(task.agent)}", hint)


def _commands(blueprint: Blueprint) -> Iterator[tuple[str, str]]:
    yield from ((f"verify[{n}]", check) for n, check in enumerate(blueprint.verify))
    for number, task in enumerate(blueprint.tasks):
        yield from ((f"tasks[{number}].verify[{n}]", check) for n, check in enumerate(task.verify))
        facts = enumerate(task.acceptance)
        yield from ((f"tasks[{number}].acceptance[{n}].command", fact.command) for n, fact in facts if fact.command)


def _require_line(text: str, place: str, most: int) -> None:
    if not text.strip():
        raise _fault(place, "is empty", "Give it a few words.")
    if len(text) > most:
        raise _fault(place, f"is longer than {most} characters", "Shorten it.")
    if control := next((char for char in text if char < " "), None):
        raise _fault(place, f"holds the control character {control!r}", "Keep it to one line of plain text.")


def _read(value: Any, kind: Any, place: str) -> Any:
    """One text stands for a list of it, and for a fact with no command."""
    if type(None) in get_args(kind):
        return _read(value, get_args(kind)[0], place)
    if get_origin(kind) is tuple:
        item = get_args(kind)[0]
        items = [value] if isinstance(value, str) and item is not PlannedTask else value
        if not isinstance(items, list):
            raise _wrong(value, "a list", place)
        if len(items) > MOST_ITEMS and item is not PlannedTask:
            raise _fault(place, f"has {len(items):,} items, and may have {MOST_ITEMS}", "Shorten it.")
        return tuple(_read(each, item, f"{place}[{number}]") for number, each in enumerate(items))
    if kind is str or get_origin(kind) is Literal:
        return _read_text(value, get_args(kind), place)
    if kind is Fact and isinstance(value, str):
        return Fact(_read(value, str, place))
    return _read_record(value, kind, place)


def _read_text(value: Any, choices: tuple[str, ...], place: str) -> str:
    if not isinstance(value, str):
        raise _wrong(value, "text in double quotes", place)
    if "\0" in value or value.encode(errors="replace").decode() != value:
        raise _fault(place, "holds a null character, or half of a surrogate pair", "Remove it.")
    if choices and value not in choices:
        raise _fault(place, f"cannot be {_shown(value)}", f"Use one of: {', '.join(choices)}.")
    return value


def _read_record(value: Any, kind: type[msgspec.Struct], place: str) -> msgspec.Struct:
    if not isinstance(value, _Object):
        raise _wrong(value, "an object", place)
    fields = {field.name: field for field in msgspec.structs.fields(kind)}
    for key in value:
        if key not in fields:
            hint = _nearest(key, fields) or f"Its fields are: {', '.join(fields)}."
            raise _fault(place, f"has the unknown field {_shown(key)}", hint)
    if value.twice:
        raise _fault(place, f"has the field {value.twice[0]!r} twice", "Keep one of them.")
    given = {key: each for key, each in value.items() if each is not None}
    for name, field in fields.items():
        if field.required and name not in given:
            raise _fault(place, f"has no {name!r}", _SHAPE)
    return kind(**{key: _read(each, fields[key].type, f"{place}.{key}".lstrip(".")) for key, each in given.items()})


def _wrong(value: Any, wanted: str, place: str) -> DeckError:
    return _fault(place, f"must be {wanted}, not {_KINDS.get(type(value), 'an object')}", _SHAPE)


def _fault(place: str, what: str, hint: str) -> DeckError:
    return usage(f"In the plan, {place} {what}." if place else f"The plan {what}.", hint)


def _too_large() -> DeckError:
    return usage(f"The plan is larger than {MOST_BYTES >> 20} MiB.", "Put long texts in files, and name those.")


def _shown(text: str) -> str:
    return repr(text if len(text) <= ID_CHARS else f"{text[:ID_CHARS]}…")


def _nearest(word: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(word[:ID_CHARS].lower(), known, n=1)
    return f"Did you mean {close[0]}?" if close else ""
