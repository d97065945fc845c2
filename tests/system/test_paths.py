from pathlib import Path

import pytest

from splashdeck.model.problems import DeckError
from splashdeck.system.paths import DataFolder, config_file, existing_folder, full_path, with_full_paths


def test_a_tilde_that_names_no_user_is_a_plain_name_as_in_a_shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    meant = tmp_path.resolve() / "~no-such-user/shop"
    assert full_path(Path("~no-such-user/shop")) == str(meant)
    assert DataFolder.find(Path("~no-such-user/shop")).root == meant
    assert with_full_paths({"SPLASHDECK_PATH": "~no-such-user/shop"}) == {"SPLASHDECK_PATH": str(meant)}
    with pytest.raises(DeckError, match="is not a full path"):
        existing_folder("~no-such-user/shop")


def test_the_settings_folder_may_begin_at_the_home_where_no_shell_has_expanded_it(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert config_file({"SPLASHDECK_CONFIG_DIR": "~/deck"}) == tmp_path / "deck/config.toml"
