"""Gathers what a brief is made from."""

from msgspec.structs import replace

from splashdeck.git.diffs import file_counts, file_diffs
from splashdeck.git.repository import current_branch
from splashdeck.model.brief import Work, brief, worth_showing
from splashdeck.model.problems import DeckError
from splashdeck.services.changes.glances import ends_of, glance
from splashdeck.services.core import Core
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.recalling import standing_entries
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.workspace import Workspace


async def brief_of(core: Core, conversation: Conversation, book: TaskBook, caller: CallerEnv) -> str:
    session = conversation.record.session
    await conversation.transcript.save()
    entries = await standing_entries(core.store, session)
    try:
        workspace = await Workspace.of(core, session, caller)
        work: Work | str = await _work(workspace)
        if session.task and book[session.task].verification:
            # A verdict on other files than these would mislead.
            await book.observe(session.task, await workspace.snapshot())
    except DeckError as error:
        work = error.problem.message
    # Before anything is cut or quoted, which could leave a secret unrecognizable.
    return brief(session, entries, core.redactor.record(work), book[session.task] if session.task else None)


async def _work(workspace: Workspace) -> Work:
    git = workspace.git
    base, tree = await ends_of("branch", workspace, None, await glance(workspace))
    files = await file_counts(git, base, tree)
    names = [name.encode() for file in worth_showing(files) for name in (file.path, file.old_path) if name]
    patches = {file.path: file.patch for file in await file_diffs(git, base, tree, *names)} if names else {}
    shown = tuple(replace(file, patch=patches.get(file.path, "")) for file in files)
    return Work(await current_branch(git), base, shown)
