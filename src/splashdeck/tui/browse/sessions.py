"""/sessions, /resume and /search."""

from rich.text import Text

from splashdeck.api.commands.history import KeepPreview, ListHistory, PreviewHistory
from splashdeck.api.commands.library import Search
from splashdeck.api.commands.sessions import ListSessions
from splashdeck.model.library import Filter, Hit
from splashdeck.system.display import plain
from splashdeck.tui.app import DeckApp
from splashdeck.tui.browse.hosts import go_to, rows_anywhere
from splashdeck.tui.browse.rows import columns, session_rows
from splashdeck.tui.browse.starting import project_folder
from splashdeck.tui.dialogs.choices import Row
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.text import line
from splashdeck.tui.welcome.agents import foremost
from splashdeck.tui.words import when

_FRAME = 10
_LEAD_CHARS = 24
"""Of a snippet, before its first match."""
_HITS_EACH = 3
_ROLES = {"user": "you", "turn_end": "error"}

Place = tuple[str, int | None]
"""A session, and an entry of it."""


class LivePicker(Picker[str]):
    """Sessions, whose rows change as they do."""

    def __init__(self, deck: DeckApp, title: str, keys: str = "") -> None:
        self.deck = deck
        super().__init__(title, self.rows(), typed=False, keys=keys)

    @property
    def room(self) -> int:
        return self.deck.size.width - _FRAME

    def rows(self) -> list[Row[str]]:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.deck.mirror.listeners.append(self._draw)

    def on_unmount(self) -> None:
        self.deck.mirror.listeners.remove(self._draw)

    def _draw(self) -> None:
        self.choices.show(self.rows())


class Switcher(LivePicker):
    def __init__(self, deck: DeckApp) -> None:
        self._order: dict[str, None] = {}
        """A row keeps its place and its number while the list is open."""
        super().__init__(deck, "Running sessions")

    def rows(self) -> list[Row[str]]:
        mirror, here = self.deck.mirror, self.deck.open.watched.id if self.deck.open else None
        live = (
            s
            for s in mirror.latest()
            if s.connected or s.lent or s.attention or mirror.is_at_work(s) or self.deck.drafts.get(s.id)
        )
        self._order |= {session.id: None for session in live if session.id != here}
        sessions = (mirror.sessions[id] for id in self._order if id in mirror.sessions)
        machines = self.deck.elsewhere.machines()
        others = [(m, s) for m in machines for s in m.sessions if s.connected or s.attention or s.is_busy]
        return [*rows_anywhere(self.deck, [*((None, session) for session in sessions), *others], self.room)]


async def switch(app: DeckApp, argument: str) -> None:
    switcher = Switcher(app)
    if not switcher.choices.values:
        app.say(f"No {'other ' * bool(app.open)}session is running. /resume lists the earlier ones.")
    elif id := await app.ask(switcher):
        await (app.open_session(id) if id in app.mirror.sessions else go_to(app, id))


async def resume(app: DeckApp, argument: str) -> None:
    folder, here = project_folder(app), app.open.watched.session if app.open else None
    project = app.mirror.project_at(folder)
    saved = await app.call(ListSessions(Filter(project.id, status="unarchived"))) if project else ()
    if any(session.id == argument.strip() for session in saved):
        await app.open_session(argument.strip())
        return
    sessions = (session for session in saved if not here or session.id != here.id)
    rows: list[Row[tuple[bool, str]]] = [
        (text, (False, id)) for text, id in session_rows(app.mirror, sessions, folder, app.size.width - _FRAME)
    ] or [line("This project has no earlier session.", "dim")]
    agents = {r.id: r.name for r in foremost(list(app.welcome.reports.values())) if not r.problem}
    for id, name in (({here.agent: here.agent_name} if here else {}) | agents).items():
        rows.append((line(f"From {name}'s own history…", "dim"), (True, id)))
    match await app.ask(Picker("Resume a session", rows, typed=True, words=argument.strip())):
        case True, str(agent):
            await _from_history(app, agent, folder)
        case False, str(id):
            await app.open_session(id)


async def _from_history(app: DeckApp, agent: str, folder: str) -> None:
    app.say("Asking the agent…")
    listing = await app.call(ListHistory(agent, folder, refresh=True))
    app.messages.clear()
    if not listing.rows:
        app.say("It keeps no conversation of this folder." if listing.abilities.lists else "It cannot list them.")
        return
    cells = [
        [
            (row.listed.title or row.listed.id, ""),
            ("new activity", "yellow") if row.newer else ("added" * bool(row.session), "dim"),
            (when(row.listed.updated) if row.listed.updated else "", "dim"),
        ]
        for row in listing.rows
    ]
    more = line("It has more: splashdeck sessions history --all", "dim") if listing.more else None
    rows = list(zip(columns(cells, app.size.width - _FRAME), listing.rows, strict=True))
    if chosen := await app.ask(Picker("The agent's own history", rows, note=more)):
        id = None if chosen.newer else chosen.session
        if id is None:
            app.say("Reading the conversation…")
            preview = await app.call(PreviewHistory(agent, chosen.listed.id, chosen.listed.folder))
            id = (await app.call(KeepPreview(preview.session.id))).session.id
        await app.open_session(id)


async def search(app: DeckApp, argument: str) -> None:
    async def find(words: str) -> list[Row[Place]]:
        findings = await app.call(Search(words, each=_HITS_EACH))
        sessions = (found.session for found in findings.found)
        titles = session_rows(app.mirror, sessions, project_folder(app), app.size.width - _FRAME)
        rows: list[Row[Place]] = []
        for found, (title, id) in zip(findings.found, titles, strict=True):
            # The first hit is on the session's own row, so that Enter goes to it.
            hits = [hit for hit in found.hits if hit.entry is not None]
            if hits:
                title.append("\n").append(_snippet(hits[0]))
            rows.append((title, (id, hits[0].entry if hits else None)))
            rows += [(_snippet(hit), (id, hit.entry)) for hit in hits[1:]]
        if findings.indexing:
            rows.append(line("Older history is still being indexed, so hits may be missing.", "yellow"))
        elif findings.cursor and words.strip():
            rows.append(line("There is more. Add a word to narrow it down.", "dim"))
        return rows

    if place := await app.ask(Picker("Search all sessions", source=find, words=argument.strip())):
        await app.open_session(*place)


def _snippet(hit: Hit) -> Text:
    text = line("")
    text.append(f"  {_ROLES.get(hit.kind, hit.kind)}: ", "dim")
    for index, part in enumerate(hit.parts):
        flat = plain(part.replace("\r\n", " ").replace("\n", " ").replace("\t", " "))
        if index == 0 and len(flat) > _LEAD_CHARS and hit.parts[1:]:
            flat = f"…{flat[-_LEAD_CHARS:]}"
        text.append(flat, "yellow underline" if index % 2 else "")
    return text
