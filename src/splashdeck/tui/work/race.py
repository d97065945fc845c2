"""A race's attempts, the best first."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from splashdeck.api.commands.races import GetRace, Pick
from splashdeck.api.commands.sessions import GetSession
from splashdeck.api.commands.tasks import Cancel, GetTask
from splashdeck.api.events import Event, RaceChanged, SessionChanged, SessionDeleted, TaskChanged
from splashdeck.model.board import standing
from splashdeck.model.lines import flat
from splashdeck.model.races import Entrant, Race
from splashdeck.model.sessions import Session
from splashdeck.model.standings import race_standing, task_standing
from splashdeck.model.statuses import task_status
from splashdeck.model.task_lines import elapsed, entrant_name, entrant_size, judgement_lines, judging
from splashdeck.model.tasks import Task
from splashdeck.model.words import count, duration, money, passes
from splashdeck.tui.app import DeckApp
from splashdeck.tui.dialogs.choices import Choices, Row
from splashdeck.tui.text import styled
from splashdeck.tui.words import mark
from splashdeck.tui.work.diff import DiffView
from splashdeck.tui.work.landing import LandingPreview, land
from splashdeck.tui.work.resuming import resume_acts
from splashdeck.tui.work.task import TaskView
from splashdeck.tui.work.view import Act, View


class RaceView(View[None]):
    _race: Race

    def __init__(self, deck: DeckApp, id: str) -> None:
        super().__init__(deck)
        self._of = id
        self._attempts: dict[str, tuple[Task, Session]] = {}
        self._choices: Choices[str] = Choices()
        self._has_moved = False

    def body(self) -> ComposeResult:
        yield self._choices

    async def load(self) -> None:
        race, attempts = await self.deck.call(GetRace(self._of)), {}
        for entrant in race.entrants:
            task = await self.deck.call(GetTask(entrant.task))
            attempts[task.id] = (task, await self.deck.call(GetSession(task.session)))
        self._race, self._attempts = race, attempts

    def is_news(self, event: Event) -> bool:
        match event:
            case RaceChanged(race):
                return race.id == self._of
            case TaskChanged(task):
                return task.race == self._of
            case SessionChanged(session):
                return session.task in self._attempts
        return isinstance(event, SessionDeleted)

    def has_clock(self) -> bool:
        return any(task.progress for task, _ in self._attempts.values())

    def heading(self) -> str:
        return f"Race {self._race.id} · {self._race.state} · {self._attempts[self._race.leader][0].title}"

    def draw(self) -> None:
        race, rows = self._race, list[Row[str]]()
        if race.state == "judging":
            rows += [styled((judging(race), "cyan")), Text()]
        if judged := [styled(*parts) for parts in judgement_lines(race)]:
            rows += [*judged, Text()]
        for place, entrant in enumerate(race.entrants, 1):
            rows += [(self._row(place, entrant), entrant.task), Text()]
        # Until the user has moved it, the cursor is on whichever attempt leads.
        leading = [entrant.task for entrant in race.entrants].index(race.leader)
        self._choices.show(rows, None if self._has_moved else leading)

    def _row(self, place: int, entrant: Entrant) -> Text:
        task, session = self._attempts[entrant.task]
        facts = (
            f"{count(entrant.files, 'file')} {entrant_size(entrant)}" if entrant.files else "",
            elapsed(task) or (duration(task.spent.seconds) if task.spent.seconds else ""),
            passes(task.passes) if task.passes > 1 else "",
            money(task.spent.cost, task.spent.currency) if task.spent.cost else "",
        )
        return styled(
            (f"{place}. {flat(entrant_name(self._race, entrant))}  ", "bold"),
            mark(task_status(task, session)),
            ("  picked" if self._race.picked == task.id else "", "green"),
            ("".join(f" · {fact}" for fact in facts if fact), "dim"),
            f"\n{flat(entrant.why)}" if entrant.why else "",
            (f"\n{flat(standing(task))}", "dim"),
        )

    def acts(self) -> dict[str, Act]:
        deck, race = self.deck, self._race
        current = self._choices.current if self._has_moved else race.leader
        task, session = self._attempts.get(current or "") or self._attempts[race.leader]
        acts = {"enter": Act("evidence", lambda: TaskView(deck, task.id, nested=True).open())}
        attempts = [each for each, _ in self._attempts.values()]
        offered, of_all = task_standing(task, session, None, attempts).acts, race_standing(race, attempts).acts
        if "pick" in offered and race.picked != task.id:
            acts["p"] = Act("pick", lambda: deck.call(Pick(task.id)))
        if "land" in offered:
            acts["a"] = Act("apply", partial(self._apply, task, session))
        if "resume" in of_all:
            acts |= resume_acts(deck, race, "resume all")
        acts["d"] = Act("diff", lambda: DiffView(deck, task.id, session.id).open())
        acts["o"] = Act("open session", lambda: deck.open_session(session.id))
        return acts | ({"x": Act("cancel all", lambda: deck.call(Cancel(race.id)))} if "cancel" in of_all else {})

    def on_choices_moved(self) -> None:
        self._has_moved = True
        self.redraw()

    def on_choices_chosen(self) -> None:
        self.act(self.acts()["enter"].run, "enter")

    async def _apply(self, task: Task, session: Session) -> None:
        if order := await LandingPreview(self.deck, task, session).open():
            await TaskView(self.deck, task.id, partial(land, self.deck, order), nested=True).open()
