"""Writing in the user's own editor."""

import tempfile
from pathlib import Path

from splashdeck.model.problems import failed
from splashdeck.system.desktop import editing, editor_of
from splashdeck.system.processes import describe_exit
from splashdeck.tui.app import DeckApp
from splashdeck.tui.native.lending import run_on_terminal


async def edit_text(app: DeckApp, text: str) -> str:
    """What the editor saved. If it fails, the file is kept where it holds anything new."""
    editor, given = editor_of(app.link.env), text.encode()
    try:
        with tempfile.NamedTemporaryFile(prefix="splashdeck-prompt-", suffix=".md", delete=False) as file:
            file.write(given)
        path = Path(file.name)
        status = await run_on_terminal(app, editing(editor, file.name), env=app.link.env)
        saved = path.read_bytes()
    except OSError as error:
        raise failed(f"Cannot use the editor's file: {error.strerror}.", "Your text is as it was.") from None
    kept = f"Your text is as it was. What the editor saved is in {path}"
    if status:
        if saved == given:
            path.unlink()
            kept = "Your text is as it was. $VISUAL or $EDITOR names the editor."
        raise failed(f"The editor, {editor}, {describe_exit(status)}.", kept)
    try:
        edited = saved.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise failed("The editor did not save UTF-8.", kept) from None
    path.unlink()
    return edited.replace("\r\n", "\n").removesuffix("\n")


async def run(app: DeckApp, argument: str) -> None:
    composer = app.here.composer
    if argument:
        composer.set_draft(argument)
    await composer.edit()
