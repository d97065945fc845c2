"""What extensions and memory add to a session."""

import asyncio
import dataclasses
import functools

from splashdeck.agent.client import Call
from splashdeck.agent.context import Context, Ending
from splashdeck.agent.extensions.hooks import Answer, Hooks
from splashdeck.agent.extensions.names import names_of, tool_input
from splashdeck.agent.extensions.servers import Servers
from splashdeck.agent.extensions.skills import Skills
from splashdeck.agent.extensions.specialists import specialist_tools
from splashdeck.agent.memory.recalling import Memory
from splashdeck.agent.safety.gate import Gate
from splashdeck.agent.tools.base import Output, Tool, ToolError
from splashdeck.model.controls import SlashCommand
from splashdeck.model.problems import failed
from splashdeck.model.recap import without_prefaces
from splashdeck.model.transcript import Choice

_NOTICES = 5
# Not `allow_once`, which a policy such as `--allow all` would pick in place of a person.
_CHOICES = (Choice("once", "Allow once", "allow_always"), Choice("no", "Deny", "reject_once"))


class Extensions:
    def __init__(self, context: Context, gate: Gate, *, resumed: bool) -> None:
        self._context, self._resumed = context, resumed
        self._skills = Skills(context.handed.additions.extensions.skills, context.state)
        self._hooks = Hooks(context, gate)
        self._servers = Servers(context, gate.bounds.scratch)
        self._memory = Memory(context)
        self._opening: Answer | None = None
        self._added: dict[str, str] = {}
        """What hooks had to say before a call, by its id."""

    async def start(self) -> None:
        """Runs once the session is answered; the first prompt waits for it. A failure is a notice."""
        problems, notice = self._context.handed.additions.extensions.problems, self._context.client.notice
        for problem in problems[:_NOTICES]:
            notice("warning", self._context.redactor.text(f"{problem.message} {problem.hint}".strip()))
        if more := len(problems[_NOTICES:]):
            notice("warning", f"{more} more extensions are left out. To see them, run: splashdeck extensions")
        self._servers.start()
        source = "resume" if self._resumed else "startup"
        self._opening = await self._hooks.fire("SessionStart", (source,), source=source)
        if self._opening.refusal:
            notice("warning", f"A SessionStart hook says: {self._opening.refusal}")

    def tools(self) -> list[Tool]:
        return [*self._own_tools, *self._servers.tools()]

    def instructions(self) -> list[str]:
        opening = [_from_hook(self._opening.context)] if self._opening and self._opening.context else []
        return [*self._skills.instructions(), *self._servers.instructions(), *opening]

    def commands(self) -> list[SlashCommand]:
        return self._skills.commands()

    async def expand(self, prompt: str) -> str:
        """What the model gets for a prompt. A `DeckError` refuses it."""
        typed = without_prefaces(prompt)
        answer = await self._hooks.fire("UserPromptSubmit", prompt=typed)
        if answer.refusal:
            raise failed("A UserPromptSubmit hook refused this prompt.", detail=answer.refusal)
        await self._servers.settle()
        parts = (self._skills.expand(prompt), _from_hook(answer.context), await self._memory.for_prompt(typed))
        return "\n\n".join(filter(None, parts))

    async def before(self, call: Call) -> None:
        """Before the gate, which a hook cannot answer for. A `ToolError` refuses the call."""
        answer = await self._around("PreToolUse", call)
        if answer.refusal:
            raise ToolError(f"A hook refused this call: {answer.refusal}")
        if answer.question:
            title = f"{call.action.title}\nA hook asks: {answer.question}"
            if not ((choice := await self._context.client.permit(call, _CHOICES, title)) and choice.allows):
                raise ToolError(f"The user did not allow this. A hook had asked: {answer.question}")
        if answer.context:
            self._added[call.id] = answer.context

    async def after(self, call: Call, output: Output) -> Output:
        if output.failed:
            answer = await self._around("PostToolUseFailure", call, error=output.text)
        else:
            response = {"success": True, "stdout": output.text, "stderr": "", "exit_code": output.exit_code}
            answer = await self._around("PostToolUse", call, tool_response=response)
        said = "\n".join(filter(None, (self._added.pop(call.id, ""), answer.refusal, answer.context)))
        return dataclasses.replace(output, text=f"{output.text}\n\n{_from_hook(said)}") if said else output

    def ending(self) -> Ending:
        """For one turn."""
        return self._hooks.ending("Stop")

    async def close(self) -> None:
        """It may be called though `start` has not run, or has not ended."""
        last = [self._hooks.fire("SessionEnd", ("other",), reason="other")] if self._opening else []
        await asyncio.gather(self._servers.close(), *last)
        await self._hooks.close()

    @functools.cached_property
    def _own_tools(self) -> list[Tool]:
        return [*self._skills.tools(), *specialist_tools(self._context, self._hooks), *self._memory.tools()]

    async def _around(self, event: str, call: Call, **fields: object) -> Answer:
        names = names_of(call.tool)
        answer = await self._hooks.fire(
            event, names, tool_name=names[0], tool_input=tool_input(call), tool_use_id=call.id, **fields
        )
        if answer.halts:
            self._context.client.notice("warning", f"A {event} hook stopped the turn: {answer.refusal}")
            self._context.cancel()
        return answer


def _from_hook(words: str) -> str:
    return words and f"<hook>\n{words}\n</hook>"
