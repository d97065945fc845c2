import asyncio
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from splashdeck.system.files import remove_tree
from splashdeck.system.sandbox import seatbelt
from splashdeck.system.sandbox.confinement import Confinement
from splashdeck.system.sandbox.credentials import credential_paths
from splashdeck.system.sandbox.sandbox import Sandbox, find_sandbox

NOBODY = 65534
AS_NOBODY = ("unshare", "-pf", "--mount-proc", "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups")
"""With a /proc as an ordinary user has it: the one that scripts/offline gives root is partly covered."""


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def contents(root):
    return {str(path.relative_to(root)): path.read_text() for path in root.rglob("*") if path.is_file()}


@pytest.fixture
def root():
    """Not pytest's folder, which only its owner may enter."""
    folder = Path(tempfile.mkdtemp()).resolve()
    yield folder
    remove_tree(folder)


@pytest.fixture
def sandbox(tmp_path):
    found = asyncio.run(find_sandbox({"PATH": "/usr/bin:/bin"}, tmp_path))
    assert isinstance(found, Sandbox), found
    return found


@pytest.mark.parametrize(("ordinary", "overlays"), [(False, True), (False, False), (True, True)])
def test_a_program_changes_only_what_it_is_given_and_sees_no_secret(root, sandbox, ordinary, overlays):
    home, work = root / "my home", root / "data/work"
    secrets = ("my home/.ssh/id", "my home/.netrc", "dotfiles/aws/credentials", "xdg/gh/hosts.yml", "data/token")
    npmrc = "registry=http://me:SECRET@mirror.test/\n//mirror.test/:_authToken=SECRET\n"
    write(root, dict.fromkeys(secrets, "SECRET") | {"my home/.npmrc": npmrc, "my home/.profile": "mine"})
    write(root, {"my home/.npm/old": "", "my home/.state": "old", "data/work/deep/guarded": "mine"})
    (home / ".aws").symlink_to(root / "dotfiles/aws")
    env = {"HOME": str(home), "PATH": "/usr/bin:/bin", "XDG_CONFIG_HOME": str(root / "xdg"), "SSH_AUTH_SOCK": "/x/y"}
    rules = Confinement(
        root / "private",
        writable=(work,),
        readable=(work / "deep/guarded",),
        hidden=(*credential_paths(env), root / "data"),
        copied=(home / ".state",),
    )
    script = """
        grep -Rs SECRET "$0"; cat ~/.npmrc; echo "$SSH_AUTH_SOCK"; grep CapEff /proc/self/status; echo $$
        for file in ~/.profile ~/.ssh/id "$0/new" ../token deep/guarded
        do echo x > "$file" && echo "$file"; done
        mv deep moved && echo moved
        set -e; cache=${npm_config_cache:-~/.npm}; mkdir -p "$cache"
        touch made ~/new /tmp/new /dev/shm/new "$cache/new"; cp ~/.state ~/next; mv ~/next ~/.state; exit 7
    """
    before = contents(root)
    argv = replace(sandbox, has_overlays=overlays and sandbox.has_overlays).wrap(
        rules, ("/bin/sh", "-c", script, str(root)), work, env
    )
    user = AS_NOBODY if ordinary and os.getuid() == 0 else ()
    for path in (root, *root.rglob("*")) if user else ():
        os.lchown(path, NOBODY, NOBODY)
    done = subprocess.run((*user, *argv), env=env, cwd="/", capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout.split()) == (7, ["registry=http://mirror.test/", "CapEff:", "0" * 16, "2"]), (
        done.stderr
    )
    remove_tree(root / "private")
    assert contents(root) == before | {"data/work/made": ""}


def test_the_network_is_there_only_if_given_and_sockets_in_the_temporary_folder_never(root, sandbox):
    env = {"HOME": str(root), "PATH": "/usr/bin:/bin", "TMPDIR": str(root / "tmp")}
    (root / "tmp").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as local:
        local.bind(name := str(root / "tmp/agent"))
        local.listen()
        port = server.getsockname()[1]
        code = f"from socket import *; print(socket().connect_ex(('127.0.0.1', {port})) == 0, "
        code += f"socket(AF_UNIX).connect_ex({name!r}) == 0)"

        def reached(*, network):
            argv = sandbox.wrap(
                Confinement(root / "private", network=network), (sys.executable, "-ISc", code), root, env
            )
            return subprocess.check_output(argv, env=env, text=True).split()

        assert (reached(network=False), reached(network=True)) == (["False", "False"], ["True", "False"])


def test_a_missing_or_forbidden_bubblewrap_is_named_and_a_repair_is_noticed(tmp_path):
    def find():
        return asyncio.run(find_sandbox({"PATH": str(tmp_path)}, tmp_path))

    assert (find().why, "apt install bubblewrap" in find().hint) == ("bubblewrap is not installed.", True)
    program = tmp_path / "bwrap"
    program.write_text("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    program.chmod(0o755)
    assert ("uid map: Permission denied" in find().why, "AppArmor" in find().hint) == (True, True)
    program.write_text(f'#!/bin/sh\ncase "$*" in *--overlay*) exit 1;; esac\nexec {shutil.which("bwrap")} "$@"')
    assert find() == Sandbox("bubblewrap", str(program), has_overlays=False)


def test_a_seatbelt_profile_holds_no_path_and_puts_the_deepest_rule_last():
    data = Path('/nowhere/a") (allow default) ("\\\n')
    rules = Confinement(data, writable=(data / "work",), readable=(data / "work/sub/.git",), hidden=(data,))
    *parameters, flag, profile = seatbelt.arguments(rules)
    paths = (data, data / "work", data / "work/sub/.git", data / "work", data / "work/sub")
    assert (parameters[1::2], flag) == ([f"P{n}={path}" for n, path in enumerate(paths)], "-p")
    assert ("nowhere" in profile, profile.count("(") - profile.count(")")) == (False, 0)
    expected = [
        "(deny default)",
        "(deny system-fcntl (fcntl-command 80 110))",
        '(deny file-read-data (regex #"^/dev/ttys[0-9]+"))',
        '(deny file-read* file-write* (subpath (param "P0")))',
        '(allow file-read* file-write* (subpath (param "P1")))',
        '(deny file-write* (subpath (param "P2")))',
        '(deny file-write-unlink (literal (param "P4")))',
    ]
    assert [line for line in profile.split("\n") if line in expected] == expected
    online = seatbelt.arguments(replace(rules, network=True))[-1]
    assert [('(remote ip "*:*")' in text, "SecurityServer" in text) for text in (profile, online)] == [
        (False, False),
        (True, True),
    ]


def test_under_seatbelt_the_files_that_macos_keeps_in_its_own_temporary_folder_go_to_a_writable_one(tmp_path):
    argv = Sandbox("seatbelt", "sandbox-exec").wrap(Confinement(tmp_path), ["env"], tmp_path, {"HOME": "/nowhere"})
    seen = subprocess.check_output(argv[argv.index("--") + 1 :], env={"PATH": os.defpath}, text=True).split("\n")
    assert {f"TMPDIR={tmp_path}/tmp", f"TMPPREFIX={tmp_path}/tmp/zsh", f"xcrun_db={tmp_path}/tmp/xcrun_db"} <= set(seen)
    assert any(word.endswith(f"={tmp_path}/tmp") for word in argv[: argv.index("-p")])


def test_the_sign_in_of_the_window_on_macos_is_hidden():
    hidden = credential_paths({"HOME": "/Users/me"})
    assert {Path("/Users/me/Library", name) for name in ("WebKit", "HTTPStorages", "Cookies")} <= set(hidden)
