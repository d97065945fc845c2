"""The slash commands. Each is a call or two to the daemon."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from msgspec.structs import replace

from splashdeck.acp.markdown import escaped, listing
from splashdeck.acp.shapes import diff_content
from splashdeck.acp.turn import Turn
from splashdeck.api.commands.changes import GetChanges
from splashdeck.api.commands.landing import Apply, Undo
from splashdeck.api.commands.projects import GetProjectExtensions, TrustProjectExtensions, TrustProjectFile
from splashdeck.api.commands.sessions import GetSession
from splashdeck.api.commands.tasks import Cancel, Explain, ResumeTask, Verify
from splashdeck.api.consents import project_file, trust_lines
from splashdeck.model.controls import SlashCommand
from splashdeck.model.landing_words import told
from splashdeck.model.preparation import ProjectFile
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.prompts import Prompt
from splashdeck.model.task_lines import story_lines
from splashdeck.model.words import count
from splashdeck.system.acp_shapes import Json, command_entries


class _Command(NamedTuple):
    run: Callable[[Turn, Prompt], Awaitable[Json | None]]
    description: str
    hint: str = ""
    """Without one, it takes nothing after its name."""


async def run_command(turn: Turn, prompt: Prompt) -> Json:
    name, *rest = prompt.text.removeprefix("/").split(maxsplit=1)
    if not (command := _COMMANDS.get(name.lower())):
        hint = f"The commands are /{', /'.join(_COMMANDS)}. To send this as a prompt, begin it with a word."
        raise usage(f"There is no command /{name}.", hint)
    if (rest and not command.hint) or (prompt.uploads and not (command.run is _new and rest)):
        raise usage(f"/{name} takes {'no attachment' if prompt.uploads else 'nothing after its name'}.")
    return await command.run(turn, replace(prompt, text="".join(rest))) or {"stopReason": "end_turn"}


def available_commands() -> list[Json]:
    return command_entries(SlashCommand(name, one.description, one.hint) for name, one in _COMMANDS.items())


def _flags(given: Prompt, *known: str) -> list[bool]:
    if unknown := [word for word in given.text.split() if word not in known]:
        raise usage(f"{unknown[0]!r} is not understood here.", f"It takes only {' and '.join(known)}.")
    return [flag in given.text.split() for flag in known]


async def _apply(turn: Turn, given: Prompt) -> Json:
    accepts, resolves = _flags(given, "--accept-suspect", "--resolve")
    task = await turn.task()
    return await turn.land(task, Apply(task.id, accepts, turn.thread.shown_tree, resolve=resolves))


async def _undo(turn: Turn, given: Prompt) -> None:
    if undone := (await turn.client.call(Undo((await turn.task()).id))).undone:
        turn.thread.editor.say(*map(escaped, told(undone)), "The work is kept, and `/apply` lands it again.")


async def _diff(turn: Turn, given: Prompt) -> None:
    task = await turn.task()
    changes = await turn.client.call(GetChanges(task.id))
    if not changes.files:
        return turn.thread.editor.say("Nothing has changed.")
    turn.thread.note_shown(task)
    worktree = (await turn.client.call(GetSession(task.session))).worktree
    shown = diff_content(changes.files, changes.root or (worktree.repository if worktree else str(turn.thread.folder)))
    title = f"Task {task.id} changes {count(len(changes.files), 'file')}"
    turn.thread.editor.card(title, "completed", list(shown), "edit")
    return None


async def _explain(turn: Turn, given: Prompt) -> None:
    [full] = _flags(given, "--full")
    explained = await turn.client.call(Explain((await turn.task()).id))
    turn.thread.editor.say(listing(story_lines(explained.story, full=full, way="/explain --full")))
    turn.tell(explained.task)


async def _status(turn: Turn, given: Prompt) -> None:
    turn.tell(await turn.task())


async def _verify(turn: Turn, given: Prompt) -> Json | None:
    thread, checks = turn.thread, (given.text,) if given.text else None
    if checks and not thread.task:
        thread.terms = replace(thread.terms, checks=checks)
        thread.editor.say("The next task is checked with:", listing([[given.text]]))
        return None
    task = await turn.client.call(Verify((await turn.task()).id, checks))
    thread.terms = replace(thread.terms, checks=checks or thread.terms.checks)
    return await turn.conclude(task)


async def _resume(turn: Turn, given: Prompt) -> Json:
    task = await turn.task()
    return await (turn.conclude(task) if task.is_running else turn.run(ResumeTask(task.id, turn.applies)))


async def _cancel(turn: Turn, given: Prompt) -> None:
    stopped = await turn.client.call(Cancel((await turn.task()).id))
    turn.thread.editor.say("Stopped. Its files are kept." if stopped.was_running else "It was not running.")


async def _new(turn: Turn, given: Prompt) -> Json | None:
    left, turn.thread.task = turn.thread.task, None
    kept = f"Task {left} is left as it is: `splashdeck status {left}`. " if left else ""
    if kept or not given.text:
        turn.thread.editor.say(kept + ("" if given.text else "Your next prompt begins a new task."))
    return await turn.prompt(given) if given.text else None


async def _agent(turn: Turn, given: Prompt) -> None:
    thread = turn.thread
    if given.text:
        thread.set_option("agent", given.text)
        thread.editor.update("config_option_update", configOptions=thread.options)
    ids = ", ".join(thread.agent_choices)
    thread.editor.say(escaped(f"The next task goes to {thread.terms.agent or 'your default agent'}. Choices: {ids}."))


async def _trust(turn: Turn, given: Prompt) -> None:
    """Typed, and twice: an editor may be set to grant each request for permission unseen."""
    thread, folder = turn.thread, turn.thread.terms.folder
    if isinstance(file := await project_file(turn.client, folder), Problem):
        raise DeckError(file)
    extensions = await turn.client.call(GetProjectExtensions(folder, (thread.terms.agent,)))
    if not (untrusted := [one for one in (file, extensions) if one and not one.trusted]):
        return thread.editor.say("This project has nothing that waits for your trust.")
    if not thread.shown_digests.issuperset(one.digest for one in untrusted):
        thread.shown_digests.update(one.digest for one in untrusted)
        shown = listing(line for one in untrusted for line in trust_lines(one))
        return thread.editor.say(shown, "These may run as you. To trust them as they stand, send `/trust` again.")
    for one in untrusted:
        await turn.client.call(
            (TrustProjectFile if isinstance(one, ProjectFile) else TrustProjectExtensions)(folder, one.digest)
        )
    return thread.editor.say("Trusted. It holds from the next task on.")


_COMMANDS = {
    "apply": _Command(_apply, "Land the verified work on your branch", "--accept-suspect, --resolve, or nothing"),
    "diff": _Command(_diff, "Show what the task has changed"),
    "explain": _Command(_explain, "Tell what happened, from the evidence", "--full, or nothing"),
    "status": _Command(_status, "Show the verdict as it stands"),
    "verify": _Command(_verify, "Run the checks again, or name a check in their place", "a command, or nothing"),
    "undo": _Command(_undo, "Take the landing back"),
    "resume": _Command(_resume, "Go on with a task that stopped early, or follow one that is running"),
    "cancel": _Command(_cancel, "Stop a task that is running elsewhere"),
    "new": _Command(_new, "Leave this task as it is, and begin another", "a prompt, or nothing"),
    "agent": _Command(_agent, "Choose who gets the next task", "an agent's id, or nothing"),
    "trust": _Command(_trust, "Show the project's own settings, and then trust them"),
}
