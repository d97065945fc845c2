import os
import plistlib
import socket
import subprocess
import sys

import pytest

from splashdeck.installation import service
from splashdeck.model.problems import DeckError
from splashdeck.system import instance
from splashdeck.system.service.launchd import Launchd
from splashdeck.system.service.systemd import Systemd
from tests.support.steps import say, wait_for_file
from tests.support.world import SUPPORT, is_alive, wait_until

ODD = """it's "a" 100%h $HOME ${X} \\n <é>"""


@pytest.fixture
def managed(world, monkeypatch):
    """The world, also for this process, with a stand-in for each manager."""
    folder = world.root / "manager"
    for name in ("systemctl", "launchctl"):
        world.program(name, f'exec {sys.executable} -I -S {SUPPORT}/service_manager.py {folder} "$@"', folder)
    world.env["PATH"] = f"{folder}:{world.env['PATH']}"
    for name, value in world.env.items():
        monkeypatch.setenv(name, value)
    return world


def test_the_service_waits_for_a_busy_daemon_and_other_commands_go_through_it(managed):
    world, go = managed, managed.root / "go"
    world.play(wait_for_file(go), say("Finished."))
    turn = world.start("exec", "Work", "--json")
    wait_until(world.prompts)
    first = instance.running(world.data).pid

    installed = world.cli("service", "install", "--port", "0", "--json", env={"ANTHROPIC_API_KEY": "dummy-key"}).json
    assert (installed["state"], installed["authorship"], installed["enabled"]) == ("waiting", "ours", True)
    assert "dummy-key" not in Systemd(world.data).file.read_text()
    go.touch()
    assert world.finish(turn).json["text"] == "Finished."

    # The one that waits must not take the place of the one that is stopped.
    assert world.cli("stop", "--json").json == {"stopped": True, "pid": first}
    assert not is_alive(installed["pid"])
    assert service.status(world.data).state == "stopped"

    go.unlink()
    world.play(wait_for_file(go), say("Again."))
    turn = world.start("exec", "Work", "--json")
    wait_until(lambda: len(world.prompts()) == 2)
    running = service.status(world.data)
    assert (running.state, running.pid) == ("running", instance.running(world.data).pid)
    assert world.cli("uninstall", "--yes").code == 3
    go.touch()
    assert world.finish(turn).json["text"] == "Again."

    wait_until(lambda: not world.call("daemon/is_at_work"))
    assert world.cli("uninstall", "--yes").code == 0
    assert (service.status(world.data).state, instance.is_claimed(world.data)) == ("absent", False)


async def test_a_launchd_agent_is_installed_paused_for_an_update_and_removed(managed, monkeypatch):
    for module in ("installation", "system"):
        monkeypatch.setattr(f"splashdeck.{module}.service.manager_for", Launchd)
    installed = await service.install(managed.data, ["--port=0"], managed.env, until_logout=False)
    assert (installed.state, installed.manager, installed.notes) == ("running", "launchd", ())
    assert await service.install(managed.data, ["--port=0"], managed.env, until_logout=False) == installed

    assert isinstance(await service.pause(managed.data), Launchd)
    assert service.status(managed.data).state == "stopped"
    assert (await service.uninstall(managed.data)).state == "absent"
    assert list((managed.home / "Library/LaunchAgents").iterdir()) == []


async def test_a_service_that_cannot_start_says_why_and_is_turned_off(managed):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(DeckError) as error:
        await service.install(managed.data, [f"--port={taken.getsockname()[1]}"], managed.env, until_logout=False)
    assert "Address already in use" in error.value.problem.hint
    assert not service.status(managed.data).enabled


@pytest.mark.parametrize(
    ("change", "authorship"),
    [
        (lambda text: text.replace("RestartSec=2", "RestartSec=9"), "edited"),
        (lambda text: text + "[Service]\nNice=5\n", "edited"),
        (lambda text: "[Service]\nExecStart=/bin/true\n", "foreign"),
    ],
)
async def test_a_unit_that_is_the_users_is_neither_replaced_nor_removed(managed, change, authorship):
    unit = Systemd(managed.data)
    unit.file.parent.mkdir(parents=True)
    unit.file.write_text(text := change(unit.render(["/bin/true"], {})))
    with pytest.raises(DeckError) as error:
        await service.install(managed.data, [], managed.env, until_logout=False)
    assert error.value.problem.kind == "refused"
    assert (await service.uninstall(managed.data)).authorship == authorship
    assert unit.file.read_text() == text


async def test_nothing_is_written_where_the_service_could_not_last(managed, monkeypatch):
    async def hint(options=(), **env):
        with pytest.raises(DeckError) as error:
            await service.install(managed.data, list(options), managed.env | env, until_logout=False)
        return error.value.problem.hint

    monkeypatch.setattr(Systemd, "lingers", lambda self: False)
    assert "loginctl enable-linger" in await hint(SSH_CONNECTION="yes")
    assert "Rename it" in await hint(["--name=a\nExecStartPre=/bin/false"])
    monkeypatch.setenv("PATH", str(managed.bin))
    assert "No systemd user manager" in service.status(managed.data).notes[0]
    assert await hint() == service.status(managed.data).notes[1]
    assert not (managed.home / ".config").exists()


def test_only_places_and_languages_are_kept_from_the_environment():
    kept = {"SHELL": "/bin/zsh", "LANG": "de_DE.UTF-8", "CODEX_HOME": "/codex"}
    secret = {"OPENAI_API_KEY": "x", "HTTPS_PROXY": "http://me:x@proxy", "CLAUDE_CODE_OAUTH_TOKEN": "x"}
    path = {"PATH": "/shop/.venv/bin:/nvm/bin::bin:/usr/bin:/nvm/bin", "VIRTUAL_ENV": "/shop/.venv"}
    assert service.environment_for(kept | secret | path) == kept | {"PATH": "/nvm/bin:/usr/bin"}


def test_systemd_reads_odd_paths_as_they_were_meant(world):
    program = world.program("splashdeck", "true", world.root / "100%h sure")
    unit, env = world.root / "odd.service", world.env | {"XDG_RUNTIME_DIR": str(world.root)}

    def read(command):
        unit.write_text(Systemd(world.data).render(command, {"PLACE": ODD}))
        verify = ["systemd-analyze", "--user", "--man=no", "verify", unit]
        dump = subprocess.run(verify, env=env | {"SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, text=True)
        assert dump.returncode == 0
        assert f"{unit}:" not in dump.stderr
        return dump.stdout

    # It looks for the program, and so fails unless the path has come through.
    assert f"Environment: PLACE={ODD}\n" in read([str(program), ODD])
    assert "Command Line: /bin/sh -c" in read([f"/{ODD}/splashdeck"])
    assert r"""it's \"a\" 100%%h $$HOME $${X} \\n <é>""" in unit.read_text()


def test_the_property_list_holds_odd_paths_and_comes_back_only_after_a_failure(world):
    agent = Launchd(world.data)
    assert plistlib.loads(agent.render([f"/{ODD}", "--", ODD], {"PATH": os.defpath}).encode()) == {
        "Label": agent.file.stem,
        "ProgramArguments": [f"/{ODD}", "--", ODD],
        "EnvironmentVariables": {"PATH": os.defpath},
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ExitTimeOut": 60,
        "ProcessType": "Interactive",
        "StandardErrorPath": str(world.data.log),
    }
