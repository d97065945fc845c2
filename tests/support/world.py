"""A user's machine in a temporary folder: a home, a repository, fake agents, and the real `splashdeck` command."""

import contextlib
import itertools
import json
import os
import re
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
from websockets.sync.client import connect

from splashdeck import __version__
from splashdeck.api.client import open_client
from splashdeck.api.commands.__init__ import DEFAULT_PORT
from splashdeck.api.launcher import daemon_command, stop_daemon
from splashdeck.system import instance
from splashdeck.system.executables import which
from splashdeck.system.paths import DataFolder, open_private
from tests.support import acp_schema, real_agents

SUPPORT = Path(__file__).parent
GONE = 1 << 23
"""Above any process id."""
SAY_WHO = "echo $$ $(readlink /proc/self/ns/pid) $(cut -d' ' -f22 /proc/$$/stat)"
"""Makes a shell print what `from_outside` takes."""
SPLASHDECK = str(Path(sys.executable).with_name("splashdeck"))
_COMMAND = (SPLASHDECK,) if sys.platform == "linux" else (sys.executable, "-P", "-m", "splashdeck")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


def from_outside(pid, space, started):
    """A namespace's number goes to the next sandbox that is made, perhaps another test's, so the start must fit too."""
    if space is None or space == str(Path("/proc/self/ns/pid").readlink()):
        return pid
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            inner = re.search(r"NSpid:.*\t(\d+)\n", (process / "status").read_text())[1]
            since = (process / "stat").read_text().rpartition(")")[2].split()[19]
            if (int(inner), str((process / "ns/pid").readlink()), since) == (pid, space, started):
                return int(process.name)
    return GONE


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _windows_variables(home, temporary):
    system = os.environ["SYSTEMROOT"]
    return {name: os.environ[name] for name in ("SYSTEMROOT", "COMSPEC", "PATHEXT")} | {
        "PATH": os.pathsep.join((str(Path(which("git")).parent), rf"{system}\System32")),
        "USERPROFILE": str(home),
        "TEMP": str(temporary),
        "TMP": str(temporary),
    }


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class World:
    def __init__(self, root, launch=subprocess.Popen, *, data=None, repo=None):
        self.root, self._launch = root, launch
        self.home, self.fake, self.bin = (root / name for name in ("home", "fake", "bin"))
        self.repo, self.data = repo or root / "shop", DataFolder(data or root / "data")
        self.config = root / "config/config.toml"
        for folder in (self.home, self.fake, self.bin, self.repo, self.config.parent, root / "tmp"):
            folder.mkdir()
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(root / "tmp"),
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "SPLASHDECK_PATH": str(self.bin),
            "SPLASHDECK_DATA_DIR": str(self.data.root),
            "SPLASHDECK_CONFIG_DIR": str(self.config.parent),
            "GIT_CONFIG_NOSYSTEM": "1",
            # A check that runs our pytest would load our plugins, and compile them anew each time in a sandbox.
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        if sys.platform == "win32":
            self.env |= _windows_variables(self.home, root / "tmp")
        self.fake_command = [sys.executable, "-I", "-S", str(SUPPORT / "fake_agent.py"), str(self.fake)]
        self.load_command = [sys.executable, "-I", "-S", str(SUPPORT / "load_agent.py")]
        self.configure()
        (self.home / ".gitconfig").write_text("[user]\nname = Test User\nemail = user@example.test\n")
        self.git("init", "-b", "main")
        self.commit({"colour.txt": "colour = red\n"})
        self._turns = itertools.count()
        self._started = []
        self._port = 0

    # Setting the scene

    def configure(self, more="", *, strict=False):
        """The agents `fake` (the default) and `load`, and then `more`.

        In the sandbox, checks and `fake` may write in the world's folder, though not the repository, unless `strict`.
        """
        commands = {"load": self.load_command, "fake": self.fake_command}
        agents = "".join(f"[agents.{id}]\ncommand = {json.dumps(command)}\n" for id, command in commands.items())
        state = f"state_folders = {json.dumps([str(self.fake if strict else self.root)])}\n"
        sandbox = "" if strict or "[sandbox]" in more else f"[sandbox]\nwritable = {json.dumps([str(self.root)])}\n"
        self.config.write_text(f'default_agent = "fake"\n{sandbox}{agents}{state}{more}\n')

    def forbid_sandbox(self):
        """As on a machine that allows no user namespaces."""
        self.program("bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")

    def use_real_agent(self, id, model):
        real_agents.require_offline()
        self.config.write_text(re.sub(r"\[sandbox\]\nwritable = .*\n", "", self.config.read_text()))
        self.env |= real_agents.CONFIGURE[id](self.home, model.url)
        self.env |= real_agents.INSTALLED | {"npm_config_offline": "true"}

    def tap(self, program):
        """Record what a real agent is sent, as the fake one does."""
        real = real_agents.MODULES / ".bin" / program
        self.program(program, f'tee -a {self.fake / "received.jsonl"} | {real} "$@"')
        self.env["SPLASHDECK_PATH"] = f"{self.bin}:{self.env['SPLASHDECK_PATH']}"

    def program(self, name, script, folder=None):
        path = (folder or self.bin) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(script if script.startswith("#!") else f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    def git(self, *arguments, cwd=None):
        command = ["git", *map(str, arguments)]
        return subprocess.check_output(command, cwd=cwd or self.repo, env=self.env, text=True).rstrip("\n")

    def clone(self, folder):
        """A plain local clone copies the object folder, and fails on a file that the daemon's git is still writing."""
        self.git("clone", "--quiet", "--no-local", self.repo, folder)

    def commit(self, files, cwd=None):
        for name, text in files.items():
            path = (cwd or self.repo) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        self.git("add", "--", *files, cwd=cwd)
        self.git("commit", "-m", "A commit", cwd=cwd)
        return self.git("rev-parse", "HEAD", cwd=cwd)

    def play(self, *steps):
        """Queue one turn of the fake agent."""
        partial = self.fake / "partial"
        partial.write_text(json.dumps(steps))
        partial.rename(self.fake / f"turn-{next(self._turns):04}.json")

    def play_for(self, words, *steps):
        """Queue a turn for the first prompt that holds these words, where several agents work side by side."""
        partial = self.fake / "partial"
        partial.write_text(json.dumps([words, steps]))
        partial.rename(self.fake / f"when-{next(self._turns):04}.json")

    def manner(self, settings):
        """`capabilities`, `offers`, `steering`, `stubborn`, or a method's name with the steps that answer it."""
        (self.fake / "manner.json").write_text(json.dumps(settings))

    # Acting

    def start(self, *arguments, env=None, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.repo}
        process = self._launch([*_COMMAND, *map(str, arguments)], env=self.env | (env or {}), **pipes | options)
        self._started.append(process)
        return process

    def finish(self, process, input=None):
        out, err = process.communicate(input, timeout=200)
        return Result(process.returncode, out.decode(), err.decode())

    def cli(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options))

    def daemon(self):
        """Start the daemon if need be, with this world's environment, and return its address."""
        if not instance.running(self.data):
            self.data.prepare()
            with os.fdopen(open_private(self.data.log, os.O_WRONLY | os.O_APPEND), "ab") as log:
                pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": log}
                command = daemon_command(self.data, "--on-demand", "--port", str(self._port))
                daemon = self._launch(command, env=self.env, start_new_session=True, **pipes)
            threading.Thread(target=daemon.wait, daemon=True).start()
            with daemon.stdout:
                assert daemon.stdout.read(5) in (b"ready", b"")
            wait_until(lambda: instance.running(self.data))
        # An open page finds a restarted daemon only at the same port, and other worlds compete for the usual one.
        address = instance.running(self.data)
        self._port = 0 if address.port == DEFAULT_PORT else address.port
        return address

    def client(self):
        self.daemon()
        return open_client(self.data, self.env)

    @contextlib.contextmanager
    def calling(self):
        """For a test that has no event loop of its own: a function that sends a command, and gives its JSON."""
        url = f"ws://127.0.0.1:{self.daemon().port}/api"
        headers = {"Authorization": f"Bearer {self.data.token.read_text().strip()}"}
        with connect(url, additional_headers=headers, max_size=None, max_queue=None) as socket:

            def call(method, **params):
                socket.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
                reply = next(message for message in map(json.loads, socket) if "id" in message)
                assert "error" not in reply, reply["error"]
                return reply["result"]

            call("hello", version=__version__, env=self.env)
            yield call

    def call(self, method, **params):
        with self.calling() as call:
            return call(method, **params)

    def kill_daemon(self):
        psutil.Process(instance.running(self.data).pid).kill()
        wait_until(lambda: not instance.is_claimed(self.data))

    def close(self):
        for process in self._started:
            process.kill()
            process.wait()
        stop_daemon(self.data)
        acp_schema.validate([*self.received("method"), *self.received("id")])
        with contextlib.suppress(FileNotFoundError):
            assert "Traceback" not in (log := self.data.log.read_text()), log

    # Looking

    def received(self, key="method"):
        """The fake agent's records that have this key: `method`, `result`, `pid` or `env`."""
        file = self.fake / "received.jsonl"
        lines = file.read_text().split("\n")[:-1] if file.exists() else []
        return [record for record in map(json.loads, lines) if key in record]

    def methods(self):
        return [message["method"] for message in self.received()]

    def prompts(self, method="session/prompt"):
        """The content blocks of each prompt that the agent was sent."""
        return [message["params"]["prompt"] for message in self.received() if message["method"] == method]

    def agent_pids(self):
        """As this process sees them. One that was in a sandbox and has gone is `GONE`."""
        return [from_outside(each["pid"], each.get("space"), each.get("started")) for each in self.received("pid")]

    def show(self, session):
        """As `sessions show --json`, without the cost of starting that command."""
        with self.calling() as call:
            view = call("sessions/watch", id=session)
            entries = view["page"]["entries"]
            while entries and (older := call("sessions/page", id=session, before=entries[0]["id"])["entries"]):
                entries[:0] = older
            whole = [call("sessions/entry", id=session, entry=entry["id"]) for entry in entries]
        return view["session"] | {"controls": view["controls"], "entries": whole}

    def entries(self, session, type):
        return [entry for entry in self.show(session)["entries"] if entry["type"] == type]

    def messages(self, session):
        return [(entry["role"], entry["text"]) for entry in self.entries(session, "message")]
