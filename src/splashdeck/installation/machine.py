"""The home and the data folder that are being set up, and who may do that."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from splashdeck.installation.server import FOLDER_VARIABLES
from splashdeck.model.problems import blocked, usage
from splashdeck.services.surroundings import agent_sign
from splashdeck.system.executables import which
from splashdeck.system.paths import DataFolder, with_full_paths, with_home


@dataclass(frozen=True)
class Machine:
    env: dict[str, str]
    data: DataFolder
    aim: str = ""
    """After --home or --data-dir, what to add to a hint, whose commands would otherwise reach the usual daemon."""

    @property
    def home(self) -> str:
        return str(Path(self.env["HOME"]).resolve())

    def find(self, program: str) -> str | None:
        folders = self.env.get("SPLASHDECK_PATH", self.env.get("PATH", os.defpath)).split(os.pathsep)
        return which(program, os.pathsep.join(folder for folder in folders if Path(folder).is_absolute()))


def require_user(command: str) -> None:
    if sign := agent_sign(os.environ) or ("SPLASHDECK_WORKER" if os.environ.get("SPLASHDECK_WORKER") else None):
        raise blocked(
            f"An agent cannot run `splashdeck {command}`, and {sign} shows that one started this.",
            "Run it yourself, in a terminal of your own.",
        )


def enter(home: Path | None, data: Path | None) -> Machine:
    """Moves this process there, so that the daemon and the hosts that it starts follow."""
    usual = DataFolder.find()
    if data:
        data = with_home(data).resolve()
    if home:
        if not (home := with_home(home).resolve()).is_dir():
            raise usage(f"{home} is not a folder.", "Create it first, or leave out --home.")
        # Any of these would lead a trial back to the user's real files.
        for name in FOLDER_VARIABLES:
            os.environ.pop(name, None)
    os.environ["HOME"] = str(home or Path.home())
    if data:
        os.environ["SPLASHDECK_DATA_DIR"] = str(data)
    os.environ.update(with_full_paths(os.environ))
    found = DataFolder.find()
    moved = {"HOME": home, "SPLASHDECK_DATA_DIR": found.root if found != usual else None}
    settings = " ".join(f"{name}={shlex.quote(str(path))}" for name, path in moved.items() if path)
    return Machine(dict(os.environ), found, settings and f"\nPut this before each of these commands: {settings}")
