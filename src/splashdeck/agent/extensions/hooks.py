"""Runs hooks by Claude Code's conventions. A hook can refuse, or add words; it can grant nothing."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

import msgspec

from splashdeck.agent.context import Context, Ending
from splashdeck.agent.extensions.bundle import Hook
from splashdeck.agent.extensions.names import matches
from splashdeck.agent.extensions.pinning import require_unchanged
from splashdeck.agent.extensions.places import env_for
from splashdeck.agent.safety.gate import Gate
from splashdeck.model.problems import DeckError
from splashdeck.system.executables import bash

MOST_RETURNS = 3
"""How often a hook can send an agent back to work in one turn."""
_ENDING_SECONDS = 1.5
_KEPT_BYTES = 1024 * 1024
_TOLD_CHARS, _SHOWN_CHARS = 10_000, 400
_MODES = {"read-only": "plan", "auto": "acceptEdits", "unsafe": "bypassPermissions"}


@dataclass(frozen=True)
class Answer:
    refusal: str = ""
    question: str = ""
    """Why the user is to be asked."""
    context: str = ""
    """For the model."""
    halts: bool = False


class _Specific(msgspec.Struct, rename="camel"):
    permission_decision: str | None = None
    permission_decision_reason: str | None = None
    updated_input: dict[str, Any] | None = None
    additional_context: str | None = None


class _Said(msgspec.Struct, rename="camel"):
    goes_on: bool | None = msgspec.field(name="continue", default=None)
    stop_reason: str | None = None
    system_message: str | None = None
    decision: str | None = None
    reason: str | None = None
    hook_specific_output: _Specific | None = None


class Hooks:
    def __init__(self, context: Context, gate: Gate) -> None:
        self._context, self._gate = context, gate
        self._unwaited: set[asyncio.Task[Answer]] = set()
        self._told: set[str] = set()

    async def fire(self, event: str, names: tuple[str, ...] = (), **fields: Any) -> Answer:
        """Those whose matcher fits one of the names run side by side."""
        every = self._context.handed.additions.extensions.hooks
        due = {
            (hook.runs or hook.command, hook.origin.root): hook
            for hook in every
            if hook.event == event and matches(hook.matcher, names)
        }
        if not due:
            return Answer()
        common = {"session_id": self._context.id, "transcript_path": "", "cwd": str(self._context.folder)}
        mode = _MODES.get(self._gate.mode_now, "default")
        given = msgspec.json.encode({**common, "permission_mode": mode, "hook_event_name": event, **fields})
        for hook in (hook for hook in due.values() if not hook.waits):
            self._unwaited.add(task := asyncio.create_task(self._answer(hook, given)))
            task.add_done_callback(self._unwaited.discard)
        answers = await asyncio.gather(*(self._answer(hook, given) for hook in due.values() if hook.waits))

        def joined(part: str) -> str:
            text = "\n".join(filter(None, (getattr(answer, part).strip() for answer in answers)))
            return self._context.redactor.text(text)[:_TOLD_CHARS]

        return Answer(joined("refusal"), joined("question"), joined("context"), any(each.halts for each in answers))

    def ending(self, event: str, names: tuple[str, ...] = (), **fields: Any) -> Ending:
        returns = 0

        async def why_not(answer: str) -> str:
            nonlocal returns
            said = await self.fire(event, names, stop_hook_active=returns > 0, last_assistant_message=answer, **fields)
            if said.halts or not said.refusal:
                return ""
            if (returns := returns + 1) > MOST_RETURNS:
                self._context.client.notice("warning", f"A {event} hook is still not content: {said.refusal}")
                return ""
            self._context.client.notice("info", f"A {event} hook asks for more: {said.refusal}")
            return f"A hook does not let you stop yet: {said.refusal}"

        return why_not

    async def close(self) -> None:
        for task in self._unwaited:
            task.cancel()
        await asyncio.gather(*self._unwaited, return_exceptions=True)

    async def _answer(self, hook: Hook, given: bytes) -> Answer:
        try:
            await asyncio.to_thread(require_unchanged, hook.scripts)
        except DeckError as error:
            self._warn(hook, f"was not run: {error.problem.message} {error.problem.hint}")
            # Or a guard could be got rid of by editing it.
            is_guard = hook.event == "PreToolUse"
            return Answer(f"{error.problem.message} Only the user can trust it again." if is_guard else "")
        seconds = min(hook.seconds, _ENDING_SECONDS) if hook.event == "SessionEnd" else hook.seconds
        try:
            code, out, err = await self._run(hook, given, seconds)
        except DeckError as error:
            return self._warn(hook, f"was not run: {error.problem.message}")
        if code is None:
            return self._warn(hook, f"was ended after {seconds:g} s, and is passed over.")
        if code == 2:
            return Answer(err.strip() or "It gave no reason.")
        if code:
            return self._warn(hook, f"failed with status {code}, and is passed over. {err.strip()}")
        try:
            said = msgspec.json.decode(out, type=_Said) if out.lstrip().startswith("{") else None
        except (msgspec.DecodeError, RecursionError) as error:
            return self._warn(hook, f"printed JSON that cannot be used, and is passed over: {error}.")
        if said is None:
            return Answer(context=out if hook.event in ("SessionStart", "UserPromptSubmit") else "")
        if said.system_message:
            self._context.client.notice("info", self._context.redactor.text(said.system_message)[:_TOLD_CHARS])
        return _meaning(said)

    async def _run(self, hook: Hook, given: bytes, seconds: float) -> tuple[int | None, str, str]:
        """No code if its time ran out."""
        from splashdeck.system.ledger import Ledger
        from splashdeck.system.processes import Supervisor

        context, bounds = self._context, self._gate.bounds
        env = env_for(hook.origin, context)
        shell = bash(bounds.trusted(env)["PATH"])
        supervisor = Supervisor(Ledger(bounds.scratch.folder("children")))
        child = await supervisor.spawn((shell, "-c", hook.runs or hook.command), context.folder, env)
        reading = asyncio.gather(_start_of(child.stdout()), _start_of(child.stderr()))
        deadline = asyncio.get_running_loop().time() + seconds
        try:
            child.write(given + b"\n")
            code = await child.end(seconds)
            is_late = code != 2 and asyncio.get_running_loop().time() >= deadline
        finally:
            await child.end()
            out, err = await reading
            await child.release()
        return None if is_late else code, out, err

    def _warn(self, hook: Hook, what: str) -> Answer:
        words = f"The {hook.name} hook of {hook.origin.file} {self._context.redactor.text(what)[:_SHOWN_CHARS]}".strip()
        if words not in self._told:
            self._told.add(words)
            self._context.client.notice("warning", words)
        return Answer()


def _meaning(said: _Said) -> Answer:
    own = said.hook_specific_output or _Specific()
    reason, context = (
        own.permission_decision_reason or said.reason or "It gave no reason.",
        own.additional_context or "",
    )
    if said.goes_on is False:
        return Answer(said.stop_reason or reason, halts=True)
    if said.decision == "block" or own.permission_decision == "deny":
        return Answer(reason, context=context)
    if own.updated_input is not None:
        # The call has been shown as it is. Running it so would ignore the hook, and running another would hide that.
        return Answer(f"It wants this input instead: {msgspec.json.encode(own.updated_input).decode()}")
    return Answer(question=reason if own.permission_decision == "ask" else "", context=context)


async def _start_of(chunks: AsyncIterator[bytes]) -> str:
    kept = bytearray()
    async for chunk in chunks:
        kept += chunk[: _KEPT_BYTES - len(kept)]
    return kept.decode("utf-8-sig", "replace")
