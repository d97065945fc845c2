import asyncio
from types import SimpleNamespace
from typing import get_args

import msgspec

from splashdeck.engines import elicitation
from splashdeck.engines.acp import quota
from splashdeck.engines.acp.options import Options
from splashdeck.engines.acp.translate import Translator
from splashdeck.engines.acp.v2.updates import Updates
from splashdeck.engines.codex import translate as codex
from splashdeck.model.changes import Content, Said
from splashdeck.model.transcript import Entry, Message, Put, preview
from splashdeck.services.sessions.folding import Folding
from splashdeck.services.sessions.transcript import Transcript
from splashdeck.system.jsonrpc import Peer, RemoteError, notification
from splashdeck.system.redaction import Redactor
from tests.support.properties import bent_json, cut, holds, text

WORDS = {"type": "text", "text": "Hi"}
CALL = {"toolCallId": "t", "title": "Run", "kind": "execute", "status": "pending", "locations": [{"path": "/a"}]}
STEPS = [{"content": "a", "step": "a", "status": "completed"}]
OPTION = {"type": "select", "id": "mode", "name": "Mode", "currentValue": "a", "options": [{"value": "a", "name": "A"}]}
V1 = (
    ("agent_message_chunk", {"content": WORDS, "messageId": "m"}),
    ("agent_thought_chunk", {"content": {"type": "resource", "resource": {"text": "a", "blob": "YQ=="}}}),
    ("tool_call", {**CALL, "rawInput": {"command": ["ls", "-l"]}, "content": [{"type": "content", "content": WORDS}]}),
    ("tool_call_update", {**CALL, "content": [{"type": "diff", "path": "/a", "oldText": "a\n", "newText": "b\n"}]}),
    ("tool_call_update", {"toolCallId": "t", "status": "failed", "rawOutput": {"output": "no", "exit_code": 1}}),
    ("plan", {"entries": STEPS}),
    ("available_commands_update", {"availableCommands": [{"name": "a", "input": {"hint": "b"}}]}),
    ("config_option_update", {"configOptions": [OPTION], "modes": {"availableModes": [{"id": "b"}]}}),
    ("usage_update", {"used": 1, "size": 2, "cost": {"amount": 0.5, "currency": "USD"}}),
    ("notice", {"title": "a", "severity": "warning"}),
    ("new", {"a": {"b": 1}}),
)
PATCH = {"format": "git_patch", "text": 'diff --git a/a b/b\nrename from a\nrename to "\\303b"\n@@ -1 +1 @@\n-a\n+b\n'}
DIFF = {"type": "diff", "changes": [{"operation": "move", "path": "/b", "oldPath": "/a"}], "patch": PATCH}
V2 = (
    *V1,
    ("agent_message", {"messageId": "m", "content": [WORDS, WORDS]}),
    ("tool_call_update", {**CALL, "content": [DIFF, {"type": "terminal", "terminalId": "x"}]}),
    ("tool_call_content_chunk", {"toolCallId": "t", "content": DIFF}),
    (
        "terminal_update",
        {"terminalId": "x", "command": "ls", "output": {"data": "YQ=="}, "exitStatus": {"exitCode": 1}},
    ),
    ("terminal_output_chunk", {"terminalId": "x", "data": "w6k="}),
    ("plan_update", {"plan": {"planId": "p", "type": "items", "entries": STEPS}}),
    ("plan_update", {"plan": {"planId": "p", "type": "markdown", "content": "a"}}),
    ("subagent_update", {"sessionId": "s", "title": "a", "state": {"state": "idle", "stopReason": "end_turn"}}),
)
ITEMS = (
    {"type": "agentMessage", "text": "Hi there"},
    {"type": "reasoning", "summary": ["a"]},
    {"type": "commandExecution", "command": "/bin/sh -c ls", "aggregatedOutput": "a", "exitCode": 0},
    {"type": "fileChange", "changes": [{"path": "a", "diff": "+a", "kind": {"type": "add", "move_path": "b"}}]},
    {"type": "mcpToolCall", "arguments": {"a": 1}, "result": {"content": [WORDS], "structuredContent": {"a": 1}}},
    {"type": "collabAgentToolCall", "agentsStates": {"a": {"message": "b"}}},
    {"type": "sleep", "durationMs": 5},
    {"type": "new", "a": 1},
)
CODEX = (
    *((method, {"item": {"id": "i", **item}}) for item in ITEMS for method in ("item/started", "item/completed")),
    ("item/agentMessage/delta", {"itemId": "i", "delta": "Hi"}),
    ("item/commandExecution/outputDelta", {"itemId": "i", "delta": "a"}),
    ("turn/plan/updated", {"plan": STEPS}),
)
FORM = {"properties": {"a": {"type": "number", "minimum": 1, "default": 2}, "b": {"type": "string", "enum": ["x"]}}}
ACCOUNT = {"pools": [{"meters": [{"used": 1, "limit": 2, "usedPercent": 50, "resetsAt": "2027-01-01T00:00:00Z"}]}]}


class Folded:
    """A transcript, and a face that follows its patches."""

    def __init__(self):
        self.face = {}
        core = SimpleNamespace(redactor=Redactor(), bus=SimpleNamespace(publish=self._patch))
        self.transcript = Transcript(core, "session", 0)
        self.folding = Folding(self.transcript, core.redactor, "/", keep=None)
        self.transcript.save = lambda: None

    def _patch(self, patch):
        for edit in patch.edits:
            if isinstance(edit, Put):
                self.face[edit.entry.id] = edit.entry
            else:
                self.face[edit.id] = msgspec.structs.replace(
                    self.face[edit.id], text=self.face[edit.id].text + edit.text
                )


def check_storable(value):
    assert msgspec.json.decode(msgspec.json.encode(value), type=type(value)) == value
    msgspec.msgpack.encode(value)  # which, like SQLite, takes no number of more than 64 bits


def check_conversation(dice, samples, translate):
    """Whatever comes, what is made of it can be stored, and a face ends up with what the daemon has."""

    def take(method, params):
        for change in filter(None, translate(method, params)):
            check_storable(change)
            if isinstance(change, get_args(Content)):
                folded.folding.fold(change)

    async def talk():
        peer = Peer(print, on_notification=take)
        for method, sample in (dice.choice(samples) for _ in range(dice.randrange(12))):
            await peer.receive(notification(method, msgspec.Raw(bent_json(dice, sample))))
            if dice.random() < 0.3:
                folded.transcript.flush()
        folded.folding.end_turn()
        folded.transcript.flush()

    folded = Folded()
    asyncio.run(talk())
    entries = list(folded.transcript.live.values())
    assert folded.face == {entry.id: preview(entry) for entry in entries}
    assert msgspec.json.decode(msgspec.json.encode(entries), type=list[Entry]) == entries


@holds(300)
def test_any_updates_of_acp_make_a_sound_transcript(dice):
    translator = Translator((), Options())
    check_conversation(dice, V1, lambda kind, update: [translator.translate({**update, "sessionUpdate": kind})])


@holds(300)
def test_any_updates_of_acp_v2_make_a_sound_transcript(dice):
    updates = Updates(Translator((), Options()))

    def translate(kind, update):
        return updates.changes(kind, {**update, "sessionUpdate": kind}, dice.choice(("", "", "", "s")))

    check_conversation(dice, V2, translate)


@holds(300)
def test_any_notifications_of_codex_make_a_sound_transcript(dice):
    check_conversation(dice, CODEX, codex.Translator().translate)


@holds(300)
def test_any_form_or_quota_is_read_or_refused(dice):
    def read(method, params):
        try:
            return quota.rate_limits(params) if method == "quota" else [elicitation.question(params)]
        except RemoteError:
            return []

    forms = [("form", {"message": "a", "requestedSchema": FORM}), ("form", {"mode": "url", "url": "http://a/"})]
    check_conversation(dice, [*forms, ("quota", ACCOUNT)], read)


@holds(150)
def test_an_answer_is_the_same_however_it_is_cut(dice):
    answer = "Hi" + text(dice, "ghp_", "a" * 20, "TOKEN=", " ")

    async def fold():
        for piece in filter(None, cut(dice, answer)):
            folded.folding.fold(Said("agent", piece))
            folded.transcript.flush()
        folded.folding.end_turn()
        folded.transcript.flush()

    folded = Folded()
    asyncio.run(fold())
    assert folded.face == {1: Message(1, "agent", Redactor().text(answer))}
