"""/diff: the changed files, and one file's patch at a time."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Static

from splashdeck.api.commands.changes import GetChanges, GetFileDiff
from splashdeck.api.events import Event, FilesChanged, SessionChanged, TaskChanged
from splashdeck.model.diffs import Changes, FileDiff, Scope
from splashdeck.model.problems import usage
from splashdeck.model.words import count
from splashdeck.tui.app import DeckApp
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.drawing.diffs import counts, diff_heading, draw_diff
from splashdeck.tui.drawing.lines import Lines, wrapped
from splashdeck.tui.drawing.rows import joined
from splashdeck.tui.text import line, styled
from splashdeck.tui.work.view import Act, View

_SCOPES: dict[Scope, str] = {"branch": "Branch", "turn": "Last turn", "uncommitted": "Uncommitted"}
_MARKS = {"added": "A", "modified": "M", "deleted": "D", "renamed": "R"}
_BESIDE_FROM, _BESIDE_WIDTH, _ABOVE_ROWS = 110, 38, 4


async def diff(deck: DeckApp, argument: str) -> None:
    word = argument.strip().lower()
    scope = next((scope for scope, name in _SCOPES.items() if word in ("", scope, name.lower())), None)
    if scope is None:
        raise usage(f"{argument.strip()!r} is no scope.", "Give turn, uncommitted or branch.")
    id = deck.here.watched.id
    await DiffView(deck, id, id, scope).open()


class DiffView(View[None]):
    DEFAULT_CSS = f"""
    DiffView #files {{ margin-bottom: 1; }}
    DiffView Lines {{ width: 1fr; }}
    DiffView.-beside #both {{ layout: horizontal; }}
    DiffView.-beside #files {{ width: {_BESIDE_WIDTH}; margin: 0 2 0 0; }}
    """

    def __init__(self, deck: DeckApp, id: str, session: str, scope: Scope = "branch") -> None:
        """`id` is the session's, or that of a task in it."""
        super().__init__(deck)
        self._of, self._session, self._scope = id, session, scope
        self.files_of = session
        self._changes = Changes("", "", ())
        self._path = ""
        self._patch: FileDiff | None = None
        self._drawn: FileDiff | None = None
        self._whole: set[str] = set()
        self._relist = True
        self._files, self._sheet = Static(id="files"), Lines(lambda _: ())

    def body(self) -> ComposeResult:
        with Container(id="both"):
            yield from (self._files, self._sheet)

    @property
    def _at(self) -> int:
        return next((at for at, file in enumerate(self._changes.files) if file.path == self._path), 0)

    def is_news(self, event: Event) -> bool:
        match event:
            case FilesChanged(self._session):
                self._relist = True
            case SessionChanged(session) if session.id == self._session:
                self._relist = True
            case TaskChanged(task) if task.session == self._session:
                self._relist = True
        return self._relist

    async def load(self) -> None:
        if self._relist:
            self._relist, scope = False, self._scope
            try:
                changes = await self.deck.call(GetChanges(self._of, scope=scope, patches=False))
            except BaseException:
                self._relist = True
                raise
            if scope != self._scope:
                return
            self._changes = changes
        changes = self._changes
        if not changes.files:
            self._patch = None
            return
        file = changes.files[self._at]
        self._path, whole, had = file.path, file.path in self._whole, self._patch
        if not had or (had.path, had.id) != (file.path, file.id) or (whole and had.clipped):
            view = await self.deck.call(
                GetFileDiff(self._of, changes.base, changes.tree, file.path, file.old_path, whole)
            )
            if (changes, file.path) == (self._changes, self._path):
                self._patch = view.file

    def heading(self) -> str:
        files = self._changes.files
        total = counts(sum(file.added for file in files), sum(file.removed for file in files)).plain
        place = f" · file {self._at + 1}" if files[1:] else ""
        return f"Changes · {_SCOPES[self._scope]} · {count(len(files), 'file')}{total}{place}"

    def acts(self) -> dict[str, Act]:
        acts, scopes = {}, list(_SCOPES)
        if self._changes.files[1:]:
            forth, back = Act("", lambda: self._step(1)), Act("", lambda: self._step(-1))
            acts = {"right": forth, "right_square_bracket": forth, "left": back, "left_square_bracket": back}
            acts |= {"n": Act("next file", forth.run), "p": Act("previous", back.run), "f": Act("find", self._find)}
        if self._patch and self._patch.clipped and self._path not in self._whole:
            acts["w"] = Act("whole file", self._load_whole)
        following = scopes[(scopes.index(self._scope) + 1) % len(scopes)]
        return acts | {"s": Act(_SCOPES[following].lower(), lambda: self._choose_scope(following))}

    def draw(self) -> None:
        files, size = self._changes.files, self.app.size
        self.set_class(beside := size.width >= _BESIDE_FROM, "-beside")
        width, most = (_BESIDE_WIDTH, max(size.height - 6, 1)) if beside else (size.width - 5, _ABOVE_ROWS)
        at = self._at
        first = max(min(at - most // 2, len(files) - most), 0)
        rows = (
            Text.assemble(("▸ " if index == at else "  ", "cyan"), _row(file, width - 2, "bold" if index == at else ""))
            for index, file in enumerate(files[first : first + most], first)
        )
        self._files.update(Text("\n", no_wrap=True).join(rows))
        self._files.display = len(files) > 1
        patch = self._patch if self._patch and self._patch.path == self._path else None
        if not patch:
            words = "Loading…" if files else "" if self._relist else "Nothing has changed."
            self._sheet.show(lambda _: [styled((words, "dim"))], 0)
        elif patch is not self._drawn:
            self._sheet.show(lambda width: patch_rows(patch, width))
        self._drawn = patch

    def _step(self, by: int) -> None:
        files = self._changes.files
        self._path = files[(self._at + by) % len(files)].path
        self.reload()

    async def _find(self) -> None:
        rows = [(_row(file, min(self.app.size.width, 110) - 10), file.path) for file in self._changes.files]
        if path := await self.deck.ask(Picker("Go to a file", rows, start=self._at, typed=True)):
            self._path = path

    def _load_whole(self) -> None:
        self._whole.add(self._path)
        self.reload()

    def _choose_scope(self, scope: Scope) -> None:
        self._scope, self._changes, self._patch, self._relist = scope, Changes("", "", ()), None, True
        self.reload()


def patch_rows(file: FileDiff, width: int) -> Sequence[Text]:
    return joined((wrapped(diff_heading(file), width), draw_diff(file, width)))


def _row(file: FileDiff, width: int, style: str = "") -> Text:
    """A long path loses its start, which says least."""
    name, tail = line(file.path, style), counts(file.added, file.removed)
    room = max(width - 2 - tail.cell_len, 2)
    if name.cell_len > room:
        kept = line(name.plain[::-1])
        kept.truncate(room - 1)
        name = line(f"…{kept.plain[::-1]}", style)
    return Text.assemble((f"{_MARKS[file.status]} ", "dim"), name, tail)
