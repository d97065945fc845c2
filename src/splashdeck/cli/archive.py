"""`splashdeck sessions archive`, `restore`, `delete`, `disk` and `tidy`."""

from splashdeck.api.client import Client
from splashdeck.api.commands import archive as api
from splashdeck.api.commands.sessions import WatchSession
from splashdeck.cli import output
from splashdeck.cli.asking import confirm
from splashdeck.cli.entries import print_entry
from splashdeck.cli.invoke import Id, Json, Yes, invoke
from splashdeck.cli.output import Printer, err, out
from splashdeck.model.archive import Deletion
from splashdeck.model.lines import Part
from splashdeck.model.transcript import Notice
from splashdeck.model.words import shown_size
from splashdeck.system.display import one_line


def archive(id: Id, /, *, json: Json = False) -> int:
    """Put a session and its worktree away. Only known caches are discarded."""

    async def work(client: Client) -> None:
        session = await client.call(api.ArchiveSession(id))
        if json:
            output.json(session)
        else:
            out.line(f"Archived. To bring it back, run: splashdeck sessions restore {session.id}")

    return invoke(work, {} if json else None)


def restore(id: Id, /, *, json: Json = False) -> int:
    """Bring an archived session back, or mend a worktree that has vanished."""

    async def work(client: Client) -> None:
        before = {entry.id for entry in (await client.call(WatchSession(id))).page.entries}
        session = await client.call(api.RestoreSession(id))
        # What could not be brought back as it was is told in the transcript.
        for entry in (await client.call(WatchSession(id))).page.entries:
            if isinstance(entry, Notice) and entry.id > max(before, default=0):
                print_entry(err if json else out, entry)
        if json:
            output.json(session)
            return
        out.line(f"Session {session.id} is in {session.folder}.")
        if session.worktree:
            out.line(f"Its branch is {session.worktree.branch}.")
        if session.preparation and session.preparation.state == "skipped" and session.preparation.problem:
            out.line((session.preparation.problem.message, "yellow"), " Set it up again from its page.")

    return invoke(work, {} if json else None)


def delete(id: Id, /, *, yes: Yes = False, json: Json = False) -> int:
    """Delete a session for good, after listing what goes with it."""

    async def work(client: Client) -> None:
        plan = await client.call(api.PlanDeletion(id))
        _show(err if json else out, plan)
        if not yes:
            await confirm("Delete it for good?", "Nothing was deleted")
        await client.call(api.DeleteSession(plan.session, plan.id))
        if json:
            output.json(plan)
        else:
            out.line("Deleted.")

    return invoke(work, {} if json else None)


def disk(*, json: Json = False) -> int:
    """Show how much disk each worktree and archive takes."""

    async def work(client: Client) -> None:
        uses = await client.call(api.MeasureDisk())
        if json:
            output.json(uses)
            return
        rows: list[list[Part]] = []
        for use in uses:
            state = "archived" if use.archived else "landed" if use.landed else "in use"
            rows.append([use.session, shown_size(use.size), state, use.title])
        if rows:
            out.table(["SESSION", "SIZE", "STATE", "TITLE"], rows)
        else:
            out.line("No session has a worktree.")
        if any(use.landed for use in uses):
            out.line("To archive those that have landed, run: splashdeck sessions tidy")

    return invoke(work, {} if json else None)


def tidy(*, json: Json = False) -> int:
    """Archive the sessions that have nothing new since their work landed."""

    async def work(client: Client) -> None:
        archived = await client.call(api.TidyUp())
        if json:
            output.json(archived)
        else:
            out.line(f"Archived {', '.join(archived)}." if archived else "There is nothing to tidy up.")

    return invoke(work, {} if json else None)


def _show(printer: Printer, plan: Deletion) -> None:
    printer.line((f"Deleting {plan.session} ({one_line(plan.title) or 'Untitled'}) discards:", "bold"))
    for loss in plan.goes:
        printer.line(f"  {one_line(loss.what)}", ("" if loss.size is None else f"  {shown_size(loss.size)}", "dim"))
        for item in (*loss.items, *([f"and {loss.more:,} more"] if loss.more else [])):
            printer.line(f"      {one_line(item)}")
    for sentence in plan.stays:
        printer.line(one_line(sentence))
