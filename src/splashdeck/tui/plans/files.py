"""A plan's text outside the daemon: in a file of the user's, or being edited."""

from pathlib import Path

from splashdeck.api.commands import MAX_REQUEST_BYTES
from splashdeck.api.commands.design import EditPlan, ExportPlan
from splashdeck.api.commands.plan_review import CheckPlan
from splashdeck.model.plans import WorkPlan
from splashdeck.model.problems import failed, usage
from splashdeck.system.desktop import editing, editor_of
from splashdeck.system.documents import read_bytes, users_text
from splashdeck.system.far import file_name
from splashdeck.system.paths import full_path, write_private
from splashdeck.system.processes import describe_exit
from splashdeck.tui.app import DeckApp
from splashdeck.tui.dialogs.field import Field
from splashdeck.tui.native.lending import run_on_terminal
from splashdeck.tui.work.page import Question


def read_plan(deck: DeckApp, folder: str, name: str) -> str:
    if (text := _text_in(path := _path(deck, folder, name))) is None:
        raise usage(f"No plan has the id {name}, and there is no file {path}.", "/plans all lists the plans.")
    return text


async def save(deck: DeckApp, plan: WorkPlan, number: int) -> None:
    name = await deck.ask(Field(f"Save revision {number} as", f"plan-{file_name(plan.id)}.json"))
    if not (name and name.strip()):
        return
    path, text = _path(deck, plan.folder, name.strip()), await deck.call(ExportPlan(plan.id, number))
    if path.is_file() and not await Question(deck, "Replace the file?", [[str(path)]], "replace it", "keep it").open():
        return
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise usage(f"Cannot write {path}: {error.strerror}.", "Give another name.") from None
    deck.say(f"Saved as {path}")


def kept_edit(deck: DeckApp, plan: WorkPlan) -> Path | None:
    """One that is not stored yet. Its name ends with the revision that it began from."""
    return next(_edits(deck).glob(f"{file_name(plan.id)}-*.json"), None)


async def edit(deck: DeckApp, plan: WorkPlan) -> None:
    """The editor's file stays until the daemon has taken its text, so that no fault and no crash loses that."""
    number, editor = len(plan.revisions), editor_of(deck.link.env)
    given = await deck.call(ExportPlan(plan.id, number))
    if not (path := kept_edit(deck, plan)):
        path = _edits(deck) / f"{file_name(plan.id)}-{number}.json"
        path.parent.mkdir(mode=0o700, exist_ok=True)
        write_private(path, given.encode())
    status = await run_on_terminal(deck, editing(editor, str(path)), env=deck.link.env)
    if is_same := (text := _text_in(path) or given) == given:
        path.unlink(missing_ok=True)
    if status:
        raise failed(f"The editor, {editor}, {describe_exit(status)}.", "$VISUAL or $EDITOR names the editor.")
    if is_same:
        deck.say("Nothing was changed.")
        return
    if fault := await deck.call(CheckPlan(text)):
        place = f"Line {fault.line}: {text.split(chr(10))[fault.line - 1].strip()[:200]}" if fault.line else ""
        raise usage(fault.problem.message, "\n".join(filter(None, (place, fault.problem.hint))))
    if (began := path.stem.rpartition("-")[2]) != str(number):
        told = f"You began it on revision {began}, so it leaves out what has changed since, up to revision {number}."
        if not await Question(deck, "Store this edit?", [[told]], "store it", "not yet").open():
            return
    await deck.call(EditPlan(plan.id, number, text, critique=None))
    path.unlink()


async def discard(deck: DeckApp, path: Path) -> None:
    if await Question(deck, "Discard your edit?", [["It is not stored anywhere else."]], "discard", "keep it").open():
        path.unlink(missing_ok=True)


def _text_in(path: Path) -> str | None:
    data = read_bytes(path, MAX_REQUEST_BYTES)
    return None if data is None else users_text(data, f"The plan in {path}")


def _edits(deck: DeckApp) -> Path:
    return deck.link.data.own / "edits"


def _path(deck: DeckApp, folder: str, name: str) -> Path:
    """Files are on this machine, where a host's folder means nothing."""
    folder = full_path(Path()) if deck.link.remote else folder
    return Path(deck.link.env.get("HOME", "~"), name[2:]) if name.startswith("~/") else Path(folder, name)
