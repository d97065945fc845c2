import os
import unicodedata
from pathlib import PureWindowsPath

import pytest

from splashdeck.model.problems import DeckError
from splashdeck.system import spellings, venvs
from splashdeck.system.config import Config

FOLDERS = [PureWindowsPath(r"C:\work"), PureWindowsPath(r"\\files\team\app")]


@pytest.mark.parametrize(
    ("why", "paths"),
    [
        ("device", ["NUL", "src/con.txt", "Com1 .log", "LPT²", "CONIN$", "aux/a.py"]),
        ("stream", ["a.txt:hidden", ".git::$INDEX_ALLOCATION/config", r"C:\work\.env::$DATA"]),
        ("present folder", ["C:a.txt", "D:"]),
        ("another machine", [r"\\host\share\a", "//files/other/a", r"\\.\PhysicalDrive0", r"\\?\C:\a", r"\??\C:\a"]),
        ("dot or a space", [".git./config", ".git /config", "a.txt."]),
    ],
)
def test_windows_other_names_for_things_are_refused(why, paths):
    assert [path for path in paths if why not in (spellings.why_unfit_on_windows(path, FOLDERS) or "")] == []


def test_ordinary_windows_paths_are_not():
    paths = ["", ".", "../a b.txt", r"C:\work\console.py", "c:/x/null", "com10", ".env", r"\\FILES\team\app\a", "/a"]
    assert [path for path in paths if spellings.why_unfit_on_windows(path, FOLDERS)] == []


def test_spellings_that_a_disk_may_take_for_one_fold_together():
    same = [
        "/Users/José/.ssh",
        unicodedata.normalize("NFD", "/users/JOSÉ/.SSH"),
        "/System/Volumes/Data/Users/José/.ssh",
    ]
    assert len({*map(spellings.folded, same), spellings.folded("/Users/Jose/.ssh")}) == 2


def test_a_path_comes_back_from_its_url_and_is_shown_with_slashes(tmp_path):
    file = tmp_path / "a b" / "ü#.png"
    assert spellings.path_of_url(file.as_uri()) == str(file)
    assert (spellings.below(str(file), tmp_path), spellings.below(str(file), tmp_path / "a")) == (
        "a b/ü#.png",
        str(file),
    )
    assert [spellings.is_full(path) for path in (str(file), "a", "C:a")] == [True, False, False]


def test_an_editable_install_is_moved_however_it_writes_its_folder(tmp_path):
    def text(top):
        lines = (top / "src", top.as_posix(), repr(str(top / "src")), f"{tmp_path / 'old'}-other")
        return os.fsencode("\n".join(map(str, lines)))

    assert venvs.moved(text(tmp_path / "old"), tmp_path / "old", tmp_path / "new") == text(tmp_path / "new")


def test_settings_take_this_platforms_full_paths_and_name_any_other(tmp_path):
    (file := tmp_path / "config.toml").write_text(f"[sandbox]\nhidden = ['{tmp_path}', '~/notes']", encoding="utf-8")
    assert Config(file).settings.sandbox.hidden == (str(tmp_path), "~/notes")
    for path in ("notes", "/notes" if tmp_path.drive else r"C:\notes"):
        file.write_text(f"[sandbox]\nhidden = ['{path}']", encoding="utf-8")
        with pytest.raises(DeckError, match=r"line 2: sandbox\.hidden"):
            Config(file)
