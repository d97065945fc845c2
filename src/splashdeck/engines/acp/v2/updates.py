"""Turns the updates of v2 into changes. Those that v1 has too go to the same translator."""

from collections.abc import Iterator

from splashdeck.engines.acp.fields import Json, as_json, objects, text
from splashdeck.engines.acp.translate import Translator, plan_item
from splashdeck.engines.acp.v2 import calls
from splashdeck.model.changes import Change, Noted, Planned, Said, Unrecognized
from splashdeck.model.transcript import PlanItem, Role

ROLES: dict[str, Role] = {"agent_message": "agent", "agent_thought": "thought"}
# We record prompts ourselves, and the rest is bookkeeping that v1 keeps from a client that does not ask for it.
_UNSHOWN = (
    "user_message",
    "session_message",
    "compaction_summary",
    "cursor_update",
    "prompt_suggestions_update",
    "replay_complete",
    "subagent_update",
)


class Updates:
    def __init__(self, translator: Translator) -> None:
        self._translator = translator
        self._calls: dict[str, calls.Calls] = {}
        self._said: dict[tuple[Role, str], list[Said]] = {}
        self._plans: dict[str, tuple[PlanItem, ...]] = {}

    def calls_of(self, subagent: str) -> calls.Calls:
        """`subagent` is the id of its session, or empty for the agent itself."""
        if subagent not in self._calls:
            self._calls[subagent] = calls.Calls(f"{subagent}/")
        return self._calls[subagent]

    def begin_turn(self) -> None:
        self._said, self._plans = {}, {}
        for each in self._calls.values():
            each.forget_finished()

    def changes(self, kind: str, update: Json, subagent: str) -> Iterator[Change]:
        subject = kind.removesuffix("_chunk")
        if kind in calls.UPDATES:
            yield from self.calls_of(subagent).changes(kind, update)
        elif subagent or subject in _UNSHOWN:
            # Of a subagent only the tool calls are shown, as in v1. Its words are for its parent.
            return
        elif role := ROLES.get(subject):
            if kind != subject:
                yield from self._append(role, update)
            elif "content" in update:
                yield from self._replace(role, text(update, "messageId"), objects(update, "content"), kind)
        elif kind in ("plan_update", "plan_removed"):
            yield from self._plan(kind, update)
        elif kind == "compaction_update":
            yield from _compaction(update)
        elif change := self._translator.translate(update):
            yield change

    def _append(self, role: Role, update: Json) -> Iterator[Change]:
        if change := self._translator.chunk(role, update):
            if isinstance(change, Said):
                self._said.setdefault((role, change.key or ""), []).append(change)
            yield change

    def _replace(self, role: Role, id: str, blocks: list[Json], kind: str) -> Iterator[Change]:
        before = self._said.pop((role, id), [])
        chunks = ({"sessionUpdate": kind, "messageId": id, "content": block} for block in blocks)
        changes = [change for chunk in chunks for change in self._append(role, chunk)]
        (old, old_images), (new, images) = _whole(before), _whole(self._said.get((role, id), []))
        if before and new.startswith(old) and images == old_images:
            # Most replacements only repeat or extend a message, and a terminal cannot take back what it printed.
            if more := new.removeprefix(old):
                yield Said(role, more, id)
            yield from (change for change in changes if not isinstance(change, Said))
        else:
            yield Said(role, "", id, clears=True)
            yield from changes

    def _plan(self, kind: str, update: Json) -> Iterator[Change]:
        id, form = text(update, "plan", "planId"), text(update, "plan", "type")
        if kind == "plan_removed":
            if self._plans.pop(text(update, "planId"), None) is None:
                return
        elif form == "items":
            entries = objects(update, "plan", "entries")
            self._plans[id] = tuple(plan_item(entry) for entry in entries if entry.get("status") != "cancelled")
        elif form == "markdown":
            yield from self._replace("agent", f"plan/{id}", [{"text": text(update, "plan", "content")}], kind)
            return
        else:
            yield Unrecognized(kind, as_json(update))
            return
        yield Planned(tuple(item for items in self._plans.values() for item in items))


def _whole(parts: list[Said]) -> tuple[str, list[bytes]]:
    return "".join(part.text for part in parts), [part.image.data for part in parts if part.image]


def _compaction(update: Json) -> Iterator[Change]:
    if update.get("status") == "completed":
        yield Noted("info", "The agent compacted its context.")
    elif update.get("status") == "failed":
        yield Noted("warning", f"The agent could not compact its context. {text(update, 'error')}".strip())
