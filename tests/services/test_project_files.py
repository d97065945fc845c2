import hashlib
import os

import pytest

from splashdeck.model.preparation import Recipe
from splashdeck.model.problems import DeckError
from splashdeck.services.projects.project_files import digest_of, read_recipe

CLEAN = 'setup = "uv sync"\ncopy = [".env"]\nverify = ["pytest"]\n'


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "verify = 'pytest' # fast\ncopy = './.env'\nsetup = ['uv sync']",
        'setup = """\r\nuv sync\r\n"""\r\ncopy = [".env", ""]\r\nverify = [\r\n  "pytest",\r\n]',
    ],
)
def test_a_file_means_the_same_however_it_is_saved(tmp_path, text):
    (path := tmp_path / "file").write_bytes(text.encode())
    assert read_recipe(path) == Recipe(("uv sync",), (".env",), ("pytest",))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('[agents.claude]\nmode = "bypass"', "your own config.toml"),
        ('allow = "all"', "--allow"),
        ('env = { A = "1" }', "[agents.ID]"),
        ('sandbox = "none"', "your own config.toml"),
        ('setpu = "make"', "Did you mean setup?"),
        ('setup = "uv\u00a0sync"', "no-break space"),
        ('setup\u00a0= "make"', "no-break space"),
        ("```toml", "Remove the ``` lines"),
        ("setup = true", "in quotes"),
        ('setup = "a\\u0000b"', "null character"),
        ('copy = ["../.env"]', "leads out"),
        ('copy = ["/etc/hosts"]', "leads out"),
        ("copy = ['config\\local']", "separated by /"),
        ('verify = ["# later"]', "runs nothing"),
    ],
)
def test_a_mistake_or_a_policy_is_refused_with_its_line(tmp_path, line, words):
    (path := tmp_path / "file").write_text(f"# Ours\n{line}\n")
    with pytest.raises(DeckError, match="line 2") as caught:
        read_recipe(path)
    assert words in caught.value.problem.message + caught.value.problem.hint


def test_a_pipe_in_its_place_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "file")
    with pytest.raises(DeckError, match="not a plain file"):
        read_recipe(tmp_path / "file")


def test_trust_that_was_given_before_scan_existed_still_holds_and_does_not_cover_a_scan():
    released = hashlib.sha256(b'{"setup":["make"],"copy":[],"verify":[]}').hexdigest()
    assert digest_of(Recipe(("make",))) == released != digest_of(Recipe(("make",), scan=("semgrep",)))
