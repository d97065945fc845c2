"""A real terminal with a real shell in it: a tmux of our own, on a private socket, with the world's environment."""

import contextlib
import os
import shlex
import subprocess
import tempfile
import termios
import time
from pathlib import Path

import psutil

from tests.support.world import SPLASHDECK

PROMPT = "shell>"
_MODES = (
    *("alternate_on", "cursor_flag", "insert_flag", "keypad_cursor_flag", "keypad_flag", "origin_flag", "wrap_flag"),
    *("mouse_any_flag", "mouse_sgr_flag", "scroll_region_upper", "scroll_region_lower", "pane_title"),
)


class Tmux:
    def __init__(self, world, folder):
        self._world, self._folder = world, folder

    def run(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self._folder / "socket", *map(str, arguments)]
        return subprocess.check_output(command, env=self._world.env, cwd=self._world.repo, text=True)

    # Acting

    def type(self, text):
        self.run("send-keys", "-l", "--", text)

    def press(self, *keys):
        """By tmux's names: Enter, Escape, C-z, F1."""
        self.run("send-keys", *keys)

    def enter(self, text):
        """Enter follows the echo, since some programs take keys that come at once for a paste."""
        self.type(text)
        self.until(lambda: text[-30:] in self.text)
        self.press("Enter")

    def start(self, *arguments, before=""):
        self.at_prompt()  # or the last command's output could push the echo off the screen
        self.enter(f"{before} splashdeck {shlex.join(arguments)}".strip())

    def resize(self, columns, rows):
        self.run("resize-window", "-x", columns, "-y", rows)

    # Looking

    @property
    def text(self):
        """What is on screen."""
        return self.run("capture-pane", "-p", "-J")

    @property
    def styled(self):
        return self.run("capture-pane", "-p", "-e")

    @property
    def scrollback(self):
        return self.run("capture-pane", "-p", "-J", "-S", "-")

    @property
    def written(self):
        """Every byte that the terminal has been sent."""
        return (self._folder / "written").read_bytes()

    def value(self, name):
        return self.run("display-message", "-p", f"#{{{name}}}").strip()

    @property
    def state(self):
        """The terminal's modes, and its driver's."""
        values = self.run("display-message", "-p", "\t".join(f"#{{{name}}}" for name in _MODES)).rstrip("\n")
        tty = os.open(self.value("pane_tty"), os.O_RDONLY | os.O_NOCTTY)
        try:
            return dict(zip(_MODES, values.split("\t"), strict=True)) | {"termios": termios.tcgetattr(tty)}
        finally:
            os.close(tty)

    @property
    def programs(self):
        """All that runs below the shell."""
        return psutil.Process(int(self.value("pane_pid"))).children(recursive=True)

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, f"It never happened. The screen:\n{self.text}"
            time.sleep(0.1)
        return value

    def sees(self, *texts):
        self.until(lambda: all(map(self.text.__contains__, texts)))

    def at_prompt(self):
        self.until(lambda: self.text.rstrip().endswith(PROMPT))


@contextlib.contextmanager
def tmux(world, size=(80, 24)):
    """The shell is dash, which has job control but repairs no mode that a program leaves behind."""
    # A socket's path must be short.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        (folder / "splashdeck").symlink_to(SPLASHDECK)
        terminal = Tmux(world, folder)
        shell = ("env", f"PS1={PROMPT} ", f"PATH={folder}:{world.env['PATH']}", "dash", "-i")
        record = ("pipe-pane", f"cat > {folder / 'written'}")
        terminal.run("new-session", "-d", "-x", size[0], "-y", size[1], *shell, ";", *record)
        try:
            terminal.at_prompt()
            yield terminal
        finally:
            for program in terminal.programs:
                with contextlib.suppress(psutil.NoSuchProcess):
                    program.kill()
            terminal.run("kill-server")
