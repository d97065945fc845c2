"""/tasks: every task and race, by where it stands."""

from rich.text import Text
from textual.app import ComposeResult

from splashdeck.api.commands.board import GetBoard
from splashdeck.api.commands.projects import ListProjects
from splashdeck.api.events import Event, RaceChanged, SessionChanged, SessionDeleted, TaskChanged
from splashdeck.model.base import now
from splashdeck.model.board import Card, Column
from splashdeck.model.lines import flat
from splashdeck.model.words import duration
from splashdeck.tui.app import DeckApp
from splashdeck.tui.dialogs.choices import Choices, Row
from splashdeck.tui.plans.running import RunView
from splashdeck.tui.text import styled
from splashdeck.tui.words import mark
from splashdeck.tui.work.race import RaceView
from splashdeck.tui.work.run import run
from splashdeck.tui.work.task import TaskView, show
from splashdeck.tui.work.view import Act, View

_MORE = 30


async def tasks(deck: DeckApp, argument: str) -> None:
    await (show(deck, argument) if argument.strip() else _Board(deck).open())


class _Board(View[None]):
    def __init__(self, deck: DeckApp) -> None:
        super().__init__(deck)
        self._columns: tuple[Column, ...] = ()
        self._projects: dict[str, str] = {}
        self._most: dict[str, int] = {}
        self._choices: Choices[str] = Choices()
        """Of cards' ids, and of lanes that have more."""

    def body(self) -> ComposeResult:
        yield self._choices

    @property
    def _cards(self) -> dict[str, Card]:
        return {card.id: card for column in self._columns for card in column.cards}

    async def load(self) -> None:
        self._columns = await self.deck.call(GetBoard(most=self._most))
        if any(card.project not in self._projects for card in self._cards.values()):
            self._projects = {project.id: project.name for project in await self.deck.call(ListProjects())}

    def is_news(self, event: Event) -> bool:
        if isinstance(event, SessionChanged):
            return event.session.task is not None
        return isinstance(event, TaskChanged | RaceChanged | SessionDeleted)

    def has_clock(self) -> bool:
        return any(card.began for card in self._cards.values())

    def heading(self) -> str:
        return "Tasks"

    def draw(self) -> None:
        rows: list[Row[str]] = []
        for column in self._columns:
            rows.append(styled((column.title, "bold"), (f" · {column.total:,}", "dim")))
            rows += [(self._row(card), card.id) for card in column.cards]
            if more := column.total - len(column.cards):
                rows.append((styled((f"{more:,} more", "dim")), column.lane))
            rows.append(Text())
        self._choices.show(rows or [styled("No tasks yet. An agent does one in a worktree, and its work is checked.")])

    def _row(self, card: Card) -> Text:
        leader = card.runners[0]
        seconds = int((now() - card.began).total_seconds()) if card.began else card.seconds
        facts = (
            f"race of {len(card.runners)}" if card.is_race else "plan" if card.is_plan else leader.name,
            self._projects.get(card.project, "") if len(self._projects) > 1 else "",
            duration(seconds) if seconds > 0 else "",
            f"{card.text}: {card.check}" if card.check else card.text,
        )
        row = styled(
            flat(card.title), "\n  ", mark(card.status), ("".join(f" · {flat(fact)}" for fact in facts if fact), "dim")
        )
        row.no_wrap, row.overflow = True, "ellipsis"
        return row

    def acts(self) -> dict[str, Act]:
        acts = {"enter": Act("open", self._open_card)} if self._columns else {}
        return acts | {"n": Act("new task", lambda: run(self.deck, ""))}

    def on_choices_chosen(self) -> None:
        self.act(self._open_card, "enter")

    async def _open_card(self) -> None:
        chosen = self._choices.current or ""
        if card := self._cards.get(chosen):
            view = RaceView if card.is_race else RunView if card.is_plan else TaskView
            await view(self.deck, card.id).open()
        self._most |= {column.lane: len(column.cards) + _MORE for column in self._columns if column.lane == chosen}
