"""The demo's agent. It speaks real ACP and really edits files, but follows a script and calls no model."""

import asyncio
import re
import sys
from pathlib import Path
from typing import Any

from splashdeck import __version__
from splashdeck.demo.sample import BUGGY, HASTY, RIGHT, SOURCE
from splashdeck.model.base import new_id
from splashdeck.system.jsonrpc import METHOD_NOT_FOUND, Peer, RemoteError

_WORD_SECONDS = 0.015
_OPTIONS = [
    {"optionId": "allow", "name": "Allow", "kind": "allow_once"},
    {"optionId": "reject", "name": "Reject", "kind": "reject_once"},
]


class ScriptedAgent:
    def __init__(self) -> None:
        self.peer = Peer(self._send, on_request=self._on_request, on_notification=self._on_notification)
        self._folder = Path()
        self._session = ""
        self._turn: asyncio.Task[None] | None = None

    def _send(self, frame: bytes) -> None:
        sys.stdout.buffer.write(frame + b"\n")
        sys.stdout.buffer.flush()

    def _on_notification(self, method: str, params: Any) -> None:
        if method == "session/cancel" and self._turn:
            self._turn.cancel()

    async def _on_request(self, method: str, params: Any) -> object:
        match method:
            case "initialize":
                can: object = {"sessionCapabilities": {"resume": {}}}
                info = {"name": "scripted-demo", "version": __version__}
                return {"protocolVersion": 1, "agentCapabilities": can, "agentInfo": info}
            case "session/new" | "session/resume":
                self._folder, self._session = Path(params["cwd"]), params.get("sessionId", new_id())
                return {"sessionId": self._session}
            case "session/prompt":
                self._turn = asyncio.create_task(self._play(params["prompt"][0]["text"]))
                await asyncio.wait([self._turn])
                return {"stopReason": "cancelled" if self._turn.cancelled() else self._turn.result() or "end_turn"}
            case _:
                raise RemoteError(METHOD_NOT_FOUND, "Method not found")

    async def _play(self, prompt: str) -> None:
        source = self._folder / SOURCE
        code = source.read_text(encoding="utf-8") if source.is_file() else ""
        if BUGGY in code:
            await self._say("thought", "Floor division drops the remainder. Rounding should get it back.")
            self._plan("completed", "in_progress")
            read = [{"type": "content", "content": {"type": "text", "text": code}}]
            self._update(
                "tool_call", toolCallId=new_id(), title=f"Read {SOURCE}", kind="read", status="completed", content=read
            )
            if await self._write(source, code, code.replace(BUGGY, HASTY)):
                self._plan("completed", "completed")
                await self._say("message", "Fixed: shares are now **rounded**, not cut off. All tests pass.")
        elif HASTY in code:
            await self._say("message", "I had not run the tests. Three shares of `333` still leave a cent over.")
            if await self._write(source, code, code.replace(HASTY, RIGHT)):
                await self._say(
                    "message",
                    "The left-over cents now go to the first people, so `split(1000, 3)` is `[334, 333, 333]`.",
                )
        elif code:
            await self._say(
                "message", "I am a script, and cannot follow that. I can write it down, to show you how asking works."
            )
            notes = self._folder / "NOTES.md"
            old = notes.read_text(encoding="utf-8") if notes.exists() else None
            done = await self._write(notes, old, f"{old or ''}- {' '.join(prompt.split())}\n")
            await self._say(
                "message", "It is in `NOTES.md`. Press Verify, and then Land." if done else "I changed nothing."
            )
        else:
            await self._say("message", "I am a script, and know only the demo's own project.")

    def _update(self, kind: str, /, **fields: object) -> None:
        self.peer.notify("session/update", {"sessionId": self._session, "update": {"sessionUpdate": kind, **fields}})

    def _plan(self, *statuses: str) -> None:
        steps = zip(("Find where the cents go", "Fix the split"), statuses, strict=True)
        self._update(
            "plan", entries=[{"content": text, "priority": "medium", "status": status} for text, status in steps]
        )

    async def _say(self, kind: str, text: str) -> None:
        for word in re.findall(r"\S+\s*", text):
            self._update(f"agent_{kind}_chunk", content={"type": "text", "text": word})
            await asyncio.sleep(_WORD_SECONDS)

    async def _write(self, path: Path, old: str | None, new: str) -> bool:
        diff = {"type": "diff", "path": str(path), "oldText": old, "newText": new}
        call = {"toolCallId": new_id(), "title": f"Edit {path.name}", "kind": "edit", "content": [diff]}
        self._update("tool_call", **call)
        request = {"sessionId": self._session, "toolCall": call, "options": _OPTIONS}
        allowed: bool = (await self.peer.request("session/request_permission", request))["outcome"].get(
            "optionId"
        ) == "allow"
        if allowed:
            path.write_text(new, encoding="utf-8", newline="\n")
        self._update("tool_call_update", toolCallId=call["toolCallId"], status="completed" if allowed else "failed")
        return allowed


async def main() -> None:
    agent = ScriptedAgent()
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        await agent.peer.receive(line)


if __name__ == "__main__":
    asyncio.run(main())
