import plistlib
import subprocess

import pytest

from splashdeck.installation import launcher, server
from splashdeck.installation.machine import Machine
from splashdeck.model.problems import DeckError


def test_a_path_is_quoted_as_the_desktop_entry_specification_asks():
    entry = launcher.desktop_entry(['/home/a b/100%/$x"\\/splashdeck'])
    assert r'Exec="/home/a b/100%%/\\$x\\"\\\\/splashdeck" desktop --from-menu' in entry.splitlines()


def test_uninstall_removes_our_launcher_and_never_the_users_own(world):
    machine = Machine(world.env, world.data)
    entry = launcher.install(machine)
    assert f"SPLASHDECK_DATA_DIR={world.data.root} " in entry.read_text()
    result = world.cli("uninstall", "--yes")
    assert (result.code, str(entry) in result.out) == (0, True)
    assert [path for path in (world.home / ".local").rglob("*") if path.is_file()] == []

    entry.write_text("[Desktop Entry]\nName=Mine\n")
    with pytest.raises(DeckError, match="did not make it"):
        launcher.install(machine)
    assert (launcher.remove(world.env), entry.read_text()) == (None, "[Desktop Entry]\nName=Mine\n")


def test_the_macos_application_runs_the_command_with_its_data_folder(world, monkeypatch):
    program = world.program("it's $mine", 'echo "$SPLASHDECK_DATA_DIR $*"')
    monkeypatch.setattr(server, "lasting_command", lambda: (str(program),))
    contents = launcher.install(Machine(world.env, world.data), "darwin").parents[1]
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    said = subprocess.check_output([contents / "MacOS" / info["CFBundleExecutable"]], env={}, text=True)
    assert said == f"{world.data.root} desktop --from-menu\n"
    assert (contents / "Resources" / info["CFBundleIconFile"]).is_file()
    launcher.remove(world.env, "darwin")
    assert list((world.home / "Applications").iterdir()) == []
