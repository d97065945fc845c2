"""Passes a task's transcript and stages on to the editor, and the editor's answers back."""

import asyncio
import contextlib
from collections.abc import Awaitable
from dataclasses import dataclass, field

import msgspec

from splashdeck.acp.editor import Editor, text_content
from splashdeck.acp.markdown import escaped, fenced
from splashdeck.acp.shapes import call_fields, form_schema, plan_of
from splashdeck.api.client import Client
from splashdeck.api.commands.prompts import Answer, AnswerQuestion
from splashdeck.api.commands.sessions import GetEntry, GetPage, SessionView, WatchSession
from splashdeck.api.commands.tasks import GetTask
from splashdeck.api.events import ControlsChanged, Event, Patched, TaskChanged
from splashdeck.model.controls import Usage
from splashdeck.model.forms import Value
from splashdeck.model.permissions import choose
from splashdeck.model.problems import DeckError
from splashdeck.model.tasks import Task
from splashdeck.model.transcript import (
    Append,
    Entry,
    Message,
    Notice,
    Permission,
    Plan,
    PlanItem,
    Question,
    Request,
    ToolCall,
)
from splashdeck.system.acp_shapes import plan_entries

_KINDS = {"user": "user_message", "agent": "agent_message", "thought": "agent_thought"}


@dataclass
class Seen:
    """How far the editor has been shown a thread."""

    last: dict[str, int] = field(default_factory=dict)
    """By session, an entry's id."""
    growing: dict[tuple[str, int], Entry] = field(default_factory=dict)
    """What a replay showed of a task that is still running."""
    losses: dict[str, list[int]] = field(default_factory=dict)
    """By session, the last entry that was left each time that a daemon died with some unsaved."""

    def note_last(self, session: str, last: int) -> None:
        """A daemon that died has lost its last moments, and the next gives their ids to new entries."""
        if last < self.last.get(session, 0):
            self.last[session] = last
            self.losses.setdefault(session, []).append(last)
            self.growing = {key: one for key, one in self.growing.items() if key[0] != session or key[1] <= last}

    def id_of(self, session: str, entry: int) -> str:
        """For the editor, which still shows the entries that were lost."""
        reuses = sum(entry > last for last in self.losses.get(session, ()))
        return f"{session}-{entry}" + (f"-{reuses}" if reuses else "")


class Relay:
    """For one turn of the editor's, or one replay."""

    def __init__(self, client: Client, editor: Editor, seen: Seen, *, replays: bool = False) -> None:
        self._client, self._editor, self._seen, self._replays = client, editor, seen, replays
        self._old = dict(seen.last)
        self._views: dict[str, SessionView] = {}
        self._patches: dict[str, int] = {}
        self._shown, seen.growing = seen.growing, {}
        self._asking: dict[tuple[str, int], asyncio.Task[None]] = {}
        self._workers_plan: tuple[PlanItem, ...] = ()
        self._plan: list[PlanItem] = []
        self._task: Task | None = None

    async def replay(self, task: Task) -> None:
        for session in (*(former.session for former in task.former), task.session):
            with contextlib.suppress(DeckError):  # a former worker's may have been deleted
                await self._catch_up(session)
        self._show_plan(task)
        self._seen.growing = self._shown if task.is_running else {}

    async def follow(self, task: Task, until: Awaitable[Task]) -> Task:
        """One event at a time, since showing one may take a call to the daemon."""
        events, ended = asyncio.Queue[Event | None](), asyncio.ensure_future(until)
        ended.add_done_callback(lambda _: events.put_nowait(None))
        self._client.listeners.append(events.put_nowait)
        try:
            await self._see_task(await self._client.call(GetTask(task.id)))
            while event := await events.get():
                await self._see(event, task.id)
            await self._see_task(ended.result())
            # The last patch may not have been sent yet.
            for session in list(self._views):
                await self._catch_up(session)
            return ended.result()
        finally:
            self._client.listeners.remove(events.put_nowait)
            for work in (ended, *self._asking.values()):
                work.cancel()
            await asyncio.gather(ended, *self._asking.values(), return_exceptions=True)
            self._close_open_calls()

    async def _see(self, event: Event, task: str) -> None:
        match event:
            case TaskChanged() if event.task.id == task:
                await self._see_task(event.task)
            case ControlsChanged(session, controls) if session in self._views:
                self._show_usage(controls.usage)
            case Patched(session, number) if number > self._patches.get(session, number) + 1:
                await self._catch_up(session)
            case Patched(session, number, edits) if number > self._patches.get(session, number):
                self._patches[session] = number
                for edit in edits:
                    if not isinstance(edit, Append):
                        await self._put(session, edit.entry)
                    elif isinstance(message := self._shown.get((session, edit.id)), Message):
                        self._shown[session, edit.id] = msgspec.structs.replace(message, text=message.text + edit.text)
                        self._editor.chunk(_KINDS[message.role], self._seen.id_of(session, edit.id), edit.text)

    async def _see_task(self, task: Task) -> None:
        if task.session not in self._views:
            if self._task and task.former:
                await self._catch_up(self._task.session)
                self._editor.say(f"*{escaped(task.former[-1].reason)}*")
            await self._catch_up(task.session)
        for helper in (run.session for run in task.stages if run.state == "running"):
            if helper and helper not in self._views:
                await self._catch_up(helper)
        self._show_plan(task)

    async def _catch_up(self, session: str) -> None:
        view = self._views[session] = await self._client.call(WatchSession(session))
        self._patches[session], entries = view.patch, list(view.page.entries)
        while entries and entries[0].id > self._seen.last.get(session, 0) + 1:
            if not (older := (await self._client.call(GetPage(session, entries[0].id))).entries):
                break
            entries[:0] = older
        for entry in (*entries, *view.pending):
            if not view.session.is_set_aside(entry.id):
                await self._put(session, entry)

    async def _put(self, session: str, entry: Entry) -> None:
        key, id = (session, entry.id), self._seen.id_of(session, entry.id)
        before, is_old = self._shown.get(key), entry.id <= self._old.get(session, 0)
        if isinstance(entry, Request):
            self._see_request(session, entry)
        if entry == before or (is_old and not before):
            return
        self._shown[key], self._seen.last[session] = entry, max(entry.id, self._seen.last.get(session, 0))
        match entry:
            case Message(role="user", origin="splashdeck"):
                if not before:
                    told = text_content(fenced(entry.text))
                    self._editor.card("Splashdeck told the agent", "completed", told, "think")
            case Message(role="user") if not self._replays:
                pass
            case Message():
                said = before.text if isinstance(before, Message) else ""
                names = [f"\n[Attached: {escaped(file.name)}]" for file in entry.attachments if not before]
                new = entry.text.removeprefix(said) if entry.text.startswith(said) else f"\n\n{entry.text}"
                if new or names:
                    self._editor.chunk(_KINDS[entry.role], id, "".join([new, *names]))
            case ToolCall():
                whole = await self._client.call(GetEntry(session, entry.id)) if entry.clipped and entry.diffs else entry
                assert isinstance(whole, ToolCall)
                fields = call_fields(id, whole, self._views[session].session.folder)
                self._editor.update("tool_call_update" if before else "tool_call", **fields)
            case Plan():
                self._workers_plan = entry.items
                if self._task:
                    self._show_plan(self._task)
            case Notice() if not before:
                self._editor.chunk("agent_message", id, f"> {escaped(entry.text)}\n")

    def _see_request(self, session: str, request: Request) -> None:
        """One that is answered elsewhere, as in the browser, is withdrawn."""
        key = session, request.id
        if request.state != "pending" and key in self._asking:
            self._asking[key].cancel()
        elif request.state == "pending" and key not in self._asking and not self._replays:
            self._asking[key] = asyncio.create_task(self._ask(session, request))

    async def _ask(self, session: str, request: Request) -> None:
        with contextlib.suppress(DeckError):  # it is no longer pending
            if isinstance(request, Question):
                await self._put_question(session, request)
            else:
                await self._put_permission(session, request)

    async def _put_permission(self, session: str, request: Permission) -> None:
        call = call_fields(
            self._seen.id_of(session, request.tool.id), request.tool, self._views[session].session.folder
        )
        if choice := await self._editor.permit(call, request.choices) or choose(request.choices, allow=False):
            await self._client.call(Answer(session, request.id, choice.id))
        else:
            self._editor.say("*The request got no answer, so it waits in* `splashdeck web`.")

    async def _put_question(self, session: str, question: Question) -> None:
        if question.url or not self._editor.takes_forms:
            asked = fenced("\n".join([question.text, *(one.label for one in question.fields), question.url or ""]))
            self._editor.say(
                "This cannot be asked in the editor, so it was declined. Answer in your next prompt.", asked
            )
            await self._client.call(AnswerQuestion(session, question.id, None))
            return
        message = question.text
        while (given := await self._editor.fill_in(message, form_schema(question.fields))) is not None:
            try:
                values = msgspec.convert(given, dict[str, Value])
                await self._client.call(AnswerQuestion(session, question.id, values))
                return
            except (DeckError, msgspec.ValidationError) as error:
                if message == (message := f"{error}\n\n{question.text}"):
                    break
        await self._client.call(AnswerQuestion(session, question.id, None))

    def _show_plan(self, task: Task) -> None:
        if self._task and task.passes != self._task.passes:
            self._workers_plan = ()
        self._task = task
        if self._plan != (plan := list(plan_of(task, self._workers_plan))):
            self._plan = plan
            self._editor.update("plan", entries=plan_entries(plan))

    def _show_usage(self, usage: Usage) -> None:
        if usage.context_used is not None and usage.context_size:
            known = usage.cost is not None and usage.currency
            cost = {"cost": {"amount": usage.cost, "currency": usage.currency}} if known else {}
            self._editor.update("usage_update", used=usage.context_used, size=usage.context_size, **cost)

    def _close_open_calls(self) -> None:
        """Or they would spin for ever, where the daemon has died."""
        for (session, id), entry in self._shown.items():
            if isinstance(entry, ToolCall) and entry.is_open:
                self._editor.update("tool_call_update", toolCallId=self._seen.id_of(session, id), status="failed")


async def last_entry(client: Client, session: str) -> int:
    entries = (await client.call(WatchSession(session))).page.entries
    return entries[-1].id if entries else 0
