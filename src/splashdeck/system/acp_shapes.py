"""The shapes of ACP that both of our agents use: the built-in one, and the whole loop as an editor sees it."""

from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import unquote

import msgspec

from splashdeck import __version__
from splashdeck.model.controls import OptionValue, SlashCommand
from splashdeck.model.problems import usage
from splashdeck.model.transcript import Choice, PlanItem
from splashdeck.system.spellings import path_of_url

Json = dict[str, Any]

_PAGE = 100
NOT_FOUND = -32002
AGENT_INFO = {"name": "splashdeck", "title": "Splashdeck", "version": __version__}


class Params(msgspec.Struct, frozen=True, rename="camel"):
    """Those of every method. One that is needed and missing is refused where it is used."""

    session_id: str = ""
    cwd: str | None = None
    additional_directories: tuple[str, ...] | None = None
    mcp_servers: tuple[Json, ...] | None = None
    prompt: tuple[Json, ...] = ()
    cursor: str | None = None
    cursor_id: str | None = None
    config_id: str = ""
    value: str = ""
    mode_id: str = ""
    client_capabilities: Json | None = None
    meta: Json | None = msgspec.field(name="_meta", default=None)


def is_offered(capabilities: Any, *path: str) -> bool:
    for name in path:
        capabilities = capabilities.get(name) if isinstance(capabilities, dict) else None
    return capabilities not in (None, False)


def select_option(id: str, current: str, values: Iterable[OptionValue], **about: str) -> Json:
    options = [{"value": each.id, "name": each.label, "description": each.description or None} for each in values]
    return {"id": id, "name": id.title(), **about, "type": "select", "currentValue": current, "options": options}


def command_entries(commands: Iterable[SlashCommand]) -> list[Json]:
    return [
        {"name": each.name, "description": each.description, **({"input": {"hint": each.hint}} if each.hint else {})}
        for each in commands
    ]


def permission_options(choices: Iterable[Choice]) -> list[Json]:
    return [{"optionId": choice.id, "name": choice.label, "kind": choice.kind} for choice in choices]


def chosen_in(reply: Any, choices: Sequence[Choice]) -> Choice | None:
    match reply:
        case {"outcome": {"outcome": "selected", "optionId": chosen}}:
            return next((choice for choice in choices if choice.id == chosen), None)
        case _:
            return None


def plan_entries(items: Iterable[PlanItem]) -> list[Json]:
    return [{"content": item.text, "status": item.status, "priority": "medium"} for item in items]


def place_of(uri: str) -> str:
    """The path or the name in the address of a prompt's resource."""
    if uri.startswith("file:"):
        return path_of_url(uri)
    return unquote(uri.removeprefix("attachment:")) if uri.startswith("attachment:") else uri


def decoded(data: object) -> bytes:
    try:
        return msgspec.convert(data, bytes)
    except msgspec.ValidationError:
        raise usage("An attachment is not valid Base64.", "Attach it again.") from None


def page_of_sessions(rows: Iterable[Json], cursor: str | None) -> Json:
    """The cursor is a place in the order, so that a page does not shift when a session is added or deleted."""

    def place(row: Json) -> str:
        return f"{row['updatedAt']}/{row['sessionId']}"

    rest = sorted((row for row in rows if not cursor or place(row) < cursor), key=place, reverse=True)
    return {"sessions": rest[:_PAGE], **({"nextCursor": place(rest[_PAGE - 1])} if rest[_PAGE:] else {})}
