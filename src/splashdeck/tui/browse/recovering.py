"""Ctrl+R: the way out of whatever keeps the open session from going on."""

from splashdeck.api.commands.archive import GetDamage, RestoreSession
from splashdeck.api.commands.projects import GetProjectFile, TrustProjectFile
from splashdeck.api.commands.sessions import Connect, Prepare
from splashdeck.model.preparation import PARTLY_HIDDEN, RUNS_AS_YOU, ProjectFile
from splashdeck.model.problems import DeckError
from splashdeck.model.providers import needs_provider
from splashdeck.model.sessions import Session
from splashdeck.system.display import exact
from splashdeck.tui.app import DeckApp
from splashdeck.tui.browse.starting import connect_quietly, project_folder
from splashdeck.tui.dialogs.pager import Pager
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.slash import COMMANDS
from splashdeck.tui.text import line, of_problem, styled


async def recover(app: DeckApp) -> None:
    session = app.here.watched.session
    if session.archived:
        await app.call(RestoreSession(session.id))
    elif session.preparation and session.preparation.state in ("untrusted", "failed"):
        await _settle_setup(app, session)
    elif session.limit:
        await COMMANDS["handoff"].run(app, "")
    elif session.is_busy or (session.connected and session.state == "idle"):
        app.say(f"{session.agent_name} is {'connected' if session.connected else 'on its way'}.")
    elif needs_provider(session.problem):
        from splashdeck.tui.browse.providers import set_up

        if await set_up(app):
            await _reconnect(app, session)
    elif damage := await app.call(GetDamage(session.id)):
        if await app.ask(Picker("The worktree is damaged", [(line("Restore it"), True)], note=of_problem(damage))):
            await app.call(RestoreSession(session.id))
            await _reconnect(app, session)
    else:
        await _reconnect(app, session)


async def _reconnect(app: DeckApp, session: Session) -> None:
    try:
        await app.call(Connect(session.id))
    except DeckError as error:
        if error.problem.remedy != "start_fresh":
            raise
        rows = [(line("Leave it for now"), False), (line("Continue without the agent's memory"), True)]
        if not await app.ask(Picker(error.problem.message, rows, note=styled((error.problem.detail[-400:], "dim")))):
            return
        await app.call(Connect(session.id, fresh=True))
    app.say(f"{session.agent_name} is connected.")


async def _settle_setup(app: DeckApp, session: Session) -> None:
    preparation = session.preparation
    if preparation and preparation.state == "failed":
        rows = [(line("Retry setup"), False), (line("Skip setup"), True)]
        skip = await app.ask(Picker("Setup failed", rows))
    else:
        folder = project_folder(app)
        file = await app.call(GetProjectFile(folder))
        skip = await _ask_trust(app, folder, file) if file and not file.trusted else False
    if skip is None:
        return
    session = await app.call(Prepare(session.id, skip))
    if session.preparation and session.preparation.state == "untrusted":
        await _settle_setup(app, session)
    else:
        await connect_quietly(app, session.id)


async def _ask_trust(app: DeckApp, folder: str, file: ProjectFile) -> bool | None:
    """Whether to skip setup."""
    text = styled(f"{exact(file.path)} asks to:\n")
    for title, items in file.recipe.asks:
        text.append(f"\n{title}\n", "dim")
        for row in (row for item in items for row in exact(item).split("\n")):
            text.append("│ ", "dim").append(f"{row}\n")
    text.append(f"\n{PARTLY_HIDDEN}" if file.masked else "", "yellow").append(f"\n{RUNS_AS_YOU}", "yellow")
    # No letter answers, since the user may be typing a prompt already.
    key = await app.ask(
        Pager("Trust this project's file?", text, {"ctrl+y": "trust and set up", "ctrl+x": "skip setup"})
    )
    if key == "ctrl+y":
        await app.call(TrustProjectFile(folder, file.digest))
    return key == "ctrl+x" if key else None
