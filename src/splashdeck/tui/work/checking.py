"""Choosing the checks of a verification, and starting it."""

from collections.abc import Iterator

from splashdeck.api.commands.tasks import PreviewTask, Verify
from splashdeck.api.consents import UNCONFINED, project_of, to_approve
from splashdeck.model.acceptance import has_checks
from splashdeck.model.lines import Line
from splashdeck.model.sessions import Session
from splashdeck.model.standings import own_checks
from splashdeck.model.tasks import Task
from splashdeck.tui.app import DeckApp
from splashdeck.tui.work.asking import settle_trust
from splashdeck.tui.work.editor import edited_lines
from splashdeck.tui.work.page import Page
from splashdeck.tui.work.view import Act

CHECKS = "Checks, one command per line"


async def start_checks(deck: DeckApp, session: Session, task: Task | None, named: tuple[str, ...] = ()) -> Task | None:
    """Checks that nobody has chosen yet are shown first."""
    project = await project_of(deck, session)
    if not await settle_trust(deck, project.folder):
        return None
    if task and own_checks(task) == "wanted" and not named:
        own = await _Offer(deck, task.contract.checks, "which you now make your own", warns=False).open()
        return await deck.call(Verify(session.id, own)) if own else None
    is_settled = (task and has_checks(task.contract)) or (session.handed and session.handed.checks)
    if named or is_settled or not session.base:
        return await deck.call(Verify(session.id, named or None))
    preview = await deck.call(PreviewTask(project.folder, base=session.base))
    if preview.source == "project":
        return await deck.call(Verify(session.id))
    offered = project.checks or preview.checks
    origin = "as last used here" if project.checks else "as detected in the project"
    warns = preview.needs_consent and not project.checks
    if not (checks := await _Offer(deck, offered, origin, warns=warns).open()):
        return None
    is_the_cores = checks == preview.checks and not preview.needs_consent
    return await deck.call(Verify(session.id, None if is_the_cores else checks))


class _Offer(Page[tuple[str, ...]]):
    decides = True

    def __init__(self, deck: DeckApp, checks: tuple[str, ...], origin: str, *, warns: bool) -> None:
        super().__init__(deck, width=75)
        self._offered = self._checks = checks
        self._origin, self._warns = origin, warns

    def heading(self) -> str:
        return "Verify"

    def lines(self) -> Iterator[Line]:
        if not self._checks:
            yield ["No check is named, and none was found." if not self._offered else "No check is named."]
            return
        yield [f"These checks, {self._origin}:" if self._checks == self._offered else "These checks:"]
        yield from to_approve("\n".join(self._checks))
        if self._warns:
            yield [(UNCONFINED, "yellow")]

    def acts(self) -> dict[str, Act]:
        acts = {"y": Act("run them", lambda: self.finish(self._checks))} if self._checks else {}
        return acts | {"e": Act("edit" if self._checks else "name some", self._edit)}

    async def _edit(self) -> None:
        self._checks = await edited_lines(self.deck, CHECKS, self._checks)
