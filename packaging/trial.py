"""`trial.py KIND COMMAND AGENT` uses an installed Splashdeck, with the present folder for scratch. smoke.py runs it."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from pathlib import Path

from assets import ROOT, SYSTEM, VERSION, output

sys.path.append(str(ROOT / "tests/support"))
import real_agents
from scripted_model import Edit, Read, ScriptedModel, Step

_OF_WINDOWS = ("SYSTEMROOT", "COMSPEC", "PATHEXT", "PATH", "PROGRAMFILES")
_REMOVALS = {"uv": "uv tool uninstall", "deb": "apt remove", "pkg": "pkgutil", "setup": "Settings"}


class User:
    def __init__(self, command):
        self.command, self.home = command, Path("home").resolve()
        self.repo = self.home / "shop"
        for folder in ("shop", "config", "tmp", "no agents"):
            (self.home / folder).mkdir(parents=True)
        system = {name: os.environ[name] for name in _OF_WINDOWS} if SYSTEM == "windows" else {"PATH": "/usr/bin:/bin"}
        self.env = system | dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(self.home))
        self.env |= dict.fromkeys(("TMPDIR", "TEMP"), str(self.home / "tmp")) | {"LANG": "C.UTF-8"}
        for name, folder in {"CONFIG_DIR": "config", "DATA_DIR": "data", "PATH": "no agents"}.items():
            self.env[f"SPLASHDECK_{name}"] = str(self.home / folder)
        (self.home / ".gitconfig").write_text("[user]\nname = Test User\nemail = user@example.test\n")
        (self.repo / "colour.txt").write_bytes(b"colour = red\n")
        for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Begin"]):
            self.git(*arguments)

    def git(self, *arguments):
        return output("git", *arguments, cwd=self.repo, env=self.env)

    def run(self, *arguments, code=0):
        options = {"cwd": self.repo, "env": self.env, "stdin": subprocess.DEVNULL, "timeout": 240}
        done = subprocess.run([self.command, *arguments], capture_output=True, encoding="utf-8", **options)
        assert done.returncode == code, f"{arguments} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
        return done.stdout

    def json(self, *arguments, code=0):
        return json.loads(self.run(*arguments, "--json", code=code))


def spoil_python(user):
    """Every way in which a user's own Python could reach into ours."""
    spoilt = user.home / "spoilt"
    for folder in (spoilt, *(spoilt / each for each in ("lib/python3.13/site-packages", "Python313/site-packages"))):
        folder.mkdir(parents=True)
        (folder / "msgspec.py").write_text("raise SystemExit('A module of the user was imported.')")
    user.env |= {"PYTHONPATH": str(spoilt), "PYTHONUSERBASE": str(spoilt), "PYTHONHOME": str(spoilt)}


def outlive_the_mount(user):
    mount, apps = Path(user.command).parent, user.home / ".local/share/splashdeck-app"
    user.env |= (of_runtime := dict.fromkeys(("APPIMAGE", "APPDIR", "ARGV0", "OWD"), str(mount)))
    assert not of_runtime.keys() & seen_by_an_agent(user).keys()
    daemon = user.json("status")["daemon"]["pid"]
    shutil.rmtree(mount)
    user.env = {name: value for name, value in user.env.items() if name not in of_runtime}
    user.command = apps / "current/bin/splashdeck"
    assert user.json("status")["daemon"]["pid"] == daemon


def seen_by_an_agent(user):
    noted = user.home / "seen.json"
    spy = [sys.executable, "-I", "-c", "import json, os, sys; json.dump({**os.environ}, open(sys.argv[1], 'w'))"]
    command = json.dumps([*spy, str(noted)], ensure_ascii=False)
    (user.home / "config/config.toml").write_text(f"[agents.spy]\ncommand = {command}\n", encoding="utf-8")
    user.run("exec", "Hello", "--agent", "spy", code=1)
    return json.loads(noted.read_text())


def check_the_bundle(user):
    folder = Path(user.command).resolve().parent.parent
    seen = seen_by_an_agent(user)
    assert not {name: value for name, value in seen.items() if str(folder) in value}
    ours = [name for name in seen | user.env if name.startswith(("PYTHON", "SSL_", "LD_", "DYLD_", "CONDA"))]
    assert [seen.get(name) for name in ours] == [user.env.get(name) for name in ours], ours

    assert (folder / "licences/openssl").is_dir()
    assert next(folder.rglob("splashdeck/daemon/__pycache__/server.*.pyc"), None)
    python = folder / ("python/python.exe" if SYSTEM == "windows" else "python/bin/python3")
    # Every compiled module must find its libraries.
    script = "import bz2, ctypes, decimal, lzma, pyexpat, sqlite3, uuid, zlib, cryptography.x509, splashdeck.mcp\n"
    if SYSTEM == "linux":
        script += "import httpx2; assert httpx2.create_ssl_context().get_ca_certs()\n"
    else:
        script += "import webview\n"
    script += "from splashdeck.system.program import lasting_command; print(ascii(lasting_command()[0]))"
    lasting = output(python, "-I", "-c", script, env=user.env).strip()
    assert lasting in (ascii(str(user.command)), ascii(str(Path(user.command).resolve()))), lasting
    assert "installing a newer one" in user.json("update", code=2)["error"]["message"]


def open_the_workbench(user):
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    link = user.json("web", "--no-open")["url"]
    script = re.search(r'src="(/assets/[^"]+\.js)"', browser.open(link).read().decode())[1]
    assert browser.open(urllib.parse.urljoin(link, script)).read()


def land_a_task(user, agent):
    user.run("stop")
    with ScriptedModel() as model:
        provider = f'[providers.local]\nkind = "openai-compatible"\nbase_url = "{model.url}/v1"\n'
        (user.home / "config/config.toml").write_text(f'[builtin]\nmodel = "local:scripted"\n{provider}')
        if agent != "builtin":
            real_agents.require_offline()
            user.env |= real_agents.CONFIGURE[agent](user.home, model.url)
            user.env["SPLASHDECK_PATH"] = real_agents.SEARCH_PATH
        edit = Edit("colour.txt", "colour = red", "colour = green")
        prompt = model.add([Step(call=Read("colour.txt")), Step(call=edit), Step(text="Done.")])
        task = user.json("run", prompt, "--agent", agent, "--verify", "grep green colour.txt", "--apply")
    assert (task["state"], task["verdict"]) == ("applied", "passed"), task
    assert user.git("show", "main:colour.txt") == "colour = green\n"


def main(kind, command, agent):
    user, started = User(command), time.monotonic()
    if kind != "uv":
        spoil_python(user)
    try:
        assert user.run("--version").split() == ["splashdeck", VERSION]
        print(f"  first ran in {time.monotonic() - started:.1f} s", flush=True)
        if kind == "appimage":
            outlive_the_mount(user)
        if kind != "uv":
            check_the_bundle(user)
        user.run("demo", "--no-open")
        open_the_workbench(user)
        land_a_task(user, agent)
        assert _REMOVALS.get(kind, "delete") in user.json("uninstall", "--yes")["removal"]
    finally:
        user.run("stop")
    assert "Traceback" not in (log := (user.home / "data/daemon.log").read_text(encoding="utf-8")), log
    print(f"  ran the demo, served the workbench, and landed a task by {agent}")


if __name__ == "__main__":
    main(*sys.argv[1:])
