"""`splashdeck uninstall`."""

from splashdeck.cli import output
from splashdeck.cli.asking import confirm
from splashdeck.cli.invoke import DataDir, Json, Yes, run_alone
from splashdeck.cli.output import err, out
from splashdeck.cli.setup import Home, Hosts, print_changes
from splashdeck.model import exits
from splashdeck.model.problems import usage


def uninstall(
    *,
    host: Hosts = (),
    purge: bool = False,
    yes: Yes = False,
    home: Home = None,
    data_dir: DataDir = None,
    json: Json = False,
) -> int:
    """Take out of your agents' settings what `setup` put there, and remove the service and the launcher.

    What you have edited stays, and so does history.

    Parameters
    ----------
    purge
        Also delete the data folder, with all history. It refuses where that would lose work.
    """
    from splashdeck.installation import launcher, purging, service, updating
    from splashdeck.installation.connecting import Hookup
    from splashdeck.installation.machine import enter, require_user
    from splashdeck.system.service import installed_for

    async def work() -> int:
        require_user("uninstall")
        if purge and host:
            raise usage("--purge removes the data that every host uses.", "Leave out --host, or --purge.")
        machine, say = enter(home, data_dir), err if json else out
        if purge:
            await purging.require_purgeable(machine)
        if manager := None if host else installed_for(machine.data):
            await service.require_removable(manager)
        hookup = Hookup(machine, host, None)
        print_changes(hookup.outcomes, say, "Nothing of setup's is there.")
        if not hookup.outcomes:
            say.line(f"No agent was set up with the data folder {machine.data.root}.")
        entry = None if host else launcher.installed(machine.env)
        parts = {"service": manager and manager.name, "launcher": entry}
        say.lines([("Remove ", "red"), f"the {what} {name}."] for what, name in parts.items() if name)
        if has_data := purge and machine.data.root.is_dir():
            say.line(("Delete ", "red"), f"{machine.data.root}, with all sessions, evidence, worktrees and backups.")
        if ((is_changed := hookup.has_changes or bool(manager or entry)) or has_data) and not yes:
            await confirm("Go ahead?", "Nothing was removed")
        left = (await service.uninstall(machine.data)).authorship if manager else None
        hookup.apply()
        if entry:
            launcher.remove(machine.env)
        problems = [outcome.problem for outcome in hookup.outcomes if outcome.problem]
        # A host that could not be done still needs its receipts.
        is_purged = purge and not problems
        kept = await purging.purge(machine) if is_purged else [f"History and backups, in {machine.data.root}"]
        removal = updating.removal_for(updating.Environment.running())
        if manager and left == "edited":
            kept.append(f"{manager.file}, which you have edited")
        if json:
            output.json({"hosts": hookup.outcomes, "purged": is_purged, "kept": kept, "removal": removal})
        else:
            out.lines([("Kept: ", "dim"), one] for one in kept if is_purged or machine.data.root.is_dir())
            if (is_changed or has_data) and not problems:
                out.line("Done. An agent that is running keeps the server until you restart it.")
            if not (host or problems):
                out.line(f"To remove the program too, run `splashdeck stop`, and then: {removal}")
        for problem in problems:
            err.problem(problem)
        return exits.for_problem(problems[0]) if problems else 0

    return run_alone(work(), {"purged": False} if json else None)
