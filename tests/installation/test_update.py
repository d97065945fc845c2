"""The real installers, offline, on a tiny stand-in that has our name."""

import json
import subprocess
import sys

import pytest

from splashdeck.installation.updating import Environment, removal_for, update, upgrade_for
from splashdeck.model.problems import DeckError
from tests.support.real_agents import TOOLS

UV = TOOLS / "uv/bin/uv"
PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """\
import zipfile

def build_wheel(folder, config_settings=None, metadata_directory=None):
    files = {
        "splashdeck.py": open("splashdeck.py").read(),
        "splashdeck-1.dist-info/METADATA": "Metadata-Version: 2.1\\nName: splashdeck\\nVersion: 1\\nProvides-Extra: x",
        "splashdeck-1.dist-info/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n",
        "splashdeck-1.dist-info/entry_points.txt": "[console_scripts]\\nsplashdeck = splashdeck:main\\n",
        "splashdeck-1.dist-info/RECORD": "",
    }
    files["splashdeck-1.dist-info/RECORD"] = "".join(f"{name},,\\n" for name in files)
    with zipfile.ZipFile(f"{folder}/splashdeck-1-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
    return "splashdeck-1-py3-none-any.whl"
"""


def release(world, word):
    world.commit({"pyproject.toml": PROJECT, "backend.py": BACKEND, "splashdeck.py": f"def main(): print({word!r})\n"})


def environment(prefix):
    return Environment(prefix / "bin/python", prefix, next(prefix.glob("lib/*/site-packages")))


def recorded(tmp_path, origin, installer="pip", requires=()):
    for name, needs in (("splashdeck", requires), ("present", ())):
        (folder := tmp_path / f"{name}-1.dist-info").mkdir()
        lines = (f"Name: {name}", "Version: 1", *(f"Requires-Dist: {need}" for need in needs))
        (folder / "METADATA").write_text("\n".join(lines))
        (folder / "INSTALLER").write_text(installer)
        if origin:
            (folder / "direct_url.json").write_text(json.dumps(origin))
    return Environment(tmp_path / "python", tmp_path, tmp_path)


@pytest.mark.parametrize("installer", ["uv tool", "uv pip", pytest.param("pip", marks=pytest.mark.thorough)])
def test_a_new_commit_of_the_same_version_is_installed_from_the_same_branch(world, installer, capfd):
    env = world.env | {"PATH": f"{world.bin}:/usr/bin:/bin", "UV_NO_INDEX": "1", "PIP_NO_INDEX": "1"}
    (world.bin / "uv").symlink_to(UV)
    world.git("switch", "-c", "stable")
    release(world, "old")
    wanted, prefix = f"splashdeck[x] @ git+file://{world.repo}@stable", world.root / "tools/splashdeck"
    if installer == "uv tool":
        folders = {"UV_TOOL_DIR": str(prefix.parent), "UV_TOOL_BIN_DIR": str(world.root / "commands")}
        subprocess.run([UV, "tool", "install", "-p", sys.executable, wanted], env=env | folders, check=True)
    else:
        subprocess.run([UV, "venv", "-p", sys.executable, prefix], env=env, check=True)
        subprocess.run([UV, "pip", "install", "-p", prefix, wanted], env=env, check=True)
    where = environment(prefix)
    if installer == "pip":
        # Quicker than installing pip, and installing with it.
        (where.packages / "pip").symlink_to(next(TOOLS.glob("uv/lib/*/site-packages/pip")))
        (where.packages / "splashdeck-1.dist-info/INSTALLER").write_text("pip\n")
    release(world, "new")
    commit = world.git("rev-parse", "--short=7", "HEAD")
    world.git("switch", "-c", "unstable")
    release(world, "too new")

    updated = update(where, upgrade_for(where, env), world.data, env)

    assert (updated.installer, updated.status, updated.after) == (installer, 0, f"1 ({commit})")
    command = world.root / "commands/splashdeck" if installer == "uv tool" else prefix / "bin/splashdeck"
    assert subprocess.check_output([command], env=env) == b"new\n"
    if installer == "uv tool":
        assert 'extras = ["x"]' in (prefix / "uv-receipt.toml").read_text()
        assert not (world.home / ".local/bin").exists()
        world.git("switch", "stable")
        world.commit({"backend.py": "raise SystemExit('It does not build.')"})
        assert update(where, upgrade_for(where, env), world.data, env).status
        assert "It does not build." in capfd.readouterr().err
        assert subprocess.check_output([command], env=env) == b"new\n"


def test_pipx_is_asked_in_its_own_home_and_names_the_interpreter_itself(world):
    pipx, prefix = world.program("pipx", ""), world.root / "pipx/venvs/splashdeck"
    prefix.mkdir(parents=True)
    (prefix / "pipx_metadata.json").write_text("{}")
    upgrade = upgrade_for(recorded(prefix, {"url": "file:///", "dir_info": {}}, "uv"), {"PATH": str(world.bin)})
    assert " ".join(upgrade.command) == f"{pipx} runpip splashdeck install --reinstall-package splashdeck file:///"
    assert upgrade.env == {"PIPX_HOME": str(world.root / "pipx")}


def test_the_source_keeps_its_folder_and_the_extras_that_are_installed(tmp_path):
    origin = {"url": "ssh://git@example.test/deck", "vcs_info": {"vcs": "git"}, "subdirectory": "app"}
    where = recorded(tmp_path, origin, requires=["present>=1; extra == 'desktop'", "absent; extra == 'other'"])
    assert (
        upgrade_for(where, {}).command[-1] == "splashdeck[desktop] @ git+ssh://git@example.test/deck#subdirectory=app"
    )


@pytest.mark.parametrize(
    ("origin", "installer", "cause"),
    [
        (None, "pip", "no record of where it was installed from"),
        ({"url": "file:///", "dir_info": {"editable": True}}, "uv", "editable"),
        ({"url": "file:///no/such%20clone", "dir_info": {}}, "pip", "/no/such clone, which is no longer there"),
        ({"url": "file:///", "dir_info": {}}, "conda", "installed by conda"),
        ({"url": "file:///", "dir_info": {}}, "uv", "uv, which was not found"),
    ],
)
def test_an_install_that_cannot_be_traced_or_is_editable_is_refused(tmp_path, origin, installer, cause):
    with pytest.raises(DeckError, match=cause):
        upgrade_for(recorded(tmp_path, origin, installer), {"PATH": str(tmp_path)})


def test_the_command_refuses_this_checkout(world):
    result = world.cli("update", "--json")
    assert result.code == 2
    assert "editable" in result.json["error"]["message"]


@pytest.mark.parametrize(
    ("kind", "replacing", "removing"),
    [
        ("deb", "sudo apt install ./FILE.deb", "sudo apt remove splashdeck"),
        ("archive", "delete {}/1 and unpack", "delete {}/1, and"),
        ("appimage", "run the new AppImage", "its unpacked copy in {}"),
        ("pkg", "open the new .pkg", "sudo rm -r {}/1 "),
        ("setup", "run the new installer", "in Settings"),
    ],
)
def test_a_bundle_is_never_handed_to_pip_and_says_how_it_is_replaced_and_removed(tmp_path, kind, replacing, removing):
    (prefix := tmp_path / "1/python").mkdir(parents=True)
    (prefix / "splashdeck-bundle").write_text(f"{kind}\n")
    where = recorded(prefix, {"url": "file:///", "dir_info": {}})
    with pytest.raises(DeckError) as refusal:
        upgrade_for(where, {})
    assert replacing.format(tmp_path) in refusal.value.problem.hint
    assert removing.format(tmp_path) in removal_for(where)


@pytest.mark.parametrize(
    ("installer", "note", "removing"),
    [
        ("uv", "uv-receipt.toml", "uv tool uninstall splashdeck"),
        ("uv", "pipx_metadata.json", "pipx uninstall splashdeck"),
        ("uv", "pyvenv.cfg", "uv pip uninstall --python {}/python splashdeck"),
        ("pip", "pyvenv.cfg", "{}/python -m pip uninstall splashdeck"),
    ],
)
def test_a_wheel_is_removed_by_the_tool_that_installed_it(tmp_path, installer, note, removing):
    (prefix := tmp_path / "splashdeck").mkdir()
    (prefix / note).touch()
    assert removal_for(recorded(prefix, None, installer)) == removing.format(prefix)
