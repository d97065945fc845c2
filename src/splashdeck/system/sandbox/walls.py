"""What is hidden from everything that is confined, and the user's additions."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from splashdeck.model.settings import SandboxSettings
from splashdeck.system.paths import DataFolder, config_file, home_of
from splashdeck.system.places import places
from splashdeck.system.sandbox.confinement import Confinement, real
from splashdeck.system.sandbox.credentials import credential_paths


def common_walls(
    env: Mapping[str, str],
    settings: SandboxSettings,
    config: Path,
    data: DataFolder,
    private: Path,
    *,
    logins: Iterable[Path],
    own: Iterable[Path] = (),
    search_path: Iterable[str] = (),
) -> Confinement:
    """With no network, and nothing writable but what the user added. Of the agents' `logins`, its `own` are shown."""
    writable, readable = places(settings.writable, env), places(settings.readable, env)
    shown = real((home_of(env), *home_of(env).parents, *writable, *readable, *own))
    secret = [path for path in (*credential_paths(env), *logins) if real([path])[0] not in shown]
    # A program that is installed in an agent's folder is no login.
    programs = [Path(folder) for folder in search_path if Path(folder).parent in secret]
    usual = (DataFolder.find().root, config_file({}).parent)
    # The user may have put the settings in any folder, such as their home.
    ours = (data.root, *usual, config.parent if config.parent.name == "splashdeck" else config, config)
    hidden = dict.fromkeys((*secret, *ours, *places(settings.hidden, env)))
    return Confinement(private, writable, (*readable, *programs), tuple(hidden))


def state_places(folders: Iterable[str], env: Mapping[str, str], own_env: Mapping[str, str]) -> tuple[Path, ...]:
    """Where an agent's state is, and where it would be had no variable moved it."""
    folders = tuple(folders)
    return (*places(folders, {**env, **own_env}), *places(folders, {"HOME": str(home_of(env))}))
