"""/handoff: go on with another agent, or at a usage limit with the same one later."""

from collections.abc import Iterator

from splashdeck.api.commands.handoff import CancelResume, GetBrief, HandOff, ScheduleResume
from splashdeck.api.events import Event, SessionChanged
from splashdeck.model.agents import AgentReport
from splashdeck.model.base import now
from splashdeck.model.limit_rules import read_time
from splashdeck.model.limits import UsageLimit
from splashdeck.model.lines import Line, block
from splashdeck.model.problems import usage
from splashdeck.model.sessions import Session
from splashdeck.model.standings import session_standing
from splashdeck.model.words import shown_time
from splashdeck.tui.app import DeckApp
from splashdeck.tui.dialogs.field import Field
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.text import line
from splashdeck.tui.work.asking import named, usable_agents
from splashdeck.tui.work.editor import EDITS, edited
from splashdeck.tui.work.page import Page
from splashdeck.tui.work.view import Act


async def handoff(deck: DeckApp, argument: str) -> None:
    session, wanted = deck.here.watched.session, argument.strip().casefold()
    if session.limit and not wanted and not await _leaves(deck, session, session.limit):
        return
    agents = sorted(await usable_agents(deck), key=lambda agent: agent.id == session.agent)
    if wanted:
        agent = next((one for one in agents if wanted in (one.id.casefold(), one.name.casefold())), None)
        if not agent:
            known = ", ".join(one.id for one in agents)
            raise usage(f"There is no agent {argument.strip()!r} here.", f"These can be used: {known}")
    else:
        rows = [(line(f"{one.name} (afresh)" if one.id == session.agent else named(one)), one) for one in agents]
        agent = await deck.ask(Picker("Hand off to", rows))
    if agent:
        await _Brief(deck, session.id, agent).open()


async def _leaves(deck: DeckApp, session: Session, limit: UsageLimit) -> bool:
    """Whether the user wants another agent. Any other way on is carried out here."""
    lands = " and land" * session_standing(session, deck.mirror.task_of(session)).resume_lands
    ways = {
        "reset": f"Resume{lands} when it resets, at {shown_time(limit.resets)}" if limit.resets else "",
        "time": f"Resume{lands} at {'another' if limit.resets else 'a'} time…",
        "now": "Resume and land now" if lands else "Try again now",
        "handoff": "Hand off to another agent…",
        "cancel": "Do not resume" if limit.resume else "",
    }
    title = "Out of credit" if limit.unpaid else "Usage limit"
    match way := await deck.ask(Picker(title, [(line(label), way) for way, label in ways.items() if label])):
        case "reset":
            await deck.call(ScheduleResume(session.id))
        case "time" if text := await deck.ask(Field("Resume at (as in 15:30, 3pm or 2h30m)")):
            await deck.call(ScheduleResume(session.id, read_time(text, now())))
        case "now":
            await deck.call(ScheduleResume(session.id, now()))
        case "cancel":
            await deck.call(CancelResume(session.id))
    return way == "handoff"


class _Brief(Page[None]):
    decides = True

    def __init__(self, deck: DeckApp, session: str, agent: AgentReport) -> None:
        super().__init__(deck)
        self._session, self._agent = session, agent
        self._mine, self._source = f"brief {session}", f"source of brief {session}"
        self._made = ""
        self._is_starting = False

    async def load(self) -> None:
        if not self._is_starting:
            self._made = await self.deck.call(GetBrief(self._session))

    def is_news(self, event: Event) -> bool:
        return isinstance(event, SessionChanged) and event.session.id == self._session

    @property
    def _brief(self) -> str:
        return EDITS.get(self._mine, self._made)

    def heading(self) -> str:
        return f"Starting {self._agent.name}…" if self._is_starting else f"Hand off to {named(self._agent)}"

    def lines(self) -> Iterator[Line]:
        if self._mine not in EDITS:
            yield [("This is all that it is told. It works in the same folder, in a new session.", "dim")]
        elif EDITS[self._source] != self._made:
            yield [("The session has gone on since you edited this.", "yellow")]
        else:
            yield [("Your edits are kept until you hand off or quit.", "dim")]
        yield []
        yield from block(self._brief, "│ ", "")

    def acts(self) -> dict[str, Act]:
        if self._is_starting:
            return {}
        acts = {"y": Act("hand off", self._send)} if self._brief.strip() else {}
        acts["e"] = Act("edit the brief", self._edit)
        return acts | ({"x": Act("discard my edits", self._discard)} if self._mine in EDITS else {})

    async def _edit(self) -> None:
        before, made = self._brief, self._made
        if (text := await edited(self.deck, "The brief", before)) != before:
            EDITS[self._source] = EDITS[self._source] if self._mine in EDITS else made
            EDITS[self._mine] = text

    def _discard(self) -> None:
        EDITS.pop(self._mine, None)
        EDITS.pop(self._source, None)

    async def _send(self) -> None:
        self._is_starting = True
        self.redraw()
        try:
            heir = await self.deck.call(HandOff(self._session, self._agent.id, self._brief))
        finally:
            self._is_starting = False
        self._discard()
        if self.deck.screen is self:
            await self.deck.open_session(heir.id)
        else:
            self.deck.say(f"Handed off to {heir.agent_name}.")
