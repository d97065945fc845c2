from pathlib import Path

import pytest

from splashdeck.cli.host_flag import without_host
from splashdeck.model.problems import DeckError
from splashdeck.system.desktop import opens_links
from splashdeck.system.far import daemons_path, far, file_name, with_host


@pytest.fixture(autouse=True)
def on_box(monkeypatch):
    monkeypatch.setattr(far, "name", "box")
    monkeypatch.setattr(far, "home", "/home/far")


@pytest.mark.parametrize(
    ("line", "name", "rest"),
    [
        ("sessions --host box list", "box", "sessions list"),
        ("status --host=box", "box", "status"),
        ("exec -- --host", None, "exec -- --host"),
        ("apply ID -m --host=x", None, "apply ID -m --host=x"),
        ("setup --host claude", None, "setup --host claude"),
    ],
)
def test_the_flag_is_taken_only_where_it_means_a_machine(line, name, rest):
    assert without_host(line.split()) == (name, rest.split())


@pytest.mark.parametrize("line", ["status --host", "status --host --json", "--host=a --host=b", "--host a/b"])
def test_a_flag_without_one_name_is_refused(line):
    with pytest.raises(DeckError):
        without_host(line.split())


def test_paths_are_the_hosts():
    typed = ("/srv/shop", "~/shop", "shop", "~")
    assert [daemons_path(Path(each)) for each in typed] == ["/srv/shop", *["/home/far/shop"] * 2, "/home/far"]
    for each in (".", "../shop"):
        with pytest.raises(DeckError, match="on this machine, not on box"):
            daemons_path(Path(each))


def test_a_host_names_no_file_and_opens_no_link_here():
    assert file_name("../../.ssh/config") == "box--ssh-config"
    assert not opens_links({"DISPLAY": ":0"})


def test_advice_stays_on_the_host():
    assert with_host("Run: splashdeck agents", sure=True) == "Run: splashdeck --host box agents"
    assert with_host("splashdeck apply 0123456789", sure=False) == "splashdeck --host box apply 0123456789"
    assert with_host("Run: splashdeck providers add", sure=False) == "Run: splashdeck --host box providers add"
    assert with_host("I read splashdeck docs", sure=False) == "I read splashdeck docs"
    assert with_host("Run: git gc", sure=True) == "Run on box: git gc"
    assert with_host("Unset it, and run: splashdeck stop", sure=True) == "Unset it, and run on box: splashdeck stop"
    assert with_host("run: make", sure=False) == "run: make"
    for text in ("Run: splashdeck hosts retry box", "On splashdeck/fix", "Run: splashdeck --host box status"):
        assert with_host(text, sure=True) == text
