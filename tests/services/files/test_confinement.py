import os
from pathlib import Path

import pytest
from msgspec.structs import replace

from splashdeck.model.base import now
from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import Session, Worktree
from splashdeck.services.files import confinement
from splashdeck.services.files.confinement import confined, opened
from splashdeck.system.paths import DataFolder


@pytest.fixture
def home(tmp_path):
    home = tmp_path.resolve()
    for name in ("shop/src/a", "shop-2/a", "extra/a", "data/server.token", "data/worktrees/1/a", "data/worktrees/2/a"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(name)
    return home


def session_in(folder, **fields):
    return replace(Session("1", "p", "fake", "Fake", "", str(folder), now(), now()), **fields)


def read(session, home, path):
    try:
        with opened(session, DataFolder(home / "data"), str(path)) as descriptor:
            return os.read(descriptor, 100).decode()
    except DeckError as error:
        return error.problem.message.removeprefix(f"{path} ")


def test_only_the_sessions_folders_can_be_read_however_a_path_is_spelled(home):
    session = session_in(home / "shop", extra_folders=(str(home / "extra"),))
    for name, target in {"in": "src/a", "out": "../shop-2/a", "way": "../shop-2", "loop": "loop"}.items():
        (home / "shop" / name).symlink_to(target)
    for path in ("src/a", "./src//a", "in", "../shop/src/a", home / "shop/src/a"):
        assert read(session, home, path) == "shop/src/a"
    assert read(session, home, "../extra/a") == "extra/a"
    for path in ("../shop-2/a", home / "shop-2/a", "out", "way/a", "way/../shop-2/a", "way/none", "src/../.."):
        assert read(session, home, path) == "leads outside the session's folders."
    for path in ("loop", "loop/../out", "loop/../way/a", "a\0b", "x" * 5000, "src/a/b"):
        assert "shop" not in read(session, home, path)


def test_a_loop_of_links_cannot_leave_another_link_unresolved(home):
    (home / "shop/loop").symlink_to("loop")
    (home / "shop/out").symlink_to("../shop-2/a")
    with pytest.raises(DeckError):
        confined(session_in(home / "shop"), DataFolder(home / "data"), "loop/../out")


def test_the_data_folder_is_closed_but_for_a_sessions_own_worktree(home):
    (home / "shop/token").symlink_to(home / "data/server.token")
    for session in (session_in(home), session_in(home, extra_folders=(str(home / "data"),))):
        for path in ("data/server.token", "shop/token", "data/worktrees/1/a"):
            assert "own data folder" in read(session, home, path)
    root = home / "data/worktrees/1"
    (root / "app").mkdir()
    session = session_in(root / "app", worktree=Worktree(str(root), "b", "", None), extra_folders=(str(home),))
    assert read(session, home, "../a") == "data/worktrees/1/a"
    for path in ("../../2/a", "../../../server.token"):
        assert "own data folder" in read(session, home, path)


@pytest.mark.parametrize("swapped", ["shop", "shop/src", "shop/src/a"])
def test_a_link_swapped_in_after_the_check_is_not_followed(home, monkeypatch, swapped):
    (home / "other/shop/src").mkdir(parents=True)
    (home / "other/shop/src/a").write_text("private")

    def check_then_swap(*arguments):
        real = confined(*arguments)
        (home / swapped).rename(home / "aside")
        (home / swapped).symlink_to(home / "other" / swapped)
        return real

    monkeypatch.setattr(confinement, "confined", check_then_swap)
    assert read(session_in(home / "shop"), home, "src/a") != "private"
    monkeypatch.undo()
    assert Path(home, "shop/src/a").read_text() == "private"
    assert read(session_in(home / "shop"), home, "src/a") == "leads outside the session's folders."


def test_a_pipe_is_refused_without_waiting_for_a_writer(home):
    os.mkfifo(home / "shop/pipe")
    assert read(session_in(home / "shop"), home, "pipe").startswith("is a pipe, socket or device.")
