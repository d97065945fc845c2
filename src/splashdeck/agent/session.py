"""An open conversation: its options, and its turns."""

import asyncio
import functools
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from splashdeck.agent.asking import Asker, ProviderFailed
from splashdeck.agent.calls import Runner
from splashdeck.agent.client import blocks
from splashdeck.agent.compaction import compact, context_used
from splashdeck.agent.context import Child, Context
from splashdeck.agent.conversation import Conversation
from splashdeck.agent.entries import Answered, Asked, Chose, Heading, Spent, Text
from splashdeck.agent.extensions.extensions import Extensions
from splashdeck.agent.instructions import ROLE, project_instructions, system_prompt
from splashdeck.agent.loop import Loop, Stop
from splashdeck.agent.models import Models
from splashdeck.agent.prompts import title_of
from splashdeck.agent.replies import Unrepeated
from splashdeck.agent.safety.gate import Gate
from splashdeck.agent.tools.base import Progress, Tool, ToolError
from splashdeck.agent.tools.kit import Toolkit
from splashdeck.model.agents import LEAST_COST
from splashdeck.model.base import new_id
from splashdeck.model.controls import OptionValue, SlashCommand
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.settings import EFFORTS
from splashdeck.model.tools import TurnTerms
from splashdeck.system.acp_shapes import Json, command_entries, select_option

_COMPACT = SlashCommand("compact", "Summarise the conversation, to free the model's context", "what to keep")
_TOOLS = SlashCommand("tools", "List the tools, and which are off")


class Session:
    def __init__(self, conversation: Conversation, models: Models, context: Callable[["Session"], Context]) -> None:
        self.conversation = conversation
        self._models = models
        self._context = context(self)
        self._client = self._context.client
        self._settings = self._context.handed.settings.builtin
        self._choice = conversation.choice or Chose(models.access.default_model(), self._settings.effort)
        self._gate = Gate(self._context)
        self._kit = Toolkit(self._context, self._gate)
        self._extensions = Extensions(self._context, self._gate, resumed=bool(conversation.entries))
        self._starting: asyncio.Task[None] | None = None
        self._turn: asyncio.Task[Stop] | None = None
        self._steering: list[Asked] | None = None
        self._message = ""
        self._warned: set[str] = set()

    def start(self) -> None:
        """Once the client knows of the session. A prompt waits for what this begins."""
        self._starting = self._starting or asyncio.create_task(self._start())

    async def close(self) -> None:
        self.cancel()
        if self._starting:
            self._starting.cancel()
        await asyncio.gather(*filter(None, (self._turn, self._starting)), return_exceptions=True)
        await self._extensions.close()  # hooks use the folder that the kit removes
        await self._kit.close()

    @property
    def options(self) -> list[Json]:
        model, offered = self._choice.model, list(self._models.access.offered())
        if all(each.id != model for each in offered):
            offered.insert(0, OptionValue(model, model))
        efforts = [OptionValue(effort, effort.capitalize()) for effort in EFFORTS]
        return [
            select_option("mode", self._gate.mode, self._gate.modes, category="mode"),
            select_option("model", model, offered, category="model"),
            select_option("effort", self._choice.effort, efforts, category="thought_level"),
        ]

    def set_option(self, id: str, value: str) -> None:
        """It holds from the next request to the model."""
        if id == "model":
            self._models.access.require(value)
            self._choice = replace(self._choice, model=value)
            return
        if id not in ("mode", "effort"):
            raise usage(f"There is no option {id!r}.", "Use mode, model or effort.")
        if value not in (values := [mode.id for mode in self._gate.modes] if id == "mode" else list(EFFORTS)):
            raise usage(f"There is no {id} {value!r}.", f"Use one of: {', '.join(values)}")
        if id == "mode":
            self._gate.choose(value)
        else:
            self._choice = replace(self._choice, effort=value)

    async def prompt(self, asked: Asked, terms: TurnTerms) -> Json:
        if self._turn:
            raise usage("A turn is under way in this session.", "Wait for its end, or cancel it.")
        self._gate.begin_turn(terms)
        start, self._steering = len(self.conversation.entries), []
        turn = self._turn = asyncio.create_task(self._take_turn(asked, self._steering))
        try:
            stop = await turn
        except asyncio.CancelledError:
            stop = "cancelled"
        except ProviderFailed as error:
            if error.failure.cause == "key":
                self._models.forget()
            raise
        finally:
            self._turn = self._steering = None
        spent = self.conversation.spent(start)
        used = {"inputTokens": spent.input, "outputTokens": spent.output, "totalTokens": spent.input + spent.output}
        return {"stopReason": stop, "usage": used}

    def steer(self, asked: Asked) -> bool:
        """The model gets it after the calls that are running. False if no turn can take it."""
        if self._steering is not None:
            self._steering.append(asked)
        return self._steering is not None

    def cancel(self) -> None:
        if turn := self._turn:
            # Not before it has begun, and so has kept its prompt; and only once, or its clearing up would be cut short.
            asyncio.get_running_loop().call_soon(lambda: turn.cancelling() or turn.cancel())

    async def run_child(self, child: Child, progress: Progress) -> str:
        conversation = Conversation("", Heading(""), None)
        conversation.add(Asked(child.prompt))
        own = self._kit.for_child()
        loop = Loop(
            conversation,
            self._system(child.role),
            lambda: self._asker(child.model, child.effort),
            lambda: [own.get(tool.name, tool) for tool in self._tools() if tool.name in child.tools],
            Runner(self._client, self._gate, self._extensions, f"{child.name}: "),
            lambda: Unrepeated(progress, lambda thought: None),
            self._settings.max_steps,
            ending=child.ending,
        )
        try:
            stop = await loop.run()
        except ProviderFailed as error:
            raise ToolError(f"{child.name} failed: {error.failure.message} {error.failure.hint}") from None
        except DeckError as error:
            raise ToolError(f"{child.name} failed: {error.problem.message} {error.problem.hint}") from None
        last = next((entry.text for entry in reversed(conversation.entries) if isinstance(entry, Answered)), "")
        if stop != "end_turn":
            raise ToolError(f"{child.name} stopped before it had finished ({stop}). Its last words: {last}")
        return last

    async def _start(self) -> None:
        self._models.prepare(self._choice.model, self._choice.effort)
        await self._extensions.start()
        commands = command_entries((_COMPACT, _TOOLS, *self._extensions.commands()))
        self._client.update("available_commands_update", availableCommands=commands)

    async def _take_turn(self, asked: Asked, steering: list[Asked]) -> Stop:
        conversation = self.conversation
        command, *focus = asked.text.split(maxsplit=1) or [""]
        if command == f"/{_COMPACT.name}":
            self._steering = None
            return await self._compact("".join(focus))
        if not conversation.heading.title and (title := title_of(self._context.redactor.text(asked.text))):
            conversation.heading = replace(conversation.heading, title=title)
            self._client.update("session_info_update", title=title)
        with conversation.writing():
            self._mark("before")
            try:
                await self._take_in(asked)
                self._gate.require_known(self._all_tools())
                if command == f"/{_TOOLS.name}":
                    self._show().say(listing := self._gate.listing(self._all_tools()))
                    conversation.add(Answered((Text(listing),)))
                    return "end_turn"
                runner = Runner(self._client, self._gate, self._extensions)
                system, steps = self._system(ROLE), self._settings.max_steps
                return await Loop(
                    conversation,
                    system,
                    self._asker,
                    self._tools,
                    runner,
                    self._show,
                    steps,
                    self._tell_usage,
                    steering,
                    self._extensions.ending(),
                ).run()
            finally:
                self._steering = None
                for late in steering:
                    conversation.add(late)
                self._mark("after")

    async def _take_in(self, asked: Asked) -> None:
        """The client shows the prompt as sent, so it is kept even if the turn is cancelled at once."""
        try:
            self.start()
            assert self._starting
            await asyncio.shield(self._starting)
            words = asked.sent or asked.text
            if (expanded := await self._extensions.expand(words)) != words:
                asked = replace(asked, sent=expanded)
        except asyncio.CancelledError:
            self.conversation.add(asked)
            raise
        self.conversation.add(asked)

    async def _compact(self, focus: str) -> Stop:
        with self.conversation.writing():
            self._mark("before")
            asker, before = await self._asker(), context_used(self.conversation.entries)
            if await compact(self.conversation, asker, keeps_end=False, focus=focus):
                self._tell_usage(asker)
                self._show().say(f"The conversation of about {before:,} tokens is now a summary.")
            else:
                self._show().say("There is nothing to compact yet.")
            self._mark("after")
        return "end_turn"

    async def _asker(self, model: str | None = None, effort: str | None = None) -> Asker:
        if self._choice != self.conversation.choice:
            self.conversation.add(self._choice)
        name = model or self._choice.model
        opened = await self._models.get(name, effort or self._choice.effort)
        return Asker(name, opened, self._client, self.conversation.add, self._models.blind)

    def _tools(self) -> list[Tool]:
        return self._gate.offered(self._all_tools())

    def _all_tools(self) -> list[Tool]:
        return [*self._kit.tools(), *self._extensions.tools()]

    def _system(self, role: str) -> str:
        context = self._context
        files = [*filter(None, [context.handed.instructions]), *project_instructions(context.folder, self._is_hidden)]
        for file in files:
            if file.problem:
                self._warn_once(f"{file.path} is left out: {file.problem}")
        folders: list[Path] = [context.folder, *context.extra_folders]
        return system_prompt(role, folders, files, [self._gate.instructions(), *self._extensions.instructions()])

    def _is_hidden(self, path: Path) -> bool:
        return self._gate.bounds.place(path) == "hidden"

    def _warn_once(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            self._client.notice("warning", warning)

    def _show(self) -> Unrepeated:
        def chunk(kind: str, id: str, text: str) -> None:
            self._client.update(kind, messageId=id, content=blocks(text)[0])

        self._message = new_id()
        return Unrepeated(
            functools.partial(chunk, "agent_message_chunk", self._message),
            functools.partial(chunk, "agent_thought_chunk", new_id()),
        )

    def _tell_usage(self, asker: Asker) -> None:
        known = sum(entry.cost or 0 for entry in self.conversation.entries if isinstance(entry, Spent))
        priced: Json = {"cost": {"amount": known, "currency": "USD"}}
        if self.conversation.spent().cost is None:
            priced = {"_meta": {LEAST_COST: priced["cost"]}}
            if known:
                self._warn_once("The price of a request is not known, so neither is this session's cost.")
        used = context_used(self.conversation.entries)
        self._client.update("usage_update", used=used, size=asker.opened.context or 0, **priced)

    def _mark(self, side: str) -> None:
        """A cursor is a number of entries. Its side keeps the end of one turn apart from the start of the next."""
        if self._client.takes_cursors:
            anchor = {"type": "agent_message", "messageId": self._message, "position": "after"}
            cursor = f"{side}-{len(self.conversation.entries)}"
            placed = {"anchor": anchor} if self._message else {}
            self._client.update("cursor_update", cursorId=cursor, capabilities={"fork": {}}, **placed)
