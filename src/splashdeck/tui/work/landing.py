"""The questions before a landing, and before its undo."""

from collections.abc import Iterator

from msgspec.structs import replace

from splashdeck.api.commands.landing import Apply, ProposeMessage, Undo
from splashdeck.api.commands.tasks import GetTask
from splashdeck.api.consents import to_approve
from splashdeck.api.events import Event, FilesChanged, TaskChanged
from splashdeck.model.landing_words import landed_as
from splashdeck.model.lines import Line, flat
from splashdeck.model.sessions import Session
from splashdeck.model.task_lines import verdict_line
from splashdeck.model.tasks import Task
from splashdeck.model.words import count, some_of
from splashdeck.system.display import exact
from splashdeck.tui.app import DeckApp
from splashdeck.tui.work.diff import DiffView
from splashdeck.tui.work.editor import EDITS, edited
from splashdeck.tui.work.page import Page, Question
from splashdeck.tui.work.view import Act, View

_FILES = 8


def file_lines(paths: tuple[str, ...]) -> Iterator[Line]:
    for path in paths[:_FILES]:
        yield ["  ", flat(exact(path))]
    if paths[_FILES:]:
        yield [(f"  and {len(paths) - _FILES:,} more", "dim")]


async def land(deck: DeckApp, order: Apply) -> None:
    task = await deck.call(order)
    EDITS.pop(f"message {order.id}", None)
    if task.landing and not isinstance(deck.screen, View):
        deck.say(landed_as(task.landing))


async def confirm_undo(deck: DeckApp, task: Task, *, no_verify: bool = False) -> Undo | None:
    assert task.landing
    lines: list[Line] = [
        [f"Commit {task.landing.commit[:10]} is taken back from {task.landing.branch}."],
        ["The work is kept, and can land again."],
    ]
    if no_verify:
        lines.append([("Your hooks are skipped. The evidence will say so.", "yellow")])
    agreed = await Question(deck, "Undo this landing?", lines, "undo", "keep it").open()
    return Undo(task.id, no_verify) if agreed else None


class LandingPreview(Page[Apply]):
    """The answer is about the task as it was when this opened."""

    decides = True

    def __init__(self, deck: DeckApp, task: Task, session: Session, way: Apply | None = None) -> None:
        super().__init__(deck, width=95)
        assert task.verification
        assert session.worktree
        self.files_of = session.id
        self._shown, self._found, self._target = task, task.verification, session.worktree.target
        if session.worktree.joins:
            self._target = "the plan's branch"
        self._agent = session.agent_name
        self._way = way or Apply(task.id)
        self._mine = f"message {task.id}"
        self._is_suspect = task.verdict == "suspect"
        self._accepted = self._is_outdated = False
        self._proposed = ""

    async def load(self) -> None:
        self._proposed = self._proposed or await self.deck.call(ProposeMessage(self._shown.id))
        task = await self.deck.call(GetTask(self._shown.id))
        tree = task.verification.tree if task.verification else None
        self._is_outdated = (tree, task.verdict) != (self._found.tree, self._shown.verdict) or bool(task.landing)

    def is_news(self, event: Event) -> bool:
        if isinstance(event, FilesChanged):
            return event.session == self._shown.session
        return isinstance(event, TaskChanged) and event.task.id == self._shown.id

    @property
    def _message(self) -> str:
        return EDITS.get(self._mine, self._proposed)

    def heading(self) -> str:
        return f"Land {'suspect work ' if self._is_suspect else ''}on {self._target or 'its branch'}?"

    def lines(self) -> Iterator[Line]:
        if self._is_outdated:
            yield [("The work has changed since you opened this. Look at it again first.", "yellow")]
        if self._shown.race:
            yield [flat(f"The attempt by {self._agent}, task {self._shown.id}.")]
        yield verdict_line(self._shown)
        if self._is_suspect:
            if self._found.restored:
                yield [(f"It changes {flat(exact(some_of(self._found.restored)))}. D shows how.", "yellow")]
            for finding in self._found.findings:
                if finding.effect != "passed":
                    if finding.text not in self._shown.reason:
                        yield [(finding.text, "yellow")]
                    yield from to_approve(finding.quote)
            yield []
            yield ["[x] " if self._accepted else "[ ] ", ("I have read these changes and accept them", "bold")]
            yield ["    ", (f"This holds for snapshot {self._found.tree[:10]} alone, and is recorded.", "dim")]
        if self._way.no_verify:
            yield [("Your hooks are skipped. The evidence will say so.", "yellow")]
        if self._way.resolve:
            yield [("The agent mends what does not fit, and what then passes lands.", "yellow")]
        yield []
        yield from to_approve(self._message)
        if not self._message.strip():
            yield [("The commit needs a message.", "yellow")]
        yield []
        yield [f"One commit, of the {count(len(self._found.changed), 'changed file')} that the checks saw:"]
        yield from file_lines(self._found.changed)
        yield [("If the branch has moved, the two are merged and checked first.", "dim")]

    def acts(self) -> dict[str, Act]:
        acts = {}
        if not self._is_outdated:
            if self._message.strip() and (self._accepted or not self._is_suspect):
                acts["y"] = Act("land anyway" if self._is_suspect else "land", self._confirm)
            if self._is_suspect:
                acts["t"] = Act("untick" if self._accepted else "tick the box", self._accept)
        return acts | {"d": Act("diff", self._diff), "e": Act("edit the message", self._edit)}

    async def _diff(self) -> None:
        await DiffView(self.deck, self._shown.id, self._shown.session).open()

    def _accept(self) -> None:
        self._accepted = not self._accepted

    async def _edit(self) -> None:
        before = self._message
        if (text := await edited(self.deck, "The commit's message", before)) != before:
            EDITS[self._mine] = text

    def _confirm(self) -> None:
        message = EDITS.get(self._mine)
        self.finish(replace(self._way, accept_suspect=self._accepted, tree=self._found.tree, message=message))
