"""One prompt of a thread: starting or going on with its task, and following that to its end."""

import asyncio
import contextlib
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from splashdeck.acp.endings import ending_of, tell_standing
from splashdeck.acp.markdown import escaped
from splashdeck.acp.relay import Relay, last_entry
from splashdeck.acp.shapes import diff_content
from splashdeck.acp.thread import Thread
from splashdeck.api.client import Client
from splashdeck.api.commands import Command
from splashdeck.api.commands.changes import GetChanges
from splashdeck.api.commands.landing import Apply
from splashdeck.api.commands.sessions import GetSession
from splashdeck.api.commands.tasks import Cancel, GetTask, ResumeTask
from splashdeck.api.consents import agree_terms, not_trusted, project_file
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.prompts import Prompt
from splashdeck.model.story import contract_notes
from splashdeck.model.tasks import Task
from splashdeck.system.acp_shapes import Json

T = TypeVar("T")


class Stopped(Exception):
    """The editor cancelled the turn while nothing was running."""


@dataclass
class Turn:
    thread: Thread
    client: Client
    cancelled: asyncio.Event

    async def prompt(self, prompt: Prompt) -> Json:
        task = await self._present() if self.thread.task else None
        if task and task.is_running:
            raise usage(f"Task {task.id} is still running.", "Follow it with /resume, or stop it with /cancel.")
        # One whose agent never got the request, as when that is signed out, has nothing to go on with.
        if task and not task.landing and (task.entry is not None or task.owed != task.contract.request):
            if self.thread.terms.agent not in (None, task.agent, task.contract.agent):
                self.thread.editor.say(f"*This task stays with {escaped(task.agent)}.* `/new` *begins another.*")
            return await self.run(ResumeTask(task.id, self.applies, prompt=prompt.text, attachments=prompt.uploads))
        return await self._begin(prompt)

    @property
    def applies(self) -> bool:
        return self.thread.landing == "apply"

    async def task(self) -> Task:
        if not self.thread.task:
            raise usage("This thread has no task yet.", "Say what should be done.")
        return await self._present()

    async def run(self, command: Command[Task]) -> Json:
        """For one that sets a task going."""
        return await self.conclude(await self.client.call(command))

    async def conclude(self, task: Task) -> Json:
        self.thread.task = task.id
        task = await self.follow(task, self.client.call(GetTask(task.id, wait=True)))
        if self.thread.landing == "ask" and task.verdict == "passed" and not (task.problem or task.landing):
            self.thread.note_shown(task)
            if await self._agrees_to_land(task):
                return await self.land(task, Apply(task.id, tree=self.thread.shown_tree))
        self.tell(task)
        return ending_of(task)

    async def land(self, task: Task, command: Apply) -> Json:
        self.tell(task := await self.follow(task, self.client.call(command)))
        return ending_of(task)

    def tell(self, task: Task) -> None:
        self.thread.note_shown(task)
        tell_standing(self.thread.editor, task)

    async def follow(self, task: Task, until: Awaitable[Task]) -> Task:
        async def stop_when_cancelled() -> None:
            await self.cancelled.wait()
            with contextlib.suppress(DeckError):
                await self.client.call(Cancel(task.id))

        stopping = asyncio.create_task(stop_when_cancelled())
        try:
            return await Relay(self.client, self.thread.editor, self.thread.seen).follow(task, until)
        finally:
            stopping.cancel()

    async def _present(self) -> Task:
        """The work may have been given other checks since, here or elsewhere, which makes another task."""
        task = await self.client.call(GetTask(self.thread.task or ""))
        if task.session in self.thread.seen.last:
            self.thread.seen.note_last(task.session, await last_entry(self.client, task.session))
        latest = (await self.client.call(GetSession(task.session))).task
        return task if latest in (None, task.id) else await self.client.call(GetTask(latest or ""))

    async def _begin(self, prompt: Prompt) -> Json:
        thread = self.thread
        if isinstance(file := await project_file(self.client, thread.terms.folder), Problem):
            raise DeckError(file)
        if file and not file.trusted:
            thread.editor.say(f"{escaped(not_trusted(file))} `/trust` shows what it asks for.")
        wanted = replace(
            thread.terms, key=thread.new_key(), request=prompt.text, attachments=prompt.uploads, apply=self.applies
        )
        wanted = await self._unless_cancelled(agree_terms(self.client, wanted, thread.editor.agrees))
        task = await self.client.call(wanted)
        if not thread.seen.last:
            thread.editor.update("session_info_update", title=task.title)
        notes = [f"Task {task.id}: {task.agent} works in a worktree of its own.", *contract_notes(task.contract)]
        thread.editor.say("\n>\n".join(f"> {escaped(note)}" for note in notes))
        return await self.conclude(task)

    async def _agrees_to_land(self, task: Task) -> bool:
        worktree = (await self.client.call(GetSession(task.session))).worktree
        if not (worktree and worktree.target):
            return False
        changes = await self.client.call(GetChanges(task.id))
        self.thread.editor.say(f"**Passed.** {escaped(task.reason)}")
        shown = list(diff_content(changes.files, changes.root))
        question = self.thread.editor.confirm(f"Land this on {worktree.target}?", shown, "Land", "Not now")
        return await self._unless_cancelled(question)

    async def _unless_cancelled(self, asking: Awaitable[T]) -> T:
        answer, cancelled = asyncio.ensure_future(asking), asyncio.create_task(self.cancelled.wait())
        await asyncio.wait([answer, cancelled], return_when=asyncio.FIRST_COMPLETED)
        answer.cancel()
        cancelled.cancel()
        await asyncio.gather(answer, return_exceptions=True)
        if self.cancelled.is_set():
            raise Stopped
        return answer.result()
