import os

import pytest

from splashdeck.model.problems import DeckError
from splashdeck.services.projects.folders import MAX_LISTED, list_folder


def test_a_huge_folder_is_cut_and_typing_finds_the_rest(tmp_path):
    for name in (
        *(f"n{number:03}" for number in range(300)),
        ".hidden",
        "Shop/.git/objects",
        "a shop\n",
        os.fsdecode(b"shop\xff"),
    ):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "shop.txt").touch()
    (tmp_path / "shop-loop").symlink_to("shop-loop")

    def found(matching, hidden=False):
        return [(one.name, one.repository) for one in list_folder(str(tmp_path), matching, hidden=hidden).subfolders]

    everything = list_folder(str(tmp_path), "", hidden=False)
    assert (len(everything.subfolders), everything.more) == (MAX_LISTED, True)
    assert found("sho") == [("Shop", True), ("a shop\n", False)]
    assert (found("hid"), found(".h"), found("hid", hidden=True)) == ([], [(".hidden", False)], [(".hidden", False)])
    for path in ("relative", f"{tmp_path}/shop.txt", "/a\0b"):
        with pytest.raises(DeckError):
            list_folder(path, "", hidden=False)
