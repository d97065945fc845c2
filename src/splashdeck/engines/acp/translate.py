"""Turns `session/update` notifications into changes. What is not understood is kept."""

import re
from collections.abc import Iterator
from typing import Any

from splashdeck.engines.acp.options import Options
from splashdeck.engines.acp.tools import tool_change
from splashdeck.engines.content import block_image, block_text
from splashdeck.engines.fields import Json, as_json, at, field, literal, number, objects, text
from splashdeck.model.agents import LEAST_COST
from splashdeck.model.changes import (
    Change,
    CommandsChanged,
    Noted,
    OptionsChanged,
    Planned,
    Said,
    Titled,
    Unrecognized,
    UsageChanged,
)
from splashdeck.model.controls import SlashCommand, Usage
from splashdeck.model.transcript import Level, PlanItem, PlanStatus, Role

_ROLES: dict[str, Role] = {
    "agent_message_chunk": "agent",
    "agent_thought_chunk": "thought",
    "user_message_chunk": "user",
}


class Translator:
    def __init__(self, asides: tuple[str, ...], options: Options) -> None:
        self.options = options
        self.reported_failure = False
        """The agent has signalled that its model failed, whatever stop reason follows."""
        self._asides = [re.compile(pattern) for pattern in asides]
        self._banner: str | None = None

    def opened(self, reply: Any) -> Iterator[Change]:
        self._banner = field(str, reply, "_meta", "piAcp", "startupInfo")
        yield self.offered(reply)
        if objects(reply, "availableCommands"):
            yield _commands(reply)

    def offered(self, message: Any) -> Change:
        self.options.read(message)
        return OptionsChanged(self.options.all)

    def translate(self, update: Json) -> Change | None:
        kind = text(update, "sessionUpdate")
        if role := _ROLES.get(kind):
            return self.chunk(role, update)
        match kind:
            case "tool_call" | "tool_call_update":
                return tool_change(update, starts=kind == "tool_call")
            case "plan":
                return Planned(tuple(plan_item(entry) for entry in objects(update, "entries")))
            case "available_commands_update":
                return _commands(update)
            case "current_mode_update":
                return self._mode(text(update, "currentModeId"))
            case "config_option_update":
                return self.offered(update)
            case "usage_update":
                return UsageChanged(_usage(update))
            case "session_info_update":
                self.reported_failure |= at(update, "_meta", "codex", "threadStatus", "type") == "systemError"
                return Titled(title) if (title := text(update, "title").strip()) else None
            case "notice":
                words = f"{text(update, 'title')}\n{text(update, 'description')}".strip()
                return Noted(literal(Level, update, "severity") or "info", words)
            case _:
                return Unrecognized(kind, as_json(update))

    def chunk(self, role: Role, update: Json) -> Change | None:
        words = block_text(update.get("content"))
        if words is None:
            if image := block_image(update.get("content")):
                return Said(role, "", field(str, update, "messageId"), image)
            return Unrecognized(text(update, "sessionUpdate"), as_json(update))
        if role == "thought":
            words = words.removeprefix("****\n")  # Gemini's heading for a thought that has none
        if role == "agent":
            if words == self._banner:
                return Noted("info", words.strip().removesuffix("---").strip())
            for aside in self._asides:
                if found := aside.fullmatch(words):
                    return self._mode(found["mode"]) if "mode" in aside.groupindex else Noted("info", words)
        return Said(role, words, field(str, update, "messageId")) if words else None

    def _mode(self, mode: str) -> Change:
        self.options.set_mode(mode)
        return OptionsChanged(self.options.all)


def plan_item(entry: Json) -> PlanItem:
    return PlanItem(text(entry, "content"), literal(PlanStatus, entry, "status") or "pending")


def _commands(message: Any) -> Change:
    return CommandsChanged(tuple(_command(command) for command in objects(message, "availableCommands")))


def _command(command: Json) -> SlashCommand:
    return SlashCommand(text(command, "name"), text(command, "description"), text(command, "input", "hint"))


def turn_usage(ending: Any) -> tuple[Change, ...]:
    """From the message that ends a turn."""
    tokens = field(int, ending, "usage", "totalTokens")
    return (UsageChanged(Usage(turn_tokens=tokens)),) if tokens and tokens > 0 else ()


def _usage(update: Json) -> Usage:
    return Usage(
        field(int, update, "used"),
        field(int, update, "size") or None,
        number(update, "cost", "amount"),
        field(str, update, "cost", "currency") or field(str, update, "_meta", LEAST_COST, "currency"),
        least_cost=number(update, "_meta", LEAST_COST, "amount"),
    )
