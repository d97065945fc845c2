"""The first screen: the agents, what needs the user, and the project's sessions."""

import asyncio
import contextlib
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.events import Key
from textual.screen import Screen
from textual.widgets import Static

from splashdeck.api.commands.agents import CheckAgent, ListAgents
from splashdeck.api.commands.attention import Dismiss
from splashdeck.api.commands.projects import GetCheckout
from splashdeck.model.agents import AgentReport
from splashdeck.model.places import Checkout
from splashdeck.model.problems import DeckError
from splashdeck.tui.browse.rows import session_rows
from splashdeck.tui.dialogs.choices import Choices, Row
from splashdeck.tui.keys import hints
from splashdeck.tui.link import CONNECTING
from splashdeck.tui.messages import MessageBar
from splashdeck.tui.mirror import RECENT
from splashdeck.tui.slash import COMMANDS
from splashdeck.tui.text import line, of_problem, styled
from splashdeck.tui.welcome.agents import agent_rows, foremost
from splashdeck.tui.words import at_home

if TYPE_CHECKING:
    from splashdeck.tui.app import DeckApp

_NEEDS_SHOWN = 5


class Target(NamedTuple):
    kind: Literal["agent", "session", "command"]
    id: str


class WelcomeScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("w,W", "worktree"),
        ("p,P", "design"),
        ("d,D,delete", "dismiss_item"),
        # With priority, the keys that follow wait until its field is there. Here they would start sessions.
        Binding("slash", "commands", priority=True),
        ("question_mark", "app.help"),
    ]
    DEFAULT_CSS = """
    WelcomeScreen { padding: 0 1; overflow: hidden; }
    WelcomeScreen #top { margin: 1 0; text-wrap: nowrap; text-overflow: ellipsis; }
    WelcomeScreen #trouble { margin-bottom: 1; }
    WelcomeScreen Choices { height: 1fr; }
    WelcomeScreen #keys { margin-top: 1; text-style: dim; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def __init__(self, deck: "DeckApp") -> None:
        super().__init__()
        self._deck = deck
        self.reports: dict[str, AgentReport] = {}
        self._checked: dict[str, AgentReport] = {}
        self._checking: set[str] = set()
        self._checkout: Checkout | None = None
        self._top, self._trouble, self._keys = Static(id="top"), Static(id="trouble"), Static(id="keys")
        self.choices: Choices[Target] = Choices(numbered=True)
        self._is_acting = False

    def compose(self) -> ComposeResult:
        yield from (MessageBar(self._deck.messages), self._top, self._trouble, self.choices, self._keys)

    def on_mount(self) -> None:
        self._deck.mirror.listeners.append(lambda: self._draw() if self.reports else None)
        self._deck.link.on_change.append(self._draw)
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def on_screen_resume(self) -> None:
        self._draw()

    async def load(self, *, again: bool = False) -> None:
        """Returns once the agents are listed. Their probes answer later."""
        if self._deck.link.problem:
            self._deck.run_worker(self._load_when_up, group="welcome", exclusive=True)  # type: ignore[arg-type]
            return
        found = await self._deck.call(ListAgents())
        if again:
            self._checked.clear()
        unchecked = [r.id for r in found if not r.problem and r.id not in {*self._checked, *self._checking}]
        self.reports = {r.id: r if r.problem else self._checked.get(r.id, r) for r in found}
        self._checking.update(unchecked)
        self._draw()
        self._deck.attempt(asyncio.gather(self._ask_git(), *(self._check(id, again) for id in unchecked)))

    def forget_checks(self) -> None:
        """Those that found a problem, which may have been mended."""
        self._checked = {id: report for id, report in self._checked.items() if not report.problem}

    async def _load_when_up(self) -> None:
        await self._deck.link.ready.wait()
        self._deck.attempt(self.load())

    async def _ask_git(self) -> None:
        with contextlib.suppress(DeckError):
            self._checkout = await self._deck.call(GetCheckout(self._deck.folder))
            self._draw()

    async def _check(self, id: str, again: bool) -> None:
        with contextlib.suppress(DeckError):  # The link's own line tells of that.
            self.reports[id] = self._checked[id] = await self._deck.call(CheckAgent(id, again))
        self._checking.discard(id)
        self._draw()

    # Drawing

    def _draw(self) -> None:
        deck = self._deck
        if deck.open or not self.is_attached:
            return
        problem, checkout = deck.link.problem, self._checkout
        facts = [f"{deck.link.remote}:" * bool(deck.link.remote) + at_home(deck.folder, deck.link.home)]
        if checkout:
            facts += [checkout.branch, f"{checkout.changed} changed" if checkout.changed else ""]
        if problem is not CONNECTING and not deck.link.server.history:
            facts.append("no history")
        self._top.update(Text.assemble(("Splashdeck  ", "bold"), line(" · ".join(filter(None, facts)), "dim")))
        self._trouble.display = problem is not None
        if problem:
            self._trouble.update(styled(("Connecting…", "dim")) if problem is CONNECTING else of_problem(problem))
        self.choices.show(self._rows(self.size.width - 5) if self.reports else [])
        self.on_choices_moved()

    def _rows(self, width: int) -> list[Row[Target]]:
        mirror, folder = self._deck.mirror, self._deck.folder
        agents = foremost(list(self.reports.values()))
        rows: list[Row[Target]] = [line("Start a session", "bold")]
        rows += zip(agent_rows(agents, width, self._checking), (Target("agent", r.id) for r in agents), strict=True)
        if more := len(self.reports) - len(agents):
            rows.append((line(f"More agents ({more})…", "dim"), Target("command", "agents")))

        project, needy = mirror.project_at(folder), mirror.in_need()
        others = [session for session in mirror.latest() if not (session.attention or mirror.is_part(session))]
        running = [session for session in others if mirror.is_at_work(session)]
        recent = [s for s in others if project and s.project == project.id and not mirror.is_at_work(s)]
        groups = (
            ("Needs you", needy[:_NEEDS_SHOWN], "attention" if needy[_NEEDS_SHOWN:] else ""),
            ("Running", running, ""),
            ("Recent", recent[:RECENT], "resume" if recent else ""),
        )
        drawn = iter(session_rows(mirror, (s for _, sessions, _ in groups for s in sessions), folder, width))
        for title, sessions, command in groups:
            if sessions:
                rows += [Text(), line(title, "bold")]
                rows += [(text, Target("session", id)) for _, (text, id) in zip(sessions, drawn, strict=False)]
            if command:
                label = f"More ({len(needy) - _NEEDS_SHOWN})…" if command == "attention" else "All sessions…"
                rows.append((line(label, "dim"), Target("command", command)))
        if machines := self._deck.elsewhere.machines():
            from splashdeck.tui.browse.hosts import machine_rows, rows_anywhere

            waiting = rows_anywhere(self._deck, self._deck.elsewhere.in_need()[:_NEEDS_SHOWN], width)
            rows += [Text(), line("Other machines", "bold"), *((text, Target("session", key)) for text, key in waiting)]
            rows += [(text, Target("command", f"hosts {m.name}")) for text, m in machine_rows(machines, width)]
        return rows

    def on_choices_moved(self) -> None:
        keys = {}
        match self.choices.current:
            case Target("agent", id):
                keys = {"enter": "start", "w": "worktree", "p": "plan"}
                if program := self.reports[id].own_interface:
                    keys["ctrl+t"] = program
            case Target(_, id):
                session = self._deck.mirror.sessions.get(id)
                can_go = session and session.attention and session.attention.entry is None
                keys = {"enter": "open", **({"d": "dismiss"} if can_go else {})}
        self._keys.update(line(hints({**keys, "slash": "commands", "f1": "help", "ctrl+q": "quit"})))

    # Acting

    def on_key(self, event: Key) -> None:
        self.choices.choose_by_number(event)

    def on_choices_chosen(self, event: Choices.Chosen) -> None:
        self._act(event.value)

    def action_worktree(self) -> None:
        if self.agent:
            self._act(Target("agent", self.agent), worktree=True)

    def action_design(self) -> None:
        if self.agent:
            self._act(Target("agent", self.agent), worktree=True, design=True)

    @property
    def agent(self) -> str:
        """The one under the cursor, if any."""
        return target.id if (target := self.choices.current) and target.kind == "agent" else ""

    def action_dismiss_item(self) -> None:
        session = self._deck.mirror.sessions.get(self.choices.current.id if self.choices.current else "")
        if session and session.attention:
            self._deck.attempt(self._deck.call(Dismiss(session.id, session.attention.since)))

    async def action_commands(self) -> None:
        from splashdeck.tui.browse.help import choose_command

        await choose_command(self._deck)

    def _act(self, target: Target, *, worktree: bool = False, design: bool = False) -> None:
        from splashdeck.tui.browse.starting import new, start

        async def act() -> None:
            deck = self._deck
            try:
                match target:
                    case Target("agent", id):
                        await start(deck, deck.folder, id, worktree=worktree, design=design)
                    case Target("session", id):
                        await deck.attend(id)
                    case Target(_, "agents"):
                        await new(deck, "")
                    case Target(_, typed):
                        name, _, argument = typed.partition(" ")
                        deck.attempt(COMMANDS[name].run(deck, argument))
            finally:
                self._is_acting = False

        # A second Enter must not make a second session.
        if not self._is_acting:
            self._is_acting = True
            self._deck.attempt(act())
