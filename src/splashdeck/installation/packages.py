"""What to tell the user about replacing or removing the program itself, for each way of installing it."""

import shlex

from splashdeck.model.problems import DeckError, usage
from splashdeck.system.program import Bundle


def replaced_by_hand(bundle: Bundle) -> DeckError:
    """A bundle knows of no address to fetch from, and most are not the user's to write to."""
    source, step = {
        "deb": ("a Debian package", "sudo apt install ./FILE.deb"),
        "pkg": ("a macOS installer", "open the new .pkg"),
        "setup": ("a Windows installer", "run the new installer"),
        "appimage": ("an AppImage", "run the new AppImage once"),
    }.get(bundle.kind, ("an archive", f"delete {bundle.folder} and unpack the new archive in its place"))
    return usage(
        f"This Splashdeck came from {source}, and is updated by installing a newer one. Your data is kept.",
        f"Download it, run `splashdeck stop`, and then: {step}",
    )


def removal_of(bundle: Bundle) -> str:
    folder = shlex.quote(str(bundle.folder))
    return {
        "deb": "sudo apt remove splashdeck",
        "pkg": f"sudo rm -r {folder} /usr/local/bin/splashdeck && sudo pkgutil --forget dev.splashdeck.cli",
        "setup": "uninstall Splashdeck in Settings, under Apps",
        "appimage": f"delete the AppImage, and its unpacked copy in {bundle.folder.parent}",
    }.get(bundle.kind, f"delete {bundle.folder}, and any link that you made to it")
