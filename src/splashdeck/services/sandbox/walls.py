"""What holds for everything that is confined: the sandbox in use, what is hidden, and the user's additions."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from splashdeck.model.agents import Agent
from splashdeck.model.sandbox import Isolation
from splashdeck.services.agents.catalogue import catalogue
from splashdeck.services.surroundings import Surroundings
from splashdeck.system.paths import DataFolder, config_file
from splashdeck.system.sandbox.confinement import Confinement, real
from splashdeck.system.sandbox.credentials import credential_paths, home_of
from splashdeck.system.sandbox.sandbox import NoSandbox, Sandbox, find_sandbox

_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")


async def sandbox_for(isolation: Isolation, around: Surroundings, data: DataFolder) -> Sandbox | NoSandbox:
    if not isolation.sandbox:
        return NoSandbox("The sandbox is turned off.", "Leave out --no-sandbox, and `enabled = false` in [sandbox].")
    return await find_sandbox(around.env, data.subfolder("sandboxes"))


def walls(around: Surroundings, data: DataFolder, private: Path, worker: Agent | None = None) -> Confinement:
    """With no network, and nothing writable but what the user added. A `worker` keeps sight of its own state."""
    env, settings = around.env, around.config.settings.sandbox
    writable, readable = places(settings.writable, env), places(settings.readable, env)
    logins = [path for agent in catalogue(around.config).values() for path in state_of(agent, env, usual_too=True)]
    # A program that is installed in an agent's folder is no login.
    programs = [Path(folder) for folder in around.search_path if any(Path(folder).parent == path for path in logins)]
    shown = real((*writable, *readable, *(state_of(worker, env) if worker else ())))
    secret = [path for path in (*credential_paths(env), *logins) if real([path])[0] not in shown]
    usual = (DataFolder.find().root, config_file({}).parent)
    config = around.config.path
    # The user may have put the settings in any folder, such as their home.
    ours = (data.root, *usual, config.parent if config.parent.name == "splashdeck" else config, config)
    hidden = dict.fromkeys((*secret, *ours, *places(settings.hidden, env)))
    return Confinement(private, writable, (*readable, *programs), tuple(hidden))


def state_of(agent: Agent, env: Mapping[str, str], *, usual_too: bool = False) -> tuple[Path, ...]:
    """`usual_too` adds where it would be, had no variable moved it."""
    usual = places(agent.state_folders, {"HOME": str(home_of(env))}) if usual_too else ()
    return (*places(agent.state_folders, {**env, **agent.env}), *usual)


def places(templates: Iterable[str], env: Mapping[str, str]) -> tuple[Path, ...]:
    """With `~`, `${NAME}` and `${NAME:-default}` filled in. One that needs a variable that is not set is left out."""
    texts = (_VARIABLE.sub(lambda found: env.get(found[1]) or found[2] or "\0", template) for template in templates)
    paths = (home_of(env) / text[2:] if text.startswith("~/") else Path(text) for text in texts if "\0" not in text)
    return tuple(path for path in paths if path.is_absolute())
