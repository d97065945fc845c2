"""A reader's machine: a project, agents that do as they are asked, and a terminal to type the manual's commands in.

The fake agent stands in under each vendor's name. What a page takes for granted, such as a task for TASK or an issue on
GitHub, is made when a command first needs it.
"""

import contextlib
import json
import os
import pty
import re
import select
import signal
import subprocess
import termios
import time
from datetime import timedelta
from pathlib import Path

from splashdeck.model.base import now
from tests.support import builtin, kept
from tests.support import steps as s
from tests.support.designing import PLAN, critique
from tests.support.hub.pulls import Hosted, check
from tests.support.providers import Vendor, give_keyring
from tests.support.scripted_model import Shell, Step
from tests.support.workers import SOLUTION, FakeWorker

AGENTS = ("claude", "codex", "gemini", "opencode")
FROM_NOTHING = ("README.md", "docs/getting-started.md", "docs/delegation/routing.md")
"""Pages whose reader has chosen no default agent."""
PROJECT = {
    "Makefile": "test:\n\ttest -s colour.txt\n",
    "shop.py": "print('0.30')\n",
    "task.md": "Make the header green\n",
    "notes/first.txt": "Notes\n",
}
WORK = "mktemp notes/XXXXXXXX.txt | xargs -I{} sh -c 'echo {} > {}'"
MODELS = {"id": "model", "name": "Model", "category": "model", "type": "select", "currentValue": "opus"}
_WAITS = re.compile(r"Ctrl\+C (to end|ends)|Splashdeck is at")


class Desk:
    def __init__(self, world, page, fixture):
        """`fixture` gives one of pytest's by its name, so that only the pages that need a server start it."""
        self.world, self.fixture, self.made = world, fixture, {}
        world.commit(PROJECT)
        (world.repo / "mock.png").write_bytes(s.PNG)
        for block in page.blocks:
            if block.file == "plan.json":
                (world.repo / block.file).write_text(block.text)
        (tools := world.root / "tools").mkdir()
        for name in ("pytest", "ruff", "npm", "browser", "editor"):
            world.program(name, "true", tools)
        world.program("pass", f"echo {builtin.KEY}", tools)
        (tools / "python").symlink_to("/usr/bin/python3")
        world.env |= {"PATH": f"{tools}:{world.env['PATH']}", "TERM": "xterm", "BROWSER": "browser", "EDITOR": "editor"}
        world.config.write_text("" if page.name in FROM_NOTHING else 'default_agent = "claude"\n')
        self._install("claude")
        can = {"auth": {"status": {}}, "quota": {}, "promptCapabilities": {"image": True}}
        FakeWorker(world).sign_in(
            capabilities=kept.CAN | can,
            offers={"configOptions": [MODELS | {"options": [{"value": "opus", "name": "Opus"}]}]},
            pages={"": {"sessions": [kept.row("earlier", world.repo)]}},
            **{"session/load": kept.turns(0)},
        )

    def _install(self, agent):
        if f"[agents.{agent}]" not in (config := self.world.config.read_text()):
            command, state = json.dumps(self.world.fake_command), json.dumps([str(self.world.fake)])
            self.world.config.write_text(f"{config}[agents.{agent}]\ncommand = {command}\nstate_folders = {state}\n")

    def type(self, command):
        """Gives the exit code, and all that the terminal showed."""
        for agent in re.findall("|".join(AGENTS), " ".join(command.arguments)):
            self._install(agent)
        for words, prepare in _SCENES.items():
            if re.search(words, " ".join(command.arguments)) and prepare not in self.made:
                self.made[prepare] = prepare(self)
        arguments = [self.filled(word, command.arguments) for word in command.arguments]
        self.cue()
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (40, 120))
        with contextlib.ExitStack() as stack:
            stack.callback(os.close, ours)
            streams = {"stdin": subprocess.PIPE if command.piped else theirs, "stdout": theirs, "stderr": theirs}
            if command.to_file:
                (file := self._path(command.to_file)).parent.mkdir(parents=True, exist_ok=True)
                streams["stdout"] = stack.enter_context(file.open("wb"))
            process = self.world.start(*arguments, env=command.variables, **streams)
            stack.callback(os.close, theirs)
            if command.piped:
                with process.stdin:
                    process.stdin.write(subprocess.check_output(command.piped, cwd=self.world.repo, env=self.world.env))
            return _attend(process, ours)

    def _path(self, word):
        """Never outside the world, whatever a page names."""
        return Path(os.devnull) if word.startswith("/") else self.world.repo / self.filled(word, ())

    def filled(self, word, arguments):
        if word == "ID":
            word = "SESSION" if arguments[0] in ("sessions", "exec") else "TASK"
        if word in ("SESSION", "FORK"):
            return self._latest("sessions/list", "exec", "Look at the flaky parser test", "--worktree")
        if word == "TASK":
            return self._latest("tasks/list", "run", "Make the header green", "--verify", "make test")
        if word == "PLAN":
            return self._latest("plans/list")
        if word == "RACE":
            return next(task["race"] for task in self.world.call("tasks/list") if task["race"])
        if word == "ITS_ID":
            return "earlier"
        if re.fullmatch(r"\d\d:\d\d", word):  # which could be this very minute
            return f"{(now() + timedelta(hours=3)).astimezone():%H:%M}"
        word = word.replace("https://llm.example.com", self.made[_providers].url) if _providers in self.made else word
        return re.sub("^~", str(self.world.home), word)

    def _latest(self, method, *making):
        if not (found := self.world.call(method)):
            assert making, f"No command above this one on the page has made anything for {method} to list."
            self.behind_the_scenes(*making, "--agent", "claude")
            found = self.world.call(method)
        records = [each.get(method.partition("s/")[0], each) for each in found]
        return max(records, key=lambda record: record["created"])["id"]

    def behind_the_scenes(self, *arguments, code=0):
        self.cue()
        result = self.world.cli(*arguments)
        assert result.code == code, result.err

    def cue(self):
        """Fresh turns for all that a command may ask of its agents."""
        for turn in (*self.world.fake.glob("turn-*.json"), *self.world.fake.glob("when-*.json")):
            turn.unlink(missing_ok=True)
        plan = PLAN | {"tasks": [{"id": "note", "prompt": "Write it down", "verify": ["ls notes | grep -v first"]}]}
        self.world.play_for("You are the critic", s.submit(**critique()))
        self.world.play_for("Write the plan now", s.submit(**plan))
        self.world.play_for("every patch's letter", s.submit(reasons="It is plainer.", order=["A", "B", "C"]))
        for _ in AGENTS:
            self.world.play_for("stock.csv", s.shell(SOLUTION), s.say("Done."))
        for _ in range(8):
            self.world.play(s.shell(f"mkdir -p notes; {WORK}"), s.say("Done."))
        if _builtin in self.made:
            self.made[_builtin].add([Step(call=Shell(WORK)), Step("Done.")], opening=" ")


def _attend(process, terminal):
    """As a reader who says yes, and who leaves an interface or a server once it is up."""
    shown, answered, is_stopped, deadline = b"", 0, False, time.monotonic() + 200
    while (is_running := process.poll() is None) or select.select([terminal], [], [], 0)[0]:
        if select.select([terminal], [], [], 0.05)[0]:
            shown += os.read(terminal, 1 << 16)
        elif b"\x1b[?1049h" in shown and re.search(rb"(?i)claude|codex|built-in|provider", shown):
            os.write(terminal, b"\x11")  # Ctrl+Q, until it has left
        text = shown.decode(errors="replace")
        assert time.monotonic() < deadline, f"It never ended, and may wait for an answer:\n{text[-2000:]}"
        if text.count("[y/N]") > answered:
            answered += 1
            os.write(terminal, b"y\n")
        if is_running and not is_stopped and _WAITS.search(text):
            is_stopped = True
            process.send_signal(signal.SIGINT)
    return process.returncode, re.sub(r"\x1b\[[\d;?]*\w", "", shown.decode(errors="replace"))


def _builtin(desk):
    model = desk.fixture("model")
    with desk.world.config.open("a") as config:
        config.write("" if _providers in desk.made else builtin.settings(model.url))
    desk.world.env["SCRIPTED_KEY"] = builtin.KEY
    return model


def _providers(desk):
    """The page's example server is one on loopback."""
    vendor = desk.fixture("stack").enter_context(Vendor(builtin.KEY))
    vendor.routes["/v1/models"] = {"data": [{"id": "large"}, {"id": "small"}]}
    give_keyring(desk.world)
    desk.world.env["WORK_KEY"] = builtin.KEY
    return vendor


def _github(desk):
    hosted = Hosted(desk.fixture("hub"), desk.world)
    hosted.hub.issue("acme/shop", "The button is red", body="It should be green.")
    return hosted


def _failed_check(desk):
    hosted = desk.made[_github]
    hosted.pulls[-1]["checks"].append(check(hosted.hub, "lint", "FAILURE"))


def _host(desk):
    desk.world.program("claude", 'grep -o \'"command": "[^"]*\' ~/.claude.json | sed \'s/.*"/  Command: /\'')


def _usage_limit(desk):
    session = desk.filled("SESSION", ())
    desk.cue()
    desk.world.play_for("Go on", s.usage_limit(now() + timedelta(hours=2)))
    assert desk.world.cli("exec", "--resume", session, "Go on").code == 1


def _suite(desk):
    (task := desk.world.home / "suite/note").joinpath("repo").mkdir(parents=True)
    (task / "repo/README").write_text("Notes\n")
    (task / "task.toml").write_text('prompt = "Make a note"\nverify = "ls notes"\nhidden = "ls notes"\n')


def _project(desk):
    for name in ("shop", "blog"):
        desk.world.clone(desk.world.home / "code" / name)


def _changes(desk):
    (desk.world.repo / "colour.txt").write_text("colour = blue\n")


_SCENES = {
    "^(providers|models)": _providers,
    "--agent builtin": _builtin,
    "^pr |--pr|--item": _github,
    "^pr fix": _failed_check,
    "^setup": _host,
    "^sessions resume": _usage_limit,
    "~/suite": _suite,
    "~/code/": _project,
    "^exec -( |$)": _changes,
}
"""What the world gains before the first command that matches."""
