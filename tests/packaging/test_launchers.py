"""The real launchers, around a Python that only says how it was started."""

import shutil
import subprocess
import tarfile
from pathlib import Path

from splashdeck.system.program import Bundle

FILES = Path(__file__).resolve().parents[2] / "packaging/files"


def executable(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    file.chmod(0o755)
    return file


def bundle(folder):
    executable(folder / "python/bin/python3", '#!/bin/sh\nprintf "%s\\n" "$0" "$@" "${APPDIR:-no mount}"\n')
    return executable(folder / "bin/splashdeck", (FILES / "command").read_text().replace("@MODULE@", "splashdeck"))


def image(tmp_path, build):
    mount = tmp_path / f"mount of {build}"
    script = executable(mount / "AppRun", (FILES / "AppRun").read_text().replace("@BUILD@", build))
    bundle(mount / "splashdeck")
    with tarfile.open(mount / "bundle.tar.gz", "w:gz") as archive:
        archive.add(mount / "splashdeck", "splashdeck")
    return script


def start(command, home):
    env = {"HOME": str(home), "PATH": "/usr/bin:/bin", "APPDIR": "mount"}
    return subprocess.Popen([command, "two words"], env=env, stdout=subprocess.PIPE, text=True)


def said(process):
    return process.communicate()[0].splitlines()


def test_the_command_finds_its_python_through_links_from_a_folder_with_spaces(tmp_path):
    (tmp_path / "near").symlink_to(bundle(tmp_path / "my apps").relative_to(tmp_path))
    (tmp_path / "far").symlink_to(tmp_path / "near")
    python = str(tmp_path / "my apps/python/bin/python3")
    assert said(start(tmp_path / "far", tmp_path))[:-1] == [python, "-I", "-m", "splashdeck", "two words"]


def test_an_appimage_runs_from_a_copy_whose_path_lasts_and_an_old_copy_goes_once_nothing_runs_from_it(tmp_path):
    apps, first = tmp_path / "my home/.local/share/splashdeck-app", image(tmp_path, "build-1")
    for process in [start(first, tmp_path / "my home") for _ in range(3)]:
        python, *_, mount = said(process)
        assert (python, mount) == (str(apps / "build-1/python/bin/python3"), "no mount")
    stored = Bundle.around(apps / "build-1/python").command

    daemon = subprocess.Popen([shutil.copy("/bin/cat", apps / "build-1")], stdin=subprocess.PIPE)
    said(start(image(tmp_path, "build-2"), tmp_path / "my home"))
    daemon.communicate()
    assert sorted(path.name for path in apps.glob("build-*")) == ["build-1", "build-2"]

    said(start(image(tmp_path, "build-3"), tmp_path / "my home"))
    assert [path.name for path in apps.glob("build-*")] == ["build-3"]
    assert said(start(stored, tmp_path))[0] == str(apps / "build-3/python/bin/python3")

    damaged = image(tmp_path, "build-4")
    damaged.with_name("bundle.tar.gz").write_text("cut short")
    assert said(start(damaged, tmp_path / "my home")) == []
    assert said(start(stored, tmp_path))[0] == str(apps / "build-3/python/bin/python3")
