"""The daemon as a service of the user's own, under the platform's manager."""

import sys

from splashdeck.system.paths import DataFolder
from splashdeck.system.service.manager import Manager


def manager_for(data: DataFolder) -> Manager | None:
    """None on a platform that has none."""
    # Through a variable, so that the type checker reads every branch.
    platform: str = sys.platform
    if platform == "linux":
        from splashdeck.system.service.systemd import Systemd

        return Systemd(data)
    if platform == "darwin":
        from splashdeck.system.service.launchd import Launchd

        return Launchd(data)
    return None


def installed_for(data: DataFolder) -> Manager | None:
    """The manager of the service that `service install` wrote for this folder, even if it was edited since."""
    manager = None if data.run else manager_for(data)
    return manager if manager and manager.authorship() in ("ours", "edited") else None
