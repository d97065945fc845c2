"""`splashdeck update`."""

import asyncio
import os
import shlex

from splashdeck.cli import output
from splashdeck.cli.invoke import Json
from splashdeck.cli.output import err, out
from splashdeck.model.problems import DeckError
from splashdeck.system.paths import DataFolder


def update(*, json: Json = False) -> int:
    """Upgrade Splashdeck from the git URL or the path that it was installed from. Your data is kept."""
    from splashdeck.installation import service, updating
    from splashdeck.installation.machine import require_user

    try:
        require_user("update")
        where, data = updating.Environment.running(), DataFolder.find()
        upgrade = updating.upgrade_for(where, os.environ)
        updating.require_rest(data)
        err.line((f"$ {shlex.join(upgrade.command)}", "dim"))
        paused = asyncio.run(service.pause(data))
        try:
            updated = updating.update(where, upgrade, data, os.environ)
        finally:
            if paused:
                paused.start()
                err.line("The service was started again.")
    except DeckError as error:
        return output.report(error.problem, {} if json else None)
    if updated.status:
        err.line(("error: ", "red"), f"{updated.installer} exited with {updated.status}. Installed: {updated.after}.")
    if json:
        output.json(updated)
    elif not updated.status:
        was = "as before" if updated.before == updated.after else f"in place of {updated.before}"
        out.line(f"Installed {updated.after} from {updated.source}, {was}.")
        out.lines([step] for step in updated.next)
    return updated.status
