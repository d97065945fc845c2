"""The table of slash commands. Only the one that is run is imported."""

import pkgutil
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from splashdeck.tui.app import DeckApp


class Slash(NamedTuple):
    name: str
    target: str
    """An `async def (app, argument)` below this package. It runs in a worker, and may raise `DeckError`."""
    summary: str
    hint: str = ""
    """What may follow its name."""
    anywhere: bool = False
    """It needs no open session, so the welcome screen offers it."""

    async def run(self, app: "DeckApp", argument: str) -> None:
        await pkgutil.resolve_name(f"splashdeck.tui.{self.target}")(app, argument)


_SESSIONS = (
    Slash("new", "browse.starting:new", "Start a fresh session in this project", "[AGENT]", anywhere=True),
    Slash("worktree", "browse.starting:in_worktree", "Start one in a new worktree", "[AGENT]", anywhere=True),
    Slash("resume", "browse.sessions:resume", "Open an earlier session of this project", "[WORDS]", anywhere=True),
    Slash("sessions", "browse.sessions:switch", "Switch among running sessions", anywhere=True),
    Slash("attention", "browse.attention:attention", "List what needs you", anywhere=True),
    Slash("hosts", "browse.hosts:hosts", "Go to another machine", "[NAME]", anywhere=True),
    Slash("search", "browse.sessions:search", "Search all sessions", "[WORDS]", anywhere=True),
    Slash("engine", "browse.starting:engine", "Go back to the choice of agents"),
    Slash("model", "browse.options:model", "List or switch the model and its effort", "[NAME]"),
    Slash("providers", "browse.providers:providers", "Set up the built-in agent's model", anywhere=True),
    Slash("permissions", "browse.options:permissions", "Show or change the sandbox, approvals and mode", "[NAME]"),
    Slash("history", "browse.about:history", "Show where this session is stored"),
    Slash("rename", "browse.about:rename", "Give this session a title", "[TITLE]"),
    Slash("web", "browse.about:web", "Open this in the browser, signed in", anywhere=True),
    Slash("theme", "browse.about:theme", "Use the system, dark or light theme", "[NAME]", anywhere=True),
    Slash("help", "browse.help:toggle", "Show every key and command", anywhere=True),
    Slash("quit", "browse.leaving:quit_", "Quit, and leave the work running", anywhere=True),
    Slash("exit", "browse.leaving:quit_", "The same as /quit", anywhere=True),
)

_WRITING = (
    Slash("queue", "composer.queue:run", "Edit, move or send the prompts that wait", "[hold|release]"),
    Slash("editor", "composer.editor:run", "Write the prompt in your own editor"),
)

_WORK = (
    Slash("diff", "work.diff:diff", "Read the changes, file by file", "[turn|uncommitted|branch]"),
    Slash("rewind", "work.rewind:rewind", "Go back to before a prompt, or undo that", "[last|undo]"),
    Slash("fork", "work.fork:fork", "Go on from a copy of the conversation", "[TITLE]"),
    Slash("handoff", "work.handoff:handoff", "Go on with another agent, or after a usage limit", "[AGENT]"),
    Slash("verify", "work.task:verify", "Run the checks on this work", "[CMD]"),
    Slash("apply", "work.task:apply", "Land the verified work"),
    Slash("pr", "work.pull:pr", "Open, follow or mend its pull request", "[ID]"),
    Slash("undo", "work.task:undo", "Take the landing back"),
    Slash("run", "work.run:run", "Start a task or a race", "[REQUEST]", anywhere=True),
    Slash("task", "work.task:show", "Show a task's verdict and evidence", "[ID]"),
    Slash("tasks", "work.board:tasks", "Show all tasks and races", anywhere=True),
)

_PLANS = (
    Slash("design", "plans.commands:design", "Start a read-only talk that leads to a plan", "[PROMPT]", anywhere=True),
    Slash("crystallize", "plans.commands:crystallize", "Turn a design into a plan, and have it critiqued", "[REQUEST]"),
    Slash("revise", "plans.commands:revise", "Have the plan revised to meet its critique", "[NOTE]"),
    Slash("approve", "plans.commands:approve", "See what the plan will run, and run it"),
    Slash("exec", "plans.commands:exec_", "Start a task at once, with no design", "PROMPT", anywhere=True),
    Slash("plans", "plans.commands:plans", "Read, edit or follow a plan", "[all|ID|FILE]", anywhere=True),
)

_NATIVE = (
    Slash("native", "native.handing:hand_over", "Go on in the agent's own interface", "[AGENT]"),
    Slash("refresh", "native.refreshing:refresh", "Copy in what was said outside Splashdeck"),
    Slash("claude", "native.handing:to_claude", "Give the terminal to Claude Code", anywhere=True),
)

_READING = (Slash("copy", "transcript.copying:copy_answer", "Copy the last answer"),)

COMMANDS = {command.name: command for command in (*_SESSIONS, *_READING, *_WRITING, *_WORK, *_PLANS, *_NATIVE)}
