from pathlib import Path

from splashdeck.verify.environment import filtered, relocated
from splashdeck.verify.imports import top_level_names
from splashdeck.verify.walls import files_of_hidden


def test_toolchains_pass_and_secrets_do_not():
    kept = dict.fromkeys(("PATH", "LC_ALL", "GOROOT", "CARGO_HOME", "CONDA_PREFIX", "NVM_DIR", "PYENV_VERSION"), "/x")
    dropped = dict.fromkeys(("AWS_PROFILE", "CARGO_REGISTRY_TOKEN", "NODE_AUTH_TOKEN", "CARGO_TARGET_DIR"), "x" * 20)
    index = {"UV_INDEX_URL": "https://me:word@example.test", "https_proxy": "http://example.test"}
    env = kept | dropped | index
    assert filtered(env, (), network=False) == kept
    assert filtered(env, (), network=True).keys() - kept.keys() == {"https_proxy"}
    assert filtered(env, (), network=False, setup=True) == kept | index
    assert filtered(env, ("*",), network=False) == env


def test_paths_move_with_the_checkout():
    env = {"PATH": "/a/bin:/ab/bin::/usr/bin", "VIRTUAL_ENV": "/a/.venv", "HOME": "/a"}
    assert relocated(env, Path("/a"), Path("/c")) == env | {
        "PATH": "/c/bin:/ab/bin::/usr/bin",
        "VIRTUAL_ENV": "/c/.venv",
    }
    assert relocated(env, Path("/a"), None) == {"PATH": "/ab/bin::/usr/bin", "HOME": "/a"}


def test_a_projects_names_are_its_own_packages_and_modules():
    files = """pyproject.toml setup.py flat/__init__.py flat/inner.py logging.py tests/__init__.py docs/conf.py
        parts/a/pyproject.toml parts/a/src/a/__init__.py parts/a/src/lone.py examples/setup.py examples/yaml.py"""
    assert sorted(top_level_names(set(files.split()))) == ["a", "flat", "lone"]


def test_a_hidden_checks_files_are_those_outside_the_repository(tmp_path):
    for name in ("kept/my test.py", "kept/data", "kept/bin/python", "shop/own.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    check = f"~/kept/bin/python '{tmp_path}/kept/my test.py::one' --data=$HOME/kept/data ~/shop/own.py ~/ >/dev/null"
    found = files_of_hidden([check], tmp_path / "shop", {"HOME": str(tmp_path), "PATH": "/usr/bin"})
    assert found == [tmp_path / "kept/my test.py", tmp_path / "kept/data"]
