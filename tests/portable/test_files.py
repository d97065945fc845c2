import os
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from splashdeck.agent.tools import disk
from splashdeck.installation.machine import Machine
from splashdeck.installation.purging import purge
from splashdeck.model.problems import DeckError
from splashdeck.system import files, locks, no_links
from splashdeck.system.paths import DataFolder, open_private, write_private
from tests.support.world import wait_until

EVERY_BYTE = bytes(range(256)) + b"\r\n\n\x1a."


def others_with_access(path):
    """As the system itself tells it."""
    if sys.platform != "win32":
        return [oct(path.stat().st_mode & 0o077)] * bool(path.stat().st_mode & 0o077)
    import ctypes

    from splashdeck.system.win_files import _list_text, _user

    rules = ctypes.c_void_p()
    assert not ctypes.windll.advapi32.GetNamedSecurityInfoW(
        str(path), 1, 4, None, None, None, None, ctypes.byref(rules)
    )
    granted = [entry.rstrip(")").split(";")[-1] for entry in _list_text(rules).split("(A")[1:]]
    assert granted
    return [who for who in granted if who not in (_user(), "LA", "SY")]


def test_the_data_folder_and_the_token_become_the_owners_alone(tmp_path):
    data = DataFolder(tmp_path / "data")
    data.root.mkdir()
    data.token.write_bytes(b"old")
    data.root.chmod(0o755)
    data.token.chmod(0o644)
    data.prepare()
    os.close(open_private(data.token, os.O_RDONLY))
    write_private(data.address, EVERY_BYTE)
    assert [others_with_access(path) for path in (data.root, data.token, data.address)] == [[], [], []]
    assert (data.token.read_bytes(), data.address.read_bytes()) == (b"old", EVERY_BYTE)


def test_a_private_file_is_appended_to_and_replaced_while_it_is_read(tmp_path):
    for line in (b"one\n", b"two\n"):
        descriptor = open_private(tmp_path / "log", os.O_WRONLY | os.O_APPEND)
        os.write(descriptor, line)
        os.close(descriptor)
    reader = (tmp_path / "log").open("rb")
    assert reader.read() == b"one\ntwo\n"
    (tmp_path / "log.new").write_bytes(b"left by a crash")
    (closing := threading.Timer(0.02, reader.close)).start()
    write_private(tmp_path / "log", b"new")
    closing.join()
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("log", b"new")]


def test_read_only_files_are_replaced_and_removed(tmp_path):
    (objects := tmp_path / "tree/objects").mkdir(parents=True)
    for name in ("old", "new", "other"):
        (objects / name).write_text(name)
        (objects / name).chmod(stat.S_IREAD)
    files.replace_file(objects / "new", objects / "old")
    assert (objects / "old").read_text() == "new"
    objects.chmod(0o500)
    files.remove_tree(tmp_path / "tree")
    assert list(tmp_path.iterdir()) == []


def test_no_link_to_a_folder_is_followed(tmp_path):
    """On Windows it is a junction, which Python takes for a folder."""
    (outside := tmp_path / "outside").mkdir()
    (outside / "secret").write_text("kept")
    (inside := tmp_path.resolve() / "inside").mkdir()
    files.link_to(link := inside / "link", outside)
    assert ((link / "secret").read_text(), files.has_link_at(link), files.has_link_at(inside)) == ("kept", True, False)
    for attempt in (
        lambda: no_links.read_start(link / "secret", 9),
        lambda: disk.entries(link),
        lambda: disk.store(link / "made", None, b""),
    ):
        with pytest.raises(OSError, match=r"link|Not a directory"):
            attempt()
    with pytest.raises(DeckError, match="link"):
        open_private(link, os.O_RDWR)
    files.remove_tree(inside)
    assert (inside.exists(), [path.name for path in outside.iterdir()]) == (False, ["secret"])


def test_a_file_is_stored_byte_for_byte_and_only_over_what_was_read(tmp_path):
    file = tmp_path.resolve() / "new földer/deep/ü.txt"
    disk.store(file, None, b"first")
    disk.store(file, b"first", EVERY_BYTE)
    with pytest.raises(disk.Changed):
        disk.store(file, b"first", b"late")
    assert (disk.load(file), disk.entries(file.parent), disk.entries(file.parents[1])) == (
        EVERY_BYTE,
        ["ü.txt"],
        ["deep/"],
    )
    with pytest.raises(OSError, match="it is a folder"):
        disk.load(file.parent)
    assert disk.entries(Path(file.anchor))


def test_a_lock_keeps_out_other_holders_but_no_reader_or_writer(tmp_path):
    first, second, third = (open_private(tmp_path / "lock", os.O_RDWR) for _ in range(3))
    assert (locks.try_lock(first, shared=True), locks.try_lock(second, shared=True)) == (True, True)
    assert not locks.try_lock(third)
    os.close(first)
    os.close(second)
    locks.lock(third)
    (tmp_path / "lock").write_bytes(b"text")
    with (tmp_path / "lock").open("rb") as file:
        assert (file.read(), locks.try_lock(file.fileno(), shared=True)) == (b"text", False)
    os.close(third)


def test_a_folders_lock_binds_other_processes_and_ends_with_its_holder(tmp_path):
    (held := tmp_path / "held").mkdir()
    script = "import sys, pathlib; from splashdeck.system.locks import *; "
    script += "print(try_lock_folder(pathlib.Path(sys.argv[1])), flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", script, held], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline()
        assert (locks.try_lock_folder(held), list(held.iterdir())) == (None, [])
        os.close(locks.try_lock_folder(tmp_path))
        other.kill()
    os.close(wait_until(lambda: locks.try_lock_folder(held)))


async def test_a_purge_removes_the_data_folder_with_the_lock_that_it_holds(world):
    world.data.prepare()
    write_private(world.data.token, b"token")
    await purge(Machine(world.env, world.data))
    assert not world.data.root.exists()
