"""Runs the calls of one answer: in order, with neighbouring reads side by side."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from splashdeck.agent.client import Call, Client, call_content, call_fields
from splashdeck.agent.entries import Called, Returned, whole
from splashdeck.agent.extensions.extensions import Extensions
from splashdeck.agent.safety.gate import Gate
from splashdeck.agent.tools.base import Output, Tool, ToolError
from splashdeck.model.base import new_id
from splashdeck.model.problems import DeckError

NOT_RUN = "This call was not run: the turn was stopped first."
_READS_AT_ONCE = 8
_PROGRESS_SECONDS = 0.1
_PROGRESS_CHARS = 8000
_QUOTED_CHARS = 300

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Runner:
    client: Client
    gate: Gate
    extensions: Extensions
    label: str = ""
    """Goes before the titles of a child's calls."""

    async def run(self, calls: Sequence[Called], tools: Sequence[Tool], keep: Callable[[Returned], None]) -> None:
        by_name = {tool.name: tool for tool in tools}
        unstarted = {called.id for called in calls}
        reading: list[asyncio.Task[None]] = []

        async def finish(called: Called, call: Call) -> None:
            unstarted.remove(called.id)
            keep(self._ended(called, call, await self._perform(call)))

        try:
            for called in calls:
                call = await self._prepare(called, by_name)
                if reading and not (_is_read(call) and len(reading) < _READS_AT_ONCE):
                    await asyncio.gather(*reading)
                    reading.clear()
                    call = await self._prepare(called, by_name)  # an edit may depend on what has just been read
                if isinstance(call, str):
                    unstarted.remove(called.id)
                    keep(self.refuse(called, call))
                elif refusal := await self._clear(call):
                    unstarted.remove(called.id)
                    keep(self._ended(called, call, refusal))
                elif _is_read(call):
                    reading.append(asyncio.create_task(finish(called, call)))
                else:
                    await finish(called, call)
            await asyncio.gather(*reading)
        finally:
            for task in reading:
                task.cancel()
            await asyncio.gather(*reading, return_exceptions=True)
            for called in calls:
                if called.id in unstarted:
                    keep(Returned(called.id, NOT_RUN, failed=True))

    def refuse(self, called: Called, why: str) -> Returned:
        """For a call that never became an action."""
        title = f"{self.label}{called.tool}"
        self.client.update(
            "tool_call", toolCallId=new_id(), title=title, kind="other", status="failed", content=call_content(why)
        )
        return Returned(called.id, whole(why), failed=True, title=title)

    async def _prepare(self, called: Called, tools: Mapping[str, Tool]) -> Call | str:
        if not (tool := tools.get(called.tool)):
            return f"There is no tool {called.tool!r}. The tools are: {', '.join(tools) or 'none'}."
        try:
            arguments = msgspec.json.decode(called.arguments.strip() or "{}", type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError) as error:
            return f"The arguments of {tool.name} are not a JSON object ({error}): {called.arguments[:_QUOTED_CHARS]}"
        try:
            action = await tool.prepare(arguments)
        except Exception as error:
            return _explained(error, tool.name)
        # The id is ours, since a provider may use one again in a later answer.
        return Call(new_id(), tool.name, arguments, replace(action, title=f"{self.label}{action.title}"))

    async def _clear(self, call: Call) -> Output | None:
        self.client.update("tool_call", status="pending", **call_fields(call))
        try:
            await self.extensions.before(call)
            await self.gate.check(call)
        except asyncio.CancelledError:
            self.client.update("tool_call_update", toolCallId=call.id, status="failed")
            raise
        except Exception as error:
            return Output(_explained(error, call.tool), failed=True)
        return None

    async def _perform(self, call: Call) -> Output:
        self.client.update("tool_call_update", toolCallId=call.id, status="in_progress")
        progress = _Progress(self.client, call.id)
        try:
            try:
                output = await call.action.run(progress.add)
            except ToolError as error:
                output = Output(str(error), failed=True)
            return await self.extensions.after(call, output)
        except asyncio.CancelledError:
            self.client.update("tool_call_update", toolCallId=call.id, status="failed")
            raise
        except Exception as error:
            return Output(_explained(error, call.tool), failed=True)
        finally:
            progress.close()

    def _ended(self, called: Called, call: Call, output: Output) -> Returned:
        text = whole(output.text)
        fields: dict[str, Any] = {"status": "failed" if output.failed else "completed"}
        if output.failed or not call.action.rewrites:  # new content would take the place of the diff
            fields["content"] = call_content(text, output.pictures)
        if output.exit_code is not None:
            fields["rawOutput"] = {"exit_code": output.exit_code}
        self.client.update("tool_call_update", toolCallId=call.id, **fields)
        return Returned(called.id, text, output.failed, output.pictures, whole(call.action.title), call.action.kind)


class _Progress:
    """ACP v1 can only replace a call's content, so the end of the output is sent a few times a second."""

    def __init__(self, client: Client, call: str) -> None:
        self._client, self._call = client, call
        self._text = ""
        self._timer: asyncio.TimerHandle | None = None
        self._closed = False

    def add(self, text: str) -> None:
        self._text += text
        if len(self._text) > _PROGRESS_CHARS:
            # Whole lines only: half of a secret would get past the client's redactor.
            self._text = self._text[-_PROGRESS_CHARS:].partition("\n")[2]
        if not (self._timer or self._closed):
            self._timer = asyncio.get_running_loop().call_later(_PROGRESS_SECONDS, self._send)

    def close(self) -> None:
        self._closed = True
        if self._timer:
            self._timer.cancel()

    def _send(self) -> None:
        self._timer = None
        self._client.update("tool_call_update", toolCallId=self._call, content=call_content(self._text))


def _is_read(call: Call | str) -> bool:
    return isinstance(call, Call) and call.action.effect == "read"


def _explained(error: Exception, tool: str) -> str:
    match error:
        case ToolError():
            return str(error)
        case DeckError(problem=problem):
            return f"{problem.message} {problem.hint}".strip()
        case _:
            _log.error("The tool %s failed", tool, exc_info=error)
            return f"{tool} failed unexpectedly: {type(error).__name__}: {error}"
