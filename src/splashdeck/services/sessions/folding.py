"""Folds an engine's changes into transcript entries."""

from collections.abc import Callable
from typing import assert_never

from msgspec.structs import replace

from splashdeck.model.attachments import Attachment, Upload
from splashdeck.model.changes import Content, Noted, PermissionAsked, Planned, Said, ToolChanged, Unrecognized
from splashdeck.model.transcript import Message, Notice, Origin, Plan, Role, ToolCall, Unknown, abandoned, clear_title
from splashdeck.services.sessions.transcript import Transcript
from splashdeck.system.redaction import Redactor

_TOOL_FIELDS = ("title", "kind", "status", "paths", "command", "input", "exit_code", "diffs")


class Folding:
    def __init__(
        self, transcript: Transcript, redactor: Redactor, folder: str, keep: Callable[[Upload], Attachment]
    ) -> None:
        self._transcript = transcript
        self._redactor = redactor
        self._folder = folder
        self._keep = keep
        self._tools: dict[str, int] = {}
        self._keyed: dict[tuple[Role, str | None], int] = {}
        self._writing: tuple[Role, str | None] | None = None
        """The message that the last text went to, until something else is said or done."""
        self._parts: dict[tuple[Role, str | None], list[int]] = {}
        """The entries of each message of this turn: an image parts it."""
        self._follows: dict[int, int] = {}
        """For the text of a message, the entry that it is redacted as going on from."""
        self._has_output: set[int] = set()
        self._paths: dict[int, set[str]] = {}
        self._last_of: dict[Role, int] = {}
        self._plan: int | None = None
        self._answers: list[int] = []
        self.used_tools = False

    def begin_turn(self, prompt: str, attachments: tuple[Attachment, ...], origin: Origin) -> Message:
        self._transcript.finish_all()
        self._transcript.pinned.clear()
        self._keyed, self._answers, self._has_output = {}, [], set()
        self._tools = {key: id for key, id in self._tools.items() if id in self._transcript.live}
        self._paths = {id: self._paths[id] for id in self._tools.values()}
        self._last_of, self._parts, self._follows = {}, {}, {}
        self._writing, self._plan, self.used_tools = None, None, False
        return self.add_prompt(prompt, attachments, origin)

    def add_prompt(self, prompt: str, attachments: tuple[Attachment, ...], origin: Origin) -> Message:
        self._stop_writing()
        return self._transcript.add(lambda id: Message(id, "user", self._redactor.text(prompt), attachments, origin))

    def end_turn(self) -> str:
        """Settle what is still open, and return the agent's answer."""
        self._transcript.finish_all()
        self._writing, self._keyed = None, {}
        for tool in self.open_tools():
            self._transcript.put(abandoned(tool))
        messages = [self._transcript.live[id] for id in self._answers]
        self._answers = []
        return "\n\n".join(
            message.text.strip("\n") for message in messages if isinstance(message, Message) and message.text
        )

    def paths_of(self, tool: ToolCall) -> list[str]:
        """Every path that the call has named, as it named it."""
        return sorted(self._paths.get(tool.id, ()))

    def open_tools(self) -> list[ToolCall]:
        return [entry for entry in self._transcript.live.values() if isinstance(entry, ToolCall) and entry.is_open]

    def fold(self, change: Content) -> None:
        match change:
            case Said(image=Upload() as image):
                self._show(change, image)
            case Said(clears=True):
                self._clear((change.role, change.key))
            case Said():
                self._say(change)
            case ToolChanged():
                self.tool(change)
            case Planned():
                self._set_plan(self._redactor.record(change))
            case Noted():
                self._transcript.add(lambda id: Notice(id, change.level, self._redactor.text(change.text)))
            case Unrecognized():
                self._transcript.add(lambda id: self._redactor.record(Unknown(id, change.kind, change.payload)))
            case _:
                assert_never(change)

    def tool(self, change: ToolChanged) -> ToolCall:
        """The call as it now stands, or as a request for permission presents it."""
        if change.asked is None:
            return self._change_tool(change)
        return self._as_asked(self._change_tool(change) if change.key else ToolCall(0), change.asked)

    def _as_asked(self, call: ToolCall, asked: PermissionAsked) -> ToolCall:
        if asked.sources:
            self._paths[call.id].update(asked.sources)
        asked = self._redactor.record(asked)
        given = {name: value for name in ("kind", "command", "input") if (value := getattr(asked, name)) is not None}
        lines = dict.fromkeys(filter(None, (call.title, asked.title, asked.description)))
        paths = tuple(dict.fromkeys((*call.paths, *asked.sources)))
        return replace(call, title="\n".join(lines), paths=paths, **given)

    def _change_tool(self, change: ToolChanged) -> ToolCall:
        transcript = self._transcript
        entry = transcript.live.get(self._tools.get(change.key, 0))
        # An update for a call that we never saw starts it, and some agents use an id again.
        if not isinstance(entry, ToolCall) or (change.starts and not entry.is_open):
            self._stop_writing()
            entry = transcript.add(ToolCall)
            self._tools[change.key], self.used_tools = entry.id, True
        given = {name: value for name in _TOOL_FIELDS if (value := getattr(change, name)) is not None}
        entry = replace(entry, **{name: self._redactor.field(ToolCall, name, value) for name, value in given.items()})
        entry = replace(entry, title=clear_title(entry, self._folder))
        if change.images is not None:
            entry = replace(entry, attachments=tuple(map(self._keep, change.images)))
        named = (*(change.paths or ()), *(diff.path for diff in change.diffs or ()))
        self._paths.setdefault(entry.id, set()).update(named)
        output = change.output
        if output is None and change.more_output is None and entry.id not in self._has_output:
            output = change.result
        if output is not None:
            # Even a whole output may be a part so far, cut in the middle of a secret.
            transcript.restart(entry.id)
            self._has_output.discard(entry.id)
            entry = replace(entry, output="")
        transcript.put(entry)
        if text := (output or "") + (change.more_output or ""):
            self._has_output.add(entry.id)
            transcript.extend(entry.id, text)
        if not entry.is_open:
            transcript.finish(entry.id)
        return entry

    def _say(self, said: Said) -> None:
        key = (said.role, said.key)
        if key != self._writing:
            self._stop_writing()
            if said.key is None or key not in self._keyed:
                self._keyed[key] = self._transcript.add(lambda id: Message(id, said.role, "")).id
                self._transcript.pinned.add(self._keyed[key])
                # A tool call may have come in the middle of a secret.
                self._follows[self._keyed[key]] = self._last_of.get(said.role, 0)
                self._transcript.hand_over(self._follows[self._keyed[key]], self._keyed[key])
                self._parts.setdefault(key, []).append(self._keyed[key])
                self._last_of[said.role] = self._keyed[key]
                if said.role == "agent":
                    self._answers.append(self._keyed[key])
            self._writing = key
        self._transcript.extend(self._keyed[key], said.text)

    def _show(self, said: Said, image: Upload) -> None:
        self._stop_writing()
        # Text that follows goes below the image. An image is an answer, as a tool call is.
        self._keyed.pop((said.role, said.key), None)
        entry = self._transcript.add(lambda id: Message(id, said.role, "", (self._keep(image),)))
        self._parts.setdefault((said.role, said.key), []).append(entry.id)
        self.used_tools = True

    def _clear(self, key: tuple[Role, str | None]) -> None:
        """The next text of this message takes the place of its first, and is redacted from its start."""
        parts = self._parts.get(key, [])
        for id in parts:
            self._transcript.restart(id)
            self._transcript.put(Message(id, key[0], ""))
        if first := next((id for id in parts if id in self._follows), None):
            self._keyed[key] = first
            self._transcript.hand_over(self._follows[first], first)

    def _stop_writing(self) -> None:
        if self._writing:
            self._transcript.finish(self._keyed[self._writing])
        self._writing = None

    def _set_plan(self, planned: Planned) -> None:
        """A turn has one plan, which each update replaces."""
        if self._plan:
            self._transcript.put(Plan(self._plan, planned.items))
        elif planned.items:
            self._stop_writing()
            self._plan = self._transcript.add(lambda id: Plan(id, planned.items)).id
